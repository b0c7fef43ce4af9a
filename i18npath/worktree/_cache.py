"""The stat cache: ids of files that cannot have changed since they were hashed."""

import contextlib
import functools
import os
import struct
import zlib
from typing import NamedTuple

from i18npath._version import __version__
from i18npath.contents._conversion import Conversion
from i18npath.manifest._manifest import sha1
from i18npath.problems._errors import OperationError
from i18npath.problems._gettext import _
from i18npath.problems._problem import error
from i18npath.worktree._directory import Directory, write_atomically
from i18npath.worktree._hashing import Hashed
from i18npath.worktree._stamps import NO_STAMP, STAMP_SIZE, stamp, unpack
from i18npath.worktree._workspace import CACHE

_MAGIC = b"i18npath cache\n"
_SIZES = struct.Struct("<5I")
_KEY_SIZE = 8
# FAT rounds times to two seconds, the coarsest in use.
_FOREIGN_CLOCK_MARGIN = 3 * 10**9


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

    def __init__(self, path: bytes, directory: Directory, owner: str | None = None) -> None:
        self._path = path
        self._directory = directory
        # Another release may warn of other things.
        self._header = _MAGIC + sha1(__version__.encode() + directory.root).digest()
        self._owner = sha1(os.fsencode(owner or "")).digest()
        self._old = self._load(any_owner=owner is None)
        self._new: dict[bytes, _Record] = {}
        self._now = self._device = 0

    def start_clock(self) -> None:
        """Read the file system's clock before any file is, as a condition of `remember`.

        A file stamped at or after this moment may be rewritten within the same tick, unnoticed.
        """
        path = self._path + b".%s.clock" % os.urandom(4).hex().encode()
        try:
            with open(path, "xb") as file:
                status = os.fstat(file.fileno())
        except OSError as cause:
            cause.filename = self._path
            raise
        try:
            os.utime(path, (_LONG_AGO, _LONG_AGO))
            keeps_change_time = os.name != "nt" and os.stat(path).st_ctime > _LONG_AGO + 86_400
        finally:
            os.unlink(path)
        # Without a change time, a rewrite that restores the mtime leaves no trace.
        self._now = min(status.st_mtime_ns, status.st_ctime_ns) if keeps_change_time else 0
        self._device = status.st_dev

    def fill(self, hashed: Hashed) -> Hashed:
        folder = hashed.folder
        record = self._old.get(folder.location)
        if record is None:
            return hashed
        stamps = _stamps(self._directory.path(folder.location), folder.raws)
        keys = _keys(folder.conversions)
        if record[:3] == (b"/".join(folder.raws), b"".join(keys), b"".join(stamps)):
            hashed.ids, hashed.stamps, hashed.unread = record.ids.decode().split(), stamps, ()
            self._new[folder.location] = record
            return hashed
        columns = _cut(record.conversions, _KEY_SIZE), _cut(record.stamps, STAMP_SIZE)
        files = zip(record.raws.split(b"/"), *columns, strict=False)
        known = dict(zip(files, record.ids.decode().split(), strict=False))
        hashed.ids = [known.get(file, "") for file in zip(folder.raws, keys, stamps, strict=True)]
        hashed.stamps = stamps
        hashed.unread = [index for index, id in enumerate(hashed.ids) if not id]
        return hashed

    def remember(self, hashed: Hashed) -> None:
        folder = hashed.folder
        if folder.location in self._new or not folder.raws:
            return
        try:
            device = os.stat(self._directory.path(folder.location)).st_dev
        except OSError:
            return
        settled = self._now - (0 if device == self._device else _FOREIGN_CLOCK_MARGIN)
        trusted = [
            index
            for index, each in enumerate(map(unpack, hashed.stamps))
            if max(each.modified, each.changed) < settled and index not in hashed.problems
        ]
        if trusted and self._now:
            self._new[folder.location] = _Record(
                b"/".join([folder.raws[index] for index in trusted]),
                b"".join(_keys([folder.conversions[index] for index in trusted])),
                b"".join([hashed.stamps[index] for index in trusted]),
                " ".join([hashed.ids[index] for index in trusted]).encode(),
            )

    def save(self) -> None:
        if self._new and self._new == self._old:
            return
        pieces = [self._header, self._owner]
        for location, record in self._new.items():
            pieces += (_SIZES.pack(len(location), *map(len, record)), location, *record)
        data = b"".join(pieces)
        write_atomically(self._path, data + zlib.crc32(data).to_bytes(4))

    def _load(self, *, any_owner: bool) -> dict[bytes, _Record]:
        try:
            data = self._read()
        except FileNotFoundError:
            return {}
        at = len(self._header) + len(self._owner)
        if (
            not data.startswith(self._header if any_owner else self._header + self._owner)
            or zlib.crc32(memoryview(data)[:-4]).to_bytes(4) != data[-4:]
        ):
            return {}
        records = {}
        with contextlib.suppress(struct.error):
            while at < len(data) - 4:
                fields, at = [], at + _SIZES.size
                for size in _SIZES.unpack_from(data, at - _SIZES.size):
                    fields.append(data[at : (at := at + size)])
                records[fields[0]] = _Record(*fields[1:])
        return records

    def _read(self) -> bytes:
        """A slip in `--cache FILE` must not destroy a file; a crash leaves it short or zeroed."""
        with open(self._path, "rb") as file:
            start = file.read(len(_MAGIC))
            wrong = sum(found != wanted for found, wanted in zip(start, _MAGIC, strict=False))
            if wrong <= len(start) // 8:
                file.seek(0)
                return file.read()
            is_blank = not any(start) and not any(map(any, iter(lambda: file.read(1 << 16), b"")))
        if not is_blank and self._path != self._directory.path(CACHE):
            message = _("this file is not an i18npath cache, and was left as it is")
            hint = _("name another file with --cache, or delete this one")
            raise OperationError(error("not-a-cache", message, hint, os.fsdecode(self._path)))
        return b""


_LONG_AGO = 10**9


def _stamps(directory: bytes, raws: list[bytes]) -> list[bytes]:
    try:
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            return [stamp(os.lstat(raw, dir_fd=descriptor)) for raw in raws]
        finally:
            os.close(descriptor)
    except (OSError, NotImplementedError):
        return [NO_STAMP] * len(raws)  # Reading the files will tell what is wrong.


def _keys(conversions: list[Conversion]) -> list[bytes]:
    if conversions and conversions.count(conversions[0]) == len(conversions):
        return [_key(conversions[0])] * len(conversions)
    return list(map(_key, conversions))


@functools.lru_cache(maxsize=256)
def _key(conversion: Conversion) -> bytes:
    return sha1(repr(conversion).encode()).digest()[:_KEY_SIZE]


def _cut(joined: bytes, size: int) -> list[bytes]:
    return [joined[at : at + size] for at in range(0, len(joined), size)]
