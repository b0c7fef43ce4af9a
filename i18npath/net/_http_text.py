"""The text in HTTP headers (RFC 2616, section 2.2): TEXT, token, quoted-string and comment.

The wire form is a `str` of Latin-1 characters, one for each octet, as WSGI and `http.client`
take it. The readers accept `bytes` too.
"""

import enum
import re

from i18npath.net._position import check_length, check_text, misplaced_character, refusal
from i18npath.net._words import WORD, as_words, word_text
from i18npath.problems import InputError, _, describe, error
from i18npath.stanzas import quote

MAX_HEADER = 1 << 16
"""Characters in a header's value, on either side. Servers commonly stop at 8,192."""

TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_FOLD = re.compile(r"\r\n(?=[ \t])")
_NOT_ASCII = re.compile(r"[^\t -~]")
_NOT_LATIN_1 = re.compile(r"[^\t -~\xa0-\xff]")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"', re.DOTALL)
_QUOTED_PAIR = re.compile(r"\\(.)", re.DOTALL)
_COMMENT_SYNTAX = re.compile(r"\\.|[()]", re.DOTALL)


class Repertoire(enum.StrEnum):
    """What a quoted string may hold, which depends on its header."""

    ASCII = "ascii"
    """Parameters that programs read, such as those of Content-Type."""
    LATIN_1 = "latin-1"
    """Values that are compared exactly: an ETag, a user id."""
    UNICODE = "unicode"
    """Text for people, as in Warning: Latin-1, or else encoded words."""


def encode_text(text: str) -> str:
    """Return TEXT: Latin-1 where that would be read back the same, or else encoded words."""
    # A recipient strips the white space around a header's value.
    return check_length(_carried(text, as_it_is=text == text.strip(" \t")), MAX_HEADER)


def decode_text(value: str | bytes) -> str:
    """Read TEXT, with its folded lines joined and its encoded words decoded."""
    return _without_words(header_value(value), 0)


def check_token(text: str | bytes) -> str:
    """Return `text` if it is a token. A token has no escapes, so nothing else can become one."""
    token = header_value(text)
    if not token:
        raise malformed(0)
    end = found.end() if (found := TOKEN.match(token)) else 0
    if end < len(token):
        raise misplaced_character(token[end], end)
    return token


def encode_quoted_string(text: str, repertoire: Repertoire = Repertoire.UNICODE) -> str:
    repertoire = Repertoire(repertoire)
    if repertoire is Repertoire.UNICODE:
        text = _carried(text)
    else:
        _check_plain(text)
        _check_repertoire(text, repertoire)
    return check_length(quote(text), MAX_HEADER)


def decode_quoted_string(value: str | bytes, repertoire: Repertoire = Repertoire.UNICODE) -> str:
    repertoire = Repertoire(repertoire)
    quoted = header_value(value)
    found = _QUOTED.match(quoted)
    if found is None:
        raise malformed(len(quoted) if quoted.startswith('"') else 0)
    if found.end() < len(quoted):
        raise malformed(found.end())
    if repertoire is Repertoire.ASCII:
        _check_repertoire(quoted, repertoire)
    text = _QUOTED_PAIR.sub(r"\1", found[1])
    return _without_words(text, 1) if repertoire is Repertoire.UNICODE else text


def encode_comment(text: str) -> str:
    """Return a comment with its parentheses. Those inside are escaped unless they pair up."""
    inside = _carried(text).replace("\\", "\\\\")
    if _comment_end(f"({inside})", 0) != len(inside) + 2:
        inside = re.sub("[()]", r"\\\g<0>", inside)
    return check_length(f"({inside})", MAX_HEADER)


def decode_comment(value: str | bytes) -> str:
    """Return what is inside a comment. Nested comments keep their parentheses."""
    comment = header_value(value)
    text, end = read_comment(comment, 0)
    if end < len(comment):
        raise malformed(end)
    return text


def read_comment(value: str, start: int) -> tuple[str, int]:
    """Read the comment that begins at `start`, and say where it ends."""
    if not value.startswith("(", start):
        raise malformed(start)
    end = _comment_end(value, start)
    if end is None:
        raise malformed(len(value))
    return _without_words(_QUOTED_PAIR.sub(r"\1", value[start + 1 : end - 1]), start + 1), end


def header_value(value: str | bytes) -> str:
    """Return a received value on one line, and refuse the controls in it."""
    text = value.decode("latin-1") if isinstance(value, bytes) else value
    check_text(text, MAX_HEADER)
    check_no_controls(_FOLD.sub("  ", text))  # Of the same length, so that the offset is exact.
    return _FOLD.sub("", text)


def check_no_controls(text: str, offset: int | None = None) -> None:
    if found := _CONTROL.search(text):
        message = _("{character} could end the header or forge another")
        hint = _("remove line ends and other control characters")
        problem = error("control-in-header", message.format(character=describe(found[0])), hint)
        raise refusal(problem, found.start() if offset is None else offset)


def malformed(offset: int) -> InputError:
    message = _("the header's value breaks off, or goes on where it should end")
    hint = _("check that its quotes and parentheses pair up, and that no name is empty")
    return refusal(error("malformed-header", message, hint), offset)


def _carried(text: str, as_it_is: bool = True) -> str:
    _check_plain(text)
    is_plain = as_it_is and "=?" not in text and not _NOT_LATIN_1.search(text)
    return text if is_plain else as_words(text)


def _check_plain(text: str) -> None:
    check_text(text, MAX_HEADER)
    check_no_controls(text)


def _check_repertoire(text: str, repertoire: Repertoire) -> None:
    if found := (_NOT_ASCII if repertoire is Repertoire.ASCII else _NOT_LATIN_1).search(text):
        raise misplaced_character(found[0], found.start())


def _without_words(text: str, start: int) -> str:
    pieces: list[str] = []
    done = 0
    for word in WORD.finditer(text):
        between = text[done : word.start()]
        # White space between two words only separates them.
        if not pieces or between.strip(" \t"):
            pieces.append(between)
        pieces.append(word_text(word, start + word.start()))
        check_no_controls(pieces[-1], start + word.start())
        done = word.end()
    return "".join(pieces) + text[done:]


def _comment_end(value: str, start: int) -> int | None:
    depth = 0
    for found in _COMMENT_SYNTAX.finditer(value, start):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if depth == 0:
            return found.end()
    return None
