"""A conversion with the judge looking on, for the commands that have only a file's bytes."""

from collections.abc import Iterable, Iterator

import attrs

from i18npath._evidence._judge._signs import Signs
from i18npath._evidence._judge._table import Finding, Verdict, judge
from i18npath.contents import ATTRIBUTES_FILE, Conversion, LineRule, charset_of, suggest_charset
from i18npath.problems import InputError, Problem, Report, _, warning


def judged_internal(chunks: Iterable[bytes], rule: Conversion, report: Report) -> Iterator[bytes]:
    """Yield what `rule.to_internal` does, and warn if the bytes are not what the rule says.

    The chunks may be an iterator. If they can be read again, an error gets a better hint.
    """
    if rule.charset is None or rule == ATTRIBUTES_FILE:
        yield from rule.to_internal(chunks, report)
        return
    signs = Signs(rule.charset)
    watched = signs.watch(chunks)
    # Git's `text=auto` reads twice, and would hold an iterator in memory.
    is_read_twice = rule.rule is LineRule.GIT_AUTO and not isinstance(chunks, Iterator)
    try:
        yield from rule.to_internal(chunks if is_read_twice else watched, report)
    except InputError as refusal:
        verdict = _after(watched, signs, rule)
        raise InputError(explained(refusal.problems[0], verdict, rule, chunks)) from None
    verdict = _after(watched, signs, rule)
    # The conversion itself says so of a charset that nobody chose.
    is_said = rule.from_locale and signs.utf8.is_utf8
    if not is_said and (problem := verdict_problem(verdict, rule)):
        report(problem)


def verdict_on(chunks: Iterable[bytes], rule: Conversion) -> Verdict:
    return judge(rule, Signs.of(chunks, charset_of(rule)))


def verdict_problem(verdict: Verdict, rule: Conversion) -> Problem | None:
    """Put what the bytes alone say against their rule into a warning."""
    if not verdict.suspects:
        return None
    names = {"own": charset_of(rule).name, "found": verdict.suspects[0].name}
    hint = suggest_charset(names["found"], rule.from_git)
    match verdict.finding:
        case Finding.UTF8_LINE:
            message = _("line {line} is UTF-8, but the file is read as {own}")
            hint = _("type that line again, and save the file as {own}").format(**names)
            message = message.format(line=verdict.line, **names)
            return warning("utf8-line", message, hint, line=verdict.line)
        case Finding.CONTROLS:
            message = _("{own} reads control characters where {found} has punctuation and letters")
        case Finding.OTHER_MARK:
            message = _("the file is read as {own}, but starts with the byte order mark of {found}")
        case Finding.MAYBE_UTF8:
            message = _("the file is read as {own}, but is valid {found} as well")
        case _:
            message = _("the file is read as {own}, but its text is {found}")
    return warning("wrong-charset", message.format(**names), hint)


def explained(
    failure: Problem, verdict: Verdict, rule: Conversion, chunks: Iterable[bytes]
) -> Problem:
    """Add to a failed decode what the judge, or else the detector, makes of the file."""
    if failure.code != "undecodable-content":
        return failure
    if found := verdict_problem(verdict, rule):
        message = f"{failure.message}; {found.message}" if verdict.line else failure.message
        return attrs.evolve(failure, message=message, hint=found.hint)
    if isinstance(chunks, Iterator):
        return failure
    from i18npath._evidence._detection._hints import content_hint

    hint = content_hint(chunks, rule.charset, gitattributes=rule.from_git)
    return attrs.evolve(failure, hint=hint)


def _after(watched: Iterator[bytes], signs: Signs, rule: Conversion) -> Verdict:
    for _chunk in watched:
        pass
    return judge(rule, signs)
