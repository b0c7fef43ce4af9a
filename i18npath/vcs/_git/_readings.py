"""The ways in which one file's bytes can be read, and the evidence for each."""

import functools
import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from i18npath.charsets import Charset, LineEnd, codec_of
from i18npath.contents import Conversion
from i18npath.pipeline import CHUNK_SIZE
from i18npath.problems import InputError, Problem

_IN_MEMORY = 4 << 20


class Spool:
    """A content that can be read again and again, and goes to disk when it is large."""

    def __init__(self, chunks: Iterable[bytes], directory: Path) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=str(directory))  # noqa: SIM115
        self.size = sum(map(self._file.write, chunks))

    def __iter__(self) -> Iterator[bytes]:
        for at in range(0, self.size, CHUNK_SIZE):
            self._file.seek(at)
            yield self._file.read(CHUNK_SIZE)

    def __del__(self) -> None:
        self._file.close()

    def blob_id(self, hash_name: str) -> bytes:
        digest = hashlib.new(hash_name, b"blob %d\0" % self.size, usedforsecurity=False)
        for chunk in self:
            digest.update(chunk)
        return digest.hexdigest().encode()


class Reading(NamedTuple):
    """The internal form under one conversion. If there is none, `id` is None."""

    id: bytes | None
    content: Iterable[bytes]
    problems: list[Problem]


class Readings:
    def __init__(self, content: Iterable[bytes], directory: Path, hash_name: str) -> None:
        self.content, self._directory, self._hash_name = content, directory, hash_name
        self._known: dict[Conversion, Reading] = {}

    def under(self, conversion: Conversion) -> Reading:
        if conversion not in self._known:
            problems: list[Problem] = []
            try:
                internal = conversion.to_internal(self.content, problems.append)
                spool = Spool(internal, self._directory)
            except InputError as cause:
                self._known[conversion] = Reading(None, (), list(cause.problems))
            else:
                self._known[conversion] = Reading(spool.blob_id(self._hash_name), spool, problems)
        return self._known[conversion]

    def as_charset(self, charset: Charset) -> Iterator[Reading]:
        """Read with the line ends as they are, then converted."""
        yield (plain := self.under(Conversion(charset)))
        if plain.id and (charset.is_ebcdic or any(b"\r" in chunk for chunk in plain.content)):
            yield self.under(Conversion(charset, LineEnd.NEL if charset.is_ebcdic else LineEnd.LF))

    def rivals(self, own: Conversion, charsets: Iterable[Charset]) -> list[Charset]:
        """Return the charsets in which the bytes are a text too, but another one."""
        ours = self.under(Conversion(own.charset)).id
        return [
            charset
            for charset in sorted(charsets, key=lambda charset: charset.name)
            if not (_extends_ascii(charset) and _extends_ascii(own.charset) and self._is_ascii)
            and self.under(Conversion(charset)).id not in (None, ours)
        ]

    @functools.cached_property
    def _is_ascii(self) -> bool:
        return all(chunk.isascii() for chunk in self.content)


def _extends_ascii(charset: Charset | None) -> bool:
    return charset is None or codec_of(charset).extends_ascii
