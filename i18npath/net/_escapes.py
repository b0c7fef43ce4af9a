"""`%xx` escapes (RFC 3986). An escape stands for an octet; a charset makes octets text."""

import re
from urllib.parse import quote_from_bytes, unquote_to_bytes

from i18npath.charsets import Charset, lookup_charset
from i18npath.net._position import check_text, decoded_at, encoded_at, refusal
from i18npath.problems import InputError, _, error, printable

MAX_URL = 1 << 17
"""Characters in a URL, before and after escaping."""

# What each component may hold unescaped, beside letters, digits and "-._~".
_SUB_DELIMITERS = "!$&'()*+,;="
USER_INFO = _SUB_DELIMITERS + ":"
PATH = _SUB_DELIMITERS + ":@/"
QUERY = FRAGMENT = PATH + "?"

_BROKEN = re.compile("%(?![0-9A-Fa-f]{2})")
_ESCAPE = re.compile("%[0-9A-Fa-f]{2}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# After a high octet, this punctuation may be the second byte of a character, as in CP932.
_SECOND_BYTE = r"[@\[\\\]^`{|}]"
_DATA = re.compile(f"(?:%[89A-Fa-f][0-9A-Fa-f]{_SECOND_BYTE}|[A-Za-z0-9._~%-])++")


def encode_segment(segment: str | bytes, charset: str | Charset = "UTF-8") -> str:
    """Escape one name, or its octets, so that nothing in it is a delimiter: `%` and `/` too."""
    if isinstance(segment, str):
        check_text(segment, MAX_URL)
        segment = encoded_at(segment, lookup_charset(charset), 0)
    return quote_from_bytes(segment, safe="")


def segment_octets(segment: str) -> bytes:
    """Return the octets that one segment stands for."""
    check_text(segment, MAX_URL)
    check_escapes(segment, 0)
    return unquote_to_bytes(segment)


def decode_segment(segment: str, charset: str | Charset = "UTF-8") -> str:
    """Return the text of one segment. It may hold `/`, so split a path before decoding it."""
    check_text(segment, MAX_URL)
    return unescaped(segment, lookup_charset(charset), 0)


def check_escapes(text: str, start: int) -> None:
    if found := _BROKEN.search(text):
        message = _("'%' is not followed by two hexadecimal digits")
        hint = _("write a percent sign as %25")
        raise refusal(error("broken-escape", message, hint), start + found.start())


def escaped(text: str, allowed: str, charset: Charset, start: int) -> str:
    """Escape what a component may not hold, and keep the escapes that it has."""
    check_escapes(text, start)
    return quote_from_bytes(_with_escaped_octets(text, charset, start).encode(), allowed + "%")


def unescaped(text: str, charset: Charset, start: int) -> str:
    check_escapes(text, start)
    text_in_ascii = _with_escaped_octets(text, charset, start)
    octets = unquote_to_bytes(text_in_ascii)
    return decoded_at(octets, charset, lambda index: start + _offset_of_octet(text, index))


def readable(text: str, charset: Charset, start: int) -> str:
    """Decode the escapes that `escaped` would restore, and that hide nothing from the eye."""
    check_escapes(text, start)
    return _DATA.sub(lambda run: _readable_run(run[0], charset, start + run.start()), text)


def _readable_run(run: str, charset: Charset, start: int) -> str:
    offset, parts = start, []
    try:
        for part in re.split(f"({_SECOND_BYTE})", run):
            parts.append(_readable(part, charset, offset))
            offset += len(part)
    except InputError:
        # It may have been cut inside a character, or else the error comes again.
        return _readable(run, charset, start)
    return "".join(parts)


def _readable(run: str, charset: Charset, start: int) -> str:
    if "%" not in run:
        return run
    text = unescaped(run, charset, start)
    try:
        hidden = {ord(c): encode_segment(c, charset) for c in set(text) if not _is_plain(c)}
        shown = text.translate(hidden)
        restored = unquote_to_bytes(escaped(shown, "", charset, start))
    except InputError:  # Some tables decode more than they encode.
        return run
    return shown if restored == unquote_to_bytes(run) and shown not in (".", "..") else run


def _is_plain(char: str) -> bool:
    return char.isalnum() or char in " -._~" if char.isascii() else printable(char) == char


def _with_escaped_octets(text: str, charset: Charset, start: int) -> str:
    def escape(run: re.Match[str]) -> str:
        octets = encoded_at(run[0], charset, start + run.start())
        return "%" + octets.hex("%").upper()

    return _NOT_ASCII.sub(escape, text)


def _offset_of_octet(text: str, index: int) -> int:
    if not text.isascii():
        return 0
    offset = 0
    for _octet in range(index):
        offset += 3 if _ESCAPE.match(text, offset) else 1
    return offset
