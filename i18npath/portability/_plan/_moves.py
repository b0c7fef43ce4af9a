"""Where renames take a path, or a link's target. Paths are bytes from the root, with `/`."""

import functools
from collections.abc import Callable, Mapping

# Linux gives up on a path after this many links, too.
_MOST_LINKS = 40

Resolve = Callable[[bytes], bytes]
"""Follows the links in an absolute path outside the tree, which may lead back into it."""


class Moves:
    """`names` maps the path that an entry had before any rename to its new last component."""

    def __init__(self, names: Mapping[bytes, bytes]) -> None:
        self.names = names
        self._directories = {b"": b""}

    def moved(self, path: bytes) -> bytes:
        """Return the path that `path` has after all the renames."""
        head, slash, name = path.rpartition(b"/")
        missing = []
        while head not in self._directories:
            missing.append(head)
            head = head.rpartition(b"/")[0]
        new = self._directories[head]
        for directory in reversed(missing):
            last = self.names.get(directory) or directory.rpartition(b"/")[2]
            new = self._directories[directory] = new + b"/" + last if new else last
        return new + slash + self.names.get(path, name)

    @functools.cached_property
    def inverse(self) -> "Moves":
        return Moves({self.moved(path): path.rpartition(b"/")[2] for path in self.names})

    def beneath(self, directory: bytes) -> "Moves":
        """Return the renames inside a directory, with paths that start there."""
        prefix = directory + b"/" if directory else b""
        names = self.names.items()
        return Moves({path[len(prefix) :]: new for path, new in names if path.startswith(prefix)})

    def retargeted(
        self, link: bytes, targets: Mapping[bytes, bytes], root: bytes, resolve: Resolve = bytes
    ) -> bytes:
        """Return the target with which `link` leads where it did; `root` is the tree's own path."""
        return _Walk(self, targets, root, resolve).follow(link)[0]


class _Walk:
    """Resolves a target as the system does, from the top of the file system."""

    def __init__(
        self, moves: Moves, targets: Mapping[bytes, bytes], root: bytes, resolve: Resolve
    ) -> None:
        self._resolve = resolve
        self._moves = moves
        self._targets = targets
        self._root = root.rstrip(b"/") + b"/"
        self._links_left = _MOST_LINKS

    def follow(self, link: bytes) -> tuple[bytes, bytes]:
        """Return the link's new target, and the old absolute path of what it leads to."""
        target = self._targets[link]
        here = b"" if target.startswith(b"/") else (self._root + link).rpartition(b"/")[0]
        names = []
        for name in target.split(b"/"):
            if name == b"..":
                here = here.rpartition(b"/")[0]
            elif name not in (b"", b"."):
                here += b"/" + name
                if here.startswith(self._root):
                    location = here[len(self._root) :]
                    name = self._moves.names.get(location, name)
                    if location in self._targets and self._links_left:
                        self._links_left -= 1
                        here = self.follow(location)[1]
                else:
                    here = self._resolve(here).rstrip(b"/")
            names.append(name)
        return b"/".join(names), here
