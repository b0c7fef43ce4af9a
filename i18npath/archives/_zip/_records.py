"""A zip's central directory and local headers, after PKWARE's APPNOTE, with names left as bytes.

`zipfile` cannot serve here: it cuts names at NUL, rewrites separators, reads the Unicode path
field in some versions only, gives up on the first bad name, and has no limits.
"""

import itertools
import os
import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

from i18npath.archives._limits import limit_entries, limit_expansion
from i18npath.problems import InputError, _, error

UTF8_FLAG = 1 << 11

_END = struct.Struct("<4s4H2LH")
_LOCATOR = struct.Struct("<4sLQL")
_END64 = struct.Struct("<4sQ2H2L4Q")
_CENTRAL = struct.Struct("<4s2B5H3L5H2L")
_LOCAL = struct.Struct("<4s5H3L2H")
_FIELD = struct.Struct("<2H")
_ZIP64, _UNICODE_PATH = 0x0001, 0x7075
_IN_ZIP64 = 0xFFFF_FFFF


class HeaderName(NamedTuple):
    """A name as one header gives it. `field` is the data of its 0x7075 field, if any."""

    raw: bytes
    is_utf8: bool
    field: bytes | None


class ZipRecord(NamedTuple):
    central: HeaderName
    local: HeaderName
    host: int
    attributes: int
    flags: int
    method: int
    crc: int
    size: int
    packed_size: int
    header_offset: int
    data_offset: int


def damaged(cause: str, *paths: str) -> InputError:
    message = _("the zip is damaged: {cause}").format(cause=cause)
    return InputError(error("damaged-zip", message, _("fetch or make the zip again"), *paths))


def unsupported(message: str, *paths: str) -> InputError:
    hint = _("extract it with the program that made it, and name the directory instead")
    return InputError(error("unsupported-zip", message, hint, *paths))


def read_records(file: IO[bytes]) -> list[ZipRecord]:
    """Read every header, or raise `InputError`. No content is read."""
    length = file.seek(0, os.SEEK_END)
    count, start, size, shift = _find_directory(file, length)
    records = list(_central_records(_read_at(file, start, size), shift))
    # Some producers let the count wrap round rather than write Zip64.
    if count not in (len(records), len(records) & 0xFFFF):
        raise damaged(_("its directory of entries is malformed"))
    limit_expansion(sum(record.size for record in records), length)
    records.sort(key=lambda record: record.header_offset)
    position = 0
    for index, record in enumerate(records):
        if not position <= record.header_offset <= start - _LOCAL.size:
            raise _misplaced()
        record = records[index] = _with_local_header(file, record)
        position = record.data_offset + record.packed_size
    if position > start:
        raise _misplaced()
    return records


def has_end(file: IO[bytes]) -> bool:
    """A zip is known by its end, since a program may come before it."""
    try:
        return bool(_find_end(file, file.seek(0, os.SEEK_END)))
    except InputError:
        return False


def _find_directory(file: IO[bytes], length: int) -> tuple[int, int, int, int]:
    """Return its count, start and size, and the length of any program before the archive."""
    end, (disk, first_disk, _here, count, size, offset) = _find_end(file, length)
    is_split = bool(disk or first_disk)
    trailer = _END64.size + _LOCATOR.size
    locator = _read_at(file, end - _LOCATOR.size, _LOCATOR.size) if end >= trailer else b""
    if locator.startswith(b"PK\x06\x07"):
        _mark, _disk, stated, disks = _LOCATOR.unpack(locator)
        # The stated place is wrong after a prefix; the usual one, after extensible data.
        places = (end - trailer, min(stated, end - trailer))
        found = [place for place in places if _read_at(file, place, 4) == b"PK\x06\x06"]
        if not found:
            raise damaged(_("its directory of entries is malformed"))
        end = found[0]
        *_rest, count, size, offset = _END64.unpack(_read_at(file, end, _END64.size))
        is_split = disks > 1
    if is_split:
        raise unsupported(_("the zip is split into several files"))
    limit_entries(count, size)
    if offset + size > end:
        raise _misplaced()
    return count, end - size, size, end - size - offset


