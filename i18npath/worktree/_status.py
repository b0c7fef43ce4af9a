"""How a tree differs from its base, even while some of its files have errors."""

from collections.abc import Collection

import attrs

from i18npath.manifest import Entries, Manifest, ManifestDiff, diff, from_entries
from i18npath.pipeline import Chosen
from i18npath.problems import Problem, Severity


@attrs.frozen
class Status:
    """`undecided` has the paths with errors. `changes` says nothing of those."""

    changes: ManifestDiff
    undecided: tuple[str, ...]
    problems: tuple[Problem, ...]


def status(
    base: Manifest, found: Entries, problems: tuple[Problem, ...], only: Collection[str] | None
) -> Status:
    errors = (problem for problem in problems if problem.severity is Severity.ERROR)
    undecided = sorted({path for problem in errors for path in problem.paths})
    base, now = base if only is None else Chosen(only).part_of(base), from_entries(found)
    if undecided:
        now = Chosen(undecided).overlay(now, base)
    return Status(diff(base, now), tuple(undecided), problems)
