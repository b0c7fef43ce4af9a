"""A tree a directory at a time: as it lists itself, and as a survey has settled it."""

import enum
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from i18npath.contents import Conversion


class Kind(enum.Enum):
    FILE = "file"
    DIRECTORY = "directory"
    LINK = "link"
    OTHER = "other"


class Children(NamedTuple):
    """The external names in one directory, in the order of `Kind`."""

    files: list[bytes]
    directories: list[bytes]
    links: list[bytes]
    others: list[bytes]


class Tree(Protocol):
    """A *location* is a path from the root as the tree itself spells it, joined with `/`."""

    def children(self, location: bytes) -> Children: ...

    def read(self, location: bytes, limit: int) -> bytes: ...


class Folder(NamedTuple):
    """One directory's files, as parallel lists. Its links and subdirectories are pairs of their
    external and internal names.
    """

    path: str
    location: bytes
    raws: list[bytes]
    names: list[str]
    conversions: list[Conversion]
    links: list[tuple[bytes, str]]
    directories: Sequence[tuple[bytes, str]] = ()


def beneath(location: bytes, raw: bytes) -> bytes:
    return location + b"/" + raw if location else raw
