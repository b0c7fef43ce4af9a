"""Will this very file system hold a manifest's names? Doubtful ones are tried for real."""

import errno
import re
from collections.abc import Iterator, Mapping

import attrs

from i18npath.paths import basename
from i18npath.portability import check_paths, loose_key
from i18npath.problems import Problem, _, error, os_problem
from i18npath.worktree._state._probe import equal_names, refusal

# Whatever this misses is met when the files are written aside, still before the tree changes.
_DOUBTFUL = rb"(?i)(?:con|prn|aux|nul|com|lpt)|.*[. ]\Z|.{128}"


def name_problems(spelled: Mapping[str, bytes], place: bytes, *, windows: bool) -> list[Problem]:
    """`place` is an empty directory on the file system that the tree goes to."""
    first: dict[str, str] = {}
    alike: dict[str, list[str]] = {}
    doubtful = []
    is_doubtful = re.compile(_DOUBTFUL, re.DOTALL).match
    for path, location in spelled.items():
        above, slash, name = path.rpartition("/")
        key = loose_key(name)
        other = (
            first.setdefault(path if key == name else above + slash + key, path) if path else path
        )
        if other is not path:
            alike.setdefault(other, [other]).append(path)
        if is_doubtful(location, location.rfind(b"/") + 1):
            doubtful.append(path)
    problems = list(_refused_by_windows(doubtful)) if windows else []
    for paths in alike.values():
        by_raw = {_raw(spelled[path]): path for path in paths}
        for raws in equal_names(place, list(by_raw)):
            message = _("this file system takes these names for one")
            hint = _("rename it where the tree was committed, or use another file system")
            problems.append(
                error("name-collision", message, hint, *sorted(map(by_raw.__getitem__, raws)))
            )
    for path in () if windows else doubtful:
        if cause := refusal(place, _raw(spelled[path])):
            problems.append(_refused(cause, path))
    return problems


def _raw(location: bytes) -> bytes:
    return location.rpartition(b"/")[2]


def _refused(cause: OSError, path: str) -> Problem:
    if cause.errno in (errno.ENOSPC, errno.EDQUOT):
        return os_problem(cause, path)
    message = _("this file system refuses the name: {reason}").format(reason=cause.strerror)
    hint = _("rename it where the tree was committed, or use another file system")
    return error("name-refused", message, hint, path)


def _refused_by_windows(paths: list[str]) -> Iterator[Problem]:
    # A long path would let us create `aux.c` or `notes.`, which other programs could not open.
    for path in paths:
        for problem in check_paths([basename(path)], "ntfs", lookalikes=False):
            if problem.targets:
                yield attrs.evolve(problem, paths=(path,))
