"""The charsets that read some of a file's lines better than the file's own does.

A quick look picks the lines that might. The other lines teach the file's language, and each
suspect is priced in it, in the file's charset and in those that its writers may also have used.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from i18npath._evidence._detection._classes import is_odd, odd_lines, strange_characters
from i18npath._evidence._detection._language import alphabet_of, letter_cost
from i18npath._evidence._detection._lines import FileLanguage
from i18npath._evidence._detection._readings import (
    STRAY,
    candidates,
    high_bytes,
    is_alphabet,
    letters_in_words,
    rarity,
    skim,
    usual_charsets,
)
from i18npath._evidence._detection._result import are_kin
from i18npath._evidence._detection._sample import sample_of_lines
from i18npath.charsets import Charset, is_utf8, lookup_charset

# The charsets in which one team's Windows, DOS, Unix and Mac machines wrote the same language.
_SIBLINGS = (
    "CP1251 KOI8-R IBM866 KOI8-U ISO-8859-5",
    "CP932 EUC-JP",
    "GBK CP950",
    "CP1250 ISO-8859-2 IBM852",
    "CP1252 IBM850 IBM437 MACINTOSH",
    "CP1253 ISO-8859-7 CP737",
    "CP1254 IBM857",
    "CP1255 IBM862",
    "CP1256 ISO-8859-6 CP720",
    "CP1257 ISO-8859-13 ISO-8859-4 IBM775",
)
# How much better its lines must read in a sibling to raise a doubt, and to settle it.
_DOUBTFUL = 3.0
DECISIVE = 14.0
# Signs and lone letters never settle it.
_FEWEST_LETTERS = 2
# The cost of a second charset that is no sibling, and the bytes that it takes to name one.
_STRANGER = 22.0
_FEWEST_BYTES = 12
# The suspects that are priced in each batch of lines.
_PRICED = 60


class Rival(NamedTuple):
    """A charset that reads some `lines` better than their file's does, the clearest first."""

    lead: float
    charset: Charset
    lines: list[bytes]


def find_rivals(
    lines: list[bytes], main: Charset, charsets: Sequence[Charset], rule: Charset | None = None
) -> list[Rival]:
    """Return the charsets that raise at least a doubt. No two of them claim the same line."""
    siblings = [each for each in siblings_of(main) if not charsets or each in charsets]
    siblings += [rule] if rule and rule != main and rule not in siblings else []
    suspects, odd = _suspects(lines, main, siblings)
    if not (suspects or odd):
        return []
    handicaps = {each: max(rarity(each) - 3, 0) for each in siblings}
    stranger = _best_charset(odd, charsets or usual_charsets())
    if stranger and not any(are_kin(stranger, each) for each in (main, *siblings)):
        handicaps[stranger] = _STRANGER
    sound = itertools.filterfalse({*suspects, *odd}.__contains__, lines)
    suspects = suspects[:_PRICED] + odd[:_PRICED]
    language = FileLanguage(lambda: [skim(line, main) for line in sound if not is_utf8(line)])
    # Among many lines, some will read better by chance.
    chance = math.log(len(lines) + 1)
    gains = {
        each: {line: language.gain(line, main, each) - chance for line in suspects}
        for each in handicaps
    }
    found = []
    while gains:
        rivals = (_rival(each, gains[each], main, handicaps[each]) for each in gains)
        best = max(rivals, key=lambda each: each.lead)
        if best.lead < _DOUBTFUL:
            break
        pooled = b"\n".join(best.lines)
        first = next(each for each in gains if skim(pooled, each) == skim(pooled, best.charset))
        found.append(best := best._replace(charset=first))
        del gains[best.charset]
        for left, line in itertools.product(gains.values(), best.lines):
            del left[line]
    return found


def _rival(charset: Charset, gains: dict[bytes, float], main: Charset, handicap: float) -> Rival:
    lines = sorted((line for line in gains if gains[line] > 0), key=gains.__getitem__, reverse=True)
    if not lines:
        return Rival(0.0, charset, [])
    lead = sum(map(gains.__getitem__, lines)) - handicap
    # chardet knows the language better than one file can teach it.
    pooled = sample_of_lines(lines).lines
    for each in candidates(pooled, [main, charset]):
        lead += each.doubt if main in each.charsets else -each.doubt
    has_words = letters_in_words(pooled) >= _FEWEST_LETTERS
    return Rival(lead if has_words else min(lead, _DOUBTFUL), charset, lines)


def _suspects(
    lines: list[bytes], main: Charset, siblings: Sequence[Charset]
) -> tuple[list[bytes], list[bytes]]:
    """Pick the lines that may be in a sibling, likeliest first, and those that read oddly."""
    text = skim(data := b"\n".join(lines), main)
    if is_alphabet(data, text):
        alphabet = alphabet_of(text)
        own, *theirs = (
            list(map(sum, data.translate(_byte_costs(each, alphabet)).split(b"\0")))
            for each in (main, *siblings)
        )
        scores = {at: own[at] - min(costs) for at, costs in enumerate(zip(*theirs, strict=True))}
        odd = odd_lines(text)
    elif strange := strange_characters(text, has_kana=not main.name.startswith("GB")):
        texts = {
            at: each for at, each in enumerate(text.split("\n")) if not strange.isdisjoint(each)
        }
        counts = {at: sum(map(strange.__contains__, each)) for at, each in texts.items()}
        scores = {
            at: count / high_bytes(lines[at])
            for at, count in counts.items()
            if any("\ufffd" not in skim(lines[at], each) for each in siblings)
        }
        odd = {at for at, each in texts.items() if "\ufffd" in each or is_odd(each)}
    else:
        return [], []
    likeliest = sorted((at for at in scores if scores[at] > 0), key=lambda at: -scores[at])
    return _not_utf8(lines, likeliest), _not_utf8(lines, sorted(odd))


def _not_utf8(lines: list[bytes], numbers: Iterable[int]) -> list[bytes]:
    return [lines[at] for at in numbers if not is_utf8(lines[at])]


def _best_charset(lines: list[bytes], charsets: Sequence[Charset]) -> Charset | None:
    pooled = sample_of_lines(lines).lines
    found = candidates(pooled, charsets) if high_bytes(pooled) >= _FEWEST_BYTES else []
    best = min(found, key=lambda each: each.cost + each.doubt, default=None)
    if best is None or STRAY.search(best.text) or is_odd(best.text):
        return None
    return best.charsets[0]


@functools.cache
def siblings_of(main: Charset) -> tuple[Charset, ...]:
    for names in _SIBLINGS:
        family = list(map(lookup_charset, names.split()))
        if any(are_kin(main, each) for each in family):
            return tuple(each for each in family if not are_kin(main, each))
    return ()


@functools.cache
def _byte_costs(charset: Charset, alphabet: frozenset[str]) -> bytes:
    """A table for `bytes.translate`, which prices each byte and turns LF into NUL."""
    high = (skim(bytes([byte]), charset) for byte in range(128, 256))
    low = (byte != 10 for byte in range(128))
    return bytes([*low, *(round(8 * letter_cost(char, alphabet)) for char in high)])
