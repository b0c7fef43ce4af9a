"""What detection says of one file."""

import itertools
import re
from typing import NamedTuple

from i18npath._evidence._detection._sample import ContentKind
from i18npath.charsets import Charset, codec_of, supersets


class CharsetReading(NamedTuple):
    """A charset, and a line of the file as it reads in it. The line is not yet escaped."""

    charset: Charset
    line: str


class DoubtfulLine(NamedTuple):
    """A line that may be in another charset than its file, as it reads in each."""

    number: int
    own: CharsetReading
    other: CharsetReading


class Detection(NamedTuple):
    """The best readings of a file, best first; a binary file has none.

    `others` are charsets that some lines are in, and `is_damaged` says that some bytes are in none.
    """

    kind: ContentKind
    readings: tuple[CharsetReading, ...] = ()
    sure: bool = True
    others: tuple[Charset, ...] = ()
    is_damaged: bool = False
    doubt: DoubtfulLine | None = None

    @property
    def charset(self) -> Charset | None:
        return self.readings[0].charset if self.readings else None

    def allows(self, charset: Charset) -> bool:
        """Say whether nothing that was found speaks against reading the file in `charset`."""
        if self.kind is ContentKind.ASCII:
            return codec_of(charset).extends_ascii
        return not self.others and any(are_kin(each.charset, charset) for each in self.readings)


def are_kin(one: Charset, other: Charset) -> bool:
    """Say whether one table holds the other. A mark or a byte order makes no other table."""
    names = {re.sub("(?:[LB]E)?(?:-BOM)?$", "", each.name) for each in (one, other)}
    return len(names) == 1 or one in supersets(other) or other in supersets(one)


def telling_line(texts: list[str]) -> tuple[str, ...]:
    """Choose the line that sets the readings furthest apart, and give it in each."""

    def worth(line: tuple[str, ...]) -> tuple[int, int]:
        return len(set(line)), min(len(line[0].encode(errors="replace")) - len(line[0]), 12)

    lines = zip(*(text.split("\n") for text in texts), strict=False)
    return max(itertools.islice(lines, None if len(texts) > 1 else 4), key=worth)
