"""All that happens to one file's content, as one value."""

from collections.abc import Iterable, Iterator

import attrs

from i18npath.charsets import (
    AS_SAVED,
    UTF_8,
    Charset,
    LineEnd,
    codec_of,
    iconv_differs_in_ascii,
    lookup_charset,
)
from i18npath.contents import _hints, _line_ends, _recoding
from i18npath.contents._by_table import encoded_by_table
from i18npath.contents._line_ends import LineRule
from i18npath.problems import I18nPathError, InputError, Report, discard

_Chunks = Iterable[bytes]
_PLAIN_ENDS = LineEnd.LF, LineEnd.CRLF


def _optional_charset(name: str | Charset | None) -> Charset | None:
    return None if name is None else lookup_charset(name)


@attrs.frozen(cache_hash=True)
class Conversion:
    """A file's external charset and line end; `None` turns that half of the conversion off.

    `pinned` says that an attribute named the line end, so that any other draws a warning.
    `from_locale` says that nobody chose the charset. `from_git` says that `.gitattributes` gave
    the rule, so that hints speak of that file.

    Both directions stream, give the same bytes however the input is cut, raise `InputError`
    rather than lose anything, and send warnings to `report`.
    """

    charset: Charset | None = attrs.field(default=None, converter=_optional_charset)
    lineend: LineEnd | None = attrs.field(
        default=None, validator=attrs.validators.optional(attrs.validators.instance_of(LineEnd))
    )
    rule: LineRule = attrs.field(default=LineRule.ALL, converter=LineRule)
    pinned: bool = attrs.field(default=False, kw_only=True)
    from_locale: bool = attrs.field(default=False, kw_only=True)
    from_git: bool = attrs.field(default=False, kw_only=True, eq=False, repr=False)

    def to_internal(self, chunks: Iterable[bytes], report: Report | None = None) -> Iterator[bytes]:
        """Yield the internal form. `GIT_AUTO` reads twice, and so holds an iterator in memory."""
        if report is None or self == ATTRIBUTES_FILE:
            report = discard
        chunks, lineend = self._line_end_for(chunks, stored=False)
        head = bytearray()
        chunks = _noting_head(chunks, head)
        chunks = self._read_charset(chunks, report)
        chunks = self._read_line_ends(chunks, lineend, head, report)
        yield from chunks

    def to_external(self, chunks: Iterable[bytes], report: Report | None = None) -> Iterator[bytes]:
        """Yield the external form of content that is in the internal form."""
        chunks, lineend = self._line_end_for(chunks, stored=True)
        chunks = self._write_line_ends(chunks, lineend, report or discard)
        chunks = self._write_charset(chunks)
        yield from chunks

    def _line_end_for(self, chunks: _Chunks, *, stored: bool) -> tuple[_Chunks, LineEnd | None]:
        """Return the content again, and its line end, or None if its lines are left alone."""
        if self.lineend is None or self.rule is LineRule.ALL:
            return chunks, self.lineend
        # Git's rule would not read CR or NEL back as a line end.
        lineend = LineEnd.CRLF if self.lineend is LineEnd.CRLF else LineEnd.LF
        if self.rule is LineRule.GIT:
            return chunks, lineend
        if stored and lineend is LineEnd.LF:
            return chunks, None
        chunks = list(chunks) if isinstance(chunks, Iterator) else chunks
        text = chunks if stored else self._read_charset(chunks, discard)
        return chunks, None if _line_ends.looks_binary(text, stored=stored) else lineend

    def _read_charset(self, chunks: _Chunks, report: Report) -> _Chunks:
        if self.charset is None:
            return chunks
        return _recoding.read_charset(
            chunks, self.charset, report, from_locale=self.from_locale, from_git=self.from_git
        )

    def _write_charset(self, chunks: _Chunks) -> _Chunks:
        return chunks if self.charset is None else _recoding.write_charset(chunks, self.charset)

    def _read_line_ends(
        self, chunks: _Chunks, lineend: LineEnd | None, head: bytearray, report: Report
    ) -> _Chunks:
        if lineend is None:
            return chunks

        def refusal(line: int, offset: int) -> InputError:
            hint = _hints.for_nul(
                b"" if self == ATTRIBUTES_FILE else bytes(head),
                from_git=self.from_git or self.rule is not LineRule.ALL,
            )
            # After decoding, the offset no longer counts the file's own bytes.
            return _line_ends.nul_in_text(hint, line, None if self.charset else offset)

        return _line_ends.read_line_ends(
            chunks, lineend, self.rule, refusal, pinned=self.pinned, report=report
        )

    def _write_line_ends(self, chunks: _Chunks, lineend: LineEnd | None, report: Report) -> _Chunks:
        if lineend is None:
            return chunks
        if lineend is LineEnd.NEL:
            chunks = _recoding.whole_characters(chunks)
        return _line_ends.write_line_ends(chunks, lineend, self.rule, report=report)


NO_CONVERSION = Conversion()
ATTRIBUTES_FILE = Conversion(AS_SAVED, LineEnd.LF)


def quick_internal(conversion: Conversion, data: bytes) -> bytes | None:
    """Convert a whole content at once, or return `None` if there may be anything to report."""
    charset, lineend = conversion.charset, conversion.lineend
    if charset is not None and not (codec_of(charset).extends_ascii and data.isascii()):
        return None
    if charset is not None and conversion.from_git and iconv_differs_in_ascii(charset):
        return None
    if lineend is None:
        return data
    if lineend is LineEnd.NEL:
        return None
    result, seen = _line_ends.unify(data)
    is_auto = conversion.rule is LineRule.GIT_AUTO
    if is_auto and seen & (_line_ends.NUL | _line_ends.CR):
        return data  # Git takes it for binary.
    if seen == _line_ends.LF:
        return result if lineend is LineEnd.LF or not conversion.pinned else None
    if seen == _line_ends.CRLF and not (is_auto and _line_ends.count_unprintable(data)):
        return result if lineend is LineEnd.CRLF or not conversion.pinned else None
    return None if seen else result


def quick_external(conversion: Conversion, data: bytes) -> bytes | None:
    """The reverse of `quick_internal`."""
    charset, lineend = conversion.charset, conversion.lineend
    add_cr = lineend is LineEnd.CRLF
    if lineend is not None and (lineend not in _PLAIN_ENDS or b"\r" in data or b"\0" in data):
        return None
    if add_cr and conversion.rule is LineRule.GIT_AUTO:
        return None
    if charset is not None and codec_of(charset).extends_ascii and data.isascii():
        charset = None
    if charset is not None and (encoded := encoded_by_table(data, charset, add_cr=add_cr)):
        return encoded
    data = data.replace(b"\n", b"\r\n") if add_cr else data
    if charset is None:
        return data
    try:
        return charset.encode(data.decode())
    except (I18nPathError, UnicodeDecodeError):
        return None


def external_form(conversion: Conversion | None) -> object:
    """Return what decides the bytes that are written; the other fields only steer warnings."""
    return conversion and (conversion.charset, conversion.lineend, conversion.rule)


def same_external_form(one: Conversion, other: Conversion) -> bool:
    return external_form(one) == external_form(other)


def charset_of(conversion: Conversion) -> Charset:
    """A text that is not converted is on disk as it is stored, in UTF-8."""
    return conversion.charset or UTF_8


def is_recoded(conversion: Conversion) -> bool:
    return charset_of(conversion) != UTF_8


def _noting_head(chunks: Iterable[bytes], head: bytearray) -> Iterator[bytes]:
    for chunk in chunks:
        head += chunk[: 4 - len(head)]
        yield chunk
