"""Whether a legacy file has lines in a second legacy charset, although their bytes fit the first.

A quick look picks the lines that might be. The other lines teach the file's language, and each
suspect is priced in it, in the file's charset and in those that its writers may also have used.
"""

import functools
import itertools
import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from i18npath._evidence._detection._language import (
    alphabet_of,
    is_odd,
    letter_cost,
    odd_lines,
    rough_cost,
    strange_characters,
)
from i18npath._evidence._detection._lines import FileLanguage
from i18npath._evidence._detection._readings import (
    STRAY,
    Candidate,
    candidates,
    high_bytes,
    is_alphabet,
    letters_in_words,
    rarity,
    skim,
    unlikely_kana,
    usual_charsets,
)
from i18npath._evidence._detection._result import CharsetReading, Detection, DoubtfulLine, are_kin
from i18npath._evidence._detection._sample import (
    ContentKind,
    foreign_lines,
    line_number,
    sample_of_lines,
)
from i18npath.charsets import UTF_8, Charset, codec_of, is_legacy, is_utf8, lookup_charset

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
_SURE = 14.0
# Signs and lone letters never settle it.
_FEWEST_LETTERS = 2
# The cost of a second charset that is no sibling, and the bytes that it takes to name one.
_STRANGER = 22.0
_FEWEST_BYTES = 12
# What a line in the second charset costs at a first glance.
_APART = 3.0
_SELDOM = 2.0
# The suspects that are priced in each batch of lines, and the bytes in a batch.
_PRICED = 60
_BATCH = 256 << 10


class Rival(NamedTuple):
    """A charset that reads some `lines` better than their file's does, the clearest first."""

    lead: float
    charset: Charset
    lines: list[bytes]


def has_plain_lines(charset: Charset) -> bool:
    """Say whether this is a legacy charset in which each line can be read by itself."""
    return is_legacy(charset) and codec_of(charset).extends_ascii


def proofread(
    found: Detection,
    chunks: Iterable[bytes],
    charsets: Sequence[Charset] = (),
    rule: Charset | None = None,
) -> Detection:
    """Hold a detection, which has seen only a sample, against every line of the file.

    The file is taken to be mostly in the charset of its `rule`, unless all of it is surely not.
    """
    main = found.charset
    if main is None or found.kind is not ContentKind.LEGACY or not has_plain_lines(main):
        return found
    rule = rule if rule and has_plain_lines(rule) else None
    if rule and (not found.sure or are_kin(rule, main)):
        main = rule
    others = dict.fromkeys(each for each in found.others if each == UTF_8)
    doubtful: list[Rival] = []
    for lines in _batches(chunks):
        rivals = _rivals(lines, main, charsets, rule)
        others |= {each.charset: None for each in rivals if each.lead >= _SURE}
        # A doubt about all the lines is one about the file, which its rule or its tree has settled.
        doubtful += (each for each in rivals if len(each.lines) < len(lines))
    doubts = (_doubt(each, main, chunks) for each in doubtful if each.charset not in others)
    return found._replace(others=tuple(others), doubt=next(doubts, None))


def second_charsets(lines: bytes, main: Charset, charsets: Sequence[Charset]) -> list[Charset]:
    """Name the other legacy charsets that some of a sample's lines are surely in."""
    rivals = _rivals(lines.split(b"\n"), main, charsets) if has_plain_lines(main) else []
    return [each.charset for each in rivals if each.lead >= _SURE]


def may_be_mixed(found: Sequence[Candidate]) -> bool:
    """Say whether a sample's best reading is flawed, or in a charset that is seldom met."""
    best = min(found, key=lambda each: each.cost + each.doubt, default=None)
    if best is None or "\n" not in best.text:
        return False
    text, charset = best.text, best.charsets[0]
    is_flawed = STRAY.search(text) or unlikely_kana(text, charset) or odd_lines(text)
    return bool(is_flawed) or rarity(charset) > _SELDOM


def main_lines(lines: bytes, charsets: Sequence[Charset]) -> bytes:
    """Leave out the smaller part of a sample that reads far better in two siblings than in one.

    Otherwise a third charset, which reads both parts badly, could pass for the file's.
    """
    split = lines.split(b"\n")
    costs = {each: [rough_cost(skim(line, each)) for line in split] for each in charsets}
    totals = {
        (one, other): sum(min(a, b + _APART) for a, b in zip(costs[one], costs[other], strict=True))
        for one in costs
        for other in (one, *_siblings(one))
        if other in costs
    }
    one, other = min(totals, key=totals.__getitem__)
    if totals[one, other] + 2 * _APART > min(map(sum, costs.values())):
        return lines
    return b"\n".join(itertools.compress(split, map(operator.le, costs[one], costs[other])))


def _batches(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch: dict[bytes, None] = {}
    for lines in foreign_lines(chunks):
        batch |= dict.fromkeys(lines)
        if sum(map(len, batch)) > _BATCH:
            yield list(batch)
            batch = {}
    yield list(batch)


def _doubt(rival: Rival, main: Charset, chunks: Iterable[bytes]) -> DoubtfulLine:
    line = rival.lines[0]
    readings = (CharsetReading(each, skim(line, each)) for each in (main, rival.charset))
    return DoubtfulLine(line_number(line, chunks), *readings)


def _rivals(
    lines: list[bytes], main: Charset, charsets: Sequence[Charset], rule: Charset | None = None
) -> list[Rival]:
    """Return the charsets that raise at least a doubt. No two of them claim the same line."""
    siblings = [each for each in _siblings(main) if not charsets or each in charsets]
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
def _siblings(main: Charset) -> tuple[Charset, ...]:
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
