"""From a row of the registry to its incremental decoder and encoder."""

import codecs
import functools
from collections.abc import Callable
from typing import NamedTuple

from i18npath.charsets import _unicode
from i18npath.charsets._additions import error_handler

Decode = Callable[[bytes, bool], str]
Encode = Callable[[str, bool], bytes]


class Codec(NamedTuple):
    """A charset's one source, as a row of `_registry.json` gives it.

    The `source` of a `table` or a `charmap` is its 256 characters. Where two bytes have the same
    one, a table writes the lower, as iconv does, and a charmap the higher, as Python does.
    `additions` names a list in `_additions.json`.
    """

    kind: str
    source: str
    extends_ascii: bool
    is_ebcdic: bool
    additions: str = ""


def decoder(codec: Codec) -> Decode:
    errors = error_handler(codec.additions)
    match codec.kind:
        case "table" | "charmap":
            return lambda data, _final: codecs.charmap_decode(data, errors, codec.source)[0]
        case "bom" | "needs-bom" | "any-bom":
            required = codec.kind == "needs-bom"
            return _unicode.BomDecoder(codec.source.split(), required=required).decode
        case "utf-7":
            return _unicode.Utf7Decoder().decode
        case "icu":
            from i18npath.charsets._icu import WholeText

            return WholeText(codec.source).decode
    stream = codecs.getincrementaldecoder(codec.source)(errors)
    if codec.kind == "eucjp-ms":
        from i18npath.charsets._japanese import decode_eucjp_ms

        return functools.partial(decode_eucjp_ms, stream)
    return functools.partial(_decode_all, stream) if codec.source == "euc_kr" else stream.decode


def encoder(codec: Codec) -> Encode:
    match codec.kind:
        case "table" | "charmap":
            return _table_encoder(codec)
        case "bom" | "needs-bom":
            return _unicode.BomEncoder(codec.source.split()[0]).encode
        case "utf-7":
            return _unicode.Utf7Encoder().encode
        case "cp932" | "eucjp-ms" | "cp50220":
            from i18npath.charsets._japanese import japanese_encoder

            return japanese_encoder(codec.kind)
        case "icu":
            from i18npath.charsets._icu import WholeText

            return WholeText(codec.source).encode
    return codecs.getincrementalencoder(codec.source.split()[0])(
        error_handler(codec.additions)
    ).encode


def _decode_all(stream: codecs.IncrementalDecoder, data: bytes, final: bool) -> str:
    text = stream.decode(data, final)
    # A4 D4 may start a syllable of eight bytes, so Python holds back what follows it. At the end
    # it handles only one error in those bytes.
    while final and stream.getstate()[0]:
        text += stream.decode(b"", True)
    return text


@functools.cache
def _table_encoder(codec: Codec) -> Encode:
    table = codec.source
    if codec.kind == "table":
        table = "".join("\ufffe" if char in table[:at] else char for at, char in enumerate(table))
    codes, errors = codecs.charmap_build(table), error_handler(codec.additions)
    return lambda text, _final: codecs.charmap_encode(text, errors, codes)[0]
