"""File contents, between their external and their internal form."""

from i18npath.contents._conversion import (
    ATTRIBUTES_FILE,
    NO_CONVERSION,
    Conversion,
    external_form,
    quick_external,
    quick_internal,
    same_external_form,
)
from i18npath.contents._evidence import (
    charset_of,
    is_recoded,
    likeness,
    looks_internal,
    telling,
    words,
)
from i18npath.contents._line_ends import LineRule, count_line_ends
from i18npath.contents._recoding import likely_charset

__all__ = ["Conversion", "LineRule"]
