"""What one pass over a file's bytes shows about a charset, however they are cut."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Self

from i18npath.charsets import Charset, Utf8Probe, codec_of, is_legacy, reads_as_one
from i18npath.contents import find_triples, marked_charset

_LONGEST_LINE = 4096
_SHORTEST_PLAIN = 16
_NOT_PLAIN = re.compile(rb"[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_NOT_CONTROLS = bytes([*range(0x80), *range(0xA0, 0x100)])
# Each byte as its part in UTF-8: a letter, a continuation, or the lead of é or of another pair.
_PARTS = (
    bytes(b"."[0] if not chr(byte).isalpha() else b"l"[0] for byte in range(0x80))
    + b"c" * 64
    + b"..2e"
    + b"2" * 28
    + b"." * 32
)
# A file has many lines, so one of them needs more UTF-8 than a whole file does to rule out chance.
_FOUR_PAIRS, _ACCENT_IN_WORD = b"2c2c2c2c", b"llec"


class Signs:
    """Gathers only what could speak against `charset`, so that a UTF-8 tree pays nothing."""

    def __init__(self, charset: Charset) -> None:
        self.charset, self.utf8 = charset, Utf8Probe()
        self.has_controls = False
        self.utf8_line: tuple[int, bytes] | None = None
        """The number and the bytes of the first line that is UTF-8 beyond doubt."""
        self._head = self._last = self._open_line = self._uncounted = b""
        self._size = self._lines = 0
        self._is_plain = not reads_ascii_lines(charset)

    @classmethod
    def of(cls, chunks: Iterable[bytes], charset: Charset) -> Self:
        signs = cls(charset)
        for _chunk in signs.watch(chunks):
            pass
        return signs

    def watch(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Pass the chunks on. The signs are complete when the last has been taken."""
        name = self.charset.name
        has_lines = is_legacy(self.charset) and codec_of(self.charset).extends_ascii
        for chunk in chunks:
            self._head += chunk[: 4 - len(self._head)]
            self._last, self._size = chunk[-1:] or self._last, self._size + len(chunk)
            if not name.startswith("UTF-8"):
                self.utf8.add(chunk)
            self._is_plain = self._is_plain and not _NOT_PLAIN.search(chunk)
            if name.startswith("ISO-8859-") and chunk.translate(None, _NOT_CONTROLS):
                self.has_controls = True
            if has_lines and self.utf8_line is None:
                self._take_lines(chunk)
            yield chunk
        self.utf8.add(b"", final=True)
        if self._open_line and self.utf8_line is None:
            self._take_lines(b"\n")

    def __bool__(self) -> bool:
        """Say whether anything was found. In most files nothing is."""
        found = (self.utf8.is_utf8, self.has_controls, self.utf8_line, self._is_plain, self.mark)
        return any(found)

    @property
    def mark(self) -> str | None:
        return marked_charset(self._head)

    @property
    def is_plain_text(self) -> bool:
        """The bytes are lines of ASCII or UTF-8, and the charset writes lines otherwise."""
        is_enough = self._last == b"\n" or self._size >= _SHORTEST_PLAIN
        return self._is_plain and self.utf8.is_valid and is_enough

    def _take_lines(self, chunk: bytes) -> None:
        # Most files are one chunk, so its lines are counted only once another follows.
        self._lines, self._uncounted = self._lines + self._uncounted.count(b"\n"), chunk
        data = self._open_line + chunk
        end = data.rfind(b"\n") + 1
        self._open_line = data[end : end + _LONGEST_LINE + 1]
        if not data.isascii() and (found := _first_utf8_line(data, end, self.charset)):
            start, line = found
            self.utf8_line = self._lines + data.count(b"\n", 0, start) + 1, line


@functools.cache
def reads_ascii_lines(charset: Charset) -> bool:
    """False for UTF-16, UTF-32 and EBCDIC."""
    return not (charset.is_ebcdic or charset.name.startswith(("UTF-16", "UTF-32")))


@functools.cache
def _is_cjk(charset: Charset) -> bool:
    """A CJK file that gains a line of UTF-8 gains it in its own script, which takes triples."""
    return reads_as_one(charset, b"\xc4\xbf") or reads_as_one(charset, b"\x88\x9f")


def _first_utf8_line(data: bytes, end: int, charset: Charset) -> tuple[int, bytes] | None:
    searches = [functools.partial(find_triples, data)]
    if not _is_cjk(charset):
        parts = data.translate(_PARTS)
        searches += [functools.partial(parts.find, each) for each in (_FOUR_PAIRS, _ACCENT_IN_WORD)]
    found = []
    for find in searches:
        stop = 0
        while (at := find(stop, end)) >= 0:
            start, stop = data.rfind(b"\n", 0, at) + 1, data.index(b"\n", at)
            if stop - start <= _LONGEST_LINE and Utf8Probe(data[start:stop]).rules_out(charset):
                found.append((start, data[start:stop].rstrip(b"\r")))
                break
    return min(found, default=None)
