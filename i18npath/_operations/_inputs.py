"""The files that a command is told to read, besides its tree."""

import contextlib
import sys
from collections.abc import Iterator, Sequence
from typing import IO

from i18npath.paths import NameConverter, decode_name
from i18npath.pipeline import CHUNK_SIZE, head
from i18npath.problems import InputError, OperationError, located


def read_file(name: str, limit: int) -> bytes:
    """Read up to `limit` bytes of a file, or for `-` of standard input."""
    if name == "-":
        return _start_of(sys.stdin.buffer, limit) if sys.stdin else b""
    with open(name, "rb") as file:
        return _start_of(file, limit)


def read_paths(name: str, *, nul: bool) -> Sequence[str | bytes]:
    from i18npath.paths import MAX_LIST_BYTES, parse_path_list

    with prerequisite(None if name == "-" else name):
        return parse_path_list(read_file(name, MAX_LIST_BYTES + 1), nul=nul)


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


def _start_of(file: IO[bytes], limit: int) -> bytes:
    # Asking for `limit` bytes at once would reserve them all.
    return head(iter(lambda: file.read(min(limit, CHUNK_SIZE)), b""), limit - 1)[:limit]


def _slashed(path: str | bytes, names: NameConverter) -> str | bytes:
    try:
        text = path if isinstance(path, str) else decode_name(names, path)
    except InputError:
        return path
    return text.replace("\\", "/").removeprefix("./")
