"""How surprising a text is: in any language, and in the language of the tree at hand.

Costs are negative natural logarithms of chances. Readings of the same bytes may be compared by
them, since each is the chance of a different text that would have given those bytes.
"""

import collections
import functools
import itertools
import math
import operator
import re

from i18npath._evidence._detection._classes import FOLLOW, NOT_ASCII, ODD, PICK, RULED, class_of

Pairs = collections.Counter[tuple[str, str]]
_CASED = ("latin", "LATIN", "small", "CAPITAL")
# The letters beyond ASCII that one language writes, and after a space those that it seldom does.
# A wrong reading mixes several languages' letters, or is full of one's rare ones.
_WRITTEN = (
    "äöüß é", "àçéèêô âæëîïœùûü", "áéíñóú ü", "áãçéêíóõú àâôü", "àèéìòù íîó", "àçèéíòó ïúü",
    "åäö é", "æøå é", "áðéíóúö ýþæ", "äõü öšž", "éëï áèíóöü", "ąćęłńóśż ź", "áčéěířšůýž ďňóťú",
    "áčéíšťúýž äďĺľňóôŕ", "áéíóöőü úű", "čćšž đ", "ăâîşţ", "çğıöşü âîû", "ąčėįšųūž ę",
    "āēīšū čģķļņž", "àáâăđêíóôơư éèùú", "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
    "абвгдеєжзиіїйклмнопрстуфхцчшщьюя ґ", "абвгдеёжзійклмнопрстуўфхцчшыьэюя",
    "абвгдђежзијклљмнњопрстћуфхцчш ѓѕќџ", "αάβγδεέζηήθιίϊΐκλμνξοόπρσςτυύϋφχψωώ",
)  # fmt: skip
_ALPHABETS = {frozenset(each) - {" "}: frozenset(each.partition(" ")[2]) for each in _WRITTEN}
# Russian and Greek letters, the commonest first. Their charsets differ by little else.
_LETTERS = {
    letter: 2.3 + 0.11 * rank
    for letters in ("оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфёъ", "αοετινρσκπμηυλςίόάέδγήωύχθφώβξζψ")
    for rank, letter in enumerate(letters)
}
_FOREIGN_LETTER = 7.5
_SELDOM_LETTER = 2.5
# The cost of a file's being in another language than the rest of its tree.
_FOREIGN_FILE = 5.0
# A pair of capitals costs what it would in small letters, and this.
_SHOUTED = 0.5
_WORDS = ("han", "kana", "hangul")
_NOT_LETTERS = re.compile(r"[\x00-@\[-`{-\x7f]+")
_RUN = re.compile(r".?[^\x00-\x7f]+(?:.[^\x00-\x7f]+)*.?")


def pairs(text: str) -> Pairs:
    """Count the neighbouring characters of which at least one is not ASCII."""
    runs = _RUN.findall(_NOT_LETTERS.sub(" ", f" {RULED.sub(_ruled_line, text)} "))
    return collections.Counter(itertools.chain.from_iterable(map(itertools.pairwise, runs)))


def _ruled_line(run: re.Match[str]) -> str:
    """One character many times over draws a line, and counts once. No language draws in letters."""
    is_letter = class_of(run[1]) in (*_CASED, "caseless", "mark", "half")
    return " \x81 " if is_letter else f" {run[1]} "


def cost(found: Pairs) -> float:
    """Price a text knowing nothing of its language."""
    total = sum(map(operator.mul, map(_pair_cost, found), map(_weight, found.values())))
    return float(total + _foreign_letters(found))


def _foreign_letters(found: Pairs) -> float:
    """Price the letters that the closest alphabet lacks, or seldom uses."""
    letters = collections.Counter(filter(None, map(_small_letter, (pair[1] for pair in found))))
    if not letters:
        return 0.0
    weights = {letter: _weight(count) for letter, count in letters.items()}
    return min(
        _FOREIGN_LETTER * sum(map(weights.__getitem__, weights.keys() - alphabet))
        + _SELDOM_LETTER * sum(map(weights.__getitem__, weights.keys() & seldom))
        for alphabet, seldom in _ALPHABETS.items()
    )


