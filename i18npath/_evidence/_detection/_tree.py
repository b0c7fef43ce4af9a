"""From samples to charsets. Files that speak for themselves go first, and teach the rest."""

import collections
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from i18npath._evidence._detection._classes import NOT_ASCII, is_odd
from i18npath._evidence._detection._language import Language, cost, pairs
from i18npath._evidence._detection._lines import damaged_utf8, has_unicode_lines
from i18npath._evidence._detection._mixtures import main_lines, may_be_mixed, second_charsets
from i18npath._evidence._detection._readings import (
    STRAY,
    Candidate,
    candidates,
    is_alphabet,
    is_telling,
    rarity,
    read,
    read_fully,
    unlikely_kana,
    usual_charsets,
)
from i18npath._evidence._detection._result import CharsetReading, Detection, are_kin, telling_line
from i18npath._evidence._detection._rivals import siblings_of
from i18npath._evidence._detection._sample import CUT, ContentKind, Sample, sample_of_lines
from i18npath.charsets import UTF_8, Charset, Utf8Probe, supersets

# How much less than every other text a reading must cost to be sure, and to be so with no help
# from other files.
_SURE = 6.0
_SURE_ALONE = 25.0
_DECLARED = 6.0
_SHOWN = 3
_FEW, _ASCII = 5, frozenset(map(chr, range(128)))
# The characters that show a file to be like its neighbours, and the Unicode files to learn from.
_GLANCE = 120
_TEACHERS = 60
# The files to learn from in each legacy charset. Later ones bring few new words.
_LEGACY_TEACHERS = 200


class _Ranked(NamedTuple):
    cost: float
    charset: Charset
    candidate: Candidate


def detect(sample: Sample, charsets: Sequence[Charset] = ()) -> Detection:
    """Judge one file alone. `charsets` replaces the usual legacy candidates."""
    return detect_tree([("", sample)], charsets)[0]


def detect_names(names: Iterable[bytes], charsets: Sequence[Charset] = ()) -> Detection:
    """Find the legacy charset that names share. Each reading's line is one of the names."""
    return detect(sample_of_lines(names), charsets)


def detect_tree(
    files: Sequence[tuple[str, Sample]],
    charsets: Sequence[Charset] = (),
    progress: Callable[[int], None] | None = None,
) -> list[Detection]:
    """Judge files together, and answer in their order. A path may come once for each version.

    `progress` is told how many files have had their first look.
    """
    tree = _Tree(charsets)
    answers: dict[int, Detection] = {}
    waiting: dict[int, list[Candidate]] = {}
    for number, (path, sample) in enumerate(files):
        if progress:
            progress(number)
        if answer := tree.settle_alone(path, sample):
            answers[number] = answer
        else:
            waiting[number] = tree.candidates(sample)
    if len(answers) < len(files):
        tree.learn_unicode(sample for _path, sample in files if sample.charset)
    # The surest go first in each round, so that a tree of short files still finds its charset.
    for needed in (_SURE_ALONE, 2 * _SURE, _SURE, -math.inf):
        rankings = {each: tree.rank(*files[each], found) for each, found in waiting.items()}
        for number, ranked in rankings.items():
            if _lead(ranked) >= needed:
                answers[number] = tree.settle(*files[number], ranked)
                del waiting[number]
    return [tree.mimic(*file) or answers[number] for number, file in enumerate(files)]


