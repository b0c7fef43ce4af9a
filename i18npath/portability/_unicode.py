"""Unicode's data, frozen, as of any version up to 15.0.

A file system keeps the Unicode version that it was made with, while `unicodedata` moves with
Python. Versions are written times ten: 121 is Unicode 12.1.
"""

import bisect
import functools
import json
import os
import re
from collections.abc import Callable
from typing import Any

NEWEST = 150

_SYLLABLES = range(0xAC00, 0xD7A4)
_LEADS, _VOWELS, _TAILS = range(0x1100, 0x1113), range(0x1161, 0x1176), range(0x11A7, 0x11C3)


class CharacterMap(dict[int, str]):
    """A table for `str.translate` that works each character out when it first meets it."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, point: int) -> str:
        self[point] = result = self._rule(chr(point))
        return result


@functools.cache
def _tables() -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(__file__), "unicode.json"), "rb") as file:
        return dict(json.load(file))


def mapping(name: str) -> dict[str, str]:
    table: dict[str, str] = _tables()[name]
    return table


def is_assigned(char: str, version: int) -> bool:
    tables = _tables()
    return bool(tables["ages"][bisect.bisect(tables["age_starts"], ord(char)) - 1] <= version)


def is_ignorable(char: str) -> bool:
    """Tell whether Unicode says that a character draws nothing by default."""
    return char in _tables()["ignorable"]


def is_hidden(char: str) -> bool:
    return char > "\x7f" and (char <= "\x9f" or char in "\u2028\u2029" or is_ignorable(char))


@functools.cache
def combining_classes(version: int) -> dict[str, int]:
    classes = _tables()["classes"]
    return {char: value for char, value in classes.items() if is_assigned(char, version)}


def decomposition(char: str, version: int, *, compatible: bool) -> str:
    if not is_assigned(char, version):
        return char
    if ord(char) in _SYLLABLES:
        rest, tail = divmod(ord(char) - _SYLLABLES[0], len(_TAILS))
        lead, vowel = divmod(rest, len(_VOWELS))
        return chr(_LEADS[lead]) + chr(_VOWELS[vowel]) + (chr(_TAILS[tail]) if tail else "")
    if compatible and char in mapping("compatible"):
        return mapping("compatible")[char]
    return mapping("canonical").get(char, char)


def in_canonical_order(text: str, version: int) -> str:
    classes = combining_classes(version)
    if classes.keys().isdisjoint(text):
        return text
    return _runs_of_marks(version).sub(
        lambda run: "".join(sorted(run[0], key=classes.__getitem__)), text
    )


@functools.cache
def _runs_of_marks(version: int) -> re.Pattern[str]:
    return re.compile(f"[{''.join(combining_classes(version))}]{{2,}}")


def recomposed(text: str, version: int) -> str:
    """Compose text that is decomposed and in canonical order."""
    classes = combining_classes(version)
    result: list[str] = []
    starter, previous_class = -1, 0
    for char in text:
        own_class = classes.get(char, 0)
        if starter >= 0 and (starter == len(result) - 1 or previous_class < own_class):
            composite = _composite(result[starter], char)
            if composite and is_assigned(composite, version):
                result[starter] = composite
                continue
        if not own_class:
            starter = len(result)
        previous_class = own_class
        result.append(char)
    return "".join(result)


def _composite(first: str, second: str) -> str | None:
    one, two = ord(first), ord(second)
    if one in _LEADS and two in _VOWELS:
        return chr(
            _SYLLABLES[(_LEADS.index(one) * len(_VOWELS) + _VOWELS.index(two)) * len(_TAILS)]
        )
    if one in _SYLLABLES[:: len(_TAILS)] and two in _TAILS[1:]:
        return chr(one + _TAILS.index(two))
    return mapping("composites").get(first + second)
