"""The stat cache: ids of files that cannot have changed since they were hashed.

It also spares most of the survey, which depends only on the settings, the tree's names and its
rule files. While those stay as they were, only directories with a changed file are surveyed,
and their ids are put into the last scan's manifest.
"""

import itertools
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from i18npath._ids import SHA1, Hash, fingerprint
from i18npath._kernel import (
    NEVER_SETTLED,
    STAMP_SIZE,
    described,
    latest_times,
    stamp_open,
    stamp_path,
    unpack,
)
from i18npath._version import __version__
from i18npath.charsets import codec_of
from i18npath.contents import Conversion
from i18npath.manifest import Manifest
from i18npath.pipeline import Folder, Settings
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._cache_file import MAGIC, Cached, CachedFolder, Outline, load, save
from i18npath.worktree._scan._hashing import Hashed, unhashed
from i18npath.worktree._scan._lookahead import Lookahead
from i18npath.worktree._state._workspace import CACHE

if TYPE_CHECKING:
    from concurrent.futures import Executor

_FORMAT = 3
_KEY_SIZE = 8
# FAT rounds times to two seconds, the coarsest in use.
_FOREIGN_CLOCK_MARGIN = 3 * 10**9
_LONG_AGO = 10**9


Unchanged = tuple[str, Iterator[str], bytes]
"""A directory that needs no survey and no reading: its path, its files' names and their stamps."""


class StatCache:
    """A file with a warning is never cached, so that its warning is never lost.

    `owner` names the store that is known to have each cached content. Where that matters and the
    file has another owner, the cache starts empty.
    """

    def __init__(
        self, path: bytes, directory: Directory, owner: str | None = None, hash: Hash = SHA1
    ) -> None:
        self._path = path
        self._directory = directory
        # Another release may warn of other things, and another hash's ids are of no use.
        kind = f"{_FORMAT} {__version__} {hash.name} ".encode()
        self._header = MAGIC + fingerprint(kind + directory.root)
        empty = Cached(fingerprint(os.fsencode(owner or "")), Outline(), {})
        old = load(path, self._header, is_ours=path == directory.path(CACHE))
        self._old = old if old and (owner is None or old.owner == empty.owner) else empty
        self._new = empty._replace(records={})
        self._now = self._device = 0
        self._is_narrowed = False
        self.tree = Lookahead(directory)

    def start_clock(self) -> None:
        """Read the file system's clock before any file is, as a condition of `remember`.

        A file stamped at or after this moment may be rewritten within the same tick, unnoticed.
        """
        path = self._path + b".%s.clock" % os.urandom(4).hex().encode()
        try:
            with open(path, "xb") as file:
                device, now = os.fstat(file.fileno()).st_dev, unpack(stamp_open(file.fileno()))
        except OSError as cause:
            cause.filename = self._path
            raise
        try:
            os.utime(path, (_LONG_AGO, _LONG_AGO))
            changed = unpack(stamp_path(path)).changed
        finally:
            os.unlink(path)
        # Without a change time, a rewrite that restores the mtime leaves no trace.
        keeps_change_time = now.modified != NEVER_SETTLED and changed // 10**9 > _LONG_AGO + 86_400
        self._now = min(now.modified, now.changed) if keeps_change_time else 0
        self._device = device

    def look_ahead(self, executor: "Executor | None") -> None:
        locations = {*self._old.records, *self._old.outline.listed.split(b"\0")[:-1]}
        self.tree.start(sorted(locations, key=lambda each: each.replace(b"/", b"\0")), executor)

    def narrow(self, settings: Settings) -> tuple[bytes, Iterator[Unchanged]] | None:
        """If the survey's input is the same, hide the unchanged directories.

        Give the last scan's classic text, and those directories.
        """
        old, key = self._old, _settings_key(settings)
        if not (key and old.outline.digest and self.tree.has_outline(old.outline, key)):
            return None
        shown = self.tree.narrow(
            location
            for location, record in old.records.items()
            if not record.internal or self.tree.stamps(location, record.raws) != record.stamps
        )
        hidden = {at: record for at, record in old.records.items() if at not in shown}
        self._new.records.update(hidden)
        self._is_narrowed = True
        return old.outline.manifest, map(_unchanged, hidden.values())

    def remember_scan(self, settings: Settings, manifest: Manifest) -> None:
        """Call this if the survey found no problem. Otherwise the next one cannot be narrowed."""
        if key := _settings_key(settings):
            outline = self._old.outline if self._is_narrowed else self.tree.outline(key)
            self._new = self._new._replace(outline=outline._replace(manifest=manifest.dump()))

    def fill(self, folder: Folder) -> Hashed:
        record = self._old.records.get(folder.location)
        if record is None or not folder.raws:
            return unhashed(folder)
        raws, keys = b"/".join(folder.raws), _keys(folder.conversions)
        stamps, ids = self.tree.stamps(folder.location, raws), record.ids.decode().split()
        if (raws, keys, stamps) == record[:3]:
            self._new.records[folder.location] = CachedFolder(*record[:4], _internal(folder))
            return Hashed(folder, ids, stamps, unread=())
        known = dict(zip(_files(*record[:3]), ids, strict=False))
        ids = [known.get(file, "") for file in _files(raws, keys, stamps)]
        return Hashed(folder, ids, stamps, [index for index, id in enumerate(ids) if not id])

    def remember(self, hashed: Hashed) -> None:
        folder = hashed.folder
        if folder.location in self._new.records:
            return
        settled = self._settled(folder.location)
        trusted = [settled is not None and time < settled for time in latest_times(hashed.stamps)]
        for index in hashed.problems:
            trusted[index] = False
        if any(map(_needs_icu, set(folder.conversions))):
            pairs = zip(trusted, folder.conversions, strict=True)
            trusted = [is_trusted and not _needs_icu(each) for is_trusted, each in pairs]
        self._new.records[folder.location] = CachedFolder(
            b"/".join(itertools.compress(folder.raws, trusted)),
            _keys(list(itertools.compress(folder.conversions, trusted))),
            b"".join(itertools.compress(_cut(bytes(hashed.stamps), STAMP_SIZE), trusted)),
            " ".join(itertools.compress(hashed.ids, trusted)).encode(),
            _internal(folder) if all(trusted) else b"",
        )

    def save(self) -> None:
        if self._new[1:] != self._old[1:]:
            save(self._path, self._header, self._new)

    def _settled(self, location: bytes) -> int | None:
        """Give the time before which a directory's files must have last changed, to be trusted."""
        try:
            device = os.stat(self._directory.path(location)).st_dev
        except OSError:
            return None
        margin = 0 if device == self._device else _FOREIGN_CLOCK_MARGIN
        return self._now - margin if self._now else None


