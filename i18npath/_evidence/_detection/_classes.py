"""Classes of characters, and how seldom they meet. They give a quick first opinion of a text."""

import collections
import functools
import itertools
import re
import unicodedata

# A class of characters, and the cost of picking one from it. The letters `a`, `A` and ` ` stand
# for all of ASCII.
PICK = {
    "latin": 3.0, "LATIN": 3.0, "small": 3.3, "CAPITAL": 3.3, "caseless": 3.6, "mark": 3.0,
    "kana": 4.5, "half": 4.0, "han": 7.6, "hangul": 6.6, "rare": 9.0, "wide": 3.5,
    "punctuation": 2.7, "symbol": 5.0, "junk": 5.0, "a": 0.0, "A": 0.0, " ": 0.0,
}  # fmt: skip
_EASTERN = {"han": 1.0, "kana": 1.0, "hangul": 1.0, "wide": 2.2, " ": 2.0, "a": 4.5, "A": 4.5}
_EASTERN |= {"rare": 6.0, "punctuation": 5.0, "half": 7.5}
_AFTER_ASCII = {"han": 4.5, "kana": 4.5, "hangul": 4.0, "wide": 4.5, "punctuation": 1.7}
# The cost of each class after each other. What is not listed costs `ODD`.
FOLLOW: dict[str, dict[str, float]] = {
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
ODD = 9.0
RULED = re.compile(r"([^\x00-\x7f\ufffd\udc80-\udcff])\1{3,}")
# Shapes that only the East Asian charsets have, whose users draw and make lists with them.
_SHAPE = re.compile("[╭-╳▁-▃▅-▇▉-▋▍-▏▔▕□-◿★☆]")
# The bytes of the commonest ideographs and syllables, by the standards' own first levels.
_COMMON = (
    ("gb2312", b"\xb0", b"\xd8"),
    ("big5", b"\xa4", b"\xc7"),
    ("euc_jp", b"\xb0", b"\xd0"),
    ("euc_kr", b"\xb0", b"\xc9"),
)
NOT_ASCII = re.compile("[^\0-\x7f]+")
_NOT_KANA = re.compile("[^\0-\x7fぁ-ゖゝゞァ-ヾ]+")


def strange_characters(text: str, *, has_kana: bool) -> set[str]:
    """Pick the characters that East Asian text seldom has, and a misreading of it often."""
    runs = (_NOT_KANA if has_kana else NOT_ASCII).findall(text)
    return set(filter(_is_strange, set("".join(runs))))


@functools.cache
def _is_strange(char: str) -> bool:
    return class_of(char) not in ("han", "hangul", "wide")


def rough_cost(text: str) -> float:
    """Price a short text by the classes of its characters alone, which is much quicker."""
    classes = f" {RULED.sub(' ', text)} ".translate(_CODES)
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


@functools.cache
def class_of(char: str) -> str:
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
        self[point] = _CODE_OF[class_of(chr(point))]
        return self[point]


_CODE_OF = {name: name if len(name) == 1 else chr(98 + at) for at, name in enumerate(PICK)}
_CODES = _ClassCodes({10: "\n"})
_STEPS = {
    (_CODE_OF[before], _CODE_OF[after]): (FOLLOW[before].get(after, ODD), PICK[after])
    for before, after in itertools.product(PICK, repeat=2)
    if len(before + after) > 2
}
_CLASS_COSTS = collections.defaultdict(float, {pair: sum(each) for pair, each in _STEPS.items()})
_ODD_PAIR = re.compile(
    "|".join(
        f"{code}(?=[{''.join(b for (a, b), step in _STEPS.items() if a == code and step[0] > 5)}])"
        for code in _CODE_OF.values()
    )
)
