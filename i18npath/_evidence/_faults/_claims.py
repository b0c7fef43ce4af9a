"""What a file, its `#!` line and `.editorconfig` take for granted, against what the file is."""

import re
from collections.abc import Iterator

from i18npath._evidence._declarations import Declaration, declarations
from i18npath._evidence._detection._sample import Sample
from i18npath._evidence._faults._charset import Settled, may_be_called
from i18npath._evidence._faults._line_ends import LineAndColumn
from i18npath._evidence._faults._lines import Lines
from i18npath._evidence._faults._subject import Subject
from i18npath.charsets import Charset, LineEnd, is_legacy, lookup_charset
from i18npath.problems import Problem, _, error, visible, warning


class Claims:
    def __init__(self, subject: Subject, sample: Sample, settled: Settled, lines: Lines) -> None:
        self._subject, self._sample, self._settled, self._lines = subject, sample, settled, lines
        self._own = _family(settled.charset)
        self._shown = _("a legacy charset") if settled.is_guess else self._own

    def problems(self) -> Iterator[Problem]:
        yield from self._shebang()
        yield from self._declarations()
        yield from self._styled_charset()
        yield from self._styled_line_ends()

    def _shebang(self) -> Iterator[Problem]:
        # Rust's `#![...]` is no path.
        if not re.match(r"#![ \t]*/", self._lines.head):
            return
        if self._lines.has_mark:
            message = _("a byte order mark comes before '#!', so the system cannot run this script")
            hint = _("save the file as UTF-8 without a mark")
            yield error("broken-shebang", message, hint, line=1, column=1)
        for kind in (LineEnd.CRLF, LineEnd.CR):
            line, column = self._lines.ends.starts.get(kind, [LineAndColumn(0, 0)])[0]
            if line == 1 and not self._is_the_platforms(kind):
                message = _("the '#!' line ends with {found}, so the system cannot run this script")
                hint = _("save the file with LF, and give it a rule that keeps LF")
                message = message.format(found=kind.name)
                yield error("broken-shebang", message, hint, line=1, column=column)

    def _declarations(self) -> Iterator[Problem]:
        head = self._lines.head
        found = [each for each in declarations(head, self._subject.path) if each.charset]
        # A resource script may switch its code page, and a page may quote another's declaration.
        if not found or not all(map(self._is_false, found)):
            return
        first = found[0]
        message = _("the file declares {declared}, but its text is {found}")
        message = message.format(declared=visible(first.name), found=self._shown)
        hint = _("correct the declaration, or save the file in the charset that it names")
        column = first.start - max(head.rfind(end, 0, first.start) for end in "\r\n")
        yield error("wrong-declaration", message, hint, line=first.line, column=column)

    def _styled_charset(self) -> Iterator[Problem]:
        wanted, found = self._subject.style.charset, self._shown
        if wanted is None or not self._lines.head:
            return
        is_wrong = self._denies(lookup_charset(wanted))
        place = (not self._lines.has_mark and self._lines.first_foreign) or LineAndColumn(1, 1)
        if not is_wrong and wanted.startswith("utf-16"):
            found = self._settled.charset.name
            is_wrong = found.startswith("UTF-16") and found[6:8].lower() not in ("", wanted[6:])
        elif not is_wrong and self._lines.has_mark != (wanted == "utf-8-bom"):
            is_wrong, place = True, LineAndColumn(1, 1)
            found = _("UTF-8 with a mark") if self._lines.has_mark else _("UTF-8 without a mark")
        if is_wrong:
            yield _unstyled(f"charset = {wanted}", found, place)

    def _styled_line_ends(self) -> Iterator[Problem]:
        wanted, ends = self._subject.style.lineend, self._lines.ends
        for kind in ends.kinds if wanted else ():
            if wanted and kind is not wanted and not self._is_the_platforms(kind):
                yield _unstyled(
                    f"end_of_line = {wanted.name.lower()}", kind.name, ends.starts[kind][0]
                )

    def _is_false(self, declaration: Declaration) -> bool:
        named = declaration.charset or self._settled.charset
        # Python and XML refuse a mark that disagrees, even if the text after it is all ASCII.
        is_fussy = self._lines.has_mark and declaration.kind in ("coding", "xml")
        return self._denies(named) or (is_fussy and _family(named) != self._own)

    def _denies(self, named: Charset) -> bool:
        if _family(named) == self._own:
            return False
        if {_family(named), self._own} & {"UTF-16", "UTF-32"}:
            return True
        if self._lines.first_foreign is None:
            return False
        if is_legacy(named) and is_legacy(self._settled.charset):
            return not may_be_called(self._sample, named, self._settled.charset)
        return True

    def _is_the_platforms(self, kind: LineEnd) -> bool:
        """A rule gives this line end here, and another elsewhere."""
        return self._subject.rule.lineend is kind and not self._subject.rule.pinned


def _family(charset: Charset) -> str:
    found = re.match("UTF-(?:8|16|32)", charset.name)
    return found[0] if found else charset.name


def _unstyled(setting: str, found: str, place: LineAndColumn) -> Problem:
    message = _(".editorconfig says {setting}, but this is {found}")
    message = message.format(setting=setting, found=found)
    hint = _("save the file as .editorconfig says, or give it a section of its own there")
    return warning("editorconfig-mismatch", message, hint, line=place.line, column=place.column)
