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
        top, links_left = root.rstrip(b"/") + b"/", _MOST_LINKS

        def follow(link: bytes) -> tuple[bytes, bytes]:
            """Resolve as the system does; return the new target, and the old absolute path."""
            nonlocal links_left
            here = b"" if targets[link].startswith(b"/") else (top + link).rpartition(b"/")[0]
            names = []
            for name in targets[link].split(b"/"):
                if name == b"..":
                    here = here.rpartition(b"/")[0]
                elif name not in (b"", b"."):
                    here += b"/" + name
                    if here.startswith(top):
                        location = here[len(top) :]
                        name = self.names.get(location, name)
                        if location in targets and links_left:
                            links_left -= 1
                            here = follow(location)[1]
                    else:
                        here = resolve(here).rstrip(b"/")
                names.append(name)
            return b"/".join(names), here

        return follow(link)[0]
