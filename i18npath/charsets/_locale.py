"""The charset of the LC_CTYPE locale, whether or not that locale is installed."""

import locale
import os

from i18npath.charsets._charset import UTF_8, Charset
from i18npath.charsets._lookup import lookup_charset, registry
from i18npath.problems import InputError, OperationError, _, error, visible

_COERCED = ("C.UTF-8", "C.utf8", "UTF-8")


def locale_charset() -> Charset:
    name = locale.getencoding() if os.name == "nt" else _codeset()
    try:
        return UTF_8 if name is None else lookup_charset(name)
    except InputError:
        message = _("the locale's charset '{name}' is unknown").format(name=visible(name or ""))
        hint = _("correct LC_ALL, LC_CTYPE or LANG, or pass --charset")
        raise OperationError(error("unknown-charset", message, hint)) from None


def _codeset() -> str | None:
    name = os.environ.get("LC_ALL") or _lc_ctype() or os.environ.get("LANG") or "C"
    if name in ("C", "POSIX", *_COERCED):
        return None
    if "." not in name:
        was_coerced = not os.environ.get("LC_ALL") and os.environ.get("LC_CTYPE") in _COERCED
        active = locale.getencoding()
        if not was_coerced and active not in ("ANSI_X3.4-1968", "US-ASCII", "ASCII", "646"):
            return active
        # Python's own table, `locale.normalize`, disagrees with glibc on dozens of locales.
        return registry()["locales"].get(name)
    return name.partition(".")[2].partition("@")[0] or None


def _lc_ctype() -> str | None:
    """Return LC_CTYPE as the user set it: Python overwrites it when the locale is missing."""
    value = os.environ.get("LC_CTYPE")
    if value not in _COERCED:
        return value
    try:
        with open("/proc/self/environ", "rb") as file:
            at_start = file.read().split(b"\0")
    except OSError:
        return value
    settings = (setting.partition(b"=") for setting in at_start)
    return next((os.fsdecode(value) for key, _is, value in settings if key == b"LC_CTYPE"), None)
