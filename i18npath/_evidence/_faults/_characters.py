"""What is wrong with the characters of a line that was read in its right charset."""

import re
import string

from i18npath._evidence._faults._findings import Findings
from i18npath._evidence._mojibake._verdict import find_mojibake
from i18npath.problems import _, code_points, visible, warning

_EMBEDDINGS, _END_OF_EMBEDDING = "\u202a\u202b\u202d\u202e", "\u202c"
_ISOLATES, _END_OF_ISOLATE = "\u2066\u2067\u2068", "\u2069"
_BIDI = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Unicode's limit, beyond which a control has no effect.
_DEEPEST = 125
# U+FFFD itself, and its UTF-8 as it reads in CP1252, CP1251, GBK and CP932.
_REPLACEMENTS = ("\ufffd", "ï¿½", "пїЅ", "锟斤拷", "・ｿｽ")
_REPLACED = re.compile("|".join(f"(?:{each})+" for each in _REPLACEMENTS))
_NOTABLE = re.compile(f"{_BIDI.pattern}|\ufeff|{'|'.join(_REPLACEMENTS)}")
# Programs and manuals that deal with these two characters quote them, or name them nearby.
_ABOUT_REPLACEMENT = re.compile("(?i)fffd|replacement|(['\"`])\ufffd\\1|\\(\ufffd\\)")
_ABOUT_MARK = re.compile("(?i:feff|byte.order)|BOM|(['\"`])\ufeff\\1")
_SHOWN = 60
# A minified file is one line, of which each part is judged by itself.
_WINDOW = 2000
_WINDOWS = re.compile(f"(?s).{{1,{_WINDOW}}}[^\0-\x7f]{{0,{_WINDOW}}}")


class Characters:
    """Takes a file's lines in order. A very long line comes in pieces."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._open: list[tuple[str, int, int]] = []

    def take(self, text: str, line: int, column: int) -> None:
        if self._open and self._open[0][1] != line:
            self.finish()
        if len(text) <= _WINDOW:
            self._take(text, line, column)
            return
        for window in _WINDOWS.finditer(text):
            self._take(window[0], line, column + window.start())

    def _take(self, text: str, line: int, column: int) -> None:
        wants = self._findings.wants
        garbled = self._mojibake(text, line, column) if wants("mojibake") else range(0)
        if not _NOTABLE.search(text):
            return
        if wants("replacement-character"):
            self._replacements(text, line, column, garbled)
        self._marks(text, line, column)
        for found in _BIDI.finditer(text) if wants("unbalanced-bidi") else ():
            self._direction(found[0], line, column + found.start())

    def finish(self) -> None:
        if self._open:
            message = _("{control} is not closed, so the rest of the line may show out of order")
            self._unbalanced(message, *self._open[0])
            self._open.clear()

    def _mojibake(self, text: str, line: int, column: int) -> range:
        found = find_mojibake(text)
        if found is None or _REPLACED.fullmatch(text, found.start, found.end):
            return range(0)
        garbled = text[found.start : found.end]
        # The letters around it make a word of `Ã©`.
        before = text[len(text[: found.start].rstrip(string.ascii_letters)) : found.start][-20:]
        after = text[found.end : len(text) - len(text[found.end :].lstrip(string.ascii_letters))]
        message = _("'{garbled}' is '{meant}' in {written_in}, misread as {read_as}").format(
            garbled=_shown(before + garbled + after),
            meant=_shown(before + found.meant + after),
            written_in=found.written_in,
            read_as=found.read_as,
        )
        hint = _("restore the text, and make the program that saved it read {charset}")
        hint, column = hint.format(charset=found.written_in), column + found.start
        self._findings.add(warning("mojibake", message, hint, line=line, column=column), garbled)
        return range(found.start, found.end + 1)

    def _replacements(self, text: str, line: int, column: int, garbled: range) -> None:
        places = (each for each in _REPLACED.finditer(text) if each.start() not in garbled)
        if (found := next(places, None)) is None or _ABOUT_REPLACEMENT.search(text):
            return
        message = _("U+FFFD stands where a program could not read the text")
        if found[0][0] != "\ufffd":
            message = _("'{garbled}' is a garbled U+FFFD, which stands for text that was lost")
        message, column = message.format(garbled=_shown(found[0])), column + found.start()
        hint = _("restore the text from an earlier version")
        problem = warning("replacement-character", message, hint, line=line, column=column)
        self._findings.add(problem, found[0])

    def _marks(self, text: str, line: int, column: int) -> None:
        if (at := text.find("\ufeff")) < 0:
            return
        if (line, column + at) == (1, 1):
            message = _("the file starts with two byte order marks")
        elif _ABOUT_MARK.search(text):
            return
        else:
            message = _("a byte order mark stands inside the text, as when two files are joined")
        hint = _("remove the U+FEFF")
        self._findings.add(warning("stray-mark", message, hint, line=line, column=column + at), "")

    def _direction(self, control: str, line: int, column: int) -> None:
        """Pair the controls as UAX #9 does: the end of an isolate closes all that is inside it."""
        opened = self._open
        if control in _EMBEDDINGS or control in _ISOLATES:
            opened += [(control, line, column)] if len(opened) < _DEEPEST else []
        elif control == _END_OF_EMBEDDING and opened and opened[-1][0] in _EMBEDDINGS:
            opened.pop()
        elif control == _END_OF_ISOLATE and any(each[0] in _ISOLATES for each in opened):
            while opened.pop()[0] not in _ISOLATES:
                pass
        else:
            self._unbalanced(_("{control} closes nothing"), control, line, column)

    def _unbalanced(self, message: str, control: str, line: int, column: int) -> None:
        name = _("the bidirectional control {point}").format(point=code_points(control))
        hint = _("remove it, pair it on the same line, or write it as an escape")
        message = message.format(control=name)
        problem = warning("unbalanced-bidi", message, hint, line=line, column=column)
        self._findings.add(problem, control)


def _shown(text: str) -> str:
    return visible(text if len(text) <= _SHOWN else f"{text[:_SHOWN]}...")
