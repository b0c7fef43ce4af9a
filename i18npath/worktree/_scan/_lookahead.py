"""List and stamp the directories that a cache knows on the workers, ahead of the walk."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from i18npath._kernel import stamps_of
from i18npath.pipeline import Children, Folder
from i18npath.worktree._batches import run_batches
from i18npath.worktree._directory import Directory

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BATCHES = 24


Seen = tuple[bytes, ...]
"""A directory's files' stamps, then each kind's names, joined: few objects travel quickly."""


class Lookahead:
    """A tree for one survey. What the workers did not bring, it reads from the directory."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._expected: set[bytes] = set()
        self._results: Iterator[tuple[None, dict[bytes, Seen]]] = iter(())
        self._seen: dict[bytes, Seen] = {}
        self._latest = b"", b"", b""

    def start(self, locations: list[bytes], executor: "Executor") -> None:
        size = len(locations) // _BATCHES + 1
        starts = range(0, len(locations), size)
        batches = ((None, (self._directory, locations[at : at + size])) for at in starts)
        self._results = run_batches(_look, batches, executor, window=_BATCHES)
        self._expected = set(locations)

    def children(self, location: bytes) -> Children:
        if not self._await(location):
            return self._directory.children(location)
        stamps, *kinds = self._seen.pop(location)
        self._latest = location, kinds[0], stamps
        return Children._make([names.split(b"/") if names else [] for names in kinds])

    def read(self, location: bytes, limit: int) -> bytes:
        return self._directory.read(location, limit)

    def stamps(self, folder: Folder, joined_raws: bytes) -> bytes:
        location, listed, stamps = self._latest
        if location == folder.location and listed == joined_raws:
            return stamps
        return stamps_of(self._directory.path(folder.location), folder.raws)

    def _await(self, location: bytes) -> bool:
        while location in self._expected and location not in self._seen:
            if (result := next(self._results, None)) is None:
                break
            self._seen |= result[1]
        return location in self._seen


def _look(batch: tuple[Directory, list[bytes]]) -> dict[bytes, Seen]:
    directory, locations = batch
    seen = {}
    for location in locations:
        with contextlib.suppress(OSError):  # The walk will meet it too, if it still matters.
            children = directory.children(location)
            stamps = stamps_of(directory.path(location), children.files)
            seen[location] = stamps, *map(b"/".join, children)
    return seen
