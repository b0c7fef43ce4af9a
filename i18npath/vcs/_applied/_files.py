"""A file's way into a host and out of it. It may be refused on the way in, never on the way out."""

import codecs
import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

from i18npath._evidence import (
    Finding,
    History,
    Readings,
    Text,
    Verdict,
    explained,
    has_other_line_ends,
    is_internal,
    judge,
    verdict_on,
    verdict_problem,
    was_converted,
    written,
)
from i18npath.charsets import UTF_8, Charset
from i18npath.contents import (
    ATTRIBUTES_FILE,
    NO_CONVERSION,
    Conversion,
    LineRule,
    charset_of,
    is_recoded,
    same_external_form,
)
from i18npath.problems import (
    InputError,
    Problem,
    Report,
    Severity,
    _,
    error,
    located,
    send,
    warning,
)
from i18npath.vcs._applied._host import Host, TrackedFiles
from i18npath.vcs._applied._record import Utf8Files, load_applied
from i18npath.vcs._applied._rules import RULES_PATH, TreeRules
from i18npath.vcs._disk import kept, regular_file
from i18npath.vcs._remedies import unsure

# To store such a text again is safe, whatever has become of the rules.
_KNOWN = (Finding.VOUCHED, Finding.UNCHANGED, Finding.STILL_IN_OTHER)


class Intake(NamedTuple):
    """The internal form. `is_plain` says that the whole rule made it, with nothing to remark."""

    id: bytes
    chunks: Iterable[bytes]
    problems: list[Problem]
    is_plain: bool


