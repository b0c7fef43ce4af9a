"""Read and write `key "string" [hex]` items."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from i18npath.problems import InputError, _, error, visible

_TOKEN = r'[ \t\n]*+(?:([A-Za-z_][\w-]*+)|"((?:[^"\\]++|\\["\\])*+)"|\[([0-9a-fA-F]*+)\]|(\Z)|(.))'


class Item(NamedTuple):
    key: str
    values: tuple[str, ...]
    line: int


def parse_stanzas(text: str) -> Iterator[Item]:
    """Yield each key with the values after it. Layout means nothing; line ends must be LF."""
    key, values, line, counted = None, list[str](), 1, 0
    for token in re.finditer(_TOKEN, text, re.ASCII | re.DOTALL):
        word, string, digits, end, _stray = token.groups()
        if word is not None or end is not None:
            if key is not None:
                yield Item(key, tuple(values), line)
            if word is None:
                return
            line += text.count("\n", counted, token.start(1))
            key, values, counted = word, [], token.start(1)
        elif key is not None and string is not None:
            values.append(re.sub(r'\\(["\\])', r"\1", string) if "\\" in string else string)
        elif key is not None and digits is not None:
            values.append(digits)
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
