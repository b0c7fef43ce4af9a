"""Each file's form on disk, proved by converting the whole file as a commit would."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

from i18npath._evidence._detection import ContentKind, Detection, Reading, git_name, line_blocks
from i18npath._evidence._judge import judged_internal
from i18npath.charsets import Charset, LineEnd, is_legacy, supersets
from i18npath.contents import Conversion
from i18npath.contents._line_ends import BITS, NUL, unify
from i18npath.problems import InputError, Problem, _


class Omission(NamedTuple):
    """Why a file's `charset` or `lineend` is left unconverted."""

    aspect: str
    reason: str


@attrs.frozen
class FileForm:
    """A file as it is on disk. `charset` is `None` if it is binary, or if no candidate reads it.

    `lineend` is `None` unless the file has exactly one kind; `line_ends` lists the kinds.
    """

    path: str
    kind: ContentKind
    charset: Charset | None = None
    line_ends: tuple[LineEnd, ...] = ()
    sure: bool = True
    readings: tuple[Reading, ...] = ()
    omissions: tuple[Omission, ...] = ()

    @property
    def lineend(self) -> LineEnd | None:
        return self.line_ends[0] if len(self.line_ends) == 1 else None

    def omits(self, aspect: str) -> bool:
        return self.kind is ContentKind.BINARY or any(
            each.aspect == aspect for each in self.omissions
        )


class Trial(NamedTuple):
    """What came of converting a file. `line_ends` is `None` if it is not text in that form."""

    problems: Sequence[Problem]
    line_ends: tuple[LineEnd, ...] | None


def try_out(chunks: Iterable[bytes], conversion: Conversion) -> Trial:
    problems: list[Problem] = []
    try:
        # An iterator, since a second reading would only serve to word a hint.
        ends = line_ends_in(judged_internal(iter(chunks), conversion, problems.append))
    except InputError as cause:
        return Trial([*cause.problems, *problems], None)
    return Trial(problems, ends)


def line_ends_in(chunks: Iterable[bytes]) -> tuple[LineEnd, ...] | None:
    """Return the kinds of line end, or `None` if there is a NUL."""
    seen = 0
    for chunk in line_blocks(chunks):
        seen |= unify(chunk)[1]
    return None if seen & NUL else tuple(end for end, bit in BITS.items() if seen & bit)


def find_form(path: str, chunks: Iterable[bytes], found: Detection, *, for_git: bool) -> FileForm:
    if found.kind is ContentKind.BINARY:
        return FileForm(path, ContentKind.BINARY)
    charset, reason, ends = _proved_charset(chunks, found, for_git=for_git)
    omissions = [Omission("charset", reason)] if reason else []
    is_wide = charset is not None and charset.name.startswith(("UTF-16", "UTF-32"))
    if is_wide and (reason or ends is None):
        omissions.append(
            Omission("lineend", _("its line ends cannot be found without its charset"))
        )
    elif ends is None and (ends := line_ends_in(chunks)) is None:
        return FileForm(path, ContentKind.BINARY)
    elif len(ends) > 1:
        names = _(" and ").join(end.name for end in ends)
        omissions.append(Omission("lineend", _("its line ends are {names}").format(names=names)))
    elif for_git and ends == (LineEnd.CR,):
        omissions.append(Omission("lineend", _("git cannot convert line ends that are CR alone")))
    return FileForm(
        path, found.kind, charset, ends or (), found.sure, found.readings, (*omissions,)
    )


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
    if found.kind is ContentKind.ASCII or (
        charset.name.startswith("UTF-8") and not found.is_damaged
    ):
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
