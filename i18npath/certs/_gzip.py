"""The gzip wrapping of a cert's value (RFC 1952), with a comment and a limit.

The `gzip` module can neither write a comment nor stop inflating.
"""

import struct
import zlib

from i18npath.problems import InputError, _, error

MAX_INFLATED = 64 << 20

# Deflate, a comment, no time and no operating system, so that equal texts give equal headers.
_HEADER = b"\x1f\x8b\x08\x10\0\0\0\0\0\xff"
_GZIP = 16 + zlib.MAX_WBITS


def compressed(text: bytes, comment: bytes) -> bytes:
    if len(text) > MAX_INFLATED:
        raise _too_large(None)
    trailer = struct.pack("<II", zlib.crc32(text), len(text))
    return _HEADER + comment + b"\0" + zlib.compress(text, wbits=-zlib.MAX_WBITS) + trailer


def comment_of(value: bytes) -> bytes:
    """Return the comment of a value that `compressed` wrote, and nothing for any other."""
    return value[len(_HEADER) :].partition(b"\0")[0] if value.startswith(_HEADER) else b""


def inflated(value: bytes) -> bytes:
    stream = zlib.decompressobj(_GZIP)
    try:
        text = stream.decompress(value, MAX_INFLATED + 1)
    except zlib.error:
        raise _damaged(len(value) - len(stream.unconsumed_tail)) from None
    if len(text) > MAX_INFLATED:
        raise _too_large(len(value) - len(stream.unconsumed_tail))
    if not stream.eof or stream.unused_data:
        raise _damaged(len(value) - len(stream.unused_data))
    return text


def _damaged(offset: int) -> InputError:
    message = _("the value is not whole gzip data: reading stopped at offset {offset}")
    hint = _("pass the value exactly as the packet holds it, with no conversion")
    return InputError(error("damaged-value", message.format(offset=offset), hint, offset=offset))


def _too_large(offset: int | None) -> InputError:
    message = _("the value inflates to more than {limit} bytes").format(limit=MAX_INFLATED)
    hint = _("split the renames over several certs")
    return InputError(error("limit-exceeded", message, hint, offset=offset))
