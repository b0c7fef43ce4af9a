"""Other programs' charset tables, read a code at a time: glibc's, ICU's and Windows'."""

import ctypes
import struct
from collections.abc import Callable
from pathlib import Path

import icu

Read = Callable[[bytes], str | None]
"""Gives a code's text, or None if the code is refused."""

_LIBC = ctypes.CDLL(None)
_LIBC.iconv_open.restype = ctypes.c_ssize_t
_LIBC.iconv.restype = ctypes.c_ssize_t


def iconv(source: str, target: str) -> Callable[[bytes], bytes | None]:
    """Open one of glibc's conversions, or raise `LookupError`."""
    handle = ctypes.c_ssize_t(_LIBC.iconv_open(target.encode(), source.encode()))
    if handle.value == -1:
        raise LookupError(source, target)
    buffer = ctypes.create_string_buffer(64)

    def convert(data: bytes) -> bytes | None:
        room = ctypes.c_size_t(len(buffer))
        given = ctypes.byref(ctypes.c_char_p(data)), ctypes.byref(ctypes.c_size_t(len(data)))
        output = ctypes.byref(ctypes.c_void_p(ctypes.addressof(buffer))), ctypes.byref(room)
        _LIBC.iconv(handle, None, None, None, None)
        if _LIBC.iconv(handle, *given, *output) < 0:
            return None
        _LIBC.iconv(handle, None, None, *output)
        return buffer.raw[: len(buffer) - room.value]

    return convert


def glibc(name: str) -> Read:
    convert = iconv(name, "UTF-8")
    return lambda code: (convert(code) or b"").decode() or None


def icu_reader(name: str) -> Read:
    """Open one of ICU's converters, or raise `LookupError`."""

    def read(code: bytes) -> str | None:
        try:
            return str(icu.UnicodeString(code, name, "strict")) or None
        except ValueError:
            return None

    try:
        read(b"a")
    except icu.ICUError:
        raise LookupError(name) from None
    return read


def windows(directory: Path, page: int) -> dict[bytes, str]:
    """Read a code page from its NLS file, as Windows and Wine ship them."""
    data = (directory / f"c_{page}.nls").read_bytes()
    words = struct.unpack(f"<{len(data) // 2}H", data[: len(data) // 2 * 2])
    header, substitute, substitutes_code = words[0], words[4], words[6]
    singles, at = words[header + 1 : header + 257], header + 257
    at += 257 if words[at] else 1  # Glyphs for the control codes may come next.
    rows = words[at + 1 : at + 257] if words[at] else [0] * 256
    table = {bytes([byte]): chr(singles[byte]) for byte in range(256) if not rows[byte]}
    for lead, row in enumerate(rows):
        for trail, char in enumerate(words[at + 1 + row :][:256] if row else ()):
            if char != substitute or lead << 8 | trail == substitutes_code:
                table[bytes([lead, trail])] = chr(char)
    return table
