"""Settings files as people save them: UTF-8, or any Unicode encoding with a byte order mark."""

import codecs

from i18npath.charsets._charset import Charset
from i18npath.charsets._codecs import Codec
from i18npath.problems import InputError, _, error

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_ENCODINGS = "utf-8 utf-32-le utf-32-be utf-16-le utf-16-be"
AS_SAVED = Charset("Unicode", Codec("any-bom", _ENCODINGS, extends_ascii=True, is_ebcdic=False))
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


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
