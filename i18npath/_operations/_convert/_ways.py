"""How a file is to be read, given its rule and its detection, or why it has to wait."""

from collections.abc import Iterable

import attrs

from i18npath._evidence import (
    SHORT,
    ContentKind,
    Detection,
    Finding,
    Sample,
    describe,
    describe_doubt,
    has_plain_lines,
    may_be_noise,
    reads_alike,
    verdict_on,
    verdict_problem,
)
from i18npath._operations._convert._files import RuledFile, is_rule_file
from i18npath.charsets import UTF_8, Charset, codec_of
from i18npath.contents import suggest_charset
from i18npath.pipeline import Origin, head, is_called_binary, origins
from i18npath.problems import Problem, Report, _, error, warning

_DISBELIEVED = (Finding.OTHER_MARK, Finding.UTF8, Finding.PLAIN_TEXT)


def ways_to_read(
    file: RuledFile,
    chunks: Iterable[bytes],
    sample: Sample,
    detection: Detection,
    is_accepted: bool,
    report: Report,
) -> list[Origin]:
    """List them best first. There are none for a file that is to be left alone."""
    rule = file.conversion
    # A rule that only defers to a UTF-8 locale says nothing about a file that is not UTF-8.
    own = None if rule.from_locale and rule.charset == UTF_8 else rule.charset
    if own and "charset" in file.attributes and not is_rule_file(file.attributes["charset"].source):
        message = _("its charset is named outside the tree, where it cannot be changed")
        hint = _("name the charset in .mt-attrs instead")
        report(warning("not-converted", message, hint, file.path))
        return []
    if own is None and sample.kind is ContentKind.BINARY:
        return []
    if own is None and not is_accepted and is_called_binary(file.attributes.values()):
        if sample.kind is not ContentKind.ASCII and sample.charset != UTF_8:
            reason = _("its rule calls it binary, but {reading}")
            hint = _("if it is text, pass --accept PATH; if not, leave it out with --exclude")
            report(_waiting(file, reason.format(reading=describe(detection)), hint))
        return []
    if own is None and detection.charset is None:
        hint = _("name its charset in .mt-attrs, or give it among --charsets")
        report(error("undecodable-content", describe(detection), hint, file.path))
        return []
    if not is_accepted and (doubt := _doubt(file, own, chunks, sample, detection)):
        report(doubt)
        return []
    ways = _by_rule(file, own, chunks, sample, detection, report) if own else []
    return ways + origins(detection, chunks) if is_accepted or not own else ways


def _doubt(
    file: RuledFile,
    own: Charset | None,
    chunks: Iterable[bytes],
    sample: Sample,
    detection: Detection,
) -> Problem | None:
    """Say why a file has to wait for `--accept`, if it does."""
    reading = describe(detection)
    hint = _("pass --accept PATH to convert it by the first reading, or give it a rule")
    if own is None and may_be_noise(head(chunks, SHORT), detection):
        return _waiting(file, _("it may be binary, or {reading}").format(reading=reading), hint)
    looks_binary = own and sample.kind is ContentKind.BINARY and codec_of(own).extends_ascii
    if looks_binary or not (own or detection.sure):
        return _waiting(file, reading, hint)
    if own and file.is_guessed and (not detection.sure or _contradicts(detection, own, sample)):
        if own != detection.charset:
            reason = _("its rule says {charset}, but {reading}")
            reading = reason.format(charset=own.name, reading=reading)
        hint = _("`init` guessed that rule; pass --accept PATH to follow it, or add your own rule")
        if detection.sure and detection.charset:  # To follow the rule would garble the text.
            hint = suggest_charset(detection.charset.name, file.conversion.from_git)
        return _waiting(file, reading, hint)
    if detection.doubt:
        hint = _("pass --accept PATH if the first reading is right, or else type the line again")
        waiting = _waiting(file, describe_doubt(detection.doubt), hint)
        return attrs.evolve(waiting, line=detection.doubt.number)
    return None


def _by_rule(
    file: RuledFile,
    own: Charset,
    chunks: Iterable[bytes],
    sample: Sample,
    detection: Detection,
    report: Report,
) -> list[Origin]:
    verdict = verdict_on(chunks, file.conversion)
    if sample.charset and verdict.finding in _DISBELIEVED:
        if problem := verdict_problem(verdict, file.conversion):
            hint = _("it is converted from what it is, and its rule is corrected")
            report(attrs.evolve(problem, hint=hint, paths=(file.path,)))
        return [Origin(sample.charset)]
    if sample.charset and sample.charset.name.endswith("-BOM"):
        return [Origin(sample.charset)]
    if not has_plain_lines(own):
        return [Origin(own)]
    found = [each.charset for each in detection.readings if own in detection.others]
    others = (*detection.others, *found) or (UTF_8,)
    by_line = Origin(own, others)
    if _contradicts(detection, own, sample):
        message = _("its rule says {charset}, but {reading}")
        message = message.format(charset=own.name, reading=describe(detection))
        hint = _("the rule is followed; if it is wrong, correct it before you convert")
        report(warning("wrong-charset", message, hint, file.path))
    elif verdict.finding in (Finding.UTF8_LINE, Finding.OTHER_MARK) or detection.others:
        return [by_line]
    return [Origin(own), by_line]


def _contradicts(detection: Detection, own: Charset, sample: Sample) -> bool:
    if detection.kind is not ContentKind.LEGACY or not detection.sure or own in detection.others:
        return False
    is_alike = reads_alike(sample, own, detection.readings[0].charset)
    return not (is_alike or detection._replace(others=()).allows(own))


def _waiting(file: RuledFile, reason: str, hint: str) -> Problem:
    message = _("it is left alone: {reason}").format(reason=reason)
    return warning("not-converted", message, hint, file.path)
