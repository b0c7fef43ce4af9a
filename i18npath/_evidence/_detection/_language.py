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
import unicodedata

Pairs = collections.Counter[tuple[str, str]]

# A class of characters, and the cost of picking one from it. The letters `a`, `A` and ` ` stand
# for all of ASCII.
_PICK = {
    "latin": 3.0, "LATIN": 3.0, "small": 3.3, "CAPITAL": 3.3, "caseless": 3.6, "mark": 3.0,
    "kana": 4.5, "half": 4.0, "han": 7.6, "hangul": 6.6, "rare": 9.0, "wide": 3.5,
    "punctuation": 2.7, "symbol": 5.0, "junk": 5.0, "a": 0.0, "A": 0.0, " ": 0.0,
}  # fmt: skip
_EASTERN = {"han": 1.0, "kana": 1.0, "hangul": 1.0, "wide": 2.2, " ": 2.0, "a": 4.5, "A": 4.5}
_EASTERN |= {"rare": 6.0, "punctuation": 5.0, "half": 7.5}
_AFTER_ASCII = {"han": 4.5, "kana": 4.5, "hangul": 4.0, "wide": 4.5, "punctuation": 1.7}
# The cost of each class after each other. What is not listed costs `_ODD`.
_FOLLOW: dict[str, dict[str, float]] = {
    " ": {"latin": 2.5, "LATIN": 3.5, "small": 2.0, "CAPITAL": 2.5, "caseless": 2.5, "han": 2.0,
          "kana": 2.5, "hangul": 2.0, "wide": 3.5, "punctuation": 2.5, "symbol": 4.0,
          "half": 6.5, "rare": 7.0},
    "a": {**_AFTER_ASCII, "latin": 0.5, "LATIN": 6.5, "symbol": 6.0, "mark": 5.0},
    "A": {**_AFTER_ASCII, "latin": 1.0, "LATIN": 2.0, "symbol": 6.0, "mark": 5.0},
    "latin": {"a": 0.5, " ": 1.5, "latin": 3.0, "A": 5.0, "punctuation": 5.0, "mark": 4.0},
    "LATIN": {"a": 1.0, "A": 1.0, " ": 2.0, "latin": 3.5, "LATIN": 3.5, "mark": 4.0},
    "small": {"small": 0.2, " ": 1.8, "CAPITAL": 5.5, "punctuation": 5.0, "a": 7.0},
    "CAPITAL": {"small": 0.7, "CAPITAL": 0.7, " ": 2.0, "punctuation": 6.0, "a": 7.0},
    "caseless": {"caseless": 0.3, " ": 1.8, "mark": 2.0, "punctuation": 5.0, "a": 7.0},
    "mark": {"caseless": 0.5, " ": 2.0, "mark": 2.5, "a": 3.0},
    "han": {**_EASTERN, "han": 0.5, "hangul": 6.0},
    "kana": {**_EASTERN, "kana": 0.5, "han": 1.5, "hangul": 9.0},
    "hangul": {**_EASTERN, "hangul": 0.4, " ": 1.1, "han": 7.0, "kana": 9.0, "wide": 5.0},
    "rare": {**_EASTERN, "rare": 4.0},
    "wide": {**_EASTERN, " ": 1.0, "a": 3.0, "A": 3.0, "symbol": 3.0},
    "half": {"half": 0.4, " ": 2.0, "kana": 3.5, "han": 3.5, "wide": 4.0, "a": 5.0, "A": 5.0},
    "punctuation": {" ": 0.7, "a": 2.5, "A": 2.5, "punctuation": 4.0, "small": 3.5, "han": 3.0,
                    "CAPITAL": 3.5, "caseless": 3.5, "latin": 5.0, "LATIN": 5.0, "kana": 4.0,
                    "hangul": 4.0, "wide": 4.0},
    "symbol": {" ": 0.7, "a": 3.5, "A": 3.5, "symbol": 3.0, "han": 3.5, "kana": 4.0, "hangul": 4.0,
               "wide": 3.0},
    "junk": {" ": 1.0, "a": 2.0, "A": 2.0},
}  # fmt: skip
_ODD = 9.0
_CASED = ("latin", "LATIN", "small", "CAPITAL")
_RULED = re.compile(r"([^\x00-\x7f\ufffd\udc80-\udcff])\1{3,}")
# Shapes that only the East Asian charsets have, whose users draw and make lists with them.
_SHAPE = re.compile("[╭-╳▁-▃▅-▇▉-▋▍-▏▔▕□-◿★☆]")
# The bytes of the commonest ideographs and syllables, by the standards' own first levels.
_COMMON = (
    ("gb2312", b"\xb0", b"\xd8"),
    ("big5", b"\xa4", b"\xc7"),
    ("euc_jp", b"\xb0", b"\xd0"),
    ("euc_kr", b"\xb0", b"\xc9"),
)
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
_NOT_ASCII = re.compile("[^\0-\x7f]+")
_NOT_KANA = re.compile("[^\0-\x7fぁ-ゖゝゞァ-ヾ]+")
_NOT_LETTERS = re.compile(r"[\x00-@\[-`{-\x7f]+")
_RUN = re.compile(r".?[^\x00-\x7f]+(?:.[^\x00-\x7f]+)*.?")


