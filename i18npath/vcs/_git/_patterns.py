"""A stanza's pattern, as lines of git's attribute files can say it."""

import re
import unicodedata
from collections.abc import Iterator

from i18npath.attributes import Rule
from i18npath.charsets import Charset
from i18npath.problems import InputError

_PIECE = r"(?s)\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|."
_NON_ASCII = b"*[\x80-\xff]*"
_MOST_VARIANTS = 16


def git_patterns(stanza: Rule, charset: Charset) -> Iterator[bytes]:
    """Yield patterns that match, by bytes, at least the names that the stanza does."""
    for text in (stanza.pattern, unicodedata.normalize("NFD", stanza.pattern)):
        try:
            if stanza.exact:
                yield b"/" + escaped(charset.encode(text))
            else:
                yield from _globs(re.findall(_PIECE, text), charset)
        except InputError:
            continue  # No name on this system can be spelled so.


def _globs(pieces: list[str], charset: Charset) -> Iterator[bytes]:
    spelled = [_spelled(piece, charset) for piece in pieces]
    # Git would take a line that starts with `[attr]` for a macro.
    start = b"" if not pieces[0].startswith("[") else b"/" if "/" in pieces else b"**/"
    wide = [at for at, piece in enumerate(pieces) if _may_match_non_ascii(piece)]
    if len(wide) <= _MOST_VARIANTS:
        yield start + b"".join(spelled)
    # Our `?` is one character and git's one byte. Each in turn is the last to need several.
    for at in reversed(wide):
        if len(wide) <= _MOST_VARIANTS:
            yield start + b"".join([*spelled[:at], _NON_ASCII, *spelled[at + 1 :]])
        spelled[at] = b"*"
    if len(wide) > _MOST_VARIANTS:
        yield start + b"".join(spelled)


def _may_match_non_ascii(piece: str) -> bool:
    is_class = piece.startswith("[") and (piece[1:2] in ("!", "^") or not piece.isascii())
    return piece == "?" or is_class


def _spelled(piece: str, charset: Charset) -> bytes:
    if piece.isascii():
        return piece.encode()
    return b"?" if piece.startswith("[") else escaped(charset.encode(piece[-1]))


def escaped(name: bytes) -> bytes:
    return re.sub(rb"[*?[\\]", rb"\\\g<0>", name)


def quoted(pattern: bytes) -> bytes:
    return b'"%b"' % re.sub(rb'[\0-\x1f"\\\x7f]', lambda found: b"\\%03o" % found[0][0], pattern)