def _settings_key(settings: Settings) -> bytes:
    """There is none where the survey's verdict on one directory depends on the others."""
    if settings.only is not None or settings.attributes:
        return b""
    tracked = settings.tracked if settings.spare_tracked else None
    fields = settings._asdict() | {"bookkeeping": sorted(settings.bookkeeping), "tracked": tracked}
    return fingerprint(repr(fields).encode())


def _internal(folder: Folder) -> bytes:
    text = f"{folder.path}\0{'/'.join(folder.names)}"
    return b"" if folder.links else text.encode("utf-8", "surrogatepass")


def _unchanged(record: CachedFolder) -> Unchanged:
    directory, _nul, names = record.internal.partition(b"\0")

    def each_name() -> Iterator[str]:  # Few directories are asked for them.
        yield from names.decode().split("/") if names else ()

    return directory.decode(), each_name(), record.stamps


def _files(raws: bytes, keys: bytes, stamps: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    return zip(raws.split(b"/"), _cut(keys, _KEY_SIZE), _cut(stamps, STAMP_SIZE), strict=False)


def _needs_icu(conversion: Conversion) -> bool:
    """ICU may be gone, or of another version, by the next scan."""
    return conversion.charset is not None and codec_of(conversion.charset).kind == "icu"


def _keys(conversions: list[Conversion]) -> bytes:
    return b"".join(described(_key, conversions))


def _key(conversion: Conversion) -> bytes:
    return fingerprint(f"{conversion!r} {conversion.from_git}".encode())[:_KEY_SIZE]


def _cut(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]