def pairs(text: str) -> Pairs:
    """Count the neighbouring characters of which at least one is not ASCII."""
    runs = _RUN.findall(_NOT_LETTERS.sub(" ", f" {_RULED.sub(_ruled_line, text)} "))
    return collections.Counter(itertools.chain.from_iterable(map(itertools.pairwise, runs)))


def _ruled_line(run: re.Match[str]) -> str:
    """One character many times over draws a line, and counts once. No language draws in letters."""
    is_letter = _class_of(run[1]) in (*_CASED, "caseless", "mark", "half")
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
    counts = collections.Counter("".join(_NOT_ASCII.findall(text[: 32 << 10])).lower())
    return max((frozenset(), *_ALPHABETS), key=lambda each: sum(map(counts.__getitem__, each)))


def letter_cost(char: str, alphabet: frozenset[str]) -> float:
    """Price one character, whatever its neighbours, in a text that is written in `alphabet`."""
    if not (small := _small_letter(char)):
        return _PICK[_class_of(char)] + _FOREIGN_LETTER * (_class_of(char) != "caseless")
    cost = _LETTERS.get(small, _PICK["latin"]) + _SHOUTED * (small != char)
    return cost + _FOREIGN_LETTER * (small not in alphabet)


def letters_outside(text: str, alphabet: frozenset[str]) -> float:
    """Price the letters that `alphabet` lacks."""
    return _FOREIGN_LETTER * len({*map(_small_letter, text)} - alphabet - {""}) if alphabet else 0


def strange_characters(text: str, *, has_kana: bool) -> set[str]:
    """Pick the characters that East Asian text seldom has, and a misreading of it often."""
    runs = (_NOT_KANA if has_kana else _NOT_ASCII).findall(text)
    return set(filter(_is_strange, set("".join(runs))))


@functools.cache
def _is_strange(char: str) -> bool:
    return _class_of(char) not in ("han", "hangul", "wide")


def rough_cost(text: str) -> float:
    """Price a short text by the classes of its characters alone, which is much quicker."""
    classes = f" {_RULED.sub(' ', text)} ".translate(_CODES)
    return sum(map(_CLASS_COSTS.__getitem__, itertools.pairwise(classes)))


def odd_lines(text: str) -> set[int]:
    """Number the lines with so many strange neighbours that they may be in another charset."""
    found = set()
    classes = text.translate(_CODES)
    for number, line in enumerate(classes.split("\n") if _ODD_PAIR.search(classes) else ()):
        odd = len(_ODD_PAIR.findall(f" {line} "))
        if odd >= 2 and odd >= len(re.sub("[aA ]", "", line)) / 6:
            found.add(number)
    return found