class _Tree:
    """What the files that are settled say about the others."""

    def __init__(self, charsets: Sequence[Charset]) -> None:
        self._charsets = tuple(charsets)
        self._language = Language()
        self._votes: dict[str, collections.Counter[Charset]]
        self._votes = collections.defaultdict(collections.Counter)
        self._voters: collections.Counter[str] = collections.Counter()
        self._settled: dict[Sample, tuple[Detection, Sequence[Charset]]] = {}
        self._latest: tuple[Sample | None, list[Candidate]] = None, []

    def candidates(self, sample: Sample) -> list[Candidate]:
        if sample != self._latest[0]:
            charsets = self._charsets or (*usual_charsets(), *_declared(sample)[:1])
            found = candidates(sample.lines, charsets)
            if (
                may_be_mixed(found)
                and (lines := main_lines(sample.lines, charsets)) != sample.lines
            ):
                found = candidates(lines, charsets)
            self._latest = sample, found
        return self._latest[1]

    def settle_alone(self, path: str, sample: Sample) -> Detection | None:
        """Answer at once, or return `None` for a file that should wait for the others."""
        if sample.kind is ContentKind.BINARY:
            return Detection(ContentKind.BINARY)
        if sample.charset:
            line = sample.unicode_lines.partition(b"\n")[0].rstrip(CUT).decode(errors="ignore")
            return Detection(sample.kind, (CharsetReading(sample.charset, line),))
        if damaged := damaged_utf8(sample):
            charset = sample.declared if sample.is_marked and sample.declared else UTF_8
            return Detection(
                ContentKind.UNICODE, (CharsetReading(charset, damaged),), is_damaged=True
            )
        if known := self._settled.get(sample):
            self._vote(path, known[1])
            return known[0]
        if familiar := self._familiar(path, sample):
            return familiar
        found = self.candidates(sample)
        if not found:
            return Detection(ContentKind.LEGACY, sure=False, is_damaged=True)
        ranked = _sorted(_Ranked(each.cost + each.doubt, each.charsets[0], each) for each in found)
        # Its neighbours have a say if it reads oddly, or alike in two charsets.
        best = ranked[0].candidate
        if _lead(ranked) < _SURE_ALONE or not _has_one_name(best) or is_odd(best.text):
            return None
        return self.settle(path, sample, ranked)

    def _familiar(self, path: str, sample: Sample) -> Detection | None:
        """Take the neighbours' charset, and try no other, if the file then has their words."""
        votes = next(filter(None, map(self._votes.get, reversed(_places(path)))), None)
        if votes is None:
            return None
        charset = max(votes, key=votes.__getitem__)
        if (text := read_fully(sample.lines, charset)) is None or unlikely_kana(text, charset):
            return None
        is_single = is_alphabet(sample.lines, text)
        found = pairs(text if is_single else " ".join(NOT_ASCII.findall(text))[:_GLANCE])
        if not self._language.knows(found, is_alphabet=is_single):
            return None
        alike = (
            [each for each in votes if each == charset or read(sample.lines, each) == text]
            if is_single
            else [charset]
        )
        # Of East Asian text only the start is learnt, and `proofread` will see the rest.
        if is_single and (is_odd(text) or second_charsets(sample.lines, charset, self._charsets)):
            return None
        if has_unicode_lines(sample, charset):
            return None
        known = Detection(ContentKind.LEGACY, (CharsetReading(charset, *telling_line([text])),))
        self._teach(path, sample, known, Candidate((*alike,), text, found))
        return known

    def learn_unicode(self, samples: Iterable[Sample]) -> None:
        distinct = list(dict.fromkeys(sample.unicode_lines for sample in samples))
        for lines in distinct[:: len(distinct) // _TEACHERS + 1]:
            self._language.learn(pairs(lines.decode(errors="ignore")))

    def rank(self, path: str, sample: Sample, found: list[Candidate]) -> list[_Ranked]:
        declared, ranked = _declared(sample), []
        for each in found:
            priors = {
                charset: self._prior(path, charset) - _DECLARED * (charset in declared)
                for charset in each.charsets
            }
            charset = min(priors, key=priors.__getitem__)
            total = self._language.cost(each.pairs, each.cost) + each.doubt + priors[charset]
            ranked.append(_Ranked(total, charset, each))
        return _sorted(ranked)

    def settle(self, path: str, sample: Sample, ranked: list[_Ranked]) -> Detection:
        is_stranger = ranked[0].charset not in self._votes.get("", [ranked[0].charset])
        found = _detection(sample, ranked, self._charsets, is_stranger)
        # A mixed file would teach the misreading of its other lines.
        if found.sure and not found.others:
            self._teach(path, sample, found, ranked[0].candidate)
        return found

    def _teach(self, path: str, sample: Sample, found: Detection, reading: Candidate) -> None:
        self._vote(path, reading.charsets)
        if sample not in self._settled:
            self._settled[sample] = found, reading.charsets
            if self._votes[""][reading.charsets[0]] <= _LEGACY_TEACHERS:
                self._language.learn(reading.pairs)

    def mimic(self, path: str, sample: Sample) -> Detection | None:
        """Notice a few characters that are UTF-8 by chance, as `目录` is in a tree of GBK."""
        if sample.charset != UTF_8 or "" not in self._votes:
            return None
        lines, charset = sample.unicode_lines, self._votes[""].most_common(1)[0][0]
        if Utf8Probe(lines).rules_out(charset) or CUT in lines:
            return None
        texts = [read(lines, charset) or "\udc80", lines.decode()]
        legacy, unicode = (cost(pairs(text)) for text in texts)
        legacy = self._language.cost(pairs(texts[0]), legacy) + self._prior(path, charset)
        if STRAY.search(texts[0]) or legacy > unicode:
            return None
        readings = map(CharsetReading, (charset, UTF_8), telling_line(texts))
        return Detection(ContentKind.LEGACY, tuple(readings), sure=False)

    def _vote(self, path: str, charsets: Sequence[Charset]) -> None:
        """A file votes for every charset that reads it rightly."""
        for place in _places(path):
            self._voters[place] += 1
            self._votes[place].update(charsets)

    def _prior(self, path: str, charset: Charset) -> float:
        """Price a charset by its share of the votes, with each place refining the one above."""
        chance = math.exp(-rarity(charset)) / 6
        above = None
        for place in _places(path):
            # A directory that holds all its parent's votes says nothing new.
            if (votes := self._votes.get(place)) and votes != above:
                chance = (votes[charset] + 2 * chance) / (self._voters[place] + 2)
                above = votes
        return -math.log(chance + 0.002 * math.exp(-rarity(charset)))


def _places(path: str) -> list[str]:
    """The root, each directory down to the file, and the file itself."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts) + 1)]


def _declared(sample: Sample) -> tuple[Charset, ...]:
    """A declaration often names a smaller table than the file needs."""
    named = sample.declared
    return () if named is None or named.name.startswith("UTF") else (named, *supersets(named))


def _has_one_name(candidate: Candidate) -> bool:
    first, *rest = candidate.charsets
    return all(are_kin(first, each) for each in rest)


def _sorted(ranked: Iterable[_Ranked]) -> list[_Ranked]:
    return sorted(ranked, key=lambda each: each.cost)


def _lead(ranked: list[_Ranked]) -> float:
    return ranked[1].cost - ranked[0].cost if len(ranked) > 1 else math.inf


def _detection(
    sample: Sample, ranked: list[_Ranked], charsets: Sequence[Charset], is_stranger: bool
) -> Detection:
    """`is_stranger` says that the tree has files that are sure, and none in the best charset."""
    main, text = ranked[0].charset, ranked[0].candidate.text
    unicode = [UTF_8] if has_unicode_lines(sample, main) else []
    others = (*unicode, *second_charsets(sample.lines, main, charsets))
    # A charset that some lines are in is no rival for the rest.
    ranked = [each for each in ranked if not set(others) & set(each.candidate.charsets)] or ranked
    # Almost any two bytes are an East Asian character, so one word may be a few by chance.
    is_one_word = not is_alphabet(sample.lines, text) and len(set(text) - _ASCII) < _FEW
    needed = _SURE if is_telling(text) and not (is_stranger and is_one_word) else _SURE_ALONE
    # The least bad reading of a key or a table of bytes may lead by far, and still be no text.
    sure = _lead(ranked) >= needed and bool(others or not is_odd(text))
    # Another language's charset that fits every line may well be the whole file's.
    strangers = set(others) - {UTF_8, *siblings_of(main)}
    sure = sure and not any(read_fully(sample.lines, each) for each in strangers)
    shown = ranked[: 1 if sure else _SHOWN]
    lines = telling_line([each.candidate.text for each in shown])
    readings = tuple(map(CharsetReading, (each.charset for each in shown), lines))
    return Detection(
        ContentKind.LEGACY,
        readings,
        sure,
        others,
        bool(STRAY.search(read(sample.lines, main) or "")),
    )
