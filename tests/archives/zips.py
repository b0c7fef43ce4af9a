"""Zips assembled byte by byte after PKWARE's APPNOTE, for what no sane producer writes."""

import struct
import zlib

UTF8 = 1 << 11
DOS, UNIX = 0, 3


def unicode_path(raw, name):
    """Info-ZIP's 0x7075 field: a version, the CRC-32 of the header's name, then UTF-8."""
    data = struct.pack("<BL", 1, zlib.crc32(raw)) + name
    return struct.pack("<2H", 0x7075, len(data)) + data


def item(name, content=b"", **fields):
    return {"name": name, "content": content, **fields}


def assemble(*items, comment=b""):
    """An item is a name, or `item(...)` with any of the fields that `_headers` takes."""
    body, directory = bytearray(), bytearray()
    for each in items:
        local, central = _headers(len(body), **(item(each) if isinstance(each, bytes) else each))
        body += local
        directory += central
    count = len(items) & 0xFFFF
    end = struct.pack("<4H2LH", 0, 0, count, count, len(directory), len(body), len(comment))
    return bytes(body + directory + b"PK\x05\x06" + end + comment)


def _headers(
    position,
    name,
    content,
    *,
    flags=0,
    host=DOS,
    attributes=0,
    extra=b"",
    method=0,
    packed=None,
    size=None,
    offset=None,
    local_name=None,
    local_extra=None,
    local_flags=None,
):
    packed = content if packed is None else packed
    local_name = name if local_name is None else local_name
    local_extra = extra if local_extra is None else local_extra
    sizes = zlib.crc32(content), len(packed), len(content) if size is None else size
    shared = struct.pack("<3H3L", method, 0, 33, *sizes)
    local = struct.pack("<4s2H", b"PK\x03\x04", 20, flags if local_flags is None else local_flags)
    local += shared + struct.pack("<2H", len(local_name), len(local_extra))
    central = struct.pack("<4s2B2H", b"PK\x01\x02", 20, host, 20, flags) + shared
    position = position if offset is None else offset
    central += struct.pack("<5H2L", len(name), len(extra), 0, 0, 0, attributes, position)
    return local + local_name + local_extra + packed, central + name + extra
