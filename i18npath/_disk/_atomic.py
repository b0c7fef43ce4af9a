"""Replace a file so that a reader, or a crash, finds the old one or the new one."""

import contextlib
import errno
import os
import stat
import sys
from collections.abc import Iterable
from typing import IO

BINARY = getattr(os, "O_BINARY", 0)
# Without blocking, in case a pipe has taken the file's place since it was listed.
READ_FLAGS = os.O_RDONLY | BINARY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
# Exclusive, so that a name which the file system takes for another is an error, not a loss.
CREATE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY


def created(path: bytes, mode: int) -> IO[bytes]:
    """An opener leaves no descriptor open after a failure, which on Windows would lock the file."""
    return open(path, "wb", opener=lambda path, _flags: os.open(path, CREATE_FLAGS, mode))


def opened(path: bytes) -> IO[bytes]:
    return open(path, "rb", 0, opener=lambda path, _flags: os.open(path, READ_FLAGS))


def write_atomically(
    path: bytes | os.PathLike[str],
    chunks: Iterable[bytes],
    *,
    durable: bool = False,
    mode: int = 0o666,
    scratch: bytes | os.PathLike[str] | None = None,
) -> None:
    """Write aside and then rename. A file that exists keeps its mode; a new one gets `mode`.

    With `durable`, the file and its new name are on the disk when this returns. The file aside
    goes in `scratch`, for a directory where a kill must leave nothing.
    """
    path = os.fsencode(path)
    home = os.path.dirname(path)
    name = b".i18npath-%s.new" % os.urandom(4).hex().encode()
    aside = os.path.join(home if scratch is None else os.fsencode(scratch), name)
    try:
        kept = stat.S_IMODE(os.stat(path).st_mode)
    except FileNotFoundError:
        kept = None
    try:
        with created(aside, mode if kept is None else 0o600) as file:
            file.writelines(chunks)
            if durable:
                file.flush()
                sync_file(file.fileno())
        if kept not in (None, stat.S_IMODE(os.stat(aside).st_mode)):
            os.chmod(aside, kept or 0)
        try:
            os.replace(aside, path)
        except OSError as cause:
            if cause.errno != errno.EXDEV or scratch is None:
                raise
            with open(aside, "rb") as copy:
                pieces = iter(lambda: copy.read(1 << 20), b"")
                write_atomically(path, pieces, durable=durable, mode=mode)
            os.unlink(aside)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(aside)
        raise
    if durable:
        sync_directory(home)


def sync_file(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There `fsync` leaves the data in the drive's cache. Not every file system can do more.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_directory(path: bytes) -> None:
    """Make a rename or a removal last. Windows, and some file systems, cannot."""
    with contextlib.suppress(OSError):
        descriptor = os.open(path or b".", os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)
