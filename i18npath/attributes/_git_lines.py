"""The lines of a `.gitattributes` or `.gitignore`, as git reads them."""

import codecs
from collections.abc import Iterator

from i18npath.attributes._glob import depends_on_git_version
from i18npath.attributes._rules import check_size, unmatchable
from i18npath.paths import composed
from i18npath.problems import Problem, Report, _, visible, warning


def git_lines(data: bytes, report: Report) -> Iterator[tuple[int, bytes]]:
    """Yield the numbered lines that are not empty, and say where git would lose some silently."""
    check_size(data)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:2]:
        report(_misread(_("git cannot read a file in UTF-16 or UTF-32, so it has no effect")))
        return
    if b"\r" in (body := data.strip()) and b"\n" not in body:
        report(_misread(_("git does not end a line at CR, so it reads this file as one line")))
    has_nul = b"\0" in data
    if has_nul:
        first = data.count(b"\n", 0, data.index(b"\0")) + 1
        report(_misread(_("git ignores the rest of a line after a NUL byte"), first))
    for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).split(b"\n"), 1):
        if line := line.removesuffix(b"\r"):
            yield number, line.partition(b"\0")[0] if has_nul else line


def git_pattern(raw: bytes, line: int, report: Report) -> str:
    """Decode and compose a pattern, as the names that it will meet are."""
    try:
        pattern = raw.decode()
    except UnicodeDecodeError:
        pattern = raw.decode("utf-8", "surrogateescape")
        report(unmatchable(pattern, _("names are matched in UTF-8; save this file as UTF-8"), line))
    if depends_on_git_version(pattern):
        message = _("the ** in '{pattern}' counts as *, though git before 2.52 lets it match /")
        hint = _("write * for part of a name, or /**/ for any directories")
        text = message.format(pattern=visible(pattern))
        report(warning("ambiguous-pattern", text, hint, line=line))
    return composed(pattern)


def _misread(message: str, line: int = 1) -> Problem:
    hint = _("save the file as UTF-8 text with LF or CRLF line ends")
    return warning("ignored-by-git", message, hint, line=line)
