"""Cyrillic and CJK text in a legacy charset that was read as Western text: `Ïðèâåò`, `ô╟é▐`."""

import itertools
import re
import unicodedata
from collections.abc import Mapping

from i18npath._evidence._mojibake._cost import cost
from i18npath._evidence._mojibake._misreading import Mojibake, codes_of, spanning

_WRITTEN_IN = ("CP1251", "CP866", "GBK", "CP932", "EUC-JP", "CP950", "CP949")
# What a character of ordinary text costs at most, on average.
_ORDINARY_BITS = 14
# Western text has its accented letters singly or in pairs, and these scripts come in runs.
_WESTERN = "[\x80-\u02dc\u2013-\u2122\u2500-\u259f]"
MAYBE_CROWDED = re.compile(
    f"{_WESTERN}(?:[^\0-\x7f]{{2}}|[@-~]{_WESTERN}|[^\0-\x7f][@-~]{_WESTERN})"
)
_CROWDED = re.compile("[\xa1-\xff]{4}|(?:[\x81-\x9f][@-~\x80-\xfc]){2}")


def as_legacy(line: str, needs: Mapping[str, int]) -> list[Mojibake]:
    believed = []
    for read_as, need in needs.items() if MAYBE_CROWDED.search(line) else ():
        data = line.translate(codes_of(read_as))
        if not _CROWDED.search(data) or data.count("?") > line.count("?") or _is_list(line):
            continue
        seen = cost(line)
        for written_in in _WRITTEN_IN:
            try:
                text = data.encode("latin-1").decode(written_in)
            except UnicodeDecodeError:
                continue
            # So many readings are tried that one of them saves a little by chance.
            limit = min(seen - need - 2 * _foreign(data), _ORDINARY_BITS * _foreign(text))
            if (bits := cost(text)) <= limit:
                believed.append(spanning(line, text, written_in, read_as, seen - bits))
    return believed


def _foreign(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _is_list(line: str) -> bool:
    """Programs hold rows of one sign and lists of accented letters, and these read well too."""
    if re.search(r"([^\0-\x7f])\1{3}", line):
        return True
    chars = re.sub("[\0-\x7f¡¿]", "", line)
    if not chars.isalpha() or len(chars) < 4:
        return False
    if chars[: len(chars) // 2].swapcase() == chars[len(chars) // 2 :]:
        return True
    pairs = list(itertools.pairwise(chars.lower()))
    bases = [[unicodedata.normalize("NFD", char)[0] for char in pair] for pair in pairs]
    ordered = sum(a <= b or x <= y for (a, b), (x, y) in zip(pairs, bases, strict=True))
    return ordered >= 0.85 * len(pairs) or len(set(chars)) == len(chars) > 7