def is_odd(text: str) -> bool:
    return bool(odd_lines(text.replace("\n", " ")))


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
            self._classes.update(map(_class_of, seconds))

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
            chance, name = math.exp(-_pair_cost(pair)), _class_of(char)
            if not char.isascii():
                share = self._characters.get(char, 0) * math.exp(_PICK[name]) + 20
                chance *= 0.2 + 0.8 * share / (self._classes[name] + 20)
            seen = (self._pairs.get(pair, 0) + 5 * chance) / (self._after.get(before, 0) + 5)
            total -= math.log(0.3 * chance + 0.7 * seen) * _weight(count)
        return min(total, alone + _FOREIGN_FILE)


@functools.lru_cache(1 << 16)
def _is_word(pair: tuple[str, str]) -> bool:
    return _class_of(pair[0]) in _WORDS and _class_of(pair[1]) in _WORDS


@functools.cache
def _small_letter(char: str) -> str:
    has_case = _class_of(char) in _CASED
    return char.lower().replace("i\u0307", "ı") if has_case else ""


@functools.cache
def _weight(count: int) -> float:
    """A word that comes again is little more evidence than it was the first time."""
    return 1 + math.log(count)


@functools.lru_cache(1 << 16)
def _pair_cost(pair: tuple[str, str]) -> float:
    before, after = map(_class_of, pair)
    if "’" in pair and "a" in (before, after):
        return 3.5  # An apostrophe is as usual in a word as a letter is.
    # ASCII stands for a class, whose letters cost alike in every reading.
    letter = 3.0 if after in ("a", "A") else 0.0
    pick = _LETTERS.get(pair[1].lower(), _PICK[after])
    return _FOLLOW[before].get(after, _ODD) + pick + letter


@functools.cache
def _class_of(char: str) -> str:
    if char.isascii():
        return "a" if char.islower() else "A" if char.isupper() else " "
    category, name = unicodedata.category(char), unicodedata.name(char, "")
    if char in "\xa0«»‘’“”„–—…•·°©®™§€£¿¡ºª№×\xad":
        return "punctuation"
    if category[0] == "C" or char == "\ufffd":
        return "junk"
    if name.startswith(("CJK", "HANGUL")):
        is_common = any(low <= char.encode(codec, "ignore") < high for codec, low, high in _COMMON)
        return "rare" if not is_common else "han" if name[0] == "C" else "hangul"
    if name.startswith(("HIRAGANA", "KATAKANA", "HALFWIDTH")):
        return "half" if name.startswith("HALF") else "kana"
    if "\u3000" <= char <= "\u301f" or name.startswith("FULLWIDTH") or _SHAPE.match(char):
        return "wide"
    if category in ("Ll", "Lu") and name.startswith(("LATIN", "CYRILLIC", "GREEK")):
        small, capital = ("latin", "LATIN") if name[0] == "L" else ("small", "CAPITAL")
        return small if category == "Ll" else capital
    if category in ("Lo", "Mn") and name.startswith(("ARABIC", "HEBREW", "THAI", "COMBINING")):
        return "caseless" if category == "Lo" else "mark"
    return "rare" if category == "Lo" else "symbol"


class _ClassCodes(dict[int, str]):
    """A table for `str.translate`, from each character to one that stands for its class."""

    def __missing__(self, point: int) -> str:
        self[point] = _CODE_OF[_class_of(chr(point))]
        return self[point]


_CODE_OF = {name: name if len(name) == 1 else chr(98 + at) for at, name in enumerate(_PICK)}
_CODES = _ClassCodes({10: "\n"})
_STEPS = {
    (_CODE_OF[before], _CODE_OF[after]): (_FOLLOW[before].get(after, _ODD), _PICK[after])
    for before, after in itertools.product(_PICK, repeat=2)
    if len(before + after) > 2
}
_CLASS_COSTS = collections.defaultdict(float, {pair: sum(each) for pair, each in _STEPS.items()})
_ODD_PAIR = re.compile(
    "|".join(
        f"{code}(?=[{''.join(b for (a, b), step in _STEPS.items() if a == code and step[0] > 5)}])"
        for code in _CODE_OF.values()
    )
)
