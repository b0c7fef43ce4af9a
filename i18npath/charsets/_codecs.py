"""Incremental codecs: Python's own, and ours where Python has none or writes other bytes."""

import codecs
import functools
import re
from collections.abc import Callable
from typing import NamedTuple

from i18npath.charsets import _icu

Decode = Callable[[bytes, bool], str]
Encode = Callable[[str, bool], bytes]


class Codec(NamedTuple):
    """A charset's one source, as a row of `_registry.json` gives it."""

    kind: str
    source: str
    extends_ascii: bool
    is_ebcdic: bool


class MissingBom(UnicodeDecodeError):
    """The text has no byte order mark, and its charset does not say which order is meant."""


def decoder(codec: Codec) -> Decode:
    match codec.kind:
        case "table":
            return lambda data, _final: codecs.charmap_decode(data, "strict", codec.source)[0]
        case "bom" | "needs-bom" | "any-bom":
            return _BomDecoder(codec.source.split(), required=codec.kind == "needs-bom").decode
        case "icu":
            return _icu.WholeText(codec.source).decode
    return codecs.getincrementaldecoder(codec.source)().decode


def encoder(codec: Codec) -> Encode:
    match codec.kind:
        case "table":
            table = _encoding_table(codec.source)
            return lambda text, _final: codecs.charmap_encode(text, "strict", table)[0]
        case "bom" | "needs-bom":
            return _BomEncoder(codec.source.split()[0]).encode
        case "cp932":
            return _encode_cp932
        case "utf-7":
            return _Utf7Encoder().encode
        case "icu":
            return _icu.WholeText(codec.source).encode
    return codecs.getincrementalencoder(codec.source.split()[0])().encode


@functools.cache
def _encoding_table(table: str) -> dict[int, int]:
    # Reversed, so that of two bytes for one character the lower wins, as in iconv.
    return {ord(char): byte for byte, char in reversed(list(enumerate(table))) if char != "\ufffe"}


class _BomDecoder:
    """Reads the encoding that the mark names, or else the first one."""

    def __init__(self, encodings: list[str], *, required: bool) -> None:
        self._encodings = encodings
        self._required = required
        self._head = b""
        self._decode: Decode | None = None

    def decode(self, data: bytes, final: bool) -> str:
        if self._decode is not None:
            return self._decode(data, final)
        data = self._head = self._head + data
        if not data or (len(data) < 4 and not final):
            return ""
        for encoding in self._encodings:
            if data.startswith(mark := "\ufeff".encode(encoding)):
                data = data[len(mark) :]
                break
        else:
            encoding = self._encodings[0]
            if self._required:
                raise MissingBom(encoding, data, 0, 1, "no byte order mark")
        self._decode = codecs.getincrementaldecoder(encoding)().decode
        return self._decode(data, final)


class _BomEncoder:
    """Starts any text with a mark; like iconv, it leaves an empty file empty."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._mark = "\ufeff".encode(encoding)

    def encode(self, text: str, _final: bool) -> bytes:
        if not text:
            return b""
        mark, self._mark = self._mark, b""
        return mark + text.encode(self._encoding)


class _Utf7Encoder:
    """Python's closes a base64 run at each call's end, so the bytes would depend on the cuts."""

    def __init__(self) -> None:
        self._held: list[str] = []

    def encode(self, text: str, final: bool) -> bytes:
        text.encode()  # Python's UTF-7 would let a lone surrogate through.
        cut = len(text) if final else max(map(text.rfind, " \r\n")) + 1
        if not cut and not final:
            self._held.append(text)
            return b""
        ready, self._held = "".join([*self._held, text[:cut]]), [text[cut:]]
        return ready.encode("utf-7")


def _encode_cp932(text: str, _final: bool) -> bytes:
    data = text.encode("cp932")
    if b"\xed" not in data and b"\xee" not in data:
        return data
    pattern, codes = _ibm_extensions()
    pieces = pattern.split(text)
    if len(pieces) == 1:
        return data
    return b"".join(codes.get(piece) or piece.encode("cp932") for piece in pieces)


@functools.cache
def _ibm_extensions() -> tuple[re.Pattern[str], dict[str, bytes]]:
    """Find the characters that Python writes in NEC's rows ED and EE, and Windows in FA to FC."""
    codes = {}
    for number in range(0xFA40, 0xFC4C):
        char = number.to_bytes(2).decode("cp932", "replace")
        if len(char) == 1 and char.encode("cp932", "replace")[0] in b"\xed\xee":
            codes[char] = number.to_bytes(2)
    return re.compile(f"([{''.join(codes)}])"), codes
