"""What a host does with the judge's verdict on a file that it is about to store."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import attrs

from i18npath._evidence import (
    Finding,
    History,
    Verdict,
    explained,
    has_other_line_ends,
    is_internal,
    judge,
    verdict_on,
    verdict_problem,
)
from i18npath.contents import (
    ATTRIBUTES_FILE,
    NO_CONVERSION,
    Conversion,
    LineRule,
    charset_of,
    is_recoded,
)
from i18npath.problems import InputError, Problem, Severity, _, error, warning
from i18npath.vcs._applied._rules import RULES_PATH
from i18npath.vcs._remedies import unsure

if TYPE_CHECKING:
    from i18npath.vcs._applied._files import WorkingFiles

# To store such a text again is safe, whatever has become of the rules.
_KNOWN = (Finding.VOUCHED, Finding.UNCHANGED, Finding.STILL_IN_OTHER)


class Intake(NamedTuple):
    """The internal form. `is_plain` says that the whole rule made it, with nothing to remark."""

    id: bytes
    chunks: Iterable[bytes]
    problems: list[Problem]
    is_plain: bool


def take_in(files: "WorkingFiles", path: bytes, history: History, *, may_adopt: bool) -> Intake:
    """Raise `InputError` if the file's text is not certain."""
    if path == RULES_PATH:
        rule = NO_CONVERSION if history.has(NO_CONVERSION) else ATTRIBUTES_FILE
        return _read(files, history, rule, Verdict(Finding.VOUCHED, rule))
    rule = files.applied.conversion(path)
    verdict = judge(rule, history)
    if verdict.finding in _KNOWN:
        if may_adopt and verdict.conversion != rule and _awaits_adoption(files, path, history):
            verdict = Verdict(Finding.VOUCHED, rule)
        return _read(files, history, rule, verdict)
    if files.wanted.errors:
        raise InputError(*files.wanted.errors)
    coming, readings = history.coming, history.readings
    is_open = coming and verdict.finding is not Finding.GIVEN_AS_UTF8
    if coming and is_open and readings.under(coming).id != readings.under(rule).id:
        rule, verdict = coming, _between_rules(files, history, rule, coming)
    way = verdict.conversion
    is_auto = way and way.rule is LineRule.GIT_AUTO
    if way and is_auto and any(has_other_line_ends(old.chunks, way) for old in history.stored):
        verdict = verdict._replace(conversion=Conversion(way.charset))  # As git does.
    return _read(files, history, rule, verdict)


def _awaits_adoption(files: "WorkingFiles", path: bytes, history: History) -> bool:
    """An unconverted file is clean, unless the next commit will be the first with its rule."""
    rule, readings = files.applied.conversion(path), history.readings
    if history.coming or not (files.applied.governs(path) and history.has(NO_CONVERSION)):
        return False
    if is_internal(readings.content, rule) or not files.is_first_rule(path):
        return False
    return bool(readings.under(rule).id and verdict_on(readings.content, rule).conversion)


def _between_rules(
    files: "WorkingFiles", history: History, rule: Conversion, coming: Conversion
) -> Verdict:
    """Judge an edited file that its applied rule and its coming one read differently."""
    if not is_recoded(rule):
        # The host wrote it as it is stored, so it is UTF-8 or else in its coming charset.
        return judge(coming, attrs.evolve(history, given_as_utf8=True))
    is_raw = history.stored and not is_internal(history.stored[0].chunks, rule)
    if is_raw and coming.charset is None:  # Back on a commit from before the rules.
        return Verdict(Finding.FITS, coming)
    message = _("the rules have changed for this file, and the change is not applied")
    hint = _("run `{sync}`").format(sync=files.host.remedies.sync)
    raise InputError(error("rules-not-applied", message, hint))


def _read(files: "WorkingFiles", history: History, rule: Conversion, verdict: Verdict) -> Intake:
    remedies, found = files.host.remedies, verdict_problem(verdict, rule)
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
    return Intake(id, chunks, problems, is_plain and not (history.coming or history.given_as_utf8))
