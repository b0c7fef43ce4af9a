"""Why a revision's id may differ from that of a clean work tree on it."""

import contextlib
import os
from collections.abc import Iterator

from i18npath._evidence import is_internal
from i18npath.charsets import Environment
from i18npath.contents import NO_CONVERSION
from i18npath.problems import Problem, _, warning
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._running import Location, records
from i18npath.vcs._git._stored import RevisionChecker
from i18npath.vcs._git_revision import SUBMODULE


def work_tree_differences(
    rev: str, environment: Environment, location: Location = "."
) -> list[Problem]:
    repository = Repository(location)
    found = list(_unconverted(repository, rev, environment))
    return found + list(_in_work_tree(repository)) if repository.has_work_tree else found


def _unconverted(repository: Repository, rev: str, environment: Environment) -> Iterator[Problem]:
    message = _("the blob is not in the internal form, so a work tree has another id for the file")
    hint = _("convert it with `git add --renormalize`, or with `i18npath git sync`, and commit")
    with contextlib.closing(Blobs(repository.root)) as blobs:
        rules, files = RevisionChecker(repository, blobs, environment).version(rev)
        for path, id in files.items():
            rule = rules.conversion(path)
            if rule != NO_CONVERSION and not is_internal(blobs.chunks(id), rule):
                yield warning("differs-from-work-tree", message, hint, rules.name(path))


def _in_work_tree(repository: Repository) -> Iterator[Problem]:
    is_sparse = False
    for (tag, mode, *_rest), path in records(repository.git("ls-files", "-z", "--stage", "-t")):
        place = repository.root / os.fsdecode(path)
        is_sparse = is_sparse or (tag == b"S" and not os.path.lexists(place))
        if mode == SUBMODULE and (place / ".git").exists():
            message = _("a revision has none of a submodule's files, but this work tree has them")
            hint = _("exclude the submodule from both, and compare its own revision by itself")
            yield warning("differs-from-work-tree", message, hint, os.fsdecode(path))
    if is_sparse:
        message = _("sparse checkout hides files from this work tree, and perhaps their rules")
        hint = _("run `git sparse-checkout disable` before you compare the two")
        yield warning("differs-from-work-tree", message, hint)
