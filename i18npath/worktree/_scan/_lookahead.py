"""List and stamp the directories that a cache knows on the workers, ahead of the walk."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from i18npath._kernel import NO_STAMP, Listing, for_kernel, list_stamped, place_of
from i18npath.pipeline import Children, Folder
from i18npath.worktree._batches import run_batches
from i18npath.worktree._directory import Directory

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BATCH_DIRECTORIES = 128
_WINDOW = 64


class Lookahead:
    """A tree for one survey. What the workers did not bring, it reads from the directory."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._expected: set[bytes] = set()
        self._results: Iterator[tuple[list[bytes], list[Listing | None]]] = iter(())
        self._seen: dict[bytes, Listing | None] = {}

    def start(self, locations: list[bytes], executor: "Executor | None") -> None:
        starts = range(0, len(locations), _BATCH_DIRECTORIES)
        parts = (locations[at : at + _BATCH_DIRECTORIES] for at in starts)
        batches = ((part, list(map(self._directory.path, part))) for part in parts)
        self._results = run_batches(list_stamped, batches, for_kernel(executor), _WINDOW)
        self._expected = set(locations)

    def listing(self, location: bytes) -> Listing | None:
        """Wait for a directory that was expected. There is nothing if it could not be listed."""
        while location in self._expected:
            locations, listings = next(self._results)
            self._expected.difference_update(locations)
            self._seen.update(zip(locations, listings, strict=True))
        return self._seen.get(location)

    def children(self, location: bytes) -> Children:
        found = self.listing(location)
        return found.children() if found else self._directory.children(location)

    def read(self, location: bytes, limit: int) -> bytes:
        return self._directory.read(location, limit)

    def stamps(self, folder: Folder, joined_raws: bytes) -> bytes:
        """Stamp a folder's files. If one cannot be, reading it will tell what is wrong."""
        found = self._seen.pop(folder.location, None)
        found = found or list_stamped([self._directory.path(folder.location)])[0]
        if found is None:
            return NO_STAMP * len(folder.raws)
        if found.files == joined_raws:
            return found.stamps
        places = {raw: place_of(at) for at, raw in enumerate(found.files.split(b"/"))}
        return b"".join([found.stamps[places[r]] if r in places else NO_STAMP for r in folder.raws])
