"""The stat cache on disk: a header, fields that each follow from a table of sizes, a checksum."""

import itertools
import os
import struct
import zlib
from typing import IO, NamedTuple

from i18npath._disk import write_atomically
from i18npath.problems import OperationError, _, error

MAGIC = b"i18npath cache\n"


class Record(NamedTuple):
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
    """The locations that a survey listed and read, each ended by NUL, and a digest of its input."""

    listed: bytes = b""
    read: bytes = b""
    digest: bytes = b""


class Cached(NamedTuple):
    owner: bytes
    outline: Outline
    records: dict[bytes, Record]


def save(path: bytes, header: bytes, cached: Cached) -> None:
    fields = [cached.owner, *cached.outline]
    for location, record in cached.records.items():
        fields += (location, *record)
    pieces = [header, struct.pack(f"<I{len(fields)}I", len(fields), *map(len, fields)), *fields]
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    write_atomically(path, [*pieces, checksum.to_bytes(4)])


def load(path: bytes, header: bytes, *, is_ours: bool) -> Cached | None:
    """There is nothing if the file is absent, damaged or has another header."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise _not_a_cache(path)
    try:
        with open(path, "rb", 0) as file:
            if (start := file.read(len(header))) == header:
                return _parse(file.readall(), zlib.crc32(header))
            if not is_ours and _is_foreign(start, file):
                raise _not_a_cache(path)
    except FileNotFoundError:
        pass
    return None


def _parse(data: bytes, checksum: int) -> Cached | None:
    if zlib.crc32(memoryview(data)[:-4], checksum).to_bytes(4) != data[-4:]:
        return None
    try:
        [count] = struct.unpack_from("<I", data)
        ends = itertools.accumulate(
            struct.unpack_from(f"<{count}I", data, 4), initial=4 + 4 * count
        )
        owner, listed, read, digest, *rest = [data[a:b] for a, b in itertools.pairwise(ends)]
    except (struct.error, ValueError):
        return None
    rows = zip(*[iter(rest)] * (1 + len(Record._fields)), strict=False)
    records = {row[0]: Record._make(row[1:]) for row in rows}
    return Cached(owner, Outline(listed, read, digest), records)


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
