"""The lines of `info/attributes` that send files through the filter."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from i18npath.attributes import KEYS, Rule
from i18npath.charsets import Charset
from i18npath.problems import InputError
from i18npath.vcs._git._rules import RULES_PATH, Rules
from i18npath.vcs._git._state import State

_UNCONVERTED = b" -text !eol !working-tree-encoding\n"
_FILTERED = b" filter=i18npath" + _UNCONVERTED
_PIECE = r"(?s)\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|."
_NON_ASCII = b"*[\x80-\xff]*"
_MOST_VARIANTS = 16


def attribute_lines(states: Iterable[State]) -> bytes:
    """Cover the applied rules of every work tree, since they all share the one file."""
    lines = [_quoted(b"/" + RULES_PATH) + _FILTERED]
    for state in states:
        for stanza in Rules(state.rules, state.environment).stanzas:
            if any(key in KEYS for key, _value, _line in stanza.settings):
                # A stanza that turns nothing on leaves its files to other filters, such as LFS.
                ending = _FILTERED if turns_on(stanza) else _UNCONVERTED
                patterns = _patterns(stanza, state.environment.name_charset)
                lines += [_quoted(pattern) + ending for pattern in patterns]
        lines += [_quoted(b"/" + _escaped(path)) + _FILTERED for path in state.doubts]
    return b"".join(dict.fromkeys(lines))


def turns_on(stanza: Rule) -> bool:
    values = (str(value) for key, value, _line in stanza.settings if key in KEYS)
    return any(value.strip().lower() == "true" for value in values)


def _patterns(stanza: Rule, charset: Charset) -> Iterator[bytes]:
    """Yield patterns that match, by bytes, at least the names that the stanza does."""
    for text in (stanza.pattern, unicodedata.normalize("NFD", stanza.pattern)):
        try:
            if stanza.exact:
                yield b"/" + _escaped(charset.encode(text))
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
    return b"?" if piece.startswith("[") else _escaped(charset.encode(piece[-1]))


def _escaped(name: bytes) -> bytes:
    return re.sub(rb"[*?[\\]", rb"\\\g<0>", name)


def _quoted(pattern: bytes) -> bytes:
    return b'"%b"' % re.sub(rb'[\0-\x1f"\\\x7f]', lambda found: b"\\%03o" % found[0][0], pattern)