class WorkingFiles:
    """`wanted` are the rules on disk now. Make another of these when they or the record change.

    A content must be readable more than once.
    """

    def __init__(self, host: Host, wanted: TreeRules) -> None:
        self.host, self.wanted = host, wanted
        self.record = record = load_applied(host.directory)
        is_applied = wanted.are(record.files, record.environment)
        self.applied = wanted if is_applied else host.rules(record.files, record.environment)
        self.utf8_files = Utf8Files(host.directory)
        self.keep = functools.partial(kept, directory=host.directory.parent)

    def intake(
        self, path: bytes, content: Iterable[bytes], report: Report, given: Sequence[Text] = ()
    ) -> Intake:
        """`given` are texts that the host has written there, but does not list yet."""
        history = self.history(path, content, given)
        if given and history.vouched:  # Even in an adoption, what the host has written is clean.
            as_given = attrs.evolve(history, stored=given, vouched=None)
            if judge(self.applied.conversion(path), as_given).finding is Finding.UNCHANGED:
                history = as_given
        try:
            found = self._take_in(path, history, may_adopt=not given)
        except InputError as refusal:
            raise InputError(*located(refusal.problems, self.applied.name(path))) from None
        send(located(found.problems, self.applied.name(path)), report)
        return found

    def to_external(self, path: bytes, stored: Iterable[bytes], report: Report) -> Iterable[bytes]:
        rule = self.applied.conversion(path)
        # On its way back to a commit without rules, a mark shows a blob that was never converted.
        is_marked = next(iter(stored), b"").startswith(codecs.BOM_UTF8)
        if is_marked and self.wanted.conversion(path) == NO_CONVERSION:
            return stored
        chunks, reason = written(stored, rule, self.keep)
        if reason:
            self.utf8_files.add(path)
        is_raw = chunks is stored and not was_converted(stored, rule)
        # Rules that are about to give way have nothing to complain of.
        if (reason or is_raw) and same_external_form(rule, self.wanted.conversion(path)):
            problem = left_as_utf8(reason) if reason else self._left_as_stored()
            send(located([problem], self.applied.name(path)), report)
        return chunks

    def history(self, path: bytes, content: Iterable[bytes], given: Sequence[Text] = ()) -> History:
        stored, coming = [*self.host.stored(path), *given], self.wanted.conversion(path)
        is_stale = not same_external_form(self.applied.conversion(path), coming)
        doubts = self.record.doubts.get(path, frozenset())
        if self.record.doubts and not any(any(text.chunks) for text in stored):
            doubts |= self._doubts_of_vanished
        return History(
            Readings(content, self.keep, self.host.hash_name),
            stored,
            self._tree,
            coming if is_stale else None,
            None if is_stale else self.record.accepted.get(path),
            doubts,
            path in self.utf8_files,
        )

    def is_first_rule(self, path: bytes) -> bool:
        """Say whether the revision that the work tree is on has another rule for the file."""
        old, new = self.committed.conversion(path), self.wanted.conversion(path)
        return (old.charset, old.lineend) != (new.charset, new.lineend)

    def _take_in(self, path: bytes, history: History, *, may_adopt: bool) -> Intake:
        """Raise `InputError` if the file's text is not certain."""
        if path == RULES_PATH:
            rule = NO_CONVERSION if history.has(NO_CONVERSION) else ATTRIBUTES_FILE
            return self._read(history, rule, Verdict(Finding.VOUCHED, rule))
        rule = self.applied.conversion(path)
        verdict = judge(rule, history)
        if verdict.finding in _KNOWN:
            if may_adopt and verdict.conversion != rule and self._awaits_adoption(path, history):
                verdict = Verdict(Finding.VOUCHED, rule)
            return self._read(history, rule, verdict)
        if self.wanted.errors:
            raise InputError(*self.wanted.errors)
        coming, readings = history.coming, history.readings
        is_open = coming and verdict.finding is not Finding.GIVEN_AS_UTF8
        if coming and is_open and readings.under(coming).id != readings.under(rule).id:
            rule, verdict = coming, self._between_rules(history, rule, coming)
        way = verdict.conversion
        is_auto = way and way.rule is LineRule.GIT_AUTO
        if way and is_auto and any(has_other_line_ends(old.chunks, way) for old in history.stored):
            verdict = verdict._replace(conversion=Conversion(way.charset))  # As git does.
        return self._read(history, rule, verdict)

    def _awaits_adoption(self, path: bytes, history: History) -> bool:
        """An unconverted file is clean, unless the next commit will be the first with its rule."""
        rule, readings = self.applied.conversion(path), history.readings
        if history.coming or not (self.applied.governs(path) and history.has(NO_CONVERSION)):
            return False
        if is_internal(readings.content, rule) or not self.is_first_rule(path):
            return False
        return bool(readings.under(rule).id and verdict_on(readings.content, rule).conversion)

    def _between_rules(self, history: History, rule: Conversion, coming: Conversion) -> Verdict:
        """Judge an edited file that its applied rule and its coming one read differently."""
        if not is_recoded(rule):
            # The host wrote it as it is stored, so it is UTF-8 or else in its coming charset.
            return judge(coming, attrs.evolve(history, given_as_utf8=True))
        is_raw = history.stored and not is_internal(history.stored[0].chunks, rule)
        if is_raw and coming.charset is None:  # Back on a commit from before the rules.
            return Verdict(Finding.FITS, coming)
        message = _("the rules have changed for this file, and the change is not applied")
        hint = _("run `{sync}`").format(sync=self.host.remedies.sync)
        raise InputError(error("rules-not-applied", message, hint))

    def _read(self, history: History, rule: Conversion, verdict: Verdict) -> Intake:
        remedies, found = self.host.remedies, verdict_problem(verdict, rule)
        if found and verdict.finding is Finding.UTF8_LINE:
            hint = _("{remedy}; if the line is right as it is, run `{accept}`")
            hint = hint.format(remedy=found.hint, accept=remedies.accept)
            raise InputError(attrs.evolve(found, severity=Severity.ERROR, hint=hint))
        if verdict.conversion is None:
            raise InputError(unsure(verdict.suspects, rule, remedies))
        id, chunks, problems = history.readings.under(verdict.conversion)
        if id is None:
            raise InputError(explained(problems[0], verdict, rule, history.readings.content))
        problems = [] if verdict.finding in _KNOWN else [*problems, *([found] if found else [])]
        if verdict.finding is Finding.STILL_IN_OTHER:
            message = _("the file is still in {charset}, and was read as that")
            message = message.format(charset=charset_of(verdict.conversion).name)
            problems = [
                warning("not-reconverted", message, _("run `{sync}`").format(sync=remedies.sync))
            ]
        is_plain = verdict == Verdict(Finding.FITS, rule) and not problems
        return Intake(
            id, chunks, problems, is_plain and not (history.coming or history.given_as_utf8)
        )

    def _left_as_stored(self) -> Problem:
        message = _("the file was stored without conversion, and was written as it is")
        hint = _("to convert it, run `{sync}` and commit").format(sync=self.host.remedies.sync)
        return warning("stored-unconverted", message, hint)

    @functools.cached_property
    def charsets(self) -> frozenset[Charset]:
        """All that a file here may have been written in."""
        return self.record.charsets | self.applied.charsets | self.wanted.charsets | {UTF_8}

    @functools.cached_property
    def committed(self) -> TreeRules:
        return self.host.committed_rules()

    @functools.cached_property
    def _tree(self) -> TrackedFiles:
        return TrackedFiles(self.host, self.applied, self.charsets)

    @functools.cached_property
    def _doubts_of_vanished(self) -> frozenset[Charset]:
        """A file with no stored text may be a doubtful one under a new name."""
        doubts = self.record.doubts
        gone = (doubts[path] for path in doubts if regular_file(self.host.root, path) is None)
        return frozenset[Charset]().union(*gone)


def left_as_utf8(reason: Problem) -> Problem:
    message = _("{reason}, so the file was written as UTF-8").format(reason=reason.message)
    hint = _("save it in either charset; it goes back to its own once a commit makes it fit")
    return warning("written-as-utf8", message, hint, line=reason.line)
