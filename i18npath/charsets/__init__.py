"""Charsets under any of their spellings, and the machine's conventions as one value."""

from i18npath.charsets._charset import Charset
from i18npath.charsets._environment import Environment, LineEnd
from i18npath.charsets._lookup import lookup_charset

__all__ = ["Charset", "Environment", "LineEnd", "lookup_charset"]
