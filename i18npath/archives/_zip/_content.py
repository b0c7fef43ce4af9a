"""One entry's content, unpacked a bounded piece at a time and held to its size and checksum."""

import itertools
import zlib
from collections.abc import Iterator
from typing import IO, Protocol

from i18npath.archives._limits import MAX_DICTIONARY
from i18npath.archives._zip._records import ZipRecord, damaged, unsupported
from i18npath.pipeline import CHUNK_SIZE, as_file
from i18npath.problems import InputError, Problem, _

_STORED, _DEFLATE, _BZIP2, _LZMA = 0, 8, 12, 14
_OTHER_METHODS = {1: "Shrink", 6: "Implode", 9: "Deflate64", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
_ENCRYPTED = 1


def open_content(
    file: IO[bytes], failures: list[Problem], record: ZipRecord, path: str
) -> IO[bytes]:
    """Several may be open on one file, though not in several threads. `failures` gets its error."""

    def pieces() -> Iterator[bytes]:
        try:
            yield from _verified(file, record, path)
        except InputError as cause:
            failures.extend(cause.problems)
            raise

    return as_file(pieces())


def _verified(file: IO[bytes], record: ZipRecord, path: str) -> Iterator[bytes]:
    size = crc = 0
    for piece in filter(None, _unpacked(file, record, path)):
        size, crc = size + len(piece), zlib.crc32(piece, crc)
        # The limits were applied to the stated size, so no more than that is ever unpacked.
        if size > record.size or (size == record.size and crc != record.crc):
            raise _corrupt(path)
        yield piece
    if (size, crc) != (record.size, record.crc):
        raise _corrupt(path)


def _unpacked(file: IO[bytes], record: ZipRecord, path: str) -> Iterator[bytes]:
    if record.flags & _ENCRYPTED:
        raise unsupported(_("this entry is encrypted"), path)
    packed = _packed(file, record)
    if record.method == _STORED:
        return packed
    if record.method == _DEFLATE:
        return _inflated(packed, path)
    try:
        if record.method == _BZIP2:
            import bz2

            return _drained(bz2.BZ2Decompressor(), packed, OSError, path)
        if record.method == _LZMA:
            return _from_lzma(packed, record, path)
    except ImportError:
        pass  # Python can be built without either.
    method = _OTHER_METHODS.get(record.method, record.method)
    message = _("this entry is compressed by a method that cannot be read here ({method})")
    raise unsupported(message.format(method=method), path)


def _packed(file: IO[bytes], record: ZipRecord) -> Iterator[bytes]:
    end = record.data_offset + record.packed_size
    for position in range(record.data_offset, end, CHUNK_SIZE):
        file.seek(position)
        yield file.read(min(CHUNK_SIZE, end - position))


def _inflated(packed: Iterator[bytes], path: str) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    for data in packed:
        while not inflater.eof:
            try:
                piece = inflater.decompress(data, CHUNK_SIZE)
            except zlib.error:
                raise _corrupt(path) from None
            data = inflater.unconsumed_tail
            if not piece and not data:
                break
            yield piece


class _Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...

    @property
    def needs_input(self) -> bool: ...

    def decompress(self, data: bytes, max_length: int) -> bytes: ...


def _drained(
    decompressor: _Decompressor, packed: Iterator[bytes], refusal: type[Exception], path: str
) -> Iterator[bytes]:
    while not decompressor.eof:
        is_hungry = decompressor.needs_input
        data = next(packed, b"") if is_hungry else b""
        try:
            piece = decompressor.decompress(data, CHUNK_SIZE)
        except refusal:
            raise _corrupt(path) from None
        if is_hungry and not data and not piece:
            return
        yield piece


def _from_lzma(packed: Iterator[bytes], record: ZipRecord, path: str) -> Iterator[bytes]:
    import lzma

    # A version, the size of the properties, then the five bytes that a .lzma file starts with.
    data = next(packed, b"")
    if len(data) < 9 or data[2:4] != b"\x05\x00":
        raise _corrupt(path)
    dictionary = max(4096, min(int.from_bytes(data[5:9], "little"), record.size))
    if dictionary > MAX_DICTIONARY:
        message = _("this entry is compressed by a method that cannot be read here ({method})")
        raise unsupported(message.format(method=f"LZMA, {dictionary >> 20} MiB"), path)
    has_end_marker = record.flags & 2
    size = b"\xff" * 8 if has_end_marker else record.size.to_bytes(8, "little")
    start = data[4:5] + dictionary.to_bytes(4, "little") + size + data[9:]
    decompressor = lzma.LZMADecompressor(lzma.FORMAT_ALONE)
    return _drained(decompressor, itertools.chain([start], packed), lzma.LZMAError, path)


def _corrupt(path: str) -> InputError:
    return damaged(_("this entry does not match its size and checksum"), path)
