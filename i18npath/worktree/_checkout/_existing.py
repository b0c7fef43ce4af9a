"""What a checkout finds on disk, looked up as the file system itself would."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping

from i18npath._ids import HASHES
from i18npath._kernel import NO_STAMP, place_of, stamp, unpack
from i18npath.attributes import MAX_FILE_BYTES
from i18npath.contents import ATTRIBUTES_FILE
from i18npath.paths import (
    OLD_MONOTONE,
    RENAME_SUFFIX,
    NameConverter,
    best_reading,
    bookkeeping_alias,
    holds_old_monotone,
    join,
    quick_names,
    reserved_for_bookkeeping,
)
from i18npath.pipeline import Folder, Found, Kind, Side, beneath, link_to_internal, twin_names
from i18npath.portability import loose_key
from i18npath.problems import InputError, Problem, Report, _, discard, error, located
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._cache import StatCache
from i18npath.worktree._scan._hashing import Hashed, hash_folders, unhashed
from i18npath.worktree._scan._scanner import link_target
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._probe import Behaviour
from i18npath.worktree._state._workspace import CACHE

HALF_RENAMED = RENAME_SUFFIX.encode()


class Existing:
    """`stamps` keeps each entry as it was first seen, to notice a change before acting on it.

    The cache answers only for the paths in `staying`: a write through a memory map can leave a
    file's times as they were, so one that may go is read.
    """

    def __init__(self, setup: Setup, behaviour: Behaviour) -> None:
        self._directory = directory = setup.directory
        self._behaviour = behaviour
        self._workers = setup.workers
        self._cache = StatCache(directory.path(CACHE), directory, hash=setup.settings.hash)
        self.bookkeeping = setup.settings.bookkeeping
        self._listings: dict[bytes, dict[bytes, Kind]] = {}
        self.stamps: dict[bytes, bytes] = {}
        self.staying: set[str] = set()
        self.unreadable: dict[str, Problem] = {}

    def find(
        self, spelled: Mapping[str, bytes], names: NameConverter, report: Report
    ) -> dict[str, Found]:
        """Look up paths, parents first, each with its spelling. Nothing is sought beyond a link."""
        if not os.path.isdir(self._directory.root):
            return {}
        found = {"": Found(b"", Kind.DIRECTORY)}
        listings: dict[str, _Siblings] = {}
        for path, location in spelled.items():
            above = path.rpartition("/")[0]
            if not path or above not in found or found[above].kind is not Kind.DIRECTORY:
                continue
            if above not in listings:
                here = found[above].location
                listings[above] = _Siblings(self._directory, here, self._kinds(here), names)
            try:
                if entry := listings[above].find(path, location.rpartition(b"/")[2]):
                    self._refuse_bookkeeping(path, entry)
                    self._note(entry.location)
                    found[path] = entry
            except InputError as cause:
                report(cause.problems[0])
        del found[""]
        return found

    def matching(self, side: Side, paths: Iterable[str]) -> set[str]:
        manifest = side.manifest
        folders: dict[tuple[bytes, bool], Folder] = {}
        equal = set()
        for path in paths:
            found = side.found[path]
            if manifest.is_link(path):
                if self._link_id(side, path) == manifest.files[path]:
                    equal.add(path)
            elif found.kind is Kind.FILE:
                location, _slash, raw = found.location.rpartition(b"/")
                key = location, path in self.staying
                folder = folders.setdefault(key, Folder("", location, [], [], [], []))
                folder.raws.append(raw)
                folder.names.append(path)
                folder.conversions.append(side.conversions[path])
        filled = (
            self._cache.fill(folder) if stays else unhashed(folder)
            for (_at, stays), folder in folders.items()
        )
        complete: list[Hashed] = []
        hash_folders(self._directory, filled, self._workers, complete.append, HASHES[manifest.hash])
        for hashed in complete:
            pairs = zip(hashed.folder.names, hashed.ids, strict=True)
            equal.update(path for path, id in pairs if id == manifest.files[path])
            for index, (cause, *_rest) in hashed.problems.items():
                if hashed.stamps[place_of(index)] == NO_STAMP:  # It could not be read at all.
                    path = hashed.folder.names[index]
                    self.unreadable[path] = located([cause], path)[0]
        return equal

    def is_executable(self, found: Found) -> bool | None:
        if not self._behaviour.executable or found.kind is not Kind.FILE:
            return None
        return bool(unpack(self.stamps[found.location]).mode & 0o100)

    def beneath(self, found: Found) -> Iterator[tuple[str, Found]]:
        pending = [("", found.location)]
        for path, location in pending:
            for raw, kind in self._kinds(location).items():
                inner = join(path, raw.decode("utf-8", "surrogateescape")), beneath(location, raw)
                self._note(inner[1])
                yield inner[0], Found(inner[1], kind)
                if kind is Kind.DIRECTORY:
                    pending.append(inner)

    def readings(self, found: Found | None) -> Iterator[bytes]:
        """Yield what an attribute file on disk may be in the internal form."""
        if found is not None and found.kind is Kind.FILE:
            yield (data := self._directory.read(found.location, MAX_FILE_BYTES))
            with contextlib.suppress(InputError):
                yield b"".join(ATTRIBUTES_FILE.to_internal([data]))

    def strays(self) -> list[str]:
        """List the entries that stand beside those that were sought, but were not sought."""
        return [
            beneath(location, raw).decode("utf-8", "surrogateescape")
            for location, kinds in self._listings.items()
            for raw in kinds
            if beneath(location, raw) not in self.stamps
            and raw.decode("utf-8", "replace") not in self.bookkeeping
        ]

    def _note(self, location: bytes) -> None:
        if location not in self.stamps:
            self.stamps[location] = stamp(os.lstat(self._directory.path(location)))

    def _kinds(self, location: bytes) -> dict[bytes, Kind]:
        if location not in self._listings:
            self._listings[location] = self._directory.kinds(location)
        return self._listings[location]

    def _link_id(self, side: Side, path: str) -> str | None:
        found = side.found[path]
        is_real = found.kind is Kind.LINK
        if self._behaviour.links and not is_real:
            return None
        target = link_target(self._directory, found.location, is_real=is_real)
        try:
            return HASHES[side.manifest.hash].id_of(
                link_to_internal(side.names, target, path, discard)
            )
        except InputError:
            return None

    def _refuse_bookkeeping(self, path: str, found: Found) -> None:
        """The name on disk counts too: a short name, say, can lead anywhere."""
        name = found.location.rpartition(b"/")[2].decode("utf-8", "replace")
        if found.is_alias and (alias := bookkeeping_alias(name, self.bookkeeping)):
            raise InputError(reserved_for_bookkeeping(alias, path))
        if found[:2] == (OLD_MONOTONE.encode(), Kind.DIRECTORY) and holds_old_monotone(
            raw.decode("latin-1") for raw in self._kinds(found.location)
        ):
            raise InputError(reserved_for_bookkeeping(OLD_MONOTONE, path))


class _Siblings:
    """One directory's entries, by internal name."""

    def __init__(
        self, directory: Directory, location: bytes, kinds: dict[bytes, Kind], names: NameConverter
    ) -> None:
        self._directory = directory
        self._location = location
        self._kinds = kinds
        self._names = names
        self._spellings: dict[str, list[bytes]] = {}
        raws = list(kinds)
        texts = quick_names(names, raws) or [best_reading(names, raw) for raw in raws]
        for raw, name in zip(raws, texts, strict=True):
            self._spellings.setdefault(name, []).append(raw)

    def find(self, path: str, raw: bytes) -> Found | None:
        above, _slash, name = path.rpartition("/")
        raws = self._spellings.get(name, [raw] if raw in self._kinds else [])
        if len(raws) > 1:
            raise InputError(twin_names(self._names, above, raws))
        if raws:
            return Found(beneath(self._location, raws[0]), self._kinds[raws[0]])
        if (aside := raw + HALF_RENAMED) in self._kinds:
            return Found(beneath(self._location, aside), self._kinds[aside], True, True)
        if not os.path.lexists(self._path(raw)):
            return None
        twin = self._twin(name, raw)
        if twin is None:
            raise InputError(_unknown_twin(path))
        return Found(beneath(self._location, twin), self._kinds[twin], is_alias=True)

    def _twin(self, name: str, raw: bytes) -> bytes | None:
        """Find the entry that the file system opens for a name which it does not list."""
        key = loose_key(name)
        near = [raws[0] for each, raws in self._spellings.items() if loose_key(each) == key]
        if len(near) != 1:
            # Some FUSE file systems give each spelling an inode of its own, so this comes second.
            wanted = os.lstat(self._path(raw))
            same = near or self._kinds
            near = [each for each in same if os.path.samestat(os.lstat(self._path(each)), wanted)]
        return near[0] if len(near) == 1 else None

    def _path(self, raw: bytes) -> bytes:
        return self._directory.path(beneath(self._location, raw))


def _unknown_twin(path: str) -> Problem:
    message = _("something untracked stands here, perhaps in another spelling")
    return error("untracked-in-the-way", message, _("move it away"), path)
