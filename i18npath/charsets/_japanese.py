"""Windows' Japanese charsets, where Python's codecs have other codes or other characters."""

import codecs
import functools
import re
from collections.abc import Callable

from i18npath.charsets._additions import added_codes, error_handler

# JIS and Windows read the same codes as these signs, in pairs.
_SIGNS = tuple(zip("〜‖−¢£¬¦", "～∥－￠￡￢￤", strict=True))
_KANJI = "亜"


def japanese_encoder(kind: str) -> Callable[[str, bool], bytes]:
    if kind == "cp50220":
        return _Cp50220Encoder().encode
    return _encode_cp932 if kind == "cp932" else _encode_eucjp_ms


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


def decode_eucjp_ms(stream: codecs.IncrementalDecoder, data: bytes, final: bool) -> str:
    whole = stream.getstate()[0] + data
    text = stream.decode(data, final)
    # Python reads this second tilde as ASCII's. 8F only ever starts a code, so a search is safe.
    if b"\x8f\xa2\xb7" in whole:
        stream.reset()
        text = stream.decode(whole.replace(b"\x8f\xa2\xb7", b"\xa1\xc1"), final)
    for jis, windows in _SIGNS:
        text = text.replace(jis, windows)
    return text


def _encode_eucjp_ms(text: str, _final: bool) -> bytes:
    for jis, windows in _SIGNS:
        text = text.replace(windows, jis)
    # The numero sign has two codes, and NEC's is the one to write.
    return text.encode("euc_jp", error_handler("EUC-JP-MS")).replace(b"\x8f\xa2\xf1", b"\xad\xe2")


class _Cp50220Encoder:
    """An error handler's bytes would bypass the shifts, so a kanji stands in for each addition."""

    def __init__(self) -> None:
        self._encode = codecs.getincrementalencoder("iso2022_jp_ext")().encode

    def encode(self, text: str, final: bool) -> bytes:
        pattern, codes = _vendor_rows()
        # The base has half-width katakana, as Windows does, but also JIS X 0212, which it lacks.
        re.sub("[｡-ﾟ]", _KANJI, pattern.sub(_KANJI, text)).encode("iso2022_jp")
        pieces = [
            self._encode(_KANJI)[:-2] + codes[piece] if piece in codes else self._encode(piece)
            for piece in pattern.split(text)
        ]
        return b"".join(pieces) + self._encode("", final)


@functools.cache
def _vendor_rows() -> tuple[re.Pattern[str], dict[str, bytes]]:
    added = added_codes("CP50220")
    codes = {char: code for char, code in added.items() if not char.encode("iso2022_jp", "ignore")}
    return re.compile(f"([{''.join(codes)}])"), codes
