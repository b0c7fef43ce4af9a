"""The charset to read a file in, and what is wrong if that is not its rule's."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from i18npath._evidence._detection._hints import content_hint
from i18npath._evidence._detection._mixtures import proofread
from i18npath._evidence._detection._readings import letters_in_words, read_fully, reads_alike
from i18npath._evidence._detection._result import Detection, DoubtfulLine
from i18npath._evidence._detection._sample import ContentKind, Sample
from i18npath._evidence._detection._tree import detect
from i18npath._evidence._faults._subject import Subject
from i18npath._evidence._judge._scan import verdict_on, verdict_problem
from i18npath._evidence._judge._signs import reads_ascii_lines
from i18npath._evidence._judge._table import Finding
from i18npath._evidence._noise import SHORT, is_dense, may_be_noise
from i18npath.charsets import UTF_8, Charset, is_legacy, lookup_charset, supersets
from i18npath.contents import ATTRIBUTES_FILE, suggest_charset
from i18npath.problems import Problem, Severity, _, error, warning

_FEWEST_LETTERS = 8


class Settled(NamedTuple):
    """`problem` concerns the whole file. With `is_guess`, a byte that fails proves nothing.

    `others` are charsets that single lines may be in.
    """

    charset: Charset
    problem: Problem | None = None
    is_guess: bool = False
    others: Sequence[Charset] = ()
    doubt: DoubtfulLine | None = None


def settle(subject: Subject, sample: Sample, candidates: Sequence[Charset]) -> Settled | None:
    """Return `None` for a binary file. Wide text can look binary, so a rule for it is believed."""
    rule = subject.rule
    if sample.kind is ContentKind.BINARY and reads_ascii_lines(rule.charset or UTF_8):
        return None
    if rule.charset is None or rule == ATTRIBUTES_FILE:
        return _without_rule(subject, sample, candidates)
    verdict = verdict_on(subject.chunks, rule)
    problem = verdict_problem(verdict, rule)
    if problem and verdict.finding is not Finding.UTF8_LINE:
        if verdict.conversion:
            return Settled(rule.charset, problem)
        return Settled(verdict.suspects[0], attrs.evolve(problem, severity=Severity.ERROR))
    if not sample.lines or not is_legacy(rule.charset):
        return Settled(rule.charset)
    found = detect(
        sample._replace(declared=rule.charset), candidates and (rule.charset, *candidates)
    )
    found = proofread(found, subject.chunks, candidates, rule.charset)
    if not (found.sure and found.charset) or may_be_called(sample, rule.charset, found.charset):
        return Settled(rule.charset, others=found.others, doubt=found.doubt)
    if rule.charset in found.others:
        return Settled(rule.charset, others=(found.charset, *found.others))
    fails = read_fully(sample.lines, rule.charset) is None
    # If only some lines fail to decode, each will say so.
    if (fails and (found.others or found.is_damaged)) or not _has_words(sample, found.charset):
        return Settled(rule.charset)
    message = _("the file is read as {own}, but its text is {found}")
    message = message.format(own=rule.charset.name, found=found.charset.name)
    hint = suggest_charset(found.charset.name, rule.from_git)
    problem = warning("wrong-charset", message, hint)
    problem = attrs.evolve(problem, severity=Severity.ERROR) if fails else problem
    return Settled(found.charset, problem, is_guess=True)


def _without_rule(
    subject: Subject, sample: Sample, candidates: Sequence[Charset]
) -> Settled | None:
    if sample.kind is not ContentKind.LEGACY:
        return Settled(
            sample.charset if sample.kind is ContentKind.UNICODE and sample.charset else UTF_8
        )
    if sample.is_marked or len(sample.unicode_lines) >= len(sample.lines) > 0:
        return Settled(UTF_8)
    styled = lookup_charset("latin1") if subject.style.charset == "latin1" else None
    named = sample.declared or styled
    found = detect(sample._replace(declared=named), candidates)
    if found.charset == UTF_8:
        return Settled(UTF_8)
    if _is_noise(subject, found):
        return None
    found = proofread(found, subject.chunks, candidates)
    charset, problem = found.charset or lookup_charset("latin1"), None
    if not (subject.is_left_alone or _is_as_named(sample, named, found)):
        message = _("the text is not UTF-8, and no rule names its charset")
        hint = content_hint(subject.chunks, gitattributes=subject.rule.from_git)
        problem = error("undeclared-charset", message, hint)
    elif named and _is_as_named(sample, named, found) and not found.sure:
        charset = named
    return Settled(charset, problem, is_guess=True, others=found.others, doubt=found.doubt)


def _has_words(sample: Sample, charset: Charset) -> bool:
    """A few signs, or a list of letters, read as well in one single-byte charset as in another."""
    first = sample.lines.partition(b"\n")[0]
    is_multibyte = len(read_fully(first, charset) or "") < len(first)
    return is_multibyte or letters_in_words(sample.lines) >= _FEWEST_LETTERS


def _is_noise(subject: Subject, found: Detection) -> bool:
    start = b""
    for chunk in subject.chunks:
        if len(start := start + chunk) > SHORT:
            return False
    return is_dense(start) and (found.charset is None or may_be_noise(start, found))


def _is_as_named(sample: Sample, named: Charset | None, found: Detection) -> bool:
    if named is None or not is_legacy(named) or found.charset is None:
        return False
    if sample.lines and not found.sure:
        return read_fully(sample.lines, named) is not None
    return may_be_called(sample, named, found.charset)


def may_be_called(sample: Sample, named: Charset, found: Charset) -> bool:
    """People give a charset the name of a smaller one, and some texts read the same in many."""
    if found in (named, *supersets(named)) or named in supersets(found):
        return True
    return reads_alike(sample, named, found)
