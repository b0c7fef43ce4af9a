"""Encoded words (RFC 2047), which carry any character through a header.

`email.header` is not used to read them, because it repairs or drops what is damaged.
"""

import binascii
import re

from i18npath.net._position import charset_at, decoded_at, refusal
from i18npath.problems import _, error

# 60 characters of base64, which keep a word within the limit of 75.
_OCTETS_IN_A_WORD = 45
WORD = re.compile(r"(?<![^ \t(])=\?([!->@-~]++)\?([BbQq])\?([!->@-~]*+)\?=(?![^ \t)])")
_BROKEN_Q = re.compile("=(?![0-9A-Fa-f]{2})")


def as_words(text: str) -> str:
    pieces = [b""]
    for char in text:
        octets = char.encode()
        if len(pieces[-1]) + len(octets) > _OCTETS_IN_A_WORD:
            pieces.append(b"")
        pieces[-1] += octets
    encoded = (binascii.b2a_base64(piece, newline=False).decode() for piece in pieces)
    return " ".join(f"=?UTF-8?B?{piece}?=" for piece in encoded)


def word_text(word: re.Match[str], offset: int) -> str:
    """Decode a match of `WORD` that lies at `offset` of the caller's text."""
    name, encoding, payload = word.groups()
    charset = charset_at(name.partition("*")[0], offset)  # RFC 2231 adds a language after "*".
    if (octets := _octets(encoding, payload)) is None:
        message = _("an encoded word is damaged")
        hint = _("check that the header was copied whole")
        raise refusal(error("invalid-encoded-word", message, hint), offset)
    return decoded_at(octets, charset, lambda _index: offset)


def _octets(encoding: str, payload: str) -> bytes | None:
    if encoding in "Qq":
        return None if _BROKEN_Q.search(payload) else binascii.a2b_qp(payload, header=True)
    try:
        return binascii.a2b_base64(payload, strict_mode=True)
    except binascii.Error:
        return None
