"""Charsets under any of their spellings, and the machine's conventions as one value.

A `Charset` is a name and a row of `_registry.json`. `_codecs` turns the row into a codec, with
the help of `_additions`, `_japanese`, `_unicode` and `_icu`. `_streams` makes that codec strict
and gives its refusals a place, and `_codes` makes a table of it for the kernel. The JSON files are
written by scripts, and read on first use.
"""

from i18npath.charsets._charset import (
    AS_SAVED,
    MARKS,
    UTF_8,
    Charset,
    codec_of,
    decode_text,
    decoder,
    encoder,
    is_legacy,
    lookup_charset,
    unchecked_encoder,
)
from i18npath.charsets._codes import plain_codes
from i18npath.charsets._environment import Environment, LineEnd, locale_charset
from i18npath.charsets._kin import iconv_difference, iconv_differs_in_ascii, iconv_doubts, supersets
from i18npath.charsets._streams import Lockstep
from i18npath.charsets._utf8 import Utf8Probe, is_utf8, reads_as_one

__all__ = ["Charset", "Environment", "LineEnd", "lookup_charset"]
