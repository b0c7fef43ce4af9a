"""What speaks against a checkout, beyond what comparing each file with the base can tell."""

import errno
import os
import re
from collections.abc import Iterable, Iterator, Mapping

import attrs

from i18npath.manifest import Manifest
from i18npath.paths import NameConverter, basename, bookkeeping_alias, in_form
from i18npath.pipeline import BatchStore, Changes, Chosen, Settings, Side
from i18npath.portability import check_paths, loose_key
from i18npath.problems import Problem, _, error, os_problem, warning
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._probe import equal_names, refusal

_HIDDEN_NAME = r"/?(\.[^/*?[\\]+)/?"
# Whatever this misses is met when the files are written aside, still before the tree changes.
_DOUBTFUL = rb"(?i)(?:con|prn|aux|nul|com|lpt)|.*[. ]\Z|.{128}"


def only_copies(
    changes: Changes, base: Side, incoming: Manifest, store: BatchStore, remembered: str
) -> list[Problem]:
    """Find the files that would go although a restored or damaged store has lost their content.

    `remembered` is the path of the store that the base was committed to or checked out from.
    """
    doomed = changes.doomed()
    ids = {
        path: id
        for path, found in base.found.items()
        if found.location in doomed
        and (id := base.manifest.files.get(path)) not in (None, incoming.files.get(path))
    }
    lost = store.lost(set(ids.values()), remembered)
    message = _("the store has no intact copy of this file, which the checkout would destroy")
    hint = _("touch the file and commit it, or pass --force to discard it")
    return [error("only-copy", message, hint, path) for path, id in ids.items() if id in lost]


def in_excluded_directories(changes: Changes, setup: Setup) -> Iterator[Problem]:
    """A tool that excludes a hidden directory of the root by name keeps its own files there."""
    matches = (re.fullmatch(_HIDDEN_NAME, pattern) for pattern in setup.settings.exclude)
    names = frozenset(match[1] for match in matches if match)
    touched = [
        *changes.deletes.values(),
        *changes.new_directories,
        *(w.path for w in changes.writes),
    ]
    for top in {path.partition("/")[0] for path in touched} if names else ():
        name = bookkeeping_alias(top, names)
        if name and os.path.isdir(setup.directory.path(name.encode())):
            message = _("this directory is excluded by name, so no checkout may write there")
            hint = _("remove it from the snapshot, or check out without that exclusion")
            yield error("excluded-directory", message, hint, top)


def absent_paths(paths: Iterable[str], *manifests: Manifest) -> Iterator[Problem]:
    for path in paths:
        if not any(path in each.files or path in each.directories for each in manifests):
            message = _("this path is listed, but is in neither the snapshot nor the base")
            hint = _("give the path from the tree's root, with single slashes")
            yield error("listed-but-missing", message, hint, path)


def left_behind(chosen: Chosen, old: Side, new: Side) -> Iterator[Problem]:
    """Find files that stay as they are, and that new rules or settings would then misread."""
    for path in old.files_on_disk():
        if not chosen.reaches(path) and not (path in new.found and new.is_as(old, path)):
            message = _("this file is not listed, but the new rules or settings change it too")
            hint = _("list it too, or check out the whole tree")
            yield error("partial-rules", message, hint, path)


def read_otherwise(strays: list[str], new: Settings, old: Settings) -> Iterator[Problem]:
    """Warn of untracked files that set rules, or that the next commit would read under others."""
    for path in strays:
        if path == ".mt-attrs" or basename(path) == ".gitattributes":
            message = _(
                "this untracked file had no say in the checkout, but will in the next commit"
            )
            hint = _("remove it, or check with `i18npath verify` that it changes nothing")
            yield warning("stray-attributes", message, hint, path)
    now, before = new.environment, old.environment
    if strays and (now.charset, now.name_charset) != (before.charset, before.name_charset):
        message = _(
            "untracked files such as this were not converted, but are now read in the new charset"
        )
        hint = _("commit them under the old charset first, or convert them yourself")
        yield warning("charset-changed", message, hint, min(strays))


def other_form(manifest: Manifest, names: NameConverter) -> Iterator[Problem]:
    for path in manifest.files:
        if in_form(names, path) != path:
            message = _("this name is not in the composed form, so a scan would see it as renamed")
            yield warning("uncomposed-name", message, _("pass --form preserve"), path)
            return


def name_problems(spelled: Mapping[str, bytes], place: bytes, *, windows: bool) -> list[Problem]:
    """Try doubtful names for real in `place`, an empty directory on the tree's file system."""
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
