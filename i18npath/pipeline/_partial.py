"""Confine a scan to some paths, or take them from one manifest and the rest from another."""

from collections.abc import Container, Iterable, Sequence

from i18npath._ids import HASHES
from i18npath.manifest import Entries, Manifest, all_attributes, diff, from_entries
from i18npath.paths import ancestors, join, parent
from i18npath.problems import Problem, _, error, visible, warning


class Chosen:
    """Some paths, with all that lies beneath them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = frozenset(paths)
        self._above = {above for path in self.paths for above in ancestors(path)}

    def __contains__(self, path: str) -> bool:
        return path in self.paths or not self.paths.isdisjoint(ancestors(path))

    def reaches(self, path: str) -> bool:
        """Say whether a path is chosen, or is on the way to one that is."""
        return path in self._above or path in self

    def bystanders(self, manifest: Manifest) -> set[str]:
        """Find the entries that stand on the way, but hold nothing that is chosen."""
        entries = _entries_of(manifest)
        needed = {above for path in entries if path in self for above in ancestors(path)}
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
        needed = {above for path in taken for above in ancestors(path)}
        staying = needed | {
            above for path in left if parent(path) in self._above for above in ancestors(path)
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


class Selection(Chosen):
    """Chooses for one survey, and notes which of the paths it never meets."""

    def __init__(self, paths: Iterable[str]) -> None:
        super().__init__(paths)
        self._unseen = set(self.paths) - {""}
        self._met: dict[str, str] = {}

    def keep(self, directory: str, names: Sequence[str], are_directories: bool) -> list[bool]:
        paths = [join(directory, name) for name in names]
        self._unseen.difference_update(paths)
        if self._unseen:
            self._met.update(zip(map(_loose, paths), paths, strict=True))
        is_whole, on_the_way = directory in self, self._above if are_directories else ()
        return [is_whole or path in self.paths or path in on_the_way for path in paths]

    def problems(self, base: Manifest | None) -> list[Problem]:
        """A listed path that the base has, and the tree lacks, was deleted."""
        if not self.paths:
            message = _("the list of paths is empty, so the tree is too")
            return [warning("empty-list", message, _("check the command that made the list"))]
        message = _("this path is listed, but is not in the tree")
        missing = self._unseen.difference(base.files, base.directories) if base else self._unseen
        return [error("listed-but-missing", message, self._hint(path), path) for path in missing]

    def _hint(self, path: str) -> str:
        while path and _loose(path) not in self._met:
            path = parent(path)
        if path and (found := self._met[_loose(path)]) != path:
            hint = _("the tree has '{path}', which differs in letter case or in spaces")
            return hint.format(path=visible(found))
        return _("give the path from the tree's root, with single slashes")


def choose(one: Iterable[str] | None, other: Iterable[str] | None) -> Chosen | None:
    """Choose what both lists do. `None` stands for the whole tree."""
    match [Chosen(paths) for paths in (one, other) if paths is not None]:
        case [first, second]:
            inner = (path for path in second.paths if path in first)
            return Chosen([*inner, *(path for path in first.paths if path in second)])
        case [single]:
            return single
    return None


def _loose(path: str) -> str:
    return path.strip().casefold()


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
