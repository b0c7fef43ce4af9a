"""The `.i18npath/` directory, and the lock that lets one command at a time change a tree."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from typing import IO

from i18npath.paths import STATE_DIRECTORY
from i18npath.pipeline import QUIET_SECONDS, OnProgress, Progress
from i18npath.problems import OperationError, _, error
from i18npath.worktree._directory import Directory, is_link, remove_tree

HOME = STATE_DIRECTORY.encode()
STORE = HOME + b"/store.db"
CACHE = HOME + b"/cache"
_TEMPORARY = HOME + b"/tmp"
_LOCK = HOME + b"/lock"
_IGNORE = HOME + b"/.gitignore"
_ATTEMPTS = 100


def make_home(directory: Directory) -> None:
    if os.path.isfile(directory.root):
        directory.require()
    home = directory.path(HOME)
    if is_link(home) or os.path.isfile(home):
        message = _("this name is reserved for the work tree's own directory")
        shown = os.path.join(directory.shown, STATE_DIRECTORY)
        raise OperationError(error("reserved-directory", message, _("move it away"), shown))
    os.makedirs(home, exist_ok=True)
    ignore = directory.path(_IGNORE)
    if not os.path.lexists(ignore) or not os.lstat(ignore).st_size:
        with open(ignore, "wb") as file:
            file.write(b"*\n")


@contextlib.contextmanager
def workspace(directory: Directory, on_progress: OnProgress | None = None) -> Iterator[bytes]:
    """Hold the tree's lock, and lend an empty directory on its file system.

    `.i18npath/` goes again afterwards if nothing has been put there to stay.
    """
    try:
        with _locked(directory, on_progress):
            temporary = directory.path(_TEMPORARY)
            remove_tree(temporary)  # What a killed command left.
            os.mkdir(temporary)
            try:
                yield temporary
            finally:
                with contextlib.suppress(OSError):
                    remove_tree(temporary)
                    if _is_unused(directory) and os.name != "nt":
                        os.unlink(directory.path(_IGNORE))
                        os.unlink(directory.path(_LOCK))
    finally:
        # FUSE hides an open file rather than delete it. Windows refuses, and so never deletes
        # another command's lock either.
        with contextlib.suppress(OSError):
            if os.name == "nt" and _is_unused(directory):
                os.unlink(directory.path(_LOCK))
                os.unlink(directory.path(_IGNORE))
            os.rmdir(directory.path(HOME))


@contextlib.contextmanager
def provisional(directory: Directory, *, keep: bool) -> Iterator[None]:
    """Remove the directories that get made on the way to a root, on failure or unless `keep`."""
    missing, path = [], directory.root
    while not os.path.lexists(path) and path != os.path.dirname(path):
        missing.append(path)
        path = os.path.dirname(path)
    try:
        yield
        missing = [] if keep else missing
    finally:
        for path in missing:
            with contextlib.suppress(OSError):
                os.rmdir(path)


def _is_unused(directory: Directory) -> bool:
    return set(os.listdir(directory.path(HOME))) <= {b"lock", b".gitignore"}


@contextlib.contextmanager
def _locked(directory: Directory, on_progress: OnProgress | None) -> Iterator[None]:
    """Wait for the system's own lock, which a killed process cannot leave behind."""
    path, started = directory.path(_LOCK), time.monotonic()
    while True:
        with _lock_file(directory) as file:
            while not _try_lock(file.fileno()):
                if on_progress is not None and time.monotonic() - started > QUIET_SECONDS:
                    on_progress(Progress("wait", directory.shown))
                time.sleep(0.05)
            # The holder may have removed the directory, and this file with it.
            if os.path.exists(path) and os.path.samestat(os.stat(path), os.fstat(file.fileno())):
                try:
                    yield
                finally:
                    _unlock(file.fileno())
                return


def _lock_file(directory: Directory) -> IO[bytes]:
    def attempt() -> IO[bytes]:
        make_home(directory)
        return open(directory.path(_LOCK), "ab")

    for _try in range(_ATTEMPTS):
        # Another command may just have tidied one of the directories away.
        with contextlib.suppress(FileNotFoundError, FileExistsError):
            return attempt()
    return attempt()


if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError as cause:
            if cause.errno and not isinstance(cause, PermissionError):  # Wine sets no errno.
                raise
            return False
        return True

    def _unlock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _unlock(descriptor: int) -> None:
        # Closing would not do: workers that were forked meanwhile share the lock.
        fcntl.flock(descriptor, fcntl.LOCK_UN)