def alphabet_of(text: str) -> frozenset[str]:
    """Find the alphabet that has most of a text's letters. It is empty if the text has none."""
    counts = collections.Counter("".join(NOT_ASCII.findall(text[: 32 << 10])).lower())
    return max((frozenset(), *_ALPHABETS), key=lambda each: sum(map(counts.__getitem__, each)))


def letter_cost(char: str, alphabet: frozenset[str]) -> float:
    """Price one character, whatever its neighbours, in a text that is written in `alphabet`."""
    if not (small := _small_letter(char)):
        return PICK[class_of(char)] + _FOREIGN_LETTER * (class_of(char) != "caseless")
    cost = _LETTERS.get(small, PICK["latin"]) + _SHOUTED * (small != char)
    return cost + _FOREIGN_LETTER * (small not in alphabet)


def letters_outside(text: str, alphabet: frozenset[str]) -> float:
    """Price the letters that `alphabet` lacks."""
    return _FOREIGN_LETTER * len({*map(_small_letter, text)} - alphabet - {""}) if alphabet else 0


class Language:
    """The pairs and characters of the texts that are known to be read rightly."""

    def __init__(self) -> None:
        self._pairs: Pairs = collections.Counter()
        self._after: collections.Counter[str] = collections.Counter()
        self._characters: collections.Counter[str] = collections.Counter()
        self._classes: collections.Counter[str] = collections.Counter()

    def learn(self, found: Pairs) -> None:
        if found:
            firsts, seconds = zip(*found, strict=True)
            self._pairs.update(found.keys())
            self._after.update(firsts)
            self._characters.update(seconds)
            self._classes.update(map(class_of, seconds))

    def knows(self, found: Pairs, *, is_alphabet: bool) -> bool:
        """Say whether a text shares more with those learnt than a wrong reading ever does."""
        shared = found.keys() & self._pairs.keys()
        if not is_alphabet:
            return sum(map(_is_word, shared)) >= max(5, len(found) / 8)
        # An alphabet has few pairs, and a wrong reading may differ in one letter.
        has_new = any(not (char.isascii() or char in self._characters) for _before, char in found)
        return len(shared) >= max(20, 0.85 * len(found)) and not has_new

    def cost(self, found: Pairs, alone: float) -> float:
        """Price a text as one more of those learnt, or else by its cost `alone`."""
        if not self._pairs:
            return alone
        total = _foreign_letters(found)
        for pair, count in found.items():
            before, char = pair
            if before.isupper() and char.isupper() and not (before.isascii() or char.isascii()):
                before, char = pair = before.lower()[0], char.lower()[0]
                total += _SHOUTED
            chance, name = math.exp(-_pair_cost(pair)), class_of(char)
            if not char.isascii():
                share = self._characters.get(char, 0) * math.exp(PICK[name]) + 20
                chance *= 0.2 + 0.8 * share / (self._classes[name] + 20)
            seen = (self._pairs.get(pair, 0) + 5 * chance) / (self._after.get(before, 0) + 5)
            total -= math.log(0.3 * chance + 0.7 * seen) * _weight(count)
        return min(total, alone + _FOREIGN_FILE)


@functools.lru_cache(1 << 16)
def _is_word(pair: tuple[str, str]) -> bool:
    return class_of(pair[0]) in _WORDS and class_of(pair[1]) in _WORDS


@functools.cache
def _small_letter(char: str) -> str:
    has_case = class_of(char) in _CASED
    return char.lower().replace("i\u0307", "ı") if has_case else ""


@functools.cache
def _weight(count: int) -> float:
    """A word that comes again is little more evidence than it was the first time."""
    return 1 + math.log(count)


@functools.lru_cache(1 << 16)
def _pair_cost(pair: tuple[str, str]) -> float:
    before, after = map(class_of, pair)
    if "’" in pair and "a" in (before, after):
        return 3.5  # An apostrophe is as usual in a word as a letter is.
    # ASCII stands for a class, whose letters cost alike in every reading.
    letter = 3.0 if after in ("a", "A") else 0.0
    pick = _LETTERS.get(pair[1].lower(), PICK[after])
    return FOLLOW[before].get(after, ODD) + pick + letter
