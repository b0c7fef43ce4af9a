"""A file's size, times, inode and mode, packed so that many compare in one step."""

import os
import struct
from typing import NamedTuple

_LAYOUT = struct.Struct("<qqqQI")
STAMP_SIZE = _LAYOUT.size
NO_STAMP = bytes(STAMP_SIZE)
_MODE_BYTE = STAMP_SIZE - 4
_LATEST = 2**63 - 1


class Stamp(NamedTuple):
    size: int
    modified: int
    changed: int
    inode: int
    mode: int


def stamp(status: os.stat_result) -> bytes:
    try:
        return _LAYOUT.pack(
            status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_mode
        )
    except struct.error:
        # A date centuries away, or a 128-bit inode. So late a time is never cached.
        inode = status.st_ino % 2**64
        return _LAYOUT.pack(
            status.st_size, _LATEST, status.st_mtime_ns % _LATEST, inode, status.st_mode
        )


def unpack(packed: bytes) -> Stamp:
    return Stamp._make(_LAYOUT.unpack(packed))


def executables(names: list[str], stamps: list[bytes]) -> list[str]:
    return [name for name, each in zip(names, stamps, strict=True) if each[_MODE_BYTE] & 0o100]
