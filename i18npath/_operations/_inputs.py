"""The files that a command is told to read, besides its tree."""

import contextlib
import itertools
import sys
from collections.abc import Iterator, Sequence

from i18npath.charsets import MARKS
from i18npath.paths import MAX_LIST_BYTES, NameConverter, decode_name, parse_path_list
from i18npath.pipeline import CHUNK_SIZE
from i18npath.problems import InputError, OperationError, limit_size, located

_IN_MEMORY = 8 << 20


def read_file(name: str, limit: int) -> bytes:
    """Read up to `limit` bytes of a file, or for `-` of standard input."""
    return b"".join(_chunks(name, limit))


def read_paths(name: str, *, nul: bool) -> Iterator[str | bytes]:
    return itertools.chain.from_iterable(_parts_of_list(name, nul))


def _parts_of_list(name: str, nul: bool) -> Iterator[Sequence[str | bytes]]:
    """The list is set aside first, so that one without an end is refused before any work."""
    import tempfile

    with (
        prerequisite(None if name == "-" else name),
        tempfile.SpooledTemporaryFile(_IN_MEMORY) as aside,
    ):
        for chunk in _chunks(name, MAX_LIST_BYTES + 1):
            aside.write(chunk)
        limit_size(range(aside.tell()), MAX_LIST_BYTES)
        aside.seek(0)
        rest = aside.read(CHUNK_SIZE)
        if rest.startswith(MARKS) and not nul:
            rest += aside.read()
        # A part starts with a separator, so that no name passes for a byte order mark.
        while more := aside.read(max(CHUNK_SIZE, len(rest))):
            part, separator, last = rest.rpartition(b"\0" if nul else b"\n")
            yield parse_path_list(part, nul=nul)
            rest = separator + last + more
        yield parse_path_list(rest, nul=nul)


def with_slashes(paths: Sequence[str | bytes], names: NameConverter) -> Sequence[str | bytes]:
    """On Windows, a list may have either separator."""
    return [_slashed(path, names) for path in paths] if names.environment.windows else paths


@contextlib.contextmanager
def prerequisite(path: str | None = None) -> Iterator[None]:
    """Bad input that is no finding about the tree means that the command could not run."""
    try:
        yield
    except InputError as cause:
        raise OperationError(*(located(cause.problems, path) if path else cause.problems)) from None


def _chunks(name: str, limit: int) -> Iterator[bytes]:
    """Asking for `limit` bytes at once would reserve them all."""
    if name == "-" and not sys.stdin:
        return
    with contextlib.nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
        while chunk := file.read(min(limit, CHUNK_SIZE)):
            limit -= len(chunk)
            yield chunk


def _slashed(path: str | bytes, names: NameConverter) -> str | bytes:
    try:
        text = path if isinstance(path, str) else decode_name(names, path)
    except InputError:
        return path
    return text.replace("\\", "/").removeprefix("./")
