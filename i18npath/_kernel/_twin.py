"""The kernel in Python. It says what `c/` has to do, and stands in where that is not built.

It knows no rule. It finds which classes of bytes a file holds, and the caller's *table* says what
to do for each set of classes. A table may go on with a charset's codes: at the place of each code
of one or two bytes, its character in two little-endian bytes, or zeros. A file that is not all
ASCII is then decoded too.
"""

import contextlib
import os
import re
import stat

from i18npath._disk import READ_FLAGS
from i18npath._kernel._stamps import NEVER_SETTLED, NO_STAMP, stamp_open, stamp_path, unpack
from i18npath.contents import unify

# Two more classes beside those that `unify` reports: LF, CRLF, a lone CR and NUL.
HIGH, CONTROL = 16, 32
CLASS_SETS = 64
DECLINE, AS_IS, UNIFY = range(3)
VERBATIM = bytes([AS_IS]) * CLASS_SETS
_CONTROLS = bytes({*range(1, 32), 127} - set(b"\b\t\n\f\r\x1b"))
_MOST_BYTES_KEPT = 2 << 20
# The start of a byte order mark, or a line beyond ASCII that has the shape of UTF-8.
_MAY_BE_UNICODE = rb"""(?xm) \A (?: \0\0 | \xef\xbb | \xfe\xff | \xff\xfe )
    | ^ (?: [^\n\x80-\xff]*+
            (?: [\xc2-\xdf] | [\xe0-\xef][\x80-\xbf] | [\xf0-\xf4][\x80-\xbf]{2} ) [\x80-\xbf]
        )+ [^\n\x80-\xff]*+ $"""

Converted = tuple[list[str], list[bytes | None], bytes, int]
"""Some files' ids, their contents, their joined stamps, and the bytes read from those that were
not declined. An id may be empty, and a content `None`; if both are, the file was declined."""


def list_directories(paths: tuple[bytes, ...], stamped: bool, /) -> list[tuple[bytes, ...] | int]:
    """Give each one's error number, or else the five fields of a `ListedDirectory`."""
    listings: list[tuple[bytes, ...] | int] = []
    for path in paths:
        try:
            kinds = _names_by_kind(path)
        except OSError as cause:
            listings.append(cause.errno or 0)
        else:
            prefix = os.path.join(path, b"")
            stamps = b"".join([_stamp_or_none(prefix + raw) for raw in kinds[0] if stamped])
            listings.append((*map(b"/".join, kinds), stamps))
    return listings


def _names_by_kind(path: bytes) -> list[list[bytes]]:
    kinds: list[list[bytes]] = [[], [], [], []]
    files, directories, links, others = kinds
    with os.scandir(path) as entries:
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                files.append(entry.name)
            elif entry.is_symlink() or (os.name == "nt" and is_link(entry.path)):
                links.append(entry.name)
            else:
                (directories if entry.is_dir() else others).append(entry.name)
    return list(map(sorted, kinds))


def is_link(path: bytes) -> bool:
    """Like `os.path.islink`, which takes a Windows junction for a plain directory."""
    try:
        status = os.lstat(path)
    except OSError:
        return False
    junction = getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", None)
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == junction


def _stamp_or_none(path: bytes) -> bytes:
    try:
        found = stamp_path(path)
    except OSError:
        return NO_STAMP
    return NO_STAMP if unpack(found).modified == NEVER_SETTLED else found


def convert_files(
    paths: tuple[bytes, ...],
    tables: tuple[bytes, ...],
    limit: int,
    _hash: str,
    _lanes: int,
    _keep: bool,
    /,
) -> Converted:
    """Read and convert at least the first of the files. There is one table for each.

    A file is declined unless it is regular, smaller than `limit`, readable and at rest.
    Given a number of lanes, the native kernel also hashes, and returns contents only if it is to
    keep them. This one has no lanes.
    """
    contents, stamps, size = [], [], 0
    for path, table in zip(paths, tables, strict=True):
        found, data = _read_whole(path, limit)
        content = None if data is None else _convert(data, table)
        stamps.append(found)
        contents.append(content)
        size += 0 if data is None or content is None else len(data)
        if size >= _MOST_BYTES_KEPT:
            break
    return [""] * len(contents), contents, b"".join(stamps), size


def _read_whole(path: bytes, limit: int) -> tuple[bytes, bytes | None]:
    before = NO_STAMP
    with contextlib.suppress(OSError):
        descriptor = os.open(path, READ_FLAGS)
        try:
            size, modified, _changed, _inode, mode = unpack(found := stamp_open(descriptor))
            if stat.S_ISREG(mode) and modified != NEVER_SETTLED:
                before = found
                data = os.read(descriptor, size + 1) if size < limit else None
                if data is not None and len(data) == size and stamp_open(descriptor) == before:
                    return before, data
        finally:
            os.close(descriptor)
    return before, None


def _convert(data: bytes, table: bytes) -> bytes | None:
    if table == VERBATIM:
        return data
    unified, seen = unify(data)
    seen |= 0 if data.isascii() else HIGH
    # The search is slow here, and few tables care.
    if table[seen] != table[seen | CONTROL] and len(data.translate(None, _CONTROLS)) < len(data):
        seen |= CONTROL
    if table[seen] not in (AS_IS, UNIFY):
        return None
    if seen & HIGH and (codes := table[CLASS_SETS:]):
        text = _decode(data, codes)
        return text if text is None or table[seen] == AS_IS else unify(text)[0]
    return data if table[seen] == AS_IS else unified


def _decode(data: bytes, codes: bytes) -> bytes | None:
    def character(code: int) -> int:
        return int.from_bytes(codes[2 * code : 2 * code + 2], "little")

    if re.search(_MAY_BE_UNICODE, data):
        return None
    text, rest = [], iter(data)
    for byte in rest:
        found = byte if byte < 0x80 else character(byte)
        if byte >= 0x80 and not found and (second := next(rest, None)) is not None:
            found = character(byte << 8 | second)
        if found < 0x80 <= byte:
            return None
        text.append(chr(found))
    return "".join(text).encode("utf-8", "surrogatepass")
