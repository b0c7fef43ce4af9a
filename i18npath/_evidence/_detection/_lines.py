"""The charset of each line of a file that mixes them."""

import contextlib
import functools
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from i18npath._evidence._detection._classes import is_odd
from i18npath._evidence._detection._language import (
    Language,
    Pairs,
    alphabet_of,
    cost,
    letters_outside,
    pairs,
)
from i18npath._evidence._detection._readings import flaws, high_bytes, read, read_fully, skim
from i18npath._evidence._detection._sample import CUT, Sample
from i18npath.charsets import UTF_8, Charset, Utf8Probe, is_utf8
from i18npath.problems import InputError

# How much less than in its file's charset a line must cost in another, if nothing else speaks.
_ONE_APART = 8.0
_FEWEST_BYTES = 12
# The costs of a change of charset between lines, of a line that is not in the file's own, and of
# one that has words in capitals.
_CHANGE = 2.5
_NOT_MAIN = 0.2
_HEADING = 3.0
_ANY_LETTER = 2.5
_TEACHERS = 100
_SHORT_WORD = re.compile(r"\b(?:[А-ЯЁ]{1,3}|[А-ЯЁ]?[а-яё]{1,2}|[а-яё]{3}|[À-ÖØ-öø-ſ])\b")
# The side of a frame stands alone. A corner does not: it is how KOI8-R reads CP1251's © or №.
_FRAME = re.compile(r"[─-▓]*([─═▀▄█░▒▓])\1\1[─-▓]*|[├└]──|(?<!\S)[│║─▀-▓](?!\S)")
_CAPITALS = re.compile(r"\b[Ѐ-Я]{2,}\b")


def charset_of_line(line: bytes, main: Charset, charsets: Sequence[Charset] = ()) -> Charset | None:
    """Name the charset of one line of a file that is mostly `main`, or `None` if it is damaged.

    Another of `charsets`, or UTF-8, wins only if the line reads far better in it.
    """
    if line.isascii():
        return main
    handicaps = dict.fromkeys([UTF_8, *charsets], _ONE_APART) | {main: 0.0}
    if main != UTF_8 and Utf8Probe(line).rules_out(main) and is_odd(read(line, main) or ""):
        handicaps[UTF_8] = 0.0
    costs = {
        charset: cost(pairs(text)) + handicap
        for charset, handicap in handicaps.items()
        if (text := read_fully(line, charset)) is not None
    }
    return min(costs, key=costs.__getitem__, default=None)


def damaged_utf8(sample: Sample) -> str | None:
    """Return a line with stray bytes, if the file is UTF-8 but for those."""
    high = high_bytes(sample.lines)
    sound = high_bytes(sample.lines.decode(errors="ignore").encode())
    has_more = len(sample.unicode_lines) > len(sample.lines) and sound > high / 2
    if has_more or sound >= max(_FEWEST_BYTES, 0.9 * high):
        return sample.lines.partition(b"\n")[0].rstrip(CUT).decode(errors="surrogateescape")
    return None


def has_unicode_lines(sample: Sample, main: Charset) -> bool:
    lines = filter(None, sample.unicode_lines.split(b"\n"))
    return sample.is_marked or any(charset_of_line(line, main) == UTF_8 for line in lines)


def charsets_of_lines(
    lines: Sequence[bytes], known: Sequence[Charset], latest: Charset
) -> list[Charset | None]:
    """No line is ASCII, and a damaged one has no charset.

    `known` has the file's main charset first, and `latest` is that of the line before these.
    """
    legacy = [each for each in dict.fromkeys(known) if each != UTF_8]
    found: list[Charset | None] = []
    for line in lines:
        goes_on = (found[-1] if found else latest) == UTF_8
        is_unicode = is_utf8(line) and (
            goes_on or all(charset_of_line(line, each) == UTF_8 for each in legacy)
        )
        found.append(UTF_8 if is_unicode else None)
    left = {at: _texts(lines[at], legacy) for at, charset in enumerate(found) if charset is None}
    left = {at: texts for at, texts in left.items() if texts}
    path = _cheapest_path(_priced(left.values()), known[0], known[0] if latest == UTF_8 else latest)
    for at, charset in zip(left, path, strict=True):
        found[at] = charset
    return found