def _find_end(file: IO[bytes], length: int) -> tuple[int, list[int]]:
    start = max(0, length - _END.size - 0xFFFF)
    tail = _read_at(file, start, length - start)
    found = None
    place = max(0, len(tail) - _END.size + 4)
    while (place := tail.rfind(b"PK\x05\x06", 0, place)) >= 0:
        _mark, *fields, comment = _END.unpack_from(tail, place)
        # The mark may also occur in the comment, and padding may follow the archive.
        spare = len(tail) - place - _END.size - comment
        if spare == 0 or (spare > 0 and found is None):
            found = start + place, fields
        if spare == 0:
            break
    if found is not None:
        return found
    if length >= 4 and _read_at(file, 0, 2) == b"PK":
        raise damaged(_("its end is missing"))
    hint = _("name a directory, a zip, a tar or git:REV; `check --stdin` takes single paths")
    raise InputError(error("not-a-zip", _("this file is not a zip"), hint))


def _central_records(data: bytes, shift: int) -> Iterator[ZipRecord]:
    position = 0
    for count in itertools.count(1):
        if position == len(data):
            return
        limit_entries(count, len(data))
        if len(data) - position < _CENTRAL.size or not data.startswith(b"PK\x01\x02", position):
            raise damaged(_("its directory of entries is malformed"))
        fields = _CENTRAL.unpack_from(data, position)
        _mark, _version, host, _needed, flags, method, _time, _date, crc, packed, size = fields[:11]
        name_size, extra_size, comment_size, _disk, _internal, attributes, offset = fields[11:]
        name_at = position + _CENTRAL.size
        extra_at = name_at + name_size
        position = extra_at + extra_size + comment_size
        if position > len(data):
            raise damaged(_("its directory of entries is malformed"))
        extra = data[extra_at : extra_at + extra_size]
        if _IN_ZIP64 in (size, packed, offset):
            size, packed, offset = _widened(_field(extra, _ZIP64) or b"", size, packed, offset)
        name = _header_name(data[name_at:extra_at], flags, extra)
        yield ZipRecord(
            name, name, host, attributes, flags, method, crc, size, packed, offset + shift, 0
        )


def _with_local_header(file: IO[bytes], record: ZipRecord) -> ZipRecord:
    header = _LOCAL.unpack(_read_at(file, record.header_offset, _LOCAL.size))
    mark, _needed, flags, method, *_rest, name_size, extra_size = header
    if mark != b"PK\x03\x04" or method != record.method:
        shown = record.central.raw.decode("utf-8", "surrogateescape")
        raise damaged(_("this entry's header is missing or wrong"), shown)
    raw, extra = file.read(name_size), file.read(extra_size)
    local = _header_name(raw, flags, extra)
    return record._replace(
        local=record.central if local == record.central else local,
        data_offset=record.header_offset + _LOCAL.size + name_size + extra_size,
    )


def _header_name(raw: bytes, flags: int, extra: bytes) -> HeaderName:
    field = _field(extra, _UNICODE_PATH) if b"up" in extra else None
    return HeaderName(raw, bool(flags & UTF8_FLAG), field)


def _field(extra: bytes, wanted: int) -> bytes | None:
    """Fields that do not add up are passed over: Android's tools pad this space with zeros."""
    position = 0
    while position + _FIELD.size <= len(extra):
        kind, size = _FIELD.unpack_from(extra, position)
        position += _FIELD.size + size
        if kind == wanted and position <= len(extra):
            return extra[position - size : position]
    return None


def _widened(field: bytes, *values: int) -> list[int]:
    wide = [number for (number,) in struct.iter_unpack("<Q", field[: len(field) // 8 * 8])]
    if len(wide) < values.count(_IN_ZIP64):
        raise damaged(_("its directory of entries is malformed"))
    return [wide.pop(0) if value == _IN_ZIP64 else value for value in values]


def _read_at(file: IO[bytes], offset: int, size: int) -> bytes:
    file.seek(offset)
    data = file.read(size)
    if len(data) < size:
        raise damaged(_("its end is missing"))
    return data


def _misplaced() -> InputError:
    return damaged(_("its entries overlap or lie outside it"))
