"""The one answer to "is this UTF-8?"."""

import codecs
import itertools
import re
from collections.abc import Iterable
from typing import Self

from i18npath.charsets._charset import Charset
from i18npath.problems import I18nPathError

# About one Chinese character in five is a two-byte sequence of UTF-8 as well.
_FEWEST_PAIRS = 4
# A few words of a single-byte charset may be valid too: `резюме` is in CP866.
_LONGEST_CHANCE = 24
_ASCII = bytes(range(0x80))
_IN_LATIN_WORD = "[A-Za-z]{2}[\xe0-\xff]|[\xc0-\xff][a-z]{2}"


class Utf8Probe:
    """Takes bytes a piece at a time, and says how far they are UTF-8.

    `Utf8Probe(data)` probes a whole content. Until the last piece, a character may be cut short.
    """

    def __init__(self, data: bytes | None = None) -> None:
        self.is_valid = self.is_ascii = True
        self._held, self._tail, self._pairs, self._is_telling = b"", "", 0, False
        self._start = b""
        if data is not None:
            self.add(data, final=True)

    @classmethod
    def of(cls, chunks: Iterable[bytes]) -> Self:
        probe = cls()
        for chunk in itertools.takewhile(lambda _chunk: probe.is_valid, chunks):
            probe.add(chunk)
        probe.add(b"", final=True)
        return probe

    def add(self, chunk: bytes, final: bool = False) -> None:
        if not self.is_valid:
            return
        data = self._held + chunk
        self.is_ascii &= data.isascii()
        try:
            text, used = codecs.utf_8_decode(data, "strict", final)
        except UnicodeDecodeError:
            self.is_valid = False
            return
        self._held, self._pairs = data[used:], self._pairs + used - len(text)
        if not (text.isascii() and self._tail.isascii()) and not self._is_telling:
            self._is_telling = self._pairs >= _FEWEST_PAIRS or bool(
                max(text, default="") > "\u07ff" or re.search(_IN_LATIN_WORD, self._tail + text)
            )
        if not self.is_ascii and len(self._start) <= _LONGEST_CHANCE:
            self._start += chunk.translate(None, _ASCII)[: _LONGEST_CHANCE + 1]
        self._tail = (self._tail + text[-2:])[-2:]

    @property
    def is_utf8(self) -> bool:
        """The bytes are valid, and more than ASCII."""
        return self.is_valid and not self.is_ascii

    def rules_out(self, charset: Charset) -> bool:
        """Say whether this is too much UTF-8 for text in `charset` to be so by chance."""
        if not self.is_utf8 or (
            len(self._start) <= _LONGEST_CHANCE and _is_word(self._start, charset)
        ):
            return False
        return self._is_telling or not reads_as_one(charset, "Ŀ".encode())


def is_utf8(data: bytes) -> bool:
    """Say whether the bytes are valid UTF-8, and more than ASCII."""
    return Utf8Probe(data).is_utf8


def reads_as_one(charset: Charset, pair: bytes) -> bool:
    """Say whether two bytes are one character. In GBK, those of UTF-8's `Ŀ` are `目`."""
    try:
        return len(charset.decode(pair)) == 1
    except I18nPathError:
        return False


def _is_word(data: bytes, charset: Charset) -> bool:
    """Misread UTF-8 has symbols, or capitals in the middle. Each byte must be a letter here."""
    try:
        text = charset.decode(data)
    except I18nPathError:
        return False
    return len(text) == len(data) and text.isalpha() and text[1:] == text[1:].lower()
