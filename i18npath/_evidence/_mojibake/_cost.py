"""How unlikely it is that somebody wrote a text, in bits.

Each character costs by its rarity, and each pair of neighbours by how seldom their kinds meet.
Only the difference between two readings of the same bytes means anything.
"""

import functools
import json
import os
import unicodedata
from typing import NamedTuple

TABLE = os.path.join(os.path.dirname(__file__), "costs.json")
"""Written by scripts/make_character_costs.py."""

LOST = "\ufffd"

_SCRIPTS = {
    "HIRAGANA": "CJK",
    "KATAKANA": "CJK",
    "KATAKANA-HIRAGANA": "CJK",
    "IDEOGRAPHIC": "CJK",
    "FULLWIDTH": "CJK",
    "COMBINING": "LATIN",
    **dict.fromkeys(("MASCULINE", "FEMININE", "MICRO", "VARIATION"), ""),
}
_UNSPACED = ("CJK", "HANGUL", "THAI")
_EVERYDAY = "\xa0«»‘’“”„–—…•·°©®™€£×→、。，．：；！？（）「」『』【】《》・～\u3000\ufe0f"
_BETWEEN_LETTERS = "\xa0\xad‘’–—·\u200c\u200d"


class _Character(NamedTuple):
    bits: int
    script: str
    """Empty for anything but a letter."""
    is_upper: bool
    is_lower: bool
    is_ascii: bool
    shuns_letters: bool


def cost(text: str) -> int:
    total, before = 0, _character(" ")
    for char in text:
        this = _character(char)
        if not (this.is_ascii and before.is_ascii):
            # A word in capitals is one choice, not one for each letter.
            in_capitals = this.is_upper and before.is_upper and not this.is_ascii
            total += _character(char.lower()[0]).bits + 2 if in_capitals else this.bits
            total += _meeting(before, this)
        before = this
    return total


def script_of(char: str) -> str:
    if unicodedata.category(char)[0] not in "LM":
        return ""
    word = unicodedata.name(char, "").partition(" ")[0]
    return _SCRIPTS.get(word, word)


def _meeting(before: _Character, this: _Character) -> int:
    if not (before.script and this.script):
        if before.shuns_letters or this.shuns_letters:
            return 3 if (before.script or this.script) not in ("", *_UNSPACED) else 0
        return 3 if this.script not in ("", "LATIN") else 0
    if before.script != this.script:
        other = this if before.is_ascii else before if this.is_ascii else None
        return 8 if other and other.script in _UNSPACED else 12
    return 7 if before.is_lower and this.is_upper else 0


@functools.cache
def _character(char: str) -> _Character:
    script = script_of(char)
    shuns = not (script or char.isascii() or char in _BETWEEN_LETTERS)
    bits = 0 if char.isascii() else _bits(char)
    return _Character(bits, script, char.isupper(), char.islower(), char.isascii(), shuns)


def _bits(char: str) -> int:
    if char == LOST:
        return 17
    category = unicodedata.category(char)
    if category in ("Cc", "Cn", "Co", "Cs"):
        return 14 if "\U0001f300" <= char <= "\U0001faff" else 30
    if "\uff66" <= char <= "\uff9f" or ("\uff10" <= char <= "\uff5a" and char.isalnum()):
        return 9  # Half-width kana and full-width letters, which programs use and no catalog does.
    if char in _EVERYDAY:
        return min(_table().get(char, 11), 11)
    if char in _table():
        return _table()[char]
    if category[0] not in "LM":
        return 15
    if script_of(char) == "CJK":
        return 17 if _is_taught(char) else 22
    return 18


def _is_taught(char: str) -> bool:
    """Each national standard lists its everyday characters first."""
    levels = (("gb2312", b"\xd8"), ("euc_jp", b"\xd0"), ("big5", b"\xc7"))
    return any(b"\xa4" <= char.encode(codec, "ignore") < end for codec, end in levels)


@functools.cache
def _table() -> dict[str, int]:
    with open(TABLE, "rb") as file:
        return {char: int(bits) for bits, chars in json.load(file).items() for char in chars}
