"""File contents, between their external and their internal form."""

from i18npath.contents._conversion import Conversion
from i18npath.contents._line_ends import LineRule

__all__ = ["Conversion", "LineRule"]
