"""A tree's history of edits, joined to git: the repository around it, and those inside it."""

import contextlib
import functools
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from i18npath.attributes import MT_ATTRS
from i18npath.paths import absolute
from i18npath.problems import OperationError, Report, as_warning, discard
from i18npath.worktree import Directory, load_state, own_errors, unfinished_checkout, workspace
from i18npath.worktree._edits._history import History, unfinished_fix
from i18npath.worktree._edits._journal import Journal
from i18npath.worktree._edits._steps import RealDirectories

if TYPE_CHECKING:
    from i18npath.vcs import Index


@contextlib.contextmanager
def open_history(directory: Directory, report: Report | None) -> Iterator[History]:
    """Hold the tree's lock. A failure that leaves work half done also says how to go on."""
    directory.require()
    try:
        with own_errors(), workspace(directory) as temporary:
            if half_done := unfinished_checkout(load_state(directory)):
                raise OperationError(*half_done)
            follow = functools.partial(_follow_in_git, directory)
            yield History(directory, temporary, follow, report or discard)
    except OperationError as cause:
        advice = map(as_warning, unfinished_fix(directory))
        raise OperationError(*cause.problems, *advice) from None


def indexes(directory: Directory, inner: Iterable[bytes]) -> Iterator[tuple[bytes, "Index"]]:
    """Git is neither needed nor started where there is no `.git`."""
    tops = [b""] if _is_in_git(directory) else []
    tops += [at for at in inner if os.path.lexists(directory.path(at + b"/.git"))]
    for top in tops:
        from i18npath.vcs import find_index

        # Git cannot work in a directory that is spelled in Windows' form for long paths.
        path = os.path.join(absolute(directory.shown), top)
        if index := find_index(path, nested=bool(top)):
            yield top, index


def _is_in_git(directory: Directory) -> bool:
    here = os.path.realpath(absolute(directory.shown))
    while not os.path.lexists(os.path.join(here, b".git")):
        if here == (here := os.path.dirname(here)):
            return False
    return True


def _follow_in_git(directory: Directory, journal: Journal) -> None:
    moves = journal.moves
    rewrites = {moves.moved(link): edit.applied for link, edit in journal.links.items()}
    rewrites[MT_ATTRS.encode()] = journal.rewritten_attributes
    above, real = set[bytes](), RealDirectories(directory)
    for location in [*moves.inverse.names, *rewrites]:
        while (location := location.rpartition(b"/")[0]) and location not in above:
            above.add(location)
    for top, index in indexes(directory, [at for at in sorted(above) if at in real]):
        prefix = top + b"/" if top else b""
        inside = {at[len(prefix) :]: how for at, how in rewrites.items() if at.startswith(prefix)}
        index.follow(moves.beneath(moves.inverse.moved(top)), inside)
