"""A real directory, read and written as bytes, where no link is ever followed."""

import contextlib
import os
import stat
from collections.abc import Iterator
from typing import IO

from i18npath._disk import opened
from i18npath._kernel import is_link as is_link
from i18npath._kernel import list_directory
from i18npath.attributes import MAX_FILE_BYTES
from i18npath.paths import BOOKKEEPING, AnyPath, long_path
from i18npath.pipeline import Children, Chunks, Kind, beneath, head
from i18npath.problems import OperationError, _, error, os_problem

SEPARATOR = os.sep.encode()


class Directory:
    def __init__(self, root: AnyPath) -> None:
        self.shown = os.fsdecode(root)
        self.root = long_path(root)
        self._prefix = self.root.rstrip(SEPARATOR) + SEPARATOR

    def path(self, location: bytes) -> bytes:
        if SEPARATOR != b"/":
            location = location.replace(b"/", SEPARATOR)
        return self._prefix + location if location else self.root

    def prefix(self, location: bytes) -> bytes:
        """Give what comes before a name in the path of a directory's entry."""
        return self.path(location) + SEPARATOR if location else self._prefix

    def children(self, location: bytes) -> Children:
        return list_directory(self.path(location)).children()

    def kinds(self, location: bytes) -> dict[bytes, Kind]:
        groups = zip(self.children(location), Kind, strict=True)
        return {raw: kind for group, kind in groups for raw in group}

    def open(self, location: bytes) -> IO[bytes]:
        return opened(self.path(location))

    def chunks(self, location: bytes) -> Chunks:
        return Chunks(lambda: self.open(location))

    def read(self, location: bytes, limit: int) -> bytes:
        return head(self.chunks(location), limit)

    def require(self) -> None:
        if not os.path.isdir(self.root):
            message = _("there is no such directory")
            if os.path.lexists(self.root):
                message = _("this is not a directory")
            hint = _("check the path, then run this again")
            raise OperationError(error("no-directory", message, hint, self.shown))

    def refuse_inside(self, file: AnyPath, bookkeeping: frozenset[str] = BOOKKEEPING) -> None:
        """Refuse a store or cache that a scan of this tree would find, and so would change."""
        root = os.path.normcase(_resolved(self.root)).rstrip(SEPARATOR) + SEPARATOR
        path = _resolved(long_path(file))
        parts = path[len(root) :].decode("latin-1").split(os.sep)
        if os.path.normcase(path).startswith(root) and bookkeeping.isdisjoint(parts[:-1]):
            message = _("a store or cache may not lie in the tree that it describes")
            hint = _("keep it outside the tree, or in .i18npath/")
            raise OperationError(error("inside-the-tree", message, hint, os.fsdecode(file)))


def status_of(path: bytes) -> os.stat_result | None:
    """Return `None` if there is no such entry. `lexists` would say that of a denied one too."""
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def mode_of(directory: Directory, location: bytes) -> int:
    status = status_of(directory.path(location))
    return status.st_mode if status else 0


def read_plain_file(directory: Directory, location: bytes) -> bytes | None:
    """Read an attribute file, unless it is missing or, as a link is, of no effect."""
    is_file = stat.S_ISREG(mode_of(directory, location))
    return directory.read(location, MAX_FILE_BYTES) if is_file else None


def remove_tree(path: bytes) -> None:
    """Delete a directory of our own, if it exists. `shutil.rmtree` recurses, so fails if deep."""
    tree = Directory(path)
    directories = [b""] if os.path.isdir(path) and not is_link(path) else []
    for location in directories:
        for raw, kind in tree.kinds(location).items():
            inner = beneath(location, raw)
            if kind is Kind.DIRECTORY:
                directories.append(inner)
            else:
                os.unlink(tree.path(inner))
    for location in reversed(directories):
        os.rmdir(tree.path(location))


@contextlib.contextmanager
def own_errors() -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        raise OperationError(os_problem(cause)) from cause


def _resolved(path: bytes) -> bytes:
    try:
        return os.path.realpath(path)
    except OSError:  # Windows asks the drive, which may not know; wine does not for a long path.
        return path
