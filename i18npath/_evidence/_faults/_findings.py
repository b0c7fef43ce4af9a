"""One file's findings: no more than a reader can use, and none that an earlier version had."""

import collections
from collections.abc import Hashable, Iterable

import attrs

from i18npath.problems import Problem, _

MOST_PLACES = 50
"""For each code in each file."""

Marks = collections.Counter[tuple[str, int | None]]
"""Findings less their places, which move with every edit."""


class Findings:
    """`known` are the marks of findings to leave out."""

    def __init__(self, known: Marks | None = None) -> None:
        self._known = Marks(known)
        self._kept: dict[str, list[Problem]] = {}

    def add(self, problem: Problem, subject: Hashable = None) -> None:
        """`subject` is the text at fault. Without one, the fault is the whole file's."""
        mark = _mark(problem, subject)
        if self._known[mark] > 0:
            self._known[mark] -= subject is not None
        elif self.wants(problem.code):
            self._kept.setdefault(problem.code, []).append(problem)

    def wants(self, code: str) -> bool:
        return len(self._kept.get(code, ())) <= MOST_PLACES

    def problems(self, path: str) -> Iterable[Problem]:
        for kept in self._kept.values():
            for number, problem in enumerate(kept[:MOST_PLACES], 1):
                message = problem.message
                if number == MOST_PLACES < len(kept):
                    more = _("{problem}; only the first {count} such places are shown")
                    message = more.format(problem=message, count=MOST_PLACES)
                yield attrs.evolve(problem, message=message, paths=(path,))


class Marking(Findings):
    """Notes the mark of every finding, however many there are."""

    def __init__(self) -> None:
        super().__init__()
        self.marks = Marks()

    def add(self, problem: Problem, subject: Hashable = None) -> None:
        self.marks[_mark(problem, subject)] += 1


def _mark(problem: Problem, subject: Hashable) -> tuple[str, int | None]:
    return problem.code, None if subject is None else hash(subject)
