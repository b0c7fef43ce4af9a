"""All that happens to one file's content, as one value."""

from collections.abc import Iterable, Iterator

import attrs

from i18npath.charsets import AS_SAVED, Charset, LineEnd, codec_of, lookup_charset
from i18npath.contents import _line_ends, _recoding
from i18npath.contents._line_ends import LineRule
from i18npath.problems import InputError, Problem, Report, _, discard


def _optional_charset(name: str | Charset | None) -> Charset | None:
    return None if name is None else lookup_charset(name)


@attrs.frozen(cache_hash=True)
class Conversion:
    """A file's external charset and line end; `None` turns that half of the conversion off.

    `pinned` says that an attribute named the line end, so that any other draws a warning.
    `from_locale` says that nobody chose the charset.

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

    def to_internal(self, chunks: Iterable[bytes], report: Report | None = None) -> Iterator[bytes]:
        """Yield the internal form. `GIT_AUTO` reads twice, and so holds an iterator in memory."""
        if report is None or self == ATTRIBUTES_FILE:
            report = discard
        lineend = self._lineend()
        if lineend is not None and self.rule is LineRule.GIT_AUTO:
            chunks = _repeatable(chunks)
            if _line_ends.looks_binary(self._decoded(chunks, discard)):
                lineend = None
        if lineend is None:
            yield from self._decoded(chunks, report)
            return
        head = bytearray()
        text = self._decoded(_noting_head(chunks, head), report)
        try:
            yield from _line_ends.read_line_ends(
                text, lineend, self.rule, pinned=self.pinned, report=report
            )
        except InputError as cause:
            raise InputError(self._with_remedy(cause.problems[0], bytes(head))) from None

    def to_external(self, chunks: Iterable[bytes], report: Report | None = None) -> Iterator[bytes]:
        """Yield the external form of content that is in the internal form."""
        lineend = self._lineend()
        if lineend is not None and self.rule is LineRule.GIT_AUTO:
            chunks = _repeatable(chunks)
            if lineend is LineEnd.LF or _line_ends.looks_binary(chunks, stored=True):
                lineend = None
        if lineend is LineEnd.NEL:
            chunks = _recoding.whole_characters(chunks)
        if lineend is not None:
            chunks = _line_ends.write_line_ends(
                chunks, lineend, self.rule, report=report or discard
            )
        if self.charset is not None:
            chunks = _recoding.write_charset(chunks, self.charset)
        yield from chunks

    def _lineend(self) -> LineEnd | None:
        # Git's rule would not read CR or NEL back as a line end.
        if self.rule is not LineRule.ALL and self.lineend in (LineEnd.CR, LineEnd.NEL):
            return LineEnd.LF
        return self.lineend

    def _decoded(self, chunks: Iterable[bytes], report: Report) -> Iterable[bytes]:
        if self.charset is None:
            return chunks
        return _recoding.read_charset(
            chunks, self.charset, from_locale=self.from_locale, report=report
        )

    def _with_remedy(self, problem: Problem, head: bytes) -> Problem:
        if problem.code != "nul-in-text":
            return problem
        guess = _recoding.likely_charset(head) or ""
        if guess.startswith(("UTF-16", "UTF-32")) and self != ATTRIBUTES_FILE:
            problem = attrs.evolve(problem, hint=_recoding.suggest_charset(guess))
        elif self.rule is not LineRule.ALL:
            hint = _("if the file is binary, give it  -text  in .gitattributes")
            problem = attrs.evolve(problem, hint=hint)
        # After decoding, the offset no longer counts the file's own bytes.
        return problem if self.charset is None else attrs.evolve(problem, offset=None)


NO_CONVERSION = Conversion()
ATTRIBUTES_FILE = Conversion(AS_SAVED, LineEnd.LF)


def quick_internal(conversion: Conversion, data: bytes) -> bytes | None:
    """Convert a whole content at once, or return `None` if there may be anything to report."""
    charset, lineend = conversion.charset, conversion.lineend
    if charset is not None and not (codec_of(charset).extends_ascii and data.isascii()):
        return None
    if lineend is None:
        return data
    result, seen = _line_ends.unify(data)
    if seen == _line_ends.LF:
        return result if lineend is LineEnd.LF or not conversion.pinned else None
    if seen == _line_ends.CRLF and conversion.rule is not LineRule.GIT_AUTO:
        return result if lineend is LineEnd.CRLF or not conversion.pinned else None
    return None if seen else result


def quick_external(conversion: Conversion, data: bytes) -> bytes | None:
    """The reverse of `quick_internal`."""
    lineend = conversion.lineend
    if conversion.charset is not None or lineend not in (None, LineEnd.LF, LineEnd.CRLF):
        return None
    if lineend is None:
        return data
    if b"\r" in data or b"\0" in data:
        return None
    if lineend is LineEnd.LF:
        return data
    return None if conversion.rule is LineRule.GIT_AUTO else data.replace(b"\n", b"\r\n")


def external_form(conversion: Conversion | None) -> object:
    """Return what decides the bytes that are written; the other fields only steer warnings."""
    return conversion and (conversion.charset, conversion.lineend, conversion.rule)


def same_external_form(one: Conversion, other: Conversion) -> bool:
    return external_form(one) == external_form(other)


def _repeatable(chunks: Iterable[bytes]) -> Iterable[bytes]:
    return list(chunks) if isinstance(chunks, Iterator) else chunks


def _noting_head(chunks: Iterable[bytes], head: bytearray) -> Iterator[bytes]:
    for chunk in chunks:
        head += chunk[: 4 - len(head)]
        yield chunk
