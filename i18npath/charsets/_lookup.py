"""From any spelling of a charset's name to the charset."""

import functools
import re
from typing import Any

from i18npath.charsets._additions import data_file
from i18npath.charsets._charset import UTF_8, Charset
from i18npath.charsets._codecs import Codec
from i18npath.problems import InputError, _, error, require_type, visible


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
