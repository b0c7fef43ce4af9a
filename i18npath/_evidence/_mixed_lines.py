"""The charset of each line of a file that mixes them.

A short line reads well in many charsets, so it goes with the line before it. Once a line proves a
change of charset, the change moves back to where the lines read best.
"""

from collections.abc import Sequence

from i18npath._evidence._detection import charset_of_line
from i18npath._evidence._detection._language import cost, pairs
from i18npath._evidence._detection._readings import STRAY, read, unlikely_kana
from i18npath.charsets import UTF_8, Charset, is_utf8
from i18npath.problems import InputError

# Lines that read this much worse in the new charset end the search for its start.
_WORSE = 20.0


def charsets_of_lines(
    lines: Sequence[bytes], known: Sequence[Charset], latest: Charset
) -> list[Charset | None]:
    """No line is ASCII, and a damaged one has no charset.

    `known` has the file's main charset first, and `latest` is that of the line before these.
    """
    found: list[Charset | None] = []
    for line in lines:
        main = known[0] if latest == UTF_8 else latest
        goes_on = latest == UTF_8 and is_utf8(line)
        charset = UTF_8 if goes_on else charset_of_line(line, main, _rivals(line, known))
        if charset and charset != latest and UTF_8 not in (charset, latest):
            start = _start(lines, found, latest, charset)
            found[start:] = [charset] * (len(found) - start)
        found.append(charset)
        latest = charset or latest
    return found


def _rivals(line: bytes, known: Sequence[Charset]) -> list[Charset]:
    """Big5's commonest characters are kana in GBK, where they would read well."""
    texts = {each: text for each in known if (text := read(line, each)) and not STRAY.search(text)}
    return [each for each, text in texts.items() if not unlikely_kana(text, each)] or [*texts]


def _start(
    lines: Sequence[bytes], found: Sequence[Charset | None], old: Charset, new: Charset
) -> int:
    """Find the first of the lines so far that are in `new`, although they were taken for `old`."""
    start, gain, best = len(found), 0.0, 0.0
    for at in reversed(range(len(found))):
        if found[at] != old or gain < best - _WORSE:
            break
        try:
            gain += _cost(lines[at], old) - _cost(lines[at], new)
        except InputError:
            break
        if gain > best:
            start, best = at, gain
    return start


def _cost(line: bytes, charset: Charset) -> float:
    text = charset.decode(line)
    return cost(pairs(text)) + unlikely_kana(text, charset)
