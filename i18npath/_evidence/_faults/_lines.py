"""One pass over a file's lines, in bounded memory."""

import codecs
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence

from i18npath._evidence._detection._hints import (
    content_hint,
    describe,
    describe_doubt,
    unmixing_hint,
)
from i18npath._evidence._detection._lines import charsets_of_lines
from i18npath._evidence._detection._sample import line_blocks, sample_of_lines
from i18npath._evidence._detection._tree import detect
from i18npath._evidence._faults._charset import Settled
from i18npath._evidence._faults._findings import Findings
from i18npath._evidence._faults._line_ends import LineAndColumn, LineEnds
from i18npath._evidence._faults._subject import Subject
from i18npath._evidence._judge._signs import Signs
from i18npath.charsets import UTF_8, Charset, LineEnd, codec_of, decoder, is_utf8
from i18npath.contents import marked_charset
from i18npath.problems import InputError, Problem, _, as_warning, error, warning

Take = Callable[[str, int, int], object]
"""Gets a line, or a piece of a very long one, with its number and the column of its start."""

_ASCII = bytes(range(128))
_ENDS = {end.value: end for end in LineEnd}


class Lines:
    """After `read`, the attributes say what the file is like."""

    def __init__(
        self, subject: Subject, settled: Settled, candidates: Sequence[Charset], findings: Findings
    ) -> None:
        self._subject, self._settled, self._findings = subject, settled, findings
        self._candidates = candidates
        is_plain = settled.charset.name.startswith("UTF-8")
        # Wide and stateful charsets cannot be cut into lines as bytes.
        self._is_transcoded = not (is_plain or codec_of(settled.charset).extends_ascii)
        self._charset = UTF_8 if is_plain or self._is_transcoded else settled.charset
        strips_mark = self._is_transcoded and "bom" in codec_of(settled.charset).kind
        self._mark = b"" if strips_mark or self._charset != UTF_8 else codecs.BOM_UTF8
        self._line = self._column = 1
        self._found: dict[bytes, Charset | None] = {}
        self.ends = LineEnds(subject.rule.rule)
        self.has_mark = False
        self.head = ""
        """The start of the text, less the mark. What is not ASCII is right only in Unicode."""
        self.first_foreign: LineAndColumn | None = None

    def read(self, take: Take, *, questions: bool = False) -> None:
        """Show `take` the lines that are not ASCII, and with `questions` those that hold `?`."""
        if doubt := self._settled.doubt:
            hint = _("if the first reading is wrong, type the line again")
            problem = warning(
                "mixed-charsets", describe_doubt(doubt), hint, line=doubt.number, column=1
            )
            self._add(problem, doubt.own.line.encode(errors="replace"))
        for block in line_blocks(self._chunks()):
            if block and not self.head:
                block = block.removeprefix(self._mark)
                self.head = block[: 8 << 10].decode("utf-8", "replace") or " "
            if not (self._is_ordinary(block) and not (questions and b"?" in block)):
                self._found = self._charsets_in(block) if self._settled.others else {}
                for data in block.splitlines(keepends=True):
                    self._take(data, take, questions)

    def _charsets_in(self, block: bytes) -> dict[bytes, Charset | None]:
        """Give each line the charset that `convert` would read it in."""
        lines = [line for line in block.splitlines() if not line.isascii()]
        found = charsets_of_lines(lines, [self._charset, *self._settled.others], self._charset)
        return dict(zip(lines, found, strict=True))

    def _chunks(self) -> Iterator[bytes]:
        chunks = self._noting_mark(self._subject.chunks)
        if not self._is_transcoded:
            yield from chunks
            return
        charset = self._settled.charset
        decode = decoder(charset).decode
        try:
            for chunk in chunks:
                text = decode(chunk)
                yield (text.replace("\x85", "\n") if charset.is_ebcdic else text).encode()
            yield decode(b"", final=True).encode()
        except InputError as cause:
            message, line = cause.problems[0].message, cause.problems[0].line
            if not self._settled.is_guess:
                self._findings.add(error("undecodable-content", message, self._hint, line=line))

    def _noting_mark(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        start = b""
        for chunk in chunks:
            if len(start) < 4:
                start += chunk[:4]
                self.has_mark = marked_charset(start) is not None
            yield chunk

    def _is_ordinary(self, block: bytes) -> bool:
        """Pass over whole lines of ASCII that end as the line before them did."""
        kind = self.ends.latest
        if kind is None or not block.isascii() or not block.endswith(kind.value):
            return False
        count = block.count(kind.value)
        if block.count(b"\r") + block.count(b"\n") != count * len(kind.value):
            return False
        self.ends.counts[kind] += count
        self._line, self._column = self._line + count, 1
        return True

    def _take(self, data: bytes, take: Take, questions: bool) -> None:
        body = data.rstrip(b"\r\n")
        length = len(body)
        if not body.isascii():
            if self.first_foreign is None:
                at = length - len(body.lstrip(_ASCII))
                self.first_foreign = LineAndColumn(self._line, self._column + at)
            if (text := self._decoded(body)) is not None:
                length = len(text)
                take(text, self._line, self._column)
        elif questions and b"?" in body:
            take(body.decode(), self._line, self._column)
        if (kind := _ENDS.get(data[len(body) :])) is None:
            self._column += length
            return
        if kind is not self.ends.latest:
            self.ends.start_run(kind, LineAndColumn(self._line, self._column + length))
        self.ends.counts[kind] += 1
        self._line, self._column = self._line + 1, 1

    def _decoded(self, body: bytes) -> str | None:
        charset = self._charset
        try:
            text = body.decode() if charset == UTF_8 else charset.decode(body)
        except UnicodeDecodeError as cause:
            return self._undecodable(body, cause.start)
        except InputError as cause:
            return self._undecodable(body, cause.problems[0].offset or 0)
        if charset != UTF_8 and is_utf8(body) and Signs.of([body], charset).utf8_line:
            return self._foreign(body, UTF_8, is_sure=True)
        if (found := self._found.get(body)) and found != charset:
            return self._foreign(body, found, is_sure=False)
        return text

    def _foreign(self, body: bytes, found: Charset, *, is_sure: bool) -> str:
        message = _("this line is {found}, but the file is {own}")
        message = message.format(found=found.name, own=self._charset.name)
        hint = unmixing_hint(self._charset)
        line, column = self._line, self._column + len(body) - len(body.lstrip(_ASCII))
        problem = error("mixed-charsets", message, hint, line=line, column=column)
        self._add(problem if is_sure else as_warning(problem), body)
        return found.decode(body)

    def _undecodable(self, body: bytes, at: int) -> str | None:
        if self._charset != UTF_8 and is_utf8(body):
            return self._foreign(body, UTF_8, is_sure=True)
        if found := self._found.get(body):
            return self._foreign(body, found, is_sure=not self._settled.is_guess)
        if self._settled.is_guess or not self._findings.wants("undecodable-content"):
            return None
        message = _("byte 0x{byte:02X} is not valid {charset}")
        message = message.format(byte=body[at], charset=self._charset.name)
        column = self._column + len(self._charset.decode(body[:at]))
        hint = self._hint
        if self._subject.rule.charset is None:
            reading = describe(detect(sample_of_lines([body]), self._candidates))
            hint = _("{reading}; type this line again, or run `i18npath convert --only PATH`")
            hint = hint.format(reading=reading)
        self._add(error("undecodable-content", message, hint, line=self._line, column=column), body)
        return None

    def _add(self, problem: Problem, body: bytes) -> None:
        self._findings.add(problem, body.translate(None, _ASCII))

    @functools.cached_property
    def _hint(self) -> str:
        rule = self._subject.rule
        return content_hint(self._subject.chunks, rule.charset, gitattributes=rule.from_git)
