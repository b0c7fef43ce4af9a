"""A file with what is expected of it, and the glance that clears most files."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from i18npath.charsets import Charset, LineEnd, codec_of
from i18npath.contents import BITS, CRLF, LF, Conversion, unify


class Style(NamedTuple):
    """What `.editorconfig` asks of a file. `charset` is as that format spells it."""

    charset: str | None = None
    lineend: LineEnd | None = None


class Subject(NamedTuple):
    """A file as it is, or would be, on disk. Its chunks can be read more than once.

    `is_left_alone` says that a rule turns its charset conversion off on purpose.
    """

    path: str
    chunks: Iterable[bytes]
    rule: Conversion
    style: Style = Style()
    is_left_alone: bool = False


def is_plain(data: bytes, rule: Conversion, style: Style) -> bool:
    """Clear a whole content: ASCII with one kind of line end, where nothing else is expected."""
    if not data.isascii() or b"\0" in data or b"\x1b" in data:
        return False
    if rule.charset is not None and not _writes_ascii(rule.charset):
        return False
    # XML is the one format whose ASCII files often claim to be UTF-16.
    if style.charset not in (None, "utf-8", "latin1") or data.startswith(b"<?xml"):
        return False
    ends = unify(data)[1] if b"\r" in data else LF
    if ends != LF and (ends != CRLF or data.startswith(b"#!")):
        return False
    return style.lineend is None or BITS[style.lineend] == ends


@functools.cache
def _writes_ascii(charset: Charset) -> bool:
    return codec_of(charset).extends_ascii
