"""Read and write `key "string" [hex]` items."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from i18npath.problems import InputError, _, error, visible

_TOKEN = r'[ \t\n]*+(?:([A-Za-z_][\w-]*+)|"((?:[^"\\]++|\\["\\])*+)"|\[([0-9a-fA-F]*+)\]|(\Z)|(.))'


class Item(NamedTuple):
    """A key on `line`, and its values. Those after the first stand on `later_lines`."""

    key: str
    values: tuple[str, ...]
    line: int
    later_lines: tuple[int, ...] = ()


def parse_stanzas(text: str) -> Iterator[Item]:
    """Yield each key with the values after it. Layout means nothing; line ends must be LF."""
    key, key_line, values, later = None, 1, list[str](), list[int]()
    line, counted = 1, 0
    for token in re.finditer(_TOKEN, text, re.ASCII | re.DOTALL):
        word, string, digits, end, stray = token.groups()
        if word is not None or values:
            start = token.start(token.lastindex or 0)
            line, counted = line + text.count("\n", counted, start), start
        if word is not None or end is not None:
            if key is not None:
                yield Item(key, tuple(values), key_line, tuple(later))
            if word is None:
                return
            key, key_line, values, later = word, line, [], []
        elif key is not None and stray is None:
            if values:
                later.append(line)
            value = digits or string or ""
            values.append(re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value)
        else:
            raise _malformed(text, token.end() - len(token[0].lstrip(" \t\n")), key)


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _malformed(text: str, at: int, key: str | None) -> InputError:
    if text[at] == '"' and key is not None:
        message = _(
            'a string is not closed, or has a backslash before something other than \\ or "'
        )
    else:
        found = visible(text[at : at + 20].partition("\n")[0])
        message = _("unexpected text '{found}'").format(found=found)
    hint = _('write a key and then its value in straight double quotes, as in  file "name"')
    return InputError(error("bad-syntax", message, hint, line=text.count("\n", 0, at) + 1))
