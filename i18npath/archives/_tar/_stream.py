"""A tar's bytes, whatever compresses them. Going forward is cheap; going back starts again."""

import itertools
import os
import sys
import zlib
from collections.abc import Callable, Generator
from typing import IO, Any

from i18npath.archives._limits import MAX_DICTIONARY, limit_expansion, over_limit
from i18npath.archives._pieces import drained
from i18npath.problems import InputError, _, error

BLOCK = 512
PIECE = MAX_HEADER = 1 << 20
# A tar with no members is two blocks of zeros, which most programs pad to this size.
_RECORD = 20 * BLOCK
_MAGIC = {
    b"\x1f\x8b\x08": "gzip",
    b"BZh": "bzip2",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x50\x2a\x4d\x18": "zstd",  # pzstd starts with a frame to skip.
}


def is_tar(file: IO[bytes]) -> bool:
    """Anything compressed as tars are counts, so that a damaged one gets a tar's message."""
    file.seek(0)
    start = file.read(_RECORD + 1)
    is_empty = len(start) in (2 * BLOCK, _RECORD) and not any(start)
    return _is_header(start) or is_empty or _compression(start) is not None


def _is_header(start: bytes) -> bool:
    if start[257:262] == b"ustar" and b"\0" in start[:257]:
        return True
    # Before POSIX there was no mark, only the checksum.
    total = b"%o" % (sum(start[:148] + start[156:BLOCK]) + 8 * ord(" "))
    return len(start) >= BLOCK and start[148:156].strip(b"\0 ").lstrip(b"0") == total


def _compression(start: bytes) -> str | None:
    found = (name for magic, name in _MAGIC.items() if start.startswith(magic))
    return None if _is_header(start) else next(found, None)


def damaged(cause: str, *paths: str) -> InputError:
    message = _("the tar is damaged: {cause}").format(cause=cause)
    return InputError(error("damaged-tar", message, _("fetch or make the tar again"), *paths))


def not_an_archive() -> InputError:
    hint = _("name a directory, a zip, a tar or git:REV; `check --stdin` takes single paths")
    return InputError(error("not-a-zip", _("this file is neither a zip nor a tar"), hint))


class Stream:
    """As much of a file as `tarfile` needs. `latest` is what the last read returned.

    `tarfile` keeps a long name or a pax header whole, so `header_room` limits what it may read.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.archive_size = file.seek(0, os.SEEK_END)
        file.seek(0)
        self.compression = _compression(file.read(BLOCK))
        self.latest, self.starts_as_tar, self.is_exhausted = b"", False, False
        self.header_room: int | None = None
        self._pieces: Generator[bytes, None, None] | None = None
        self._piece, self._start, self._position = b"", 0, 0

    def close(self) -> None:
        if self._pieces is not None:
            self._pieces.close()
        self._pieces, self._piece, self._start = None, b"", 0

    def tell(self) -> int:
        return self._position

    def seekable(self) -> bool:
        return True

    def seek(self, position: int) -> None:
        self._position = position

    def read(self, size: int) -> bytes:
        if self.header_room is not None:
            self.header_room -= size
            if size < 0 or self.header_room < 0:
                message = _("a tar's header may have at most {limit} bytes")
                raise over_limit(message.format(limit=MAX_HEADER))
        at = self._position - self._start
        data = self._piece[at : at + size] if at >= 0 else b""
        while len(data) < size and self._load(self._position + len(data)):
            at = self._position + len(data) - self._start
            data += self._piece[at : at + size - len(data)]
        self.starts_as_tar |= not self._position and _is_header(data)
        self._position += len(data)
        self.latest, self.is_exhausted = data, len(data) < size
        return data

    def _load(self, position: int) -> bool:
        """Get the piece that holds this position, unless the tar ends before it."""
        limit_expansion(position, self.archive_size)
        if self.compression is None:
            self._start = self._file.seek(position)
            self._piece = self._file.read(PIECE // 8)
            return bool(self._piece)
        if self._pieces is None or position < self._start:
            self.close()
            self._pieces = _ahead(_unpacked(self._file, self.compression))
        while position >= self._start + len(self._piece):
            if not (piece := next(self._pieces, b"")):
                return False
            self._start, self._piece = self._start + len(self._piece), piece
        return True


def _ahead(pieces: Generator[bytes, None, None]) -> Generator[bytes, None, None]:
    """Unpack the next piece on another core while the caller parses and hashes this one."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        coming = [thread.submit(next, pieces, b"") for _each in range(4)]
        while piece := coming.pop(0).result():
            coming.append(thread.submit(next, pieces, b""))
            yield piece


def _unpacked(file: IO[bytes], compression: str) -> Generator[bytes, None, None]:
    """Parallel compressors write several streams, one after another, and some pad with zeros."""
    start, refusal = _decompressor(compression)
    file.seek(0)
    packed = iter(lambda: file.read(PIECE // 2), b"")
    data = next(packed, b"")
    while data:
        stream, rest = start(), itertools.chain([data], packed)
        yield from drained(
            stream, rest, PIECE, lambda why: damaged(f"{compression}: {why}"), refusal
        )
        if not stream.eof:
            raise damaged(_("its end is missing"))
        data = stream.unused_data.lstrip(b"\0")
        while not data and (more := next(packed, b"")):
            data = more.lstrip(b"\0")


def _decompressor(compression: str) -> tuple[Callable[[], Any], type[Exception]]:
    try:
        if compression == "gzip":
            return lambda: zlib.decompressobj(16 + zlib.MAX_WBITS), zlib.error
        if compression == "bzip2":
            import bz2

            return bz2.BZ2Decompressor, OSError
        if compression == "xz":
            import lzma

            return lambda: lzma.LZMADecompressor(memlimit=MAX_DICTIONARY + PIECE), lzma.LZMAError
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        return zstd.ZstdDecompressor, zstd.ZstdError
    except ImportError:
        message = _("this Python was built without {method}").format(method=compression)
        hint = _("extract it with the program that made it, and name the directory instead")
        raise InputError(error("unsupported-tar", message, hint)) from None
