"""File contents, between their external and their internal form.

A `Conversion` runs two stages, `_recoding` and `_line_ends`, in either direction. It does as it is
told: whether the bytes are what the rule says is a question for the judge, in `_evidence`.
"""

from i18npath.contents._conversion import (
    ATTRIBUTES_FILE,
    NO_CONVERSION,
    Conversion,
    charset_of,
    external_form,
    is_recoded,
    quick_external,
    quick_internal,
    same_external_form,
)
from i18npath.contents._hints import marked_charset, suggest_charset
from i18npath.contents._line_ends import (
    BITS,
    CR,
    CRLF,
    LF,
    NUL,
    LineRule,
    count_line_ends,
    looks_binary,
    stored_line_ends,
    unify,
)
from i18npath.contents._searches import find_triples

__all__ = ["Conversion", "LineRule"]
