"""A charset as a value."""

from collections.abc import Callable

import attrs

from i18npath.charsets import _codecs
from i18npath.charsets._codecs import Codec
from i18npath.charsets._streams import Decoder, Encoder


@attrs.frozen
class Charset:
    """A real charset with one fixed table; `lookup_charset` makes them.

    `decode` and `encode` never substitute: they raise `InputError` with the position.
    """

    name: str
    _codec: Codec = attrs.field(eq=False, repr=False)

    @property
    def is_ebcdic(self) -> bool:
        return self._codec.is_ebcdic

    def decode(self, data: bytes) -> str:
        return decoder(self).decode(data, final=True)

    def encode(self, text: str) -> bytes:
        return encoder(self).encode(text, final=True)


UTF_8 = Charset("UTF-8", Codec("python", "utf-8", extends_ascii=True, is_ebcdic=False))


def decoder(charset: Charset) -> Decoder:
    return Decoder(charset.name, charset._codec)


def encoder(charset: Charset) -> Encoder:
    return Encoder(charset.name, charset._codec)


def unchecked_encoder(charset: Charset) -> Callable[[str, bool], bytes]:
    """For a caller that compares the bytes itself. It raises `UnicodeError`."""
    return _codecs.encoder(charset._codec)


def codec_of(charset: Charset) -> Codec:
    return charset._codec


def is_legacy(charset: Charset) -> bool:
    return not charset.name.startswith("UTF-")
