"""Take some paths from one manifest, and the rest from another."""

from collections.abc import Container, Iterable, Iterator

from i18npath._ids import HASHES
from i18npath.manifest import Entries, Manifest, all_attributes, diff, from_entries
from i18npath.paths import parent


class Chosen:
    """Some paths, with all that lies beneath them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = frozenset(paths)
        self._above = {above for path in self.paths for above in _ancestors(path)}

    def __contains__(self, path: str) -> bool:
        return path in self.paths or not self.paths.isdisjoint(_ancestors(path))

    def reaches(self, path: str) -> bool:
        """Say whether a path is chosen, or is on the way to one that is."""
        return path in self._above or path in self

    def bystanders(self, manifest: Manifest) -> set[str]:
        """Find the entries that stand on the way, but hold nothing that is chosen."""
        entries = _entries_of(manifest)
        needed = {above for path in entries if path in self for above in _ancestors(path)}
        return {p for p in self._above.intersection(entries) - needed if p and p not in self}

    def part_of(self, manifest: Manifest, without: Container[str] = ()) -> Manifest:
        """Keep the entries that are chosen, or stand on the way."""
        entries = Entries()
        kept = (p for p in _entries_of(manifest) if self.reaches(p) and p not in without)
        _copy(manifest, kept, entries)
        entries.hash, entries.has_metadata = HASHES[manifest.hash], manifest.has_metadata
        return from_entries(entries)

    def overlay(self, base: Manifest, incoming: Manifest) -> Manifest:
        """Replace the chosen entries of `base`. Ids of two hashes raise `InputError`."""
        if base.hash != incoming.hash:
            diff(base, incoming)
        taken = list(filter(self.__contains__, _entries_of(incoming)))
        left = [path for path in _entries_of(base) if not self.reaches(path)]
        # A directory on the way stays while it holds something, or while both trees have it.
        needed = {above for path in taken for above in _ancestors(path)}
        staying = needed | {
            above for path in left if parent(path) in self._above for above in _ancestors(path)
        }
        staying |= self._above & base.directories & incoming.directories
        on_the_way = [path for path in self._above if path not in self]
        entries = Entries()
        _copy(base, left, entries)
        _copy(base, (p for p in on_the_way if p in base.files and p not in needed), entries)
        for path in staying.intersection(on_the_way):
            _copy(base if path in base.directories else incoming, [path], entries)
        _copy(incoming, taken, entries)
        entries.hash = HASHES[(incoming if incoming.files or not base.files else base).hash]
        entries.has_metadata = base.has_metadata or incoming.has_metadata
        return from_entries(entries)


def choose(one: Iterable[str] | None, other: Iterable[str] | None) -> Chosen | None:
    """Choose what both lists do. `None` stands for the whole tree."""
    match [Chosen(paths) for paths in (one, other) if paths is not None]:
        case [first, second]:
            inner = (path for path in second.paths if path in first)
            return Chosen([*inner, *(path for path in first.paths if path in second)])
        case [single]:
            return single
    return None


def _ancestors(path: str) -> Iterator[str]:
    while path:
        yield (path := parent(path))


def _entries_of(manifest: Manifest) -> list[str]:
    return [*manifest.directories, *manifest.files]


def _copy(manifest: Manifest, paths: Iterable[str], entries: Entries) -> None:
    files, attributes = manifest.files, all_attributes(manifest)
    for path in paths:
        if path in files:
            entries.files[path] = files[path]
        else:
            entries.directories.add(path)
        if path in attributes:
            entries.attributes[path] = dict(attributes[path])
