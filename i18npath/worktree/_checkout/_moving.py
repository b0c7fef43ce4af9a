"""The steps of a checkout that change the tree. Each is atomic."""

import contextlib
import errno
import os
import stat
from collections.abc import Callable, Iterator

from i18npath.problems import OperationError, os_problem
from i18npath.worktree._checkout._existing import HALF_RENAMED
from i18npath.worktree._directory import is_link, remove_tree
from i18npath.worktree._state._workspace import HOME


@contextlib.contextmanager
def about(path: str) -> Iterator[None]:
    """Name a file by its internal path in the system's errors."""
    try:
        yield
    except OSError as cause:
        raise OperationError(os_problem(cause, path)) from cause


def place(staged: bytes, target: bytes, *, replace: bool) -> None:
    """Move a file, a link or a whole new directory into the tree."""
    if not replace and os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    try:
        _despite_read_only(lambda: os.replace(staged, target), target)
    except OSError as cause:
        if cause.errno != errno.EXDEV:
            raise
        _place_across_mounts(staged, target)


def delete(path: bytes) -> None:
    _despite_read_only(lambda: os.unlink(path), path)


def remove_if_empty(directory: bytes) -> None:
    """A directory stays while it holds anything untracked, or is a mount point."""
    try:
        os.rmdir(directory)
    except OSError as cause:
        if cause.errno not in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOENT, errno.EBUSY):
            raise


def respell(old: bytes, raw: bytes) -> None:
    """Rename to a name that the file system takes for the same one."""
    directory = os.path.dirname(old)
    new = os.path.join(directory, raw)
    # Many systems see nothing to do in such a rename. The next checkout knows the name between.
    if old != new + HALF_RENAMED:
        os.rename(old, new + HALF_RENAMED)
    os.rename(new + HALF_RENAMED, new)


def _despite_read_only(action: Callable[[], None], path: bytes) -> None:
    """Windows neither deletes nor replaces a read-only file; POSIX asks only its directory."""
    try:
        action()
    except PermissionError:
        if os.name != "nt" or is_link(path) or os.access(path, os.W_OK) or not os.path.isfile(path):
            raise
        os.chmod(path, stat.S_IWRITE)
        try:
            action()
        except OSError:
            os.chmod(path, stat.S_IREAD)
            raise


def _place_across_mounts(staged: bytes, target: bytes) -> None:
    import shutil

    # Scans skip this name at any depth, in case we are killed before it is gone again.
    home = os.path.join(os.path.dirname(target), HOME)
    aside = os.path.join(home, b"arriving")
    remove_tree(aside)
    os.makedirs(aside)
    try:
        copy = os.path.join(aside, b"copy")
        if os.path.isdir(staged) and not os.path.islink(staged):
            shutil.copytree(os.fsdecode(staged), os.fsdecode(copy), symlinks=True)
        else:
            shutil.copy(staged, copy, follow_symlinks=False)
        os.replace(copy, target)
    finally:
        remove_tree(aside)
        remove_if_empty(home)
