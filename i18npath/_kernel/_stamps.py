"""A file's size, times, inode and mode, packed so that many compare in one step."""

import itertools
import operator
import os
import struct
from collections.abc import Iterator
from typing import NamedTuple

_LAYOUT = struct.Struct("<qqqQI")
_fields = operator.attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino", "st_mode")
STAMP_SIZE = _LAYOUT.size
NO_STAMP = bytes(STAMP_SIZE)
_MODE_BYTE = STAMP_SIZE - 4
_OWNER_MAY_EXECUTE = bytes(byte & 0o100 for byte in range(256))
_LATEST = 2**63 - 1


class Stamp(NamedTuple):
    size: int
    modified: int
    changed: int
    inode: int
    mode: int


def stamp(status: os.stat_result) -> bytes:
    try:
        return _LAYOUT.pack(*_fields(status))
    except struct.error:
        # A date centuries away, or a 128-bit inode. So late a time is never cached.
        inode = status.st_ino % 2**64
        return _LAYOUT.pack(
            status.st_size, _LATEST, status.st_mtime_ns % _LATEST, inode, status.st_mode
        )


def stamps_of(directory: bytes, raws: list[bytes]) -> bytes:
    """Stamp a directory's files; if any cannot be, reading them will tell what is wrong."""
    try:
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            found, pack = [os.lstat(raw, dir_fd=descriptor) for raw in raws], _LAYOUT.pack
            return b"".join([pack(*_fields(status)) for status in found])
        finally:
            os.close(descriptor)
    except (OSError, NotImplementedError, struct.error):
        return NO_STAMP * len(raws)


def unpack(packed: bytes) -> Stamp:
    return Stamp._make(_LAYOUT.unpack(packed))


def place_of(index: int) -> slice:
    """Find one among joined stamps."""
    return slice(index * STAMP_SIZE, (index + 1) * STAMP_SIZE)


def executables(names: list[str], stamps: bytes | bytearray) -> Iterator[str]:
    return itertools.compress(names, stamps[_MODE_BYTE::STAMP_SIZE].translate(_OWNER_MAY_EXECUTE))
