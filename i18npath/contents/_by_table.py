"""A short cut in C from UTF-8 to a legacy charset, several times faster than Python's codecs."""

import functools
import struct

from i18npath.charsets import Charset, plain_codes

try:
    from i18npath.contents._speedups import encode

    _IS_BUILT = True
except ImportError:  # It is built only where there is a compiler.
    _IS_BUILT = False


def encoded_by_table(data: bytes, charset: Charset, *, add_cr: bool) -> bytes | None:
    """Return None unless every character has a plain code, which is known to read back."""
    table = _IS_BUILT and _table(charset)
    return encode(data, table, add_cr) if table else None


@functools.lru_cache(maxsize=32)
def _table(charset: Charset) -> bytes:
    """Give two bytes for each code point up to U+FFFF: its code, or 0 if it has no plain one."""
    if not (codes := plain_codes(charset)):
        return b""
    table = [0] * 0x10000
    for code, char in codes.items():
        table[ord(char)] = code
    return struct.pack(">65536H", *table)
