"""One entry's content, unpacked a bounded piece at a time and held to its size and checksum."""

import contextlib
import functools
import itertools
import zlib
from collections.abc import Iterator
from typing import IO

from i18npath.archives._limits import MAX_DICTIONARY
from i18npath.archives._pieces import drained, pieces_of
from i18npath.archives._zip._records import ZipRecord, damaged, unsupported
from i18npath.pipeline import CHUNK_SIZE, as_file
from i18npath.problems import InputError, Problem, _

_STORED, _DEFLATE, _BZIP2, _LZMA = 0, 8, 12, 14
_OTHER_METHODS = {1: "Shrink", 6: "Implode", 9: "Deflate64", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
_ENCRYPTED = 1


def open_content(
    file: IO[bytes], failures: list[Problem], record: ZipRecord, path: str
) -> IO[bytes]:
    """`failures` gets the error, if the content turns out to be unreadable."""
    return as_file(_verified(file, failures, record, path))


def _verified(
    file: IO[bytes], failures: list[Problem], record: ZipRecord, path: str
) -> Iterator[bytes]:
    size = crc = 0
    try:
        for piece in filter(None, _unpacked(file, record, path)):
            size, crc = size + len(piece), zlib.crc32(piece, crc)
            # The limits were applied to the stated size, so no more than that is ever unpacked.
            if size > record.size or (size == record.size and crc != record.crc):
                raise _corrupt(path)
            yield piece
        if (size, crc) != (record.size, record.crc):
            raise _corrupt(path)
    except InputError as cause:
        failures.extend(cause.problems)
        raise


def _unpacked(file: IO[bytes], record: ZipRecord, path: str) -> Iterator[bytes]:
    if record.flags & _ENCRYPTED:
        raise unsupported(_("this entry is encrypted"), path)
    packed = pieces_of(file, record.data_offset, record.packed_size)
    unpack = functools.partial(drained, most=CHUNK_SIZE, refuse=lambda _cause: _corrupt(path))
    if record.method == _STORED:
        return packed
    if record.method == _DEFLATE:
        return unpack(zlib.decompressobj(-zlib.MAX_WBITS), packed, refusal=zlib.error)
    with contextlib.suppress(ImportError):  # Python can be built without either.
        if record.method == _BZIP2:
            import bz2

            return unpack(bz2.BZ2Decompressor(), packed, refusal=OSError)
        if record.method == _LZMA:
            import lzma

            packed = itertools.chain([_as_lzma_file(next(packed, b""), record, path)], packed)
            return unpack(lzma.LZMADecompressor(lzma.FORMAT_ALONE), packed, refusal=lzma.LZMAError)
    raise _unreadable(_OTHER_METHODS.get(record.method, record.method), path)


def _as_lzma_file(data: bytes, record: ZipRecord, path: str) -> bytes:
    # A version, the size of the properties, then the five bytes that a .lzma file starts with.
    if len(data) < 9 or data[2:4] != b"\x05\x00":
        raise _corrupt(path)
    dictionary = max(4096, min(int.from_bytes(data[5:9], "little"), record.size))
    if dictionary > MAX_DICTIONARY:
        raise _unreadable(f"LZMA, {dictionary >> 20} MiB", path)
    has_end_marker = record.flags & 2
    size = b"\xff" * 8 if has_end_marker else record.size.to_bytes(8, "little")
    return data[4:5] + dictionary.to_bytes(4, "little") + size + data[9:]


def _unreadable(method: object, path: str) -> InputError:
    message = _("this entry is compressed by a method that cannot be read here ({method})")
    return unsupported(message.format(method=method), path)


def _corrupt(path: str) -> InputError:
    return damaged(_("this entry does not match its size and checksum"), path)
