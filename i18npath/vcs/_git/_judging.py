"""Whether a file's bytes are in the form that the applied rules give it.

Unlike the hosts of `_host_evidence`, git tells a filter of no move or copy, and the filter keeps no
record of each file. So each charset ever applied is a suspect, and blobs are the evidence.
"""

from collections.abc import Collection, Iterable

from i18npath.charsets import UTF_8, Charset
from i18npath.contents import Conversion, likeness, looks_internal, same_external_form
from i18npath.problems import InputError, Problem, Report, _, error, send, warning
from i18npath.vcs._git._readings import Readings
from i18npath.vcs._git._rules import Rules
from i18npath.vcs._git._tracked import Tracked
from i18npath.vcs._remedies import GIT, unsure


def judge(
    path: bytes,
    readings: Readings,
    known: Collection[bytes | None],
    tracked: Tracked,
    wanted: Rules,
    charsets: Iterable[Charset],
    doubts: Iterable[Charset],
    report: Report,
) -> Iterable[bytes]:
    """Return the internal form, or raise `InputError`. To store a `known` blob is always safe."""
    own, coming = tracked.applied.conversion(path), wanted.conversion(path)
    ours = readings.under(own)
    if ours.id in known:
        return ours.content
    is_stale = not same_external_form(own, coming)
    if is_stale and readings.under(coming).id in known:
        return readings.under(coming).content
    rivals = readings.rivals(own, charsets)
    may_be_moved = not known and own.charset is not None
    for charset in rivals:
        for reading in readings.as_charset(charset):
            if reading.id in known or (may_be_moved and tracked.holds(reading.id, charset)):
                report(_still_in(charset))
                return reading.content
    if wanted.errors:
        raise InputError(*wanted.errors)
    if is_stale and readings.under(coming).id != ours.id:
        message = _(".mt-attrs has changed for this file, and the change has not been applied")
        raise InputError(error("rules-not-applied", message, _("run `i18npath git sync`")))
    if suspects := readings.rivals(own, doubts) or _likelier(path, readings, own, rivals, tracked):
        raise InputError(unsure(suspects, own, GIT))
    if ours.id is None:
        raise InputError(*ours.problems)
    send(ours.problems, report)
    return ours.content


def _likelier(
    path: bytes, readings: Readings, own: Conversion, rivals: list[Charset], tracked: Tracked
) -> list[Charset]:
    """Catch what no record can: a file that was moved, copied, or written without the filter."""
    if own.charset is None or not rivals:
        return []
    ours, before = readings.under(Conversion(own.charset)), tracked.words(path)
    found = []
    for charset in rivals:
        evidence = before if tracked.ids(path) else tracked.source_words(charset)
        theirs = readings.under(Conversion(charset))
        scores = [
            likeness(each.content, evidence) if evidence else (0, False) for each in (theirs, ours)
        ]
        # Legacy text is seldom valid UTF-8 by chance, so there a draw is enough.
        is_draw = charset == UTF_8 and scores[0] == scores[1] and ours.id is not None
        if scores[0] > scores[1] or (is_draw and looks_internal(readings.content, own)):
            found.append(charset)
    return found


def _still_in(charset: Charset) -> Problem:
    message = _("the file is still in {charset}, and was read as that").format(charset=charset.name)
    return warning("not-reconverted", message, _("run `i18npath git sync`"))
