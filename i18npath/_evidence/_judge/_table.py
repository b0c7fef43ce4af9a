"""The verdict on one file: the first row of `_TABLE` that applies.

Rows that need a history pass when there is none, so a scan and a host reach the same verdict on a
new file. No row is statistical: the charset detector has no say here.
"""

import enum
import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from i18npath._evidence._judge._history import History, likeness, telling
from i18npath._evidence._judge._signs import Signs
from i18npath._evidence._judge._stored import as_utf8, partial_conversions, was_converted, written
from i18npath.charsets import UTF_8, Charset, lookup_charset, supersets
from i18npath.contents import Conversion, charset_of, is_recoded, marked_charset


class Finding(enum.Enum):
    # The text is settled, and `Verdict.conversion` reads it.
    VOUCHED = enum.auto()
    UNCHANGED = enum.auto()
    GIVEN_AS_UTF8 = enum.auto()
    STILL_IN_OTHER = enum.auto()
    FITS = enum.auto()
    # The rule is believed, with a warning.
    CONTROLS = enum.auto()
    MAYBE_UTF8 = enum.auto()
    # The rule is not believed. A host refuses, and a scan warns.
    IN_DOUBT = enum.auto()
    OTHER_MARK = enum.auto()
    UTF8 = enum.auto()
    PLAIN_TEXT = enum.auto()
    LIKE_OTHER = enum.auto()
    UTF8_LINE = enum.auto()


class Verdict(NamedTuple):
    """Without a `conversion`, only the user can say how to read the file."""

    finding: Finding
    conversion: Conversion | None = None
    suspects: Sequence[Charset] = ()
    line: int | None = None


def judge(rule: Conversion, evidence: Signs | History) -> Verdict:
    """A file that fits may still fail to decode: that shows when it is converted."""
    if not evidence:
        return Verdict(Finding.FITS, rule)
    case = _Case(rule, evidence)
    for finding, applies in _TABLE:
        if found := applies(case):
            if isinstance(found, Conversion):
                return Verdict(finding, found)
            is_believed = finding in (Finding.CONTROLS, Finding.MAYBE_UTF8)
            line = case.signs.utf8_line if finding is Finding.UTF8_LINE else None
            return Verdict(finding, rule if is_believed else None, found, line and line[0])
    return Verdict(Finding.FITS, rule)


class _Case:
    def __init__(self, rule: Conversion, evidence: Signs | History) -> None:
        self.rule, self.charset, self._evidence = rule, charset_of(rule), evidence
        self.history = evidence if isinstance(evidence, History) else None

    @functools.cached_property
    def signs(self) -> Signs:
        found = self._evidence
        return found if isinstance(found, Signs) else Signs.of(found.readings.content, self.charset)

    @functools.cached_property
    def is_familiar(self) -> bool:
        """Read by its rule, the file keeps most of the non-ASCII words of its stored text."""
        if not (self.history and self.history.stored) or self.history.readings.is_ascii:
            return False
        known = self.history.words
        kept = likeness(self.history.readings.under(self.rule).chunks, known)[0]
        return 2 * kept > sum(not word.isascii() for word in known)

    @functools.cached_property
    def rivals(self) -> list[Charset]:
        """The tree's other charsets, in which the file would be another text."""
        if not self.history or self.is_familiar or self.has_own_mark:
            return []
        tree = self.history.tree
        charsets = tree.charsets() if self.history.stored else tree.charsets_in_use()
        return self.history.readings.rivals(self.rule.charset, charsets)

    @property
    def has_own_mark(self) -> bool:
        mark = self.signs.mark
        return mark is not None and self.rule.charset is not None and _reads(self.charset, mark)


_Found = Conversion | Sequence[Charset] | None
"""How to read the file, or else the charsets that it may be in."""


def _vouched(case: _Case) -> _Found:
    history = case.history
    if history and history.vouched and history.vouched == history.readings.under(case.rule).id:
        return case.rule
    return None


def _unchanged(case: _Case) -> _Found:
    if not (history := case.history):
        return None
    if not history.stored:  # It may have been moved, which matters only while rules are changing.
        id = history.readings.under(case.rule).id if history.coming else None
        return case.rule if id and history.tree.holds(id, case.charset) else None
    rules = filter(None, (case.rule, history.coming))
    return next(
        (way for rule in rules for way in partial_conversions(rule) if history.has(way)), None
    )


def _given_as_utf8(case: _Case) -> _Found:
    if not (history := case.history) or not is_recoded(case.rule) or case.has_own_mark:
        return None
    # A mark that we did not write says that the file was saved in another charset.
    heads = (next(iter(text.chunks), b"") for text in history.stored)
    if case.signs.mark and case.signs.mark not in map(marked_charset, heads):
        return None
    utf8 = case.signs.utf8
    is_sure = utf8.rules_out(case.charset) or case.signs.is_plain_text
    if history.given_as_utf8 and (is_sure or (utf8.is_utf8 and not case.is_familiar)):
        return as_utf8(case.rule)
    stored = (text.chunks for text in history.stored if is_sure)
    if any(not was_converted(each, case.rule) or written(each, case.rule)[1] for each in stored):
        return as_utf8(case.rule)
    return None


