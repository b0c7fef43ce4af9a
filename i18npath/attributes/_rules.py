"""What the parsers of rule files produce, and the limits and readers that they share."""

import codecs
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from i18npath.attributes._glob import depends_on_git_version, is_literal, is_well_formed
from i18npath.paths import composed
from i18npath.problems import InputError, Problem, Report, _, error, limit_size, visible, warning

MAX_FILE_BYTES = 16 << 20
MAX_PATTERN_LENGTH = 4096
MAX_GLOB_CHARACTERS = 100_000
"""In all the patterns of one file that have wildcards. Exact paths do not count."""

Setting = tuple[str, str | bool | None, int | None]
"""A key, its value and its line. Git's `key`, `-key` and `!key` give True, False and None."""

InForce = dict[str, tuple[str | bool, str | None, int | None]]
"""The attributes of one path: for each key its value, file and line."""

Matches = tuple[int, ...]
"""The numbers of the patterns that match one name, in no order."""


class Rule(NamedTuple):
    """One pattern, composed, with its settings. `source` is None for an embedder's rule.

    `place` counts the patterns of a `.mt-attrs`, unusable ones too, since a line may hold several.
    A rule that excludes has no settings, but the `text` that it was written as, with any ! and /.
    """

    pattern: str
    exact: bool
    settings: tuple[Setting, ...]
    source: str | None
    line: int | None
    place: int = 0
    text: str = ""

    @property
    def effect(self) -> Hashable:
        """Of two rules with the same effect, the later leaves nothing of the earlier."""
        return self.pattern, self.text, tuple(setting[0] for setting in self.settings)


def check_size(data: bytes) -> None:
    limit_size(data, MAX_FILE_BYTES)


def usable(rules: Iterable[Rule], report: Report) -> Iterator[Rule]:
    """Pass on the rules that a matcher can take, and enforce the limits on patterns."""
    characters = 0
    for rule in rules:
        if rule.exact or is_literal(rule.pattern):
            yield rule
            continue
        characters += len(rule.pattern)
        if len(rule.pattern) > MAX_PATTERN_LENGTH:
            message = _("a pattern is longer than {limit} characters")
            raise _too_much(message.format(limit=MAX_PATTERN_LENGTH), rule.line)
        if characters > MAX_GLOB_CHARACTERS:
            message = _("the patterns with wildcards have more than {limit} characters in all")
            raise _too_much(message.format(limit=MAX_GLOB_CHARACTERS), rule.line)
        if is_well_formed(rule.pattern):
            yield rule
        else:
            hint = _("close each [, check the names of classes, and write a literal [ as \\[")
            report(unmatchable(rule.pattern, hint, rule.line))


def collected(rules: Iterable[Rule], problems: list[Problem]) -> list[Rule]:
    """Return the usable rules, or none if reading them fails. Either way `problems` says why."""
    try:
        return list(usable(rules, problems.append))
    except InputError as refusal:
        problems += refusal.problems
        return []


def unmatchable(pattern: str, hint: str, line: int | None) -> Problem:
    message = _("'{pattern}' can match no file").format(pattern=visible(pattern))
    return warning("unmatchable-pattern", message, hint, line=line)


def directory_pattern(pattern: str, line: int | None) -> Problem:
    hint = _("write '{pattern}**' for the files in a directory").format(pattern=visible(pattern))
    return unmatchable(pattern, hint, line)


def component_problem(pattern: str, line: int | None) -> Problem | None:
    if {"", ".", ".."}.isdisjoint(pattern.removeprefix("/").split("/")):
        return None
    return unmatchable(pattern, _("leave out ./, ../ and doubled slashes"), line)


def _too_much(message: str, line: int | None) -> InputError:
    hint = _("check that this is the right file, or use fewer and shorter patterns")
    return InputError(error("limit-exceeded", message, hint, line=line))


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
