"""The conventions of a machine, gathered once so that no rule asks the system itself."""

import enum
import os
import sys

import attrs

from i18npath.charsets._charset import UTF_8, Charset, lookup_charset, registry
from i18npath.problems import InputError, OperationError, _, error, visible

_COERCED = ("C.UTF-8", "C.utf8", "UTF-8")


class LineEnd(enum.Enum):
    """A line end; its value is its bytes in UTF-8."""

    LF = b"\n"
    CRLF = b"\r\n"
    CR = b"\r"
    NEL = b"\xc2\x85"


@attrs.frozen
class Environment:
    """What the external form is, where no attribute says otherwise.

    `windows` selects Windows' rules for separators. The two `from_locale` flags say that nobody
    chose the charset, so that text which looks like UTF-8 deserves a warning.
    """

    charset: Charset = attrs.field(default=UTF_8, converter=lookup_charset)
    name_charset: Charset = attrs.field(
        default=attrs.Factory(lambda self: self.charset, takes_self=True), converter=lookup_charset
    )
    lineend: LineEnd = attrs.field(
        default=LineEnd.LF, validator=attrs.validators.instance_of(LineEnd)
    )
    windows: bool = attrs.field(default=False, kw_only=True)
    from_locale: bool = attrs.field(default=False, kw_only=True)
    names_from_locale: bool = attrs.field(default=False, kw_only=True)

    @classmethod
    def current(
        cls,
        *,
        charset: str | Charset | None = None,
        name_charset: str | Charset | None = None,
        lineend: LineEnd | None = None,
    ) -> "Environment":
        """Describe this process's locale and platform; each argument stands in for its part."""
        windows = os.name == "nt"
        # There the system fixes the encoding of names, and Python hands them over as UTF-8.
        unicode_names = windows or sys.platform == "darwin"
        contents = locale_charset() if charset is None else charset
        names = UTF_8 if unicode_names else contents
        return cls(
            contents,
            names if name_charset is None else name_charset,
            lineend or (LineEnd.CRLF if windows else LineEnd.LF),
            windows=windows,
            from_locale=charset is None,
            names_from_locale=charset is None and name_charset is None,
        )


def locale_charset() -> Charset:
    name = _active_charset() if os.name == "nt" else _codeset()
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
        active = _active_charset()
        if not was_coerced and active not in ("ANSI_X3.4-1968", "US-ASCII", "ASCII", "646"):
            return active
        # Python's own table, `locale.normalize`, disagrees with glibc on dozens of locales.
        return registry()["locales"].get(name)
    return name.partition(".")[2].partition("@")[0] or None


def _active_charset() -> str:
    import locale  # Most locales state their charset in their name.

    return locale.getencoding()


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
