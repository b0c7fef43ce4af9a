"""A file's size, times, inode and mode, packed so that many compare in one step."""

import itertools
import os
import struct
import sys
from collections.abc import Iterable
from typing import NamedTuple

_LAYOUT = struct.Struct("<qqqQI")
STAMP_SIZE = _LAYOUT.size
NO_STAMP = bytes(STAMP_SIZE)
_MODE_BYTE = STAMP_SIZE - 4
_OWNER_MAY_EXECUTE = bytes(byte & 0o100 for byte in range(256))
NEVER_SETTLED = 2**63 - 1
"""The time in the stamp of a file whose own is out of range or unknown. No cache trusts it."""


class Stamp(NamedTuple):
    size: int
    modified: int
    changed: int
    inode: int
    mode: int


def stamp(status: os.stat_result, changed: int | None = None) -> bytes:
    modified, changed = status.st_mtime_ns, status.st_ctime_ns if changed is None else changed
    if not (abs(modified) < NEVER_SETTLED and abs(changed) < NEVER_SETTLED):
        modified, changed = NEVER_SETTLED, modified % NEVER_SETTLED
    # ReFS has inodes of 128 bits.
    return _LAYOUT.pack(status.st_size, modified, changed, status.st_ino % 2**64, status.st_mode)


if sys.platform == "win32":

    def stamp_open(descriptor: int) -> bytes:
        from i18npath._kernel._windows import change_time

        return stamp(os.fstat(descriptor), change_time(descriptor) or NEVER_SETTLED)

    def stamp_path(path: bytes) -> bytes:
        from i18npath._kernel._windows import open_for_attributes

        descriptor = open_for_attributes(path)
        try:
            return stamp_open(descriptor)
        finally:
            os.close(descriptor)

else:

    def stamp_open(descriptor: int) -> bytes:
        """Stamp a file so that any later write to it changes the stamp, on Windows too."""
        return stamp(os.fstat(descriptor))

    def stamp_path(path: bytes) -> bytes:
        """The same, for a file that is not open."""
        return stamp(os.lstat(path))


def unpack(packed: bytes) -> Stamp:
    return Stamp._make(_LAYOUT.unpack(packed))


def latest_times(stamps: bytes | bytearray) -> list[int]:
    """Say when each of the files was last touched in any way."""
    return [max(fields[1], fields[2]) for fields in _LAYOUT.iter_unpack(stamps)]


def sizes(stamps: bytes | bytearray) -> list[int]:
    return [fields[0] for fields in _LAYOUT.iter_unpack(stamps)]


def place_of(index: int) -> slice:
    """Find one among joined stamps."""
    return slice(index * STAMP_SIZE, (index + 1) * STAMP_SIZE)


def executables(names: Iterable[str], stamps: bytes | bytearray) -> list[str]:
    marks = stamps[_MODE_BYTE::STAMP_SIZE].translate(_OWNER_MAY_EXECUTE)
    return list(itertools.compress(names, marks)) if 0o100 in marks else []
