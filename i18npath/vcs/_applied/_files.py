"""A file's way into a host and out of it. It may be refused on the way in, never on the way out."""

import functools
from collections.abc import Iterable, Sequence

import attrs

from i18npath._evidence._judge import (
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

    def to_internal(
        self, path: bytes, content: Iterable[bytes], report: Report, given: Sequence[Text] = ()
    ) -> Iterable[bytes]:
        """`given` are texts that the host has written there, but does not list yet."""
        name = self.applied.name(path)
        try:
            history = self.history(path, content, given)
            chunks, problems = self._read(path, history, may_adopt=not given)
        except InputError as refusal:
            raise InputError(*located(refusal.problems, name)) from None
        send(located(problems, name), report)
        return chunks

    def to_external(self, path: bytes, stored: Iterable[bytes], report: Report) -> Iterable[bytes]:
        rule = self.applied.conversion(path)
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

    def _read(
        self, path: bytes, history: History, *, may_adopt: bool
    ) -> tuple[Iterable[bytes], list[Problem]]:
        rule = self.applied.conversion(path)
        if path == RULES_PATH:
            rule = NO_CONVERSION if history.has(NO_CONVERSION) else ATTRIBUTES_FILE
            return self._by(rule, Verdict(Finding.FITS, rule), history.readings)
        verdict = judge(rule, history)
        if verdict.finding in _KNOWN:
            if may_adopt and verdict.conversion != rule and self._awaits_adoption(path, history):
                verdict = Verdict(Finding.VOUCHED, rule)
            return self._by(rule, verdict, history.readings)
        if self.wanted.errors:
            raise InputError(*self.wanted.errors)
        if history.coming and verdict.finding is not Finding.GIVEN_AS_UTF8:
            rule, verdict = self._between_rules(rule, history.coming, history) or (rule, verdict)
        way = verdict.conversion
        is_auto = way and way.rule is LineRule.GIT_AUTO
        if way and is_auto and any(has_other_line_ends(old.chunks, way) for old in history.stored):
            verdict = verdict._replace(conversion=Conversion(way.charset))  # As git does.
        return self._by(rule, verdict, history.readings)

    def _awaits_adoption(self, path: bytes, history: History) -> bool:
        """An unconverted file is clean, unless the next commit will be the first with its rule."""
        rule, readings = self.applied.conversion(path), history.readings
        if history.coming or not (self.applied.governs(path) and history.has(NO_CONVERSION)):
            return False
        if is_internal(readings.content, rule) or not self.is_first_rule(path):
            return False
        return bool(readings.under(rule).id and verdict_on(readings.content, rule).conversion)

    def _between_rules(
        self, rule: Conversion, coming: Conversion, history: History
    ) -> tuple[Conversion, Verdict] | None:
        """Judge an edited file whose rule has changed, if the change makes a difference to it."""
        if history.readings.under(coming).id == history.readings.under(rule).id:
            return None
        if not is_recoded(rule):
            # The host wrote it as it is stored, so it is UTF-8 or else in its coming charset.
            return coming, judge(coming, attrs.evolve(history, given_as_utf8=True))
        is_raw = history.stored and not is_internal(history.stored[0].chunks, rule)
        if is_raw and coming.charset is None:  # Back on a commit from before the rules.
            return coming, Verdict(Finding.FITS, coming)
        message = _("the rules have changed for this file, and the change is not applied")
        hint = _("run `{sync}`").format(sync=self.host.remedies.sync)
        raise InputError(error("rules-not-applied", message, hint))

    def is_first_rule(self, path: bytes) -> bool:
        """Say whether the revision that the work tree is on has another rule for the file."""
        old, new = self.committed.conversion(path), self.wanted.conversion(path)
        return (old.charset, old.lineend) != (new.charset, new.lineend)

    def _by(
        self, rule: Conversion, verdict: Verdict, readings: Readings
    ) -> tuple[Iterable[bytes], list[Problem]]:
        if verdict.conversion is None:
            raise InputError(self.refusal(verdict, rule))
        reading = readings.under(verdict.conversion)
        if reading.id is None:
            raise InputError(explained(reading.problems[0], verdict, rule, readings.content))
        if verdict.finding is Finding.STILL_IN_OTHER:
            message = _("the file is still in {charset}, and was read as that")
            message = message.format(charset=charset_of(verdict.conversion).name)
            hint = _("run `{sync}`").format(sync=self.host.remedies.sync)
            return reading.chunks, [warning("not-reconverted", message, hint)]
        found = (*reading.problems, verdict_problem(verdict, rule))
        return reading.chunks, [] if verdict.finding in _KNOWN else list(filter(None, found))

    def refusal(self, verdict: Verdict, rule: Conversion) -> Problem:
        remedies = self.host.remedies
        if verdict.finding is Finding.UTF8_LINE and (found := verdict_problem(verdict, rule)):
            hint = _("{remedy}; if the line is right as it is, run `{accept}`")
            hint = hint.format(remedy=found.hint, accept=remedies.accept)
            return attrs.evolve(found, severity=Severity.ERROR, hint=hint)
        return unsure(verdict.suspects, rule, remedies)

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
