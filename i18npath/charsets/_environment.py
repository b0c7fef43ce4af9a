"""The conventions of a machine, gathered once so that no rule asks the system itself."""

import enum
import os
import sys

import attrs

from i18npath.charsets._charset import UTF_8, Charset
from i18npath.charsets._locale import locale_charset
from i18npath.charsets._lookup import lookup_charset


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
