"""What went wrong, where, and what to do about it."""

import enum
import re
from collections.abc import Callable, Iterable
from typing import TypedDict, Unpack

import attrs

from i18npath.problems._gettext import _
from i18npath.problems._visible import escape, printable, visible


class Severity(enum.StrEnum):
    ERROR = "error"
    WARNING = "warning"


@attrs.frozen
class Problem:
    """One finding. `code` is stable and never translated; `message` and `hint` are for people.

    `paths` are exact, with undecodable bytes as surrogate escapes. `line` and `column`, in
    characters, count from 1, and `offset`, in bytes, from 0. `targets` names the file systems
    concerned, where only some are.
    """

    code: str
    severity: Severity
    message: str
    hint: str
    paths: tuple[str, ...] = ()
    line: int | None = None
    offset: int | None = None
    targets: tuple[str, ...] = ()
    column: int | None = attrs.field(default=None, kw_only=True)

    def __str__(self) -> str:
        label = _("error") if self.severity is Severity.ERROR else _("warning")
        place = ", ".join(visible(path) or "." for path in self.paths)
        if self.line is not None:
            place = f"{place}:{self.line}" if place else _("line {line}").format(line=self.line)
            place += "" if self.column is None else f":{self.column}"
        parts = (f"{label}[{self.code}]", place, printable(self.message))
        hint = _("hint: {hint}").format(hint=printable(self.hint))
        return f"{': '.join(part for part in parts if part)}\n  {hint}"

    def to_json(self) -> dict[str, object]:
        """Return the problem as JSON data; its position appears only where known."""
        position = {"line": self.line, "column": self.column, "offset": self.offset}
        return {
            "code": self.code,
            "severity": self.severity.value,
            "paths": [encodable(path) for path in self.paths],
            "targets": list(self.targets),
            "message": encodable(self.message),
            "hint": encodable(self.hint),
        } | {key: value for key, value in position.items() if value is not None}


Report = Callable[[Problem], object]
"""Where a converter sends its warnings; `list.append` will do."""


class _Where(TypedDict, total=False):
    line: int | None
    column: int | None
    offset: int | None
    targets: tuple[str, ...]


def error(code: str, message: str, hint: str, *paths: str, **place: Unpack[_Where]) -> Problem:
    return Problem(code, Severity.ERROR, message, hint, paths, **place)


def warning(code: str, message: str, hint: str, *paths: str, **place: Unpack[_Where]) -> Problem:
    return Problem(code, Severity.WARNING, message, hint, paths, **place)


def discard(_problem: Problem) -> None:
    """The `Report` for warnings that nobody asked for."""


def send(problems: Iterable[Problem], report: Report | None) -> None:
    for problem in problems:
        (report or discard)(problem)


def located(problems: Iterable[Problem], path: str) -> list[Problem]:
    """Name the file in problems from a converter or parser, which sees only its bytes."""
    return [each if each.paths else attrs.evolve(each, paths=(path,)) for each in problems]


def as_warning(problem: Problem) -> Problem:
    return attrs.evolve(problem, severity=Severity.WARNING)


def has_errors(problems: Iterable[Problem]) -> bool:
    return any(problem.severity is Severity.ERROR for problem in problems)


def in_order(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """Sort by place and drop repeats, so that a report never depends on the order of work."""
    return tuple(
        sorted(
            set(problems),
            key=lambda p: (p.paths, p.line or 0, p.column or 0, p.code, p.message, p.targets),
        )
    )


def encodable(text: str) -> str:
    """Escape lone surrogates, which UTF-8 cannot hold."""
    return re.sub("[\ud800-\udfff]", lambda found: escape(found[0]), text)
