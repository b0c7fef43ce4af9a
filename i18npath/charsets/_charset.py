"""A charset as a value, found by any spelling of its name."""

import codecs
import functools
import re
from collections.abc import Callable
from typing import Any

import attrs

from i18npath.charsets import _codecs
from i18npath.charsets._additions import data_file
from i18npath.charsets._codecs import Codec
from i18npath.charsets._streams import Decoder, Encoder, Refusal
from i18npath.problems import InputError, _, error, require_type, visible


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
# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_ENCODINGS = "utf-8 utf-32-le utf-32-be utf-16-le utf-16-be"
AS_SAVED = Charset("Unicode", Codec("any-bom", _ENCODINGS, extends_ascii=True, is_ebcdic=False))
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def decoder(charset: Charset, refusal: Refusal | None = None) -> Decoder:
    return Decoder(charset.name, charset._codec, refusal)


def encoder(charset: Charset, refusal: Refusal | None = None) -> Encoder:
    return Encoder(charset.name, charset._codec, refusal)


def unchecked_encoder(charset: Charset) -> Callable[[str, bool], bytes]:
    """For a caller that compares the bytes itself. It raises `UnicodeError`."""
    return _codecs.encoder(charset._codec)


def codec_of(charset: Charset) -> Codec:
    return charset._codec


def is_legacy(charset: Charset) -> bool:
    return not charset.name.startswith("UTF-")


def lookup_charset(name: str | Charset) -> Charset:
    """Find a charset by its IANA, iconv, locale or Windows name; case and punctuation are free."""
    if isinstance(name, Charset):
        return name
    require_type(name, str, "a charset")
    key = re.sub(r"[-_.:/()\s]", "", name.lower())
    if key == "utf8":
        return UTF_8
    if key not in registry()["aliases"]:
        message = _("unknown charset '{name}'").format(name=visible(name))
        raise InputError(error("unknown-charset", message, _suggestion(key)))
    return _charset(registry()["aliases"][key])


def registry() -> dict[str, dict[str, Any]]:
    """Read the frozen list. Python's own registry moves between versions, and holds `rot13`."""
    return data_file("registry")


@functools.cache
def _charset(name: str) -> Charset:
    return UTF_8 if name == UTF_8.name else Charset(name, Codec(*registry()["charsets"][name]))


def _suggestion(key: str) -> str:
    import difflib

    if key in ("unicode", "unicodelittle", "unicodebig", "unicodebigendian", "wide", "widechar"):
        return _("what Windows calls Unicode is UTF-16, or UTF-16BE-BOM if it is big-endian")
    if key in ("ansi", "oem", "dos", "windows", "default", "system", "locale"):
        return _("that means another charset on each machine; name one, such as CP1252 or CP932")
    aliases = registry()["aliases"]
    near = difflib.get_close_matches(key[:64], aliases, n=8)
    if not near:
        return _("use a charset's usual name, such as UTF-8, CP1252 or Shift_JIS")
    names = list(dict.fromkeys(aliases[spelling] for spelling in near))[:3]
    return _("the nearest known names are: {names}").format(names=", ".join(names))


def decode_text(data: bytes) -> str:
    """Return the text without its mark and with LF line ends, or raise `InputError`."""
    hint = _("save the file as UTF-8")
    try:
        text = AS_SAVED.decode(data)
    except InputError as cause:
        found = cause.problems[0]
        if b"\0" not in data or data.startswith(MARKS):
            raise InputError(
                error("undecodable-text", found.message, hint, line=found.line, offset=found.offset)
            ) from None
        text = data.decode("latin-1")  # Its NULs say more about the cause.
    if "\0" in text:
        message = _("the file holds NUL bytes: it is binary, or UTF-16 without a byte order mark")
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(error("undecodable-text", message, hint, line=line))
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
