"""Punycode (RFC 3492): Python's codec, bounded and made strict."""

import re

from i18npath.net._position import check_length, check_text, refusal
from i18npath.problems import InputError, _, error

MAX_PUNYCODE = 256
"""Characters on either side. The codec is quadratic, and a label holds 63."""

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_A_DIGIT = re.compile("[^A-Za-z0-9]")


def encode_punycode(text: str) -> str:
    """Encode as it stands: without nameprep, and without the `xn--` prefix."""
    check_text(text, MAX_PUNYCODE)
    encoded = text.encode("punycode").decode("ascii")
    check_length(encoded, MAX_PUNYCODE)
    return encoded


def decode_punycode(text: str) -> str:
    """Reverse `encode_punycode`. A spelling that no encoder would write is refused."""
    return decode_at(text, 0)


def decode_at(text: str, start: int) -> str:
    check_length(text, MAX_PUNYCODE, start)
    digits = text.rfind("-") + 1
    if stray := _NOT_ASCII.search(text) or _NOT_A_DIGIT.search(text, digits):
        raise invalid_punycode(start + stray.start())
    try:
        decoded = text.encode("ascii").decode("punycode")
        decoded.encode("utf-8")  # The codec lets surrogates through.
    except (UnicodeError, OverflowError):  # Python 3.13 overflows while it words the error.
        raise invalid_punycode(start + digits) from None
    if decoded.encode("punycode").decode("ascii").lower() != text.lower():
        raise invalid_punycode(start)
    return decoded


def invalid_punycode(offset: int) -> InputError:
    problem = error(
        "invalid-punycode",
        _("this is not the punycode of a valid name"),
        _("check that the name was copied whole; only an encoded label may begin with xn--"),
    )
    return refusal(problem, offset)
