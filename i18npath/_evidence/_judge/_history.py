"""What a host knows about a file beyond its bytes, and the ways in which those can be read."""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import attrs

from i18npath._ids import hash_named
from i18npath.charsets import UTF_8, Charset, LineEnd, Utf8Probe, codec_of
from i18npath.contents import NO_CONVERSION, Conversion, quick_internal
from i18npath.manifest import blob_id
from i18npath.problems import InputError, Problem

Keep = Callable[[Iterable[bytes]], Iterable[bytes]]
"""Takes in a stream so that it can be read again; `list` will do for a small one."""

_SAMPLE = 64 << 10
# A shorter word turns up in unrelated texts by chance.
_TELLING_LENGTH = 4


class Text(NamedTuple):
    """A content that can be read again, and the id that git would give it."""

    id: bytes
    chunks: Iterable[bytes]


def text_of(chunks: Iterable[bytes], hash_name: str = "sha1") -> Text:
    id = blob_id(sum(map(len, chunks)), chunks, hash_named(hash_name))
    return Text(id.hex().encode(), chunks)


class Reading(NamedTuple):
    """The internal form under one conversion. If there is none, `id` is None."""

    id: bytes | None
    chunks: Iterable[bytes]
    problems: list[Problem]


class Readings:
    """One file's bytes under any conversion, each worked out once and only when asked for."""

    def __init__(
        self, content: Iterable[bytes], keep: Keep = list, hash_name: str = "sha1"
    ) -> None:
        self.content, self._keep, self._hash_name = content, keep, hash_name
        self._known: dict[Conversion, Reading] = {}

    def under(self, conversion: Conversion) -> Reading:
        if conversion not in self._known:
            problems: list[Problem] = []
            try:
                chunks = self.content
                is_whole = isinstance(chunks, list) and len(chunks) == 1
                if is_whole and (data := quick_internal(conversion, b"".join(chunks))) is not None:
                    chunks = [data]
                elif conversion != NO_CONVERSION:
                    chunks = self._keep(conversion.to_internal(chunks, problems.append))
                self._known[conversion] = Reading(*text_of(chunks, self._hash_name), problems)
            except InputError as cause:
                self._known[conversion] = Reading(None, (), list(cause.problems))
        return self._known[conversion]

    def ways(self, charset: Charset) -> Iterator[Conversion]:
        """Yield the charset with the line ends as they are, then with them converted."""
        yield (plain := Conversion(charset))
        if charset.is_ebcdic or any(b"\r" in chunk for chunk in self.under(plain).chunks):
            yield Conversion(charset, LineEnd.NEL if charset.is_ebcdic else LineEnd.LF)

    def rivals(self, own: Charset | None, charsets: Iterable[Charset]) -> list[Charset]:
        """Return the charsets in which the bytes are a text too, but another one than in `own`."""
        return [
            charset
            for charset in sorted(set(charsets) - {own}, key=lambda charset: charset.name)
            if not (_extends_ascii(charset) and _extends_ascii(own) and self.is_ascii)
            and (charset != UTF_8 or self._is_valid_utf8)
            and (id := self.under(Conversion(charset)).id)
            and id != self.under(Conversion(own)).id
        ]

    @functools.cached_property
    def is_ascii(self) -> bool:
        return all(chunk.isascii() for chunk in self.content)

    @property
    def _is_valid_utf8(self) -> bool:
        """Legacy text fails here at once, where a conversion would go on to word an error."""
        return Utf8Probe.of(self.content).is_valid


class OtherFiles(Protocol):
    """The other files, from which this one may have been moved or copied."""

    def charsets(self) -> Collection[Charset]:
        """All that a file may have been written in."""

    def charsets_in_use(self) -> Collection[Charset]:
        """Those of the tracked files."""

    def holds(self, id: bytes, charset: Charset) -> bool:
        """Say whether a file that is written in this charset has this stored text."""

    def words(self, charset: Charset) -> set[bytes]:
        """Sample the telling words of the files that are written in this charset."""


@attrs.define(slots=False)
class History:
    """`stored` holds what the host has for the file: nothing if it is new, several in a conflict.

    `coming` is a rule that is not applied yet. `vouched` is the id of a text that is known to be
    the file's. `doubts` are charsets that it was in when its rule changed. `given_as_utf8` says
    that the host wrote it as UTF-8, since its charset could not hold it.
    """

    readings: Readings
    stored: Sequence[Text]
    tree: OtherFiles
    coming: Conversion | None = None
    vouched: bytes | None = None
    doubts: Collection[Charset] = ()
    given_as_utf8: bool = False

    def has(self, conversion: Conversion) -> bool:
        """Say whether this reading is a stored text."""
        return any(text.id == self.readings.under(conversion).id for text in self.stored)

    @functools.cached_property
    def words(self) -> set[bytes]:
        return set[bytes]().union(*(words(text.chunks) for text in self.stored))


def words(chunks: Iterable[bytes]) -> set[bytes]:
    """Sample an internal form: its start, and the lines from its first non-ASCII character."""
    start = sample = b""
    for chunk in chunks:
        start = start or chunk[:_SAMPLE]
        if sample:
            sample += chunk
        elif not chunk.isascii() and (found := re.search(rb"[\x80-\xff]", chunk)):
            sample = chunk[max(found.start() - 100, 0) :]
        if len(sample) >= _SAMPLE:
            break
    return set(re.findall(rb"[\w\x80-\xff]+", start + b" " + sample[:_SAMPLE]))


def telling(found: Iterable[bytes], shortest: int = _TELLING_LENGTH) -> set[bytes]:
    """Keep the words by which a text can be recognised under another name."""
    return {word for word in found if len(word) >= shortest and not word.isascii()}


def likeness(chunks: Iterable[bytes], known: set[bytes]) -> tuple[int, bool]:
    """Score how much of a known text a reading keeps. A wrong charset keeps only the ASCII."""
    shared = words(chunks) & known if known else ()
    return sum(not word.isascii() for word in shared), bool(shared)


def _extends_ascii(charset: Charset | None) -> bool:
    return charset is None or codec_of(charset).extends_ascii