class FileLanguage:
    """Prices one line by what the lines that are surely read rightly `teach`, on first use."""

    def __init__(self, teach: Callable[[], list[str]]) -> None:
        self._teach = teach

    @functools.cached_property
    def _learnt(self) -> tuple[Language, frozenset[str]]:
        language, lines = Language(), self._teach()
        for line in lines[:: len(lines) // _TEACHERS + 1]:
            language.learn(pairs(_calm(line)))
        return language, alphabet_of("".join(lines))

    def cost(self, text: str, charset: Charset) -> float:
        if _is_terse(text):
            return _cost_alone(text, charset)
        language, alphabet = self._learnt
        found, alone, extra = _priced_alone(text, charset)
        return language.cost(found, alone) + extra + letters_outside(text, alphabet)

    def gain(self, line: bytes, main: Charset, other: Charset) -> float:
        """Say how much better a line reads in `other`. No misreading is better than another."""
        own, new = (skim(line, each) for each in (main, other))
        if CUT in line:
            own, new = (text.rstrip("\0\ufffd") for text in (own, new))
        has_letters = any(char.isalpha() and not char.isascii() for char in new)
        if new == own or not has_letters or "\ufffd" in new or is_odd(new):
            return 0.0
        if _cost_alone(new, other) > _cost_alone(own, main) + _ONE_APART:
            return 0.0
        return self.cost(own, main) - self.cost(new, other)


def _calm(text: str) -> str:
    return _CAPITALS.sub(lambda word: word[0].lower(), text)


@functools.lru_cache(1 << 12)
def _priced_alone(text: str, charset: Charset) -> tuple[Pairs, float, float]:
    """Give a line's pairs, their cost, and what else speaks against it.

    KOI8-R and CP1251 swap the cases, so a heading in capitals must not pay for each of them.
    """
    if _is_terse(text := _FRAME.sub(" ", text)):
        return Pairs(), sum(_ANY_LETTER * (len(word) + 1) for word in _SHORT_WORD.findall(text)), 0
    found = pairs(calm := _calm(text))
    return found, cost(found), _HEADING * (calm != text) + flaws(text, charset)


def _is_terse(text: str) -> bool:
    """Lone letters, endings and abbreviations follow no language, so any are as good as others."""
    return _SHORT_WORD.sub("", _FRAME.sub("", text)).isascii()


def _cost_alone(text: str, charset: Charset) -> float:
    _found, alone, extra = _priced_alone(text, charset)
    return alone + extra


def _texts(line: bytes, charsets: Sequence[Charset]) -> dict[Charset, str]:
    texts = {}
    for charset in charsets:
        with contextlib.suppress(InputError):
            texts[charset] = charset.decode(line)
    return texts


def _priced(lines: Collection[dict[Charset, str]]) -> Iterator[dict[Charset, float]]:
    """Price each reading of each line. The lines that leave no doubt teach the others."""

    def clear_texts() -> Iterator[str]:
        for texts in itertools.islice(lines, 0, None, len(lines) // (4 * _TEACHERS) + 1):
            costs = {text: _cost_alone(text, charset) for charset, text in texts.items()}
            best, *rest = sorted(costs, key=costs.__getitem__)
            if all(costs[each] >= costs[best] + _ONE_APART for each in rest):
                yield best

    language = FileLanguage(lambda: list(clear_texts()))
    for texts in lines:
        is_open = len(set(texts.values())) > 1
        yield {each: language.cost(text, each) if is_open else 0 for each, text in texts.items()}


def _cheapest_path(
    lines: Iterable[dict[Charset, float]], main: Charset, start: Charset
) -> list[Charset]:
    """A short line reads well in many charsets, so it goes with its neighbours (by Viterbi)."""
    totals, steps = {start: 0.0}, []
    for costs in lines:
        step, reached = {}, {}
        for charset, price in costs.items():
            ways = {old: total + _CHANGE * (old != charset) for old, total in totals.items()}
            step[charset] = min(ways, key=ways.__getitem__)
            reached[charset] = ways[step[charset]] + price + _NOT_MAIN * (charset != main)
        totals = reached
        steps.append(step)
    path = [min(totals, key=totals.__getitem__)]
    for step in reversed(steps):
        path.append(step[path[-1]])
    return path[-2::-1]
