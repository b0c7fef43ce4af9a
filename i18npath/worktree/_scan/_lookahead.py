"""A directory as a cached scan sees it: listed ahead of the walk, and watched during it."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from i18npath._ids import fingerprint
from i18npath._kernel import (
    NO_STAMP,
    ListedDirectory,
    for_kernel,
    list_directory,
    list_stamped,
    place_of,
)
from i18npath.attributes import MAX_FILE_BYTES
from i18npath.pipeline import Children, beneath
from i18npath.worktree._batches import run_batches
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._cache_file import Outline

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BATCH_DIRECTORIES = 128
_WINDOW = 64


class Lookahead:
    """A tree for one survey. It notes what the survey is told, which makes the `outline`."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._expected: set[bytes] = set()
        self._results: Iterator[tuple[list[bytes], list[ListedDirectory | None]]] = iter(())
        self._seen: dict[bytes, ListedDirectory | None] = {}
        self._listed: dict[bytes, bytes] = {}
        self._read: dict[bytes, bytes] = {}
        self._compared: dict[bytes, bytes] = {}
        self._only: set[bytes] | None = None

    def start(self, locations: list[bytes], executor: "Executor | None") -> None:
        """Have the workers list and stamp these directories, in this order."""
        starts = range(0, len(locations), _BATCH_DIRECTORIES)
        parts = (locations[at : at + _BATCH_DIRECTORIES] for at in starts)
        batches = ((part, list(map(self._directory.path, part))) for part in parts)
        self._results = run_batches(list_stamped, batches, for_kernel(executor), _WINDOW)
        self._expected = set(locations)
        self._listing(b"")  # Nothing is sent out until the first result is asked for.

    def children(self, location: bytes) -> Children:
        found = self._listing(location) or list_directory(self._directory.path(location))
        self._listed[location] = _names(found)
        children = found.children()
        if self._only is not None:
            below = [raw for raw in children.directories if beneath(location, raw) in self._only]
            return children._replace(directories=below)
        return children

    def read(self, location: bytes, limit: int) -> bytes:
        # A narrowed survey must see the rules that `has_outline` saw, even if they change now.
        if (data := self._compared.pop(location, None)) is None:
            data = self._directory.read(location, limit)
        self._read[location] = fingerprint(data)
        return data

    def stamps(self, location: bytes, joined_raws: bytes) -> bytes:
        """Stamp some of a directory's files. If one cannot be, reading it will tell why."""
        found = self._listing(location) or list_stamped([self._directory.path(location)])[0]
        if found is not None and found.files == joined_raws:
            return found.stamps
        raws, stamps = (found.files.split(b"/"), found.stamps) if found else ([], b"")
        known = {raw: stamps[place_of(at)] for at, raw in enumerate(raws)}
        return b"".join([known.get(raw, NO_STAMP) for raw in joined_raws.split(b"/") if raw])

    def outline(self, settings: bytes) -> Outline:
        """Sum up all that the survey was given."""
        listed, read = (b"\0".join([*locations, b""]) for locations in (self._listed, self._read))
        inputs = [settings, *self._listed.values(), *self._read.values()]
        return Outline(listed, read, fingerprint(b"".join(inputs)))

    def has_outline(self, outline: Outline, settings: bytes) -> bool:
        """Say whether a survey would be given the same again, and so would find the same."""
        inputs = [settings]
        for location in outline.listed.split(b"\0")[:-1]:
            if (found := self._listing(location)) is None:
                return False
            inputs.append(_names(found))
        try:
            for location in outline.read.split(b"\0")[:-1]:
                self._compared[location] = self._directory.read(location, MAX_FILE_BYTES)
        except OSError:
            return False
        inputs += map(fingerprint, self._compared.values())
        return fingerprint(b"".join(inputs)) == outline.digest

    def narrow(self, locations: Iterable[bytes]) -> set[bytes]:
        """Hide every directory but these and those above them, and return what is left."""
        self._only = {b""}
        for location in locations:
            while location not in self._only:
                self._only.add(location)
                location = location.rpartition(b"/")[0]
        return self._only

    def _listing(self, location: bytes) -> ListedDirectory | None:
        while location in self._expected:
            locations, listings = next(self._results)
            self._expected.difference_update(locations)
            self._seen.update(zip(locations, listings, strict=True))
        return self._seen.get(location)


def _names(listing: ListedDirectory) -> bytes:
    return b"%b\0%b\0%b\0%b\0" % listing[:4]
