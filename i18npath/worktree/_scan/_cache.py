"""The stat cache: ids of files that cannot have changed since they were hashed."""

import functools
import os
import struct
import zlib
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, NamedTuple

from i18npath._disk import write_atomically
from i18npath._ids import SHA1, Hash, fingerprint
from i18npath._kernel import NEVER_SETTLED, STAMP_SIZE, latest_times, stamp_open, stamp_path, unpack
from i18npath._version import __version__
from i18npath.charsets import codec_of
from i18npath.contents import Conversion
from i18npath.pipeline import Folder
from i18npath.problems import OperationError, _, error
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._hashing import Hashed, unhashed
from i18npath.worktree._scan._lookahead import Lookahead
from i18npath.worktree._state._workspace import CACHE

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MAGIC = b"i18npath cache\n"
_SIZES = struct.Struct("<5I")
_KEY_SIZE = 8
# FAT rounds times to two seconds, the coarsest in use.
_FOREIGN_CLOCK_MARGIN = 3 * 10**9
_LONG_AGO = 10**9


class _Record(NamedTuple):
    """One directory's files, each field joined: an unchanged directory compares in one step."""

    raws: bytes
    conversions: bytes
    stamps: bytes
    ids: bytes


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
        self._header = _MAGIC + fingerprint(f"{__version__} {hash.name} ".encode() + directory.root)
        self._owner = fingerprint(os.fsencode(owner or ""))
        self._old = self._load(any_owner=owner is None)
        self._new: dict[bytes, _Record] = {}
        self._now = self._device = 0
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

    def fill(self, folder: Folder) -> Hashed:
        record = self._old.get(folder.location)
        if record is None:
            return unhashed(folder)
        raws, keys = b"/".join(folder.raws), _keys(folder.conversions)
        stamps, ids = self.tree.stamps(folder, raws), record.ids.decode().split(" ")
        if (raws, keys, stamps) == record[:3]:
            self._new[folder.location] = record
            return Hashed(folder, ids, stamps, unread=())
        known = dict(zip(_files(*record[:3]), ids, strict=False))
        ids = [known.get(file, "") for file in _files(raws, keys, stamps)]
        return Hashed(folder, ids, stamps, [index for index, id in enumerate(ids) if not id])

    def look_ahead(self, executor: "Executor | None") -> None:
        self.tree.start(sorted(self._old, key=lambda each: each.replace(b"/", b"\0")), executor)

    def remember(self, hashed: Hashed) -> None:
        folder = hashed.folder
        if folder.location in self._new or not folder.raws:
            return
        try:
            device = os.stat(self._directory.path(folder.location)).st_dev
        except OSError:
            return
        settled = self._now - (0 if device == self._device else _FOREIGN_CLOCK_MARGIN)
        stamps = _cut(bytes(hashed.stamps), STAMP_SIZE)
        trusted = [
            index
            for index, latest in enumerate(latest_times(hashed.stamps))
            if latest < settled
            and index not in hashed.problems
            and not _needs_icu(folder.conversions[index])
        ]
        if trusted and self._now:
            self._new[folder.location] = _Record(
                b"/".join([folder.raws[index] for index in trusted]),
                _keys([folder.conversions[index] for index in trusted]),
                b"".join([stamps[index] for index in trusted]),
                " ".join([hashed.ids[index] for index in trusted]).encode(),
            )

    def save(self) -> None:
        if self._new and self._new == self._old:
            return
        pieces = [self._header, self._owner]
        for location, record in self._new.items():
            pieces += (_SIZES.pack(len(location), *map(len, record)), location, *record)
        checksum = functools.reduce(lambda so_far, piece: zlib.crc32(piece, so_far), pieces, 0)
        write_atomically(self._path, [*pieces, checksum.to_bytes(4)])

    def _load(self, *, any_owner: bool) -> dict[bytes, _Record]:
        if os.path.exists(self._path) and not os.path.isfile(self._path):
            raise self._not_a_cache()
        try:
            with open(self._path, "rb") as file:
                header, owner = file.read(len(self._header)), file.read(len(self._owner))
                if header != self._header:
                    self._refuse_foreign(header + owner, file)
                    return {}
                return (
                    _records(file, zlib.crc32(header + owner))
                    if any_owner or owner == self._owner
                    else {}
                )
        except FileNotFoundError:
            return {}

    def _refuse_foreign(self, start: bytes, rest: IO[bytes]) -> None:
        """A slip in `--cache FILE` must not destroy a file; a crash leaves it short or zeroed."""
        wrong = sum(found != wanted for found, wanted in zip(start, _MAGIC, strict=False))
        if wrong <= min(len(start), len(_MAGIC)) // 8 or self._path == self._directory.path(CACHE):
            return
        if any(start) or any(map(any, iter(lambda: rest.read(1 << 16), b""))):
            raise self._not_a_cache()

    def _not_a_cache(self) -> OperationError:
        message = _("this file is not an i18npath cache, and was left as it is")
        hint = _("name another file with --cache, or delete this one")
        return OperationError(error("not-a-cache", message, hint, os.fsdecode(self._path)))


def _records(file: IO[bytes], checksum: int) -> dict[bytes, _Record]:
    """Read up to the final checksum, and return nothing unless it fits."""
    records, size = {}, os.fstat(file.fileno()).st_size
    while len(head := file.read(_SIZES.size)) == _SIZES.size:
        sizes = _SIZES.unpack(head)
        if max(sizes) > size:
            return {}
        location, *fields = map(file.read, sizes)
        records[location] = _Record(*fields)
        checksum = zlib.crc32(b"".join([head, location, *fields]), checksum)
    return records if head == checksum.to_bytes(4) else {}


def _files(raws: bytes, keys: bytes, stamps: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    return zip(raws.split(b"/"), _cut(keys, _KEY_SIZE), _cut(stamps, STAMP_SIZE), strict=False)


def _needs_icu(conversion: Conversion) -> bool:
    """ICU may be gone, or of another version, by the next scan."""
    return conversion.charset is not None and codec_of(conversion.charset).kind == "icu"


def _keys(conversions: list[Conversion]) -> bytes:
    if conversions and conversions.count(conversions[0]) == len(conversions):
        return _key(conversions[0]) * len(conversions)
    return b"".join(map(_key, conversions))


@functools.lru_cache(maxsize=256)
def _key(conversion: Conversion) -> bytes:
    return fingerprint(repr(conversion).encode())[:_KEY_SIZE]


def _cut(joined: bytes, size: int) -> list[bytes]:
    return [joined[at : at + size] for at in range(0, len(joined), size)]
