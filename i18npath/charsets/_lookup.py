"""From any spelling of a charset's name to the charset."""

import functools
import os
import re
from typing import Any

from i18npath.charsets._charset import UTF_8, Charset
from i18npath.charsets._codecs import Codec
from i18npath.problems import InputError, _, error, require_type, visible

# What text that is labelled with one charset often turns out to be in, the likeliest first.
_SUPERSETS = {
    "US-ASCII": "UTF-8 CP1252",
    "ISO-8859-1": "CP1252",
    "ISO-8859-8": "CP1255",
    "ISO-8859-9": "CP1254",
    "ISO-8859-11": "CP874",
    "TIS-620": "CP874",
    "Shift_JIS": "CP932 Shift_JIS-2004",
    "Shift_JISX0213": "Shift_JIS-2004",
    "EUC-JP": "EUC-JIS-2004",
    "EUC-JISX0213": "EUC-JIS-2004",
    "ISO-2022-JP": "ISO-2022-JP-2 ISO-2022-JP-2004",
    "EUC-KR": "CP949",
    "GB2312": "GBK GB18030",
    "GBK": "GB18030",
    "Big5": "CP950 Big5-HKSCS",
    "CP950": "Big5-HKSCS",
}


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


def supersets(charset: Charset) -> tuple[Charset, ...]:
    """Return the charsets that read the same letters from the same bytes, and more besides.

    They may read a few signs otherwise, as CP932 does the wave dash of Shift_JIS.
    """
    return tuple(map(_charset, _SUPERSETS.get(charset.name, "").split()))


@functools.cache
def registry() -> dict[str, dict[str, Any]]:
    """Read the frozen list. Python's own registry moves between versions, and holds `rot13`."""
    import json

    with open(os.path.join(os.path.dirname(__file__), "_registry.json"), "rb") as file:
        return dict(json.load(file))


@functools.cache
def _charset(name: str) -> Charset:
    return UTF_8 if name == UTF_8.name else Charset(name, Codec(*registry()["charsets"][name]))


def _suggestion(key: str) -> str:
    import difflib

    aliases = registry()["aliases"]
    near = difflib.get_close_matches(key[:64], aliases, n=8)
    if not near:
        return _("use a charset's usual name, such as UTF-8, CP1252 or Shift_JIS")
    names = list(dict.fromkeys(aliases[spelling] for spelling in near))[:3]
    return _("the nearest known names are: {names}").format(names=", ".join(names))
