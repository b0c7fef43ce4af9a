"""The stat cache on disk: a header, fields that each follow from a table of sizes, a checksum."""

import os
import struct
import zlib
from typing import IO, NamedTuple

from i18npath._disk import write_atomically
from i18npath.problems import OperationError, _, error

MAGIC = b"i18npath cache\n"
_BUFFER_SIZE = 1 << 16


class CachedFolder(NamedTuple):
    """One directory's files, each field joined: an unchanged directory compares in one step.

    `internal` is the directory's path, a NUL, and the files' names. It is empty unless the record
    has every file, and the directory no link.
    """

    raws: bytes
    conversions: bytes
    stamps: bytes
    ids: bytes
    internal: bytes


class Outline(NamedTuple):
    """The locations that a survey listed and read, each ended by NUL, and a digest of its input.

    `manifest` is the classic text that the scan came to, with the ids that the records have.
    """

    listed: bytes = b""
    read: bytes = b""
    digest: bytes = b""
    manifest: bytes = b""


class Cached(NamedTuple):
    owner: bytes
    outline: Outline
    records: dict[bytes, CachedFolder]


def save(path: bytes, header: bytes, cached: Cached) -> None:
    fields = [cached.owner, *cached.outline]
    for location, record in cached.records.items():
        fields += (location, *record)
    pieces = [header, struct.pack(f"<I{len(fields)}I", len(fields), *map(len, fields)), *fields]
    write_atomically(path, [*pieces, _checksum(pieces)])


def load(path: bytes, header: bytes, *, is_ours: bool) -> Cached | None:
    """There is nothing if the file is absent, damaged or has another header."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise _not_a_cache(path)
    try:
        with open(path, "rb", _BUFFER_SIZE) as file:
            if (start := file.read(len(header))) == header:
                return _parse(file, header)
            if not is_ours and _is_foreign(start, file):
                raise _not_a_cache(path)
    except FileNotFoundError:
        pass
    return None


def _checksum(pieces: list[bytes]) -> bytes:
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    return checksum.to_bytes(4)


def _parse(file: IO[bytes], header: bytes) -> Cached | None:
    # A damaged size must not decide how much memory is taken.
    length = os.fstat(file.fileno()).st_size
    count = int.from_bytes(start := file.read(4), "little")
    table = file.read(min(4 * count, length))
    sizes = struct.unpack(f"<{count}I", table) if len(table) == 4 * count else ()
    if len(sizes) < 5 or file.tell() + sum(sizes) + 4 != length:
        return None
    fields = list(map(file.read, sizes))
    if _checksum([header, start, table, *fields]) != file.read():
        return None
    owner, listed, read, digest, manifest, *rest = fields
    rows = zip(*[iter(rest)] * (1 + len(CachedFolder._fields)), strict=False)
    records = {row[0]: CachedFolder._make(row[1:]) for row in rows}
    return Cached(owner, Outline(listed, read, digest, manifest), records)


def _is_foreign(start: bytes, rest: IO[bytes]) -> bool:
    """A slip in `--cache FILE` must not destroy a file; a crash leaves ours short or zeroed."""
    wrong = sum(found != wanted for found, wanted in zip(start, MAGIC, strict=False))
    if wrong <= min(len(start), len(MAGIC)) // 8:
        return False
    return any(start) or any(map(any, iter(lambda: rest.read(1 << 16), b"")))


def _not_a_cache(path: bytes) -> OperationError:
    message = _("this file is not an i18npath cache, and was left as it is")
    hint = _("name another file with --cache, or delete this one")
    return OperationError(error("not-a-cache", message, hint, os.fsdecode(path)))
