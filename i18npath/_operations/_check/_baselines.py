"""A baseline's file, and what a baseline does to the findings."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from i18npath._disk import write_atomically
from i18npath._operations._check._policy import Policy, is_allowed
from i18npath._operations._inputs import prerequisite, read_file
from i18npath.portability import (
    MAX_BASELINE_BYTES,
    Accepted,
    Baseline,
    can_find_lookalikes,
    unmatched,
)
from i18npath.problems import OperationError, Problem, _, codes, error, os_problem, warning


def read_baseline(path: str, read: Callable[[str, int], bytes] = read_file) -> Baseline:
    try:
        with prerequisite(path):
            return Baseline.parse(read(os.path.join(".", path), MAX_BASELINE_BYTES + 1))
    except FileNotFoundError:
        message, hint = _("there is no such baseline"), _("make it with --write-baseline")
        raise OperationError(error("invalid-baseline", message, hint, path)) from None


def stale_entries(
    baseline: Baseline, problems: Sequence[Problem], policy: Policy
) -> Iterator[Problem]:
    """An entry that outlives its problem would let the same problem come back unseen."""
    for entry in (each for each in unmatched(baseline, problems) if _was_sought(each, policy)):
        message = _("the baseline accepts {code} here, which no longer applies")
        hint = _("remove the entry, or run --write-baseline again")
        yield warning("stale-baseline", message.format(code=entry.code), hint, *sorted(entry.paths))


def _was_sought(entry: Accepted, policy: Policy) -> bool:
    code = codes().get(entry.code)
    if code is None or is_allowed(policy, entry.code, entry.paths):
        return False
    if entry.targets and not entry.targets <= {profile.name for profile in policy.target}:
        return False
    if entry.code == "lookalike-names":
        return can_find_lookalikes()
    return policy.contents or code.topic != "Contents"


def write_baseline(path: str, problems: Iterable[Problem]) -> Baseline:
    baseline = Baseline.of(problem for problem in problems if codes()[problem.code].is_finding)
    # A slip such as `--write-baseline project.zip` must not cost the file.
    if os.path.exists(path) and not (os.path.isfile(path) and _is_replaceable(path)):
        message = _("this exists and is not a baseline, so it was left alone")
        raise OperationError(error("invalid-baseline", message, _("name another file"), path))
    try:
        write_atomically(os.fsencode(os.path.realpath(path)), [baseline.format().encode()])
    except OSError as cause:
        raise OperationError(os_problem(cause, path)) from None
    return baseline


def _is_replaceable(path: str) -> bool:
    """An empty file, or a baseline even in UTF-16 or with a merge conflict in it."""
    start = read_file(os.path.join(".", path), 4096)
    return not start or b"i18npath-baseline" in start.replace(b"\0", b"").lower()
