"""A misreading, and the way back from its characters to the bytes that were read."""

import functools
from typing import NamedTuple

from i18npath.portability import CharacterMap


class Mojibake(NamedTuple):
    """`line[start:end]` was written in one charset and read as another.

    `meant` holds U+FFFD where that lost a character. `saved` is how many bits likelier it is.
    """

    start: int
    end: int
    meant: str
    written_in: str
    read_as: str
    saved: int


@functools.cache
def codes_of(name: str) -> CharacterMap:
    """For `str.translate`: each character's bytes as Latin-1 text, or `?` if it has none."""

    def code(char: str) -> str:
        # GB18030 has the codes that Windows gives to private use in GBK.
        data = char.encode("gb18030" if name == "GBK" else name, "ignore")
        if 0 < len(data) <= 2:
            return data.decode("latin-1")
        # Latin-1, and the holes of a code page, read a byte as a control character.
        is_control = "\x80" <= char < "\xa0"
        is_hole = is_control and not char.encode("latin-1").decode(name, "ignore")
        return char if is_hole or (is_control and name == "CP1252") else "?"

    codes = CharacterMap(code)
    # Windows reads a byte that CP932 lacks as a middle dot.
    codes.update({"GBK": {0x20AC: "\x80"}, "CP932": {0x30FB: "?"}}.get(name, {}))
    return codes


def spanning(line: str, text: str, written_in: str, read_as: str, saved: int) -> Mojibake:
    """Describe a line that reads as `text`, less the ASCII that both start and end with."""
    foreign = [at for at, char in enumerate(line) if not char.isascii()]
    # A last byte may have taken the next, an ASCII one, as its second half.
    start, end = foreign[0], foreign[-1] + 1
    end += not text.endswith(line[end:])
    meant = text[start : len(text) - (len(line) - end)]
    return Mojibake(start, end, meant, written_in, read_as, saved)
