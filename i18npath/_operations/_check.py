"""`check`: find the names that would keep a tree from being checked out elsewhere."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from i18npath._disk import write_atomically
from i18npath._operations._inputs import prerequisite, read_file, read_paths, with_slashes
from i18npath._operations._sources import OpenSource, inner_repositories
from i18npath.pipeline import PathList, Settings, legacy_doubts, list_names
from i18npath.portability import MAX_BASELINE_BYTES, Baseline, Profile, check_paths
from i18npath.problems import (
    OperationError,
    Problem,
    _,
    codes,
    error,
    in_order,
    os_problem,
    visible,
)


class Listed(NamedTuple):
    """With `is_bare`, a directory may be listed without its slash, as `find` does."""

    found: PathList[str | bytes]
    settings: Settings
    is_bare: bool = False


def from_source(source: OpenSource, profiles: Sequence[Profile]) -> Listed:
    for_widget = any(profile.name == "widget" for profile in profiles)
    with prerequisite(source.name):
        return Listed(source.paths(for_widget=for_widget), source.settings)


def from_index(settings: Settings) -> Listed:
    from i18npath.vcs import staged_paths

    staged = staged_paths()
    paths, problems = list_names(staged, settings)
    return Listed(PathList(paths, problems + inner_repositories(staged)), settings)


def from_stdin(settings: Settings, *, nul: bool) -> Listed:
    paths = with_slashes(read_paths("-", nul=nul), settings.names)
    # `find .` names the root itself: first, or with -depth last.
    roots = ("", ".") if paths and isinstance(paths[0], str) else (b"", b".")
    if paths and (paths[0] in roots or paths[-1] in roots):
        paths = [path for path in paths if path not in roots]
    return Listed(list_names(paths, settings), settings, is_bare=True)


def check_names(
    listed: Listed, profiles: Sequence[Profile], *, root_length: int = 0, ignore: Iterable[str] = ()
) -> tuple[Problem, ...]:
    (paths, problems), ignored = listed.found, frozenset(ignore)
    found = check_paths(
        paths,
        profiles,
        name_charset=listed.settings.environment.name_charset,
        root_length=root_length,
        lookalikes="lookalike-names" not in ignored,
        bare_directories=listed.is_bare,
    )
    everything = [*problems, *legacy_doubts(paths, listed.settings.names), *found]
    return in_order(problem for problem in everything if problem.code not in ignored)


def finding_codes(values: Sequence[str]) -> set[str]:
    """Read the values of `--ignore`."""
    given = {code.strip().lower() for value in values for code in value.split(",")} - {""}
    known = [code.name for code in codes().values() if code.is_finding] if given else []
    if unknown := sorted(given.difference(known)):
        raise OperationError(*(_unknown_code(code, known) for code in unknown))
    return given


def _unknown_code(code: str, known: list[str]) -> Problem:
    import difflib

    nearest = difflib.get_close_matches(code[:100], known) or sorted(known)
    message = _("`check` has no finding with the code '{code}'").format(code=visible(code))
    hint = _("use a value such as {choices}").format(choices=", ".join(nearest))
    return error("unknown-code", message, hint)


def read_baseline(path: str) -> Baseline:
    if not os.path.lexists(path):
        message, hint = _("there is no such baseline"), _("make it with --write-baseline")
        raise OperationError(error("invalid-baseline", message, hint, path))
    with prerequisite(path):
        return Baseline.parse(read_file(os.path.join(".", path), MAX_BASELINE_BYTES + 1))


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
