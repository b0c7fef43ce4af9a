"""Long lines broken between words, for a terminal. A pipe gets each line whole."""

import os
import re
import unicodedata
from typing import TextIO

_INDENT = "    "
# What is in quotes or brackets stays in one piece, and so does a setting such as text "true".
# Japanese has no spaces, and breaks at a stop.
_WORD = r"( *)((?:[a-z]+ \"[\w-]+\"|`[^`]*`|\[[^]]*\]|(?<!\w)'[^']*'|[^ 、。])+[、。]?|[、。])"


def fitted(text: str, stream: TextIO | None) -> str:
    try:
        columns = os.get_terminal_size(stream.fileno()).columns if stream and stream.isatty() else 0
    except OSError:
        return text
    return "\n".join(_broken(line, columns) for line in text.split("\n")) if columns else text


def _broken(line: str, columns: int) -> str:
    if _width(line) <= columns:
        return line
    lines = [""]
    for space, word in re.findall(_WORD, line):
        if lines[-1] and _width(lines[-1] + space + word) > columns:
            lines.append(_INDENT + word)
        else:
            lines[-1] += space + word
    return "\n".join(lines)


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(char) in "WF" for char in text)
