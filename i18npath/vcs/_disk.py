"""Finding, reading and replacing the files of a work tree, for every host."""

import itertools
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from i18npath._disk import write_atomically
from i18npath.paths import exact_text
from i18npath.pipeline import CHUNK_SIZE, Chunks
from i18npath.problems import OperationError, os_problem

_IN_MEMORY = 4 << 20


def kept(chunks: Iterable[bytes], directory: Path) -> Iterable[bytes]:
    """Take in a content so that it can be read again. A large one waits in a temporary file."""
    held, size, rest = [], 0, iter(chunks)
    for chunk in rest:
        held.append(chunk)
        if (size := size + len(chunk)) > _IN_MEMORY:
            return _Spool(itertools.chain(held, rest), directory)
    return [b"".join(held)]


class _Spool:
    def __init__(self, chunks: Iterable[bytes], directory: Path) -> None:
        import tempfile
        import weakref

        self._file = tempfile.TemporaryFile(dir=directory)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._size = sum(map(self._file.write, chunks))

    def __iter__(self) -> Iterator[bytes]:
        for at in range(0, self._size, CHUNK_SIZE):
            self._file.seek(at)
            yield self._file.read(CHUNK_SIZE)


def regular_file(root: Path, path: bytes) -> Path | None:
    """Find a file under a resolved root, unless it is a link or lies behind one."""
    place = root / exact_text(path)
    try:
        is_regular = stat.S_ISREG(place.lstat().st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return place if is_regular and place.parent.resolve() == place.parent else None


def chunks_of(place: Path) -> Chunks:
    return Chunks(lambda: place.open("rb"))


def file_status(place: Path | bytes) -> object:
    """Return a value that changes when the file is written, replaced or removed."""
    try:
        status = os.lstat(place)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def read_regular(root: bytes, path: bytes) -> bytes | None:
    try:
        place = regular_file(Path(exact_text(root)).resolve(), path)
        return place.read_bytes() if place else None
    except FileNotFoundError:
        return None
    except OSError as cause:
        raise OperationError(os_problem(cause)) from None


def replace_file(
    path: Path, chunks: Iterable[bytes], *, mode: int = 0o666, scratch: Path | None = None
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, chunks, mode=mode, scratch=scratch)


def walk(root: bytes) -> Iterator[bytes]:
    """Yield every file's path as the host spells it, ignored files included."""
    for directory, below, names in os.walk(root):
        below[:] = [name for name in below if name not in (b".git", b".hg")]
        for name in names:
            path = os.path.relpath(os.path.join(directory, name), root)
            yield path.replace(os.sep.encode(), b"/")
