"""Whether a file has lines in a second legacy charset, although their bytes fit the first."""

import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence

from i18npath._evidence._detection._classes import odd_lines, rough_cost
from i18npath._evidence._detection._readings import STRAY, Candidate, rarity, skim, unlikely_kana
from i18npath._evidence._detection._result import CharsetReading, Detection, DoubtfulLine, are_kin
from i18npath._evidence._detection._rivals import DECISIVE, Rival, find_rivals, siblings_of
from i18npath._evidence._detection._sample import ContentKind, foreign_lines, line_number
from i18npath.charsets import UTF_8, Charset, codec_of, is_legacy

# What a line in the second charset costs at a first glance.
_APART = 3.0
# The rarity beyond which a charset may have won only as a compromise.
_SELDOM = 2.0
# The bytes of lines that are judged together.
_BATCH = 256 << 10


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
        rivals = find_rivals(lines, main, charsets, rule)
        others |= {each.charset: None for each in rivals if each.lead >= DECISIVE}
        # A doubt about all the lines is one about the file, which its rule or its tree has settled.
        doubtful += (each for each in rivals if len(each.lines) < len(lines))
    doubts = (_doubt(each, main, chunks) for each in doubtful if each.charset not in others)
    return found._replace(others=tuple(others), doubt=next(doubts, None))


def second_charsets(lines: bytes, main: Charset, charsets: Sequence[Charset]) -> list[Charset]:
    """Name the other legacy charsets that some of a sample's lines are surely in."""
    rivals = find_rivals(lines.split(b"\n"), main, charsets) if has_plain_lines(main) else []
    return [each.charset for each in rivals if each.lead >= DECISIVE]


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
        for other in (one, *siblings_of(one))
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