def _still_in_other(case: _Case) -> _Found:
    if not (history := case.history):
        return None
    readings, may_be_moved = history.readings, not history.stored and case.rule.charset
    for charset in (*readings.rivals(case.rule.charset, history.doubts), *case.rivals):
        for way in readings.ways(charset):
            id = readings.under(way).id
            if history.has(way) or (may_be_moved and id and history.tree.holds(id, charset)):
                return way
    return None


def _in_doubt(case: _Case) -> _Found:
    if not (history := case.history) or case.has_own_mark:
        return None
    suspects = history.readings.rivals(case.rule.charset, history.doubts)
    if suspects and case.rule.charset is None and history.stored:
        # On a branch from before the rules, the stored file is in that charset too, unless the
        # rule has changed since adoption. Then the two have no word in common.
        known = telling(history.words, 1)
        if known and not likeness(history.readings.content, known)[0]:
            return suspects
        stored = [text.chunks for text in history.stored]
        return [c for c in suspects if all(was_converted(each, Conversion(c)) for each in stored)]
    return suspects


def _other_mark(case: _Case) -> _Found:
    mark = case.signs.mark
    if mark is None or case.rule.charset is None or case.has_own_mark or case.is_familiar:
        return None
    return [lookup_charset(mark)]


def _utf8(case: _Case) -> _Found:
    return [UTF_8] if case.signs.utf8.rules_out(case.charset) and not case.is_familiar else None


def _plain_text(case: _Case) -> _Found:
    return [UTF_8] if case.signs.is_plain_text else None


def _like_other(case: _Case) -> _Found:
    if not (history := case.history) or case.rule.charset is None:
        return None

    def is_likelier(charset: Charset) -> bool:
        known = history.words if history.stored else history.tree.words(charset)
        theirs, ours = (history.readings.under(Conversion(c)) for c in (charset, case.charset))
        return likeness(theirs.chunks, known) > likeness(ours.chunks, known)

    return list(filter(is_likelier, case.rivals))


def _utf8_line(case: _Case) -> _Found:
    if case.signs.utf8_line is None:
        return None
    line = case.signs.utf8_line[1]
    stored = case.history.stored if case.history else ()
    on_disk = (chunk for text in stored for chunk in written(text.chunks, case.rule)[0])
    return None if any(line in chunk for chunk in on_disk) else [UTF_8]


def _controls(case: _Case) -> _Found:
    return supersets(case.charset)[:1] if case.signs.has_controls else None


def _maybe_utf8(case: _Case) -> _Found:
    return [UTF_8] if case.history and case.signs.utf8.is_utf8 and not case.is_familiar else None


_TABLE: Sequence[tuple[Finding, Callable[[_Case], _Found]]] = (
    # The user, or the adoption of the file, has said that this is its text.
    (Finding.VOUCHED, _vouched),
    # It is a stored text, as we would have written that. To store it again loses nothing.
    (Finding.UNCHANGED, _unchanged),
    # It is UTF-8, and we could not write it by its rule, so it may be saved either way.
    (Finding.GIVEN_AS_UTF8, _given_as_utf8),
    # In another charset it is its own stored text, or that of a file which it was moved from.
    (Finding.STILL_IN_OTHER, _still_in_other),
    # It was edited or untracked when its rule changed, and the two charsets disagree about it.
    (Finding.IN_DOUBT, _in_doubt),
    # It starts with the byte order mark of another charset.
    (Finding.OTHER_MARK, _other_mark),
    # It is strict UTF-8, and too much of it to be so by chance.
    (Finding.UTF8, _utf8),
    # It is ordinary lines of text, which UTF-16, UTF-32 and EBCDIC cannot be.
    (Finding.PLAIN_TEXT, _plain_text),
    # Another of the tree's charsets keeps more of the stored words than its own does.
    (Finding.LIKE_OTHER, _like_other),
    # One line is UTF-8, and the stored text does not have that line already.
    (Finding.UTF8_LINE, _utf8_line),
    # ISO 8859 has control codes where the Windows code page has quotes, dashes and the euro.
    (Finding.CONTROLS, _controls),
    # It is valid UTF-8, but so short that it may be so by chance.
    (Finding.MAYBE_UTF8, _maybe_utf8),
)


def _reads(charset: Charset, mark: str) -> bool:
    """Say whether text that starts with the mark of the charset `mark` can be in `charset`."""
    name = charset.name
    if name == "UTF-16LE" and mark == "UTF-32":
        return True
    if name.endswith(("LE", "BE")) and name.endswith("BE") != ("BE" in mark):
        return False
    return name[:5] == mark[:5]
