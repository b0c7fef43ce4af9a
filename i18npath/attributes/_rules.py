"""What the parsers produce, and the limits that they share."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVar

from i18npath.attributes._glob import is_literal, is_well_formed
from i18npath.problems import InputError, Problem, Report, _, error, limit_size, visible, warning

MAX_FILE_BYTES = 16 << 20
MAX_PATTERN_LENGTH = 4096
MAX_GLOB_CHARACTERS = 100_000
"""In all the patterns of one file that have wildcards. Exact paths do not count."""

Setting = tuple[str, str | bool | None, int | None]
"""A key, its value and its line. Git's `key`, `-key` and `!key` give True, False and None."""

InForce = dict[str, tuple[str | bool, str | None, int | None]]
"""The attributes of one path: for each key its value, file and line."""


class Pattern(Protocol):
    @property
    def pattern(self) -> str: ...
    @property
    def exact(self) -> bool: ...
    @property
    def line(self) -> int | None: ...
    @property
    def effect(self) -> Hashable:
        """Of two rules with the same effect, the later leaves nothing of the earlier."""


class Rule(NamedTuple):
    """One pattern, composed, with its settings. `source` is None for an embedder's rule.

    `place` counts the patterns of a `.mt-attrs`, unusable ones too, since a line may hold several.
    """

    pattern: str
    exact: bool
    settings: tuple[Setting, ...]
    source: str | None
    line: int | None
    place: int = 0

    @property
    def effect(self) -> Hashable:
        return self.pattern, tuple(setting[0] for setting in self.settings)


P = TypeVar("P", bound=Pattern)


def check_size(data: bytes) -> None:
    limit_size(data, MAX_FILE_BYTES)


def usable(rules: Iterable[P], report: Report) -> Iterator[P]:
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


def collected(rules: Iterable[P], problems: list[Problem]) -> list[P]:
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
