"""Each file's charset and line ends, proved by converting the whole file as a commit would."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import attrs

from i18npath._evidence import (
    SHORT,
    CharsetReading,
    ContentKind,
    Detection,
    git_name,
    is_dense,
    judged_internal,
    line_blocks,
    may_be_noise,
)
from i18npath.charsets import Charset, LineEnd, is_legacy, supersets
from i18npath.contents import BITS, NUL, Conversion, unify
from i18npath.pipeline import head
from i18npath.problems import InputError, Problem, _

# The charsets whose line ends can be found only by decoding.
WIDE = ("UTF-16", "UTF-32")


@attrs.frozen
class DetectedFile:
    """A file as it is on disk. `charset` is `None` if it is binary, or if no candidate reads it.

    `readings` come best first. `unconverted` maps "charset" or "lineend" to the reason why the
    rules leave that alone.
    """

    path: str
    is_binary: bool = False
    charset: Charset | None = None
    line_ends: tuple[LineEnd, ...] = ()
    sure: bool = True
    readings: tuple[CharsetReading, ...] = ()
    unconverted: Mapping[str, str] = attrs.field(factory=dict, hash=False)


class TryOut(NamedTuple):
    """What came of converting a file. `line_ends` is `None` if it is not text when read so."""

    problems: Sequence[Problem]
    line_ends: tuple[LineEnd, ...] | None


def try_out(chunks: Iterable[bytes], conversion: Conversion) -> TryOut:
    problems: list[Problem] = []
    try:
        # An iterator, since a second reading would only serve to word a hint.
        ends = line_ends_in(judged_internal(iter(chunks), conversion, problems.append))
    except InputError as cause:
        return TryOut([*cause.problems, *problems], None)
    return TryOut(problems, ends)


def line_ends_in(chunks: Iterable[bytes]) -> tuple[LineEnd, ...] | None:
    """Return the kinds of line end, or `None` if there is a NUL."""
    seen = 0
    for chunk in line_blocks(chunks):
        seen |= unify(chunk)[1]
    return None if seen & NUL else tuple(end for end, bit in BITS.items() if seen & bit)


def prove(path: str, chunks: Iterable[bytes], found: Detection, *, for_git: bool) -> DetectedFile:
    if found.kind is ContentKind.BINARY:
        return DetectedFile(path, is_binary=True)
    start = head(chunks, SHORT) if found.kind is ContentKind.LEGACY else b""
    # Random bytes come back from a trial too, but another line end would destroy them.
    if is_dense(start) and may_be_noise(start, found):
        reasons = dict.fromkeys(("charset", "lineend"), _("it may be a key or other binary data"))
        return DetectedFile(path, False, found.charset, (), False, found.readings, reasons)
    charset, reason, ends = _proved_charset(chunks, found, for_git=for_git)
    reasons = {"charset": reason} if reason else {}
    is_wide = charset is not None and charset.name.startswith(WIDE)
    if is_wide and (reason or ends is None):
        reasons["lineend"] = _("its line ends cannot be found without its charset")
    elif ends is None and (ends := line_ends_in(chunks)) is None:
        return DetectedFile(path, is_binary=True)
    elif len(ends) > 1:
        names = _(" and ").join(end.name for end in ends)
        reasons["lineend"] = _("its line ends are {names}").format(names=names)
    elif for_git and ends == (LineEnd.CR,):
        reasons["lineend"] = _("git cannot convert line ends that are CR alone")
    if found.doubt and found.sure:
        found = found._replace(sure=False, readings=(found.doubt.own, found.doubt.other))
    return DetectedFile(path, False, charset, ends or (), found.sure, found.readings, reasons)


def _proved_charset(
    chunks: Iterable[bytes], found: Detection, *, for_git: bool
) -> tuple[Charset | None, str | None, tuple[LineEnd, ...] | None]:
    """Return the charset, the reason not to convert it if there is one, and the line ends."""
    charset = found.charset
    if charset is None:
        return None, _("no candidate charset reads it"), None
    if found.others:
        names = _(" and ").join(each.name for each in (charset, *found.others))
        return charset, _("it has lines in {names}").format(names=names), None
    if for_git and git_name(charset) is None:
        return charset, _("git has no name for {charset}").format(charset=charset.name), None
    # A mark with no text after it does not come back.
    is_utf8 = charset.name.startswith("UTF-8") and head(chunks, len(BOM_UTF8)) != BOM_UTF8
    if found.kind is ContentKind.ASCII or (is_utf8 and not found.is_damaged):
        return charset, None, None
    # The sample may have missed the one character that needs a larger table.
    objections = []
    larger = supersets(charset) if is_legacy(charset) else ()
    for each in (charset, *(filter(git_name, larger) if for_git else larger)):
        trial = try_out(chunks, Conversion(each, from_git=for_git))
        if not trial.problems:
            return each, None, trial.line_ends
        objections.append(trial.problems[0])
    line, message = objections[0].line, objections[0].message
    return (
        charset,
        _("line {line}: {cause}").format(line=line, cause=message) if line else message,
        None,
    )
