"""Charsets under any of their spellings, and the machine's conventions as one value."""

from i18npath.charsets._charset import (
    UTF_8,
    Charset,
    codec_of,
    decoder,
    encoder,
    is_legacy,
    unchecked_encoder,
)
from i18npath.charsets._environment import Environment, LineEnd
from i18npath.charsets._kin import iconv_difference, iconv_differs_in_ascii, supersets
from i18npath.charsets._locale import locale_charset
from i18npath.charsets._lookup import lookup_charset
from i18npath.charsets._streams import Lockstep
from i18npath.charsets._text import AS_SAVED, MARKS, decode_text
from i18npath.charsets._utf8 import Utf8Probe, is_utf8, mimics_utf8

__all__ = ["Charset", "Environment", "LineEnd", "lookup_charset"]
