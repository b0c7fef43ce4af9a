"""Files with lines in more than one charset."""

from collections.abc import Sequence

from i18npath._evidence._detection._language import cost, is_odd, odd_lines, pairs
from i18npath._evidence._detection._readings import STRAY, candidates, high_bytes, read
from i18npath._evidence._detection._sample import CUT, Sample
from i18npath.charsets import UTF_8, Charset, Utf8Probe

# How much less than in its file's charset a line must cost in another, and several lines together.
_ONE_APART = 8.0
_ALL_APART = 40.0
_FEWEST_BYTES = 12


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
        if (text := read(line, charset)) is not None and not STRAY.search(text)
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


def other_charsets(
    sample: Sample, main: Charset, text: str, charsets: Sequence[Charset]
) -> tuple[Charset, ...]:
    """Name the charsets of the lines that do not belong with the rest, which read as `text`."""
    unicode = filter(None, sample.unicode_lines.split(b"\n"))
    has_unicode = sample.is_marked or any(charset_of_line(line, main) == UTF_8 for line in unicode)
    numbers = odd_lines(text)
    odd = b"\n".join(line for at, line in enumerate(sample.lines.split(b"\n")) if at in numbers)
    second = _better_charset(odd, main, charsets) if high_bytes(odd) >= _FEWEST_BYTES else None
    return (*[UTF_8] * has_unicode, *filter(None, [second]))


def _better_charset(lines: bytes, main: Charset, charsets: Sequence[Charset]) -> Charset | None:
    found = candidates(lines, charsets)
    best = min(found, key=lambda each: each.cost + each.doubt, default=None)
    if best is None or STRAY.search(best.text) or is_odd(best.text):
        return None
    is_better = cost(pairs(read(lines, main) or "")) - best.cost - best.doubt >= _ALL_APART
    return best.charsets[0] if is_better else None
