"""A tree's history of edits, joined to git: the repository around it, and those inside it."""

import contextlib
import functools
import os
from collections.abc import Iterable, Iterator

from i18npath import vcs
from i18npath._operations._local_tree import enclosing
from i18npath.attributes import MT_ATTRS
from i18npath.charsets import Environment
from i18npath.paths import AnyPath, absolute
from i18npath.problems import OperationError, Report, as_warning, discard, send
from i18npath.worktree import (
    Directory,
    EditHistory,
    Journal,
    RealDirectories,
    load_state,
    own_errors,
    unfinished_checkout,
    unfinished_fix,
    workspace,
)


def edited_directory(root: AnyPath | None) -> Directory:
    """A journal holds all that it needs, so no setting is read."""
    return Directory((enclosing() or ".") if root is None else root)


@contextlib.contextmanager
def open_history(directory: Directory, report: Report | None) -> Iterator[EditHistory]:
    """Hold the tree's lock. A failure that leaves work half done also says how to go on."""
    directory.require()
    try:
        with own_errors(), workspace(directory) as temporary:
            if half_done := unfinished_checkout(load_state(directory)):
                raise OperationError(*half_done)
            report = report or discard
            follow = functools.partial(_follow_in_git, directory, report=report)
            yield EditHistory(directory, temporary, follow, report)
    except OperationError as cause:
        advice = map(as_warning, unfinished_fix(directory))
        raise OperationError(*cause.problems, *advice) from None


def indexes(directory: Directory, inner: Iterable[bytes]) -> Iterator[tuple[bytes, "vcs.Index"]]:
    """Git is neither needed nor started where there is no `.git`."""
    tops = [b""] if enclosing(os.path.realpath(directory.shown), (b".git",)) else []
    tops += [at for at in inner if os.path.lexists(directory.path(at + b"/.git"))]
    for top in tops:
        # Git cannot work in a directory that is spelled in Windows' form for long paths.
        path = os.path.join(absolute(directory.shown), top)
        if index := vcs.find_index(path, nested=bool(top)):
            yield top, index


def filter_environment(directory: Directory) -> Environment | None:
    """Return the settings of our git filter, if it is installed here. Its rules must be applied."""
    repository = _filtered(directory)
    return None if repository is None else vcs.applied_environment(repository)


def _filtered(directory: Directory) -> "vcs.Repository | None":
    if not os.path.lexists(directory.path(b".git")) or not any(indexes(directory, ())):
        return None
    repository = vcs.Repository(absolute(directory.shown))
    return repository if repository.is_installed else None


def _follow_in_git(directory: Directory, journal: Journal, report: Report) -> None:
    if journal.contents:
        # Tell our git filter that the rewritten files are as the new rules say.
        if MT_ATTRS.encode() in journal.contents and (repository := _filtered(directory)):
            send(map(as_warning, vcs.accept_rewritten(repository, journal.contents)), report)
        return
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
