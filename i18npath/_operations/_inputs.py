"""The files that a command is told to read, besides its tree."""

import contextlib
import io
import itertools
import os
import sys
from collections.abc import Iterator, Sequence
from typing import IO

from i18npath.charsets import MARKS
from i18npath.paths import MAX_LIST_BYTES, NameConverter, decode_name, parse_path_list
from i18npath.pipeline import CHUNK_SIZE
from i18npath.problems import InputError, OperationError, limit_size, located

_IN_MEMORY = 8 << 20


def read_file(name: str, limit: int) -> bytes:
    """Read up to `limit` bytes of a file, or for `-` of standard input."""
    with _opened(name) as file:
        return b"".join(_chunks(file, limit))


def read_paths(name: str, *, nul: bool) -> Iterator[str | bytes]:
    return itertools.chain.from_iterable(_parts_of_list(name, nul))


def _parts_of_list(name: str, nul: bool) -> Iterator[Sequence[str | bytes]]:
    place = None if name == "-" else name
    with prerequisite(place), _opened(name) as given, _measured(given) as file:
        rest = file.read(CHUNK_SIZE)
        if rest.startswith(MARKS) and not nul:
            rest += file.read()
        # A part starts with a separator, so that no name passes for a byte order mark.
        while more := file.read(max(CHUNK_SIZE, len(rest))):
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


def _opened(name: str) -> contextlib.AbstractContextManager[IO[bytes]]:
    if name == "-":
        return contextlib.nullcontext(sys.stdin.buffer if sys.stdin else io.BytesIO())
    return open(name, "rb")


def _chunks(file: IO[bytes], limit: int) -> Iterator[bytes]:
    """Asking for `limit` bytes at once would reserve them all."""
    while chunk := file.read(min(limit, CHUNK_SIZE)):
        limit -= len(chunk)
        yield chunk


@contextlib.contextmanager
def _measured(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """Refuse a list that is too long before any work is done on it. A pipe's is set aside."""
    import tempfile

    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as aside:
        if not (size := _size(file)):
            size = sum(map(aside.write, _chunks(file, MAX_LIST_BYTES + 1)))
            aside.seek(0)
            file = aside
        limit_size(range(size), MAX_LIST_BYTES)
        yield file


def _size(file: IO[bytes]) -> int:
    try:
        return os.fstat(file.fileno()).st_size if file.seekable() else 0
    except OSError:
        return 0


def _slashed(path: str | bytes, names: NameConverter) -> str | bytes:
    try:
        text = path if isinstance(path, str) else decode_name(names, path)
    except InputError:
        return path
    return text.replace("\\", "/").removeprefix("./")
