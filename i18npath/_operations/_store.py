"""`store forget` and `store gc`, which have to respect the work trees that use a store."""

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from i18npath._operations._local_tree import LocalTree, enclosing
from i18npath.paths import exact_text, long_path
from i18npath.problems import OperationError, Problem, _, error, visible, warning
from i18npath.worktree import Directory, load_state

if TYPE_CHECKING:
    from i18npath.store import SQLiteStore


class Collection(NamedTuple):
    """What `store gc` deleted, by how many bytes the file shrank, and what it had to keep."""

    contents: int
    size: int
    problems: list[Problem]


def forget(store: "SQLiteStore", name: str) -> str:
    """Forget a snapshot, or a work tree that no longer uses the store, and return its full name."""
    from i18npath.store import Upkeep

    upkeep, root = Upkeep(store), long_path(name)
    if root not in dict(upkeep.trees()):
        return upkeep.forget(name)
    if _uses(root, store):
        message = _("this work tree still uses the store, so its base has to stay")
        hint = _("commit or check out something else there, or delete the work tree")
        raise OperationError(error("work-tree-in-use", message, hint, name))
    upkeep.forget_tree(root)
    return exact_text(root)


def collect(store: "SQLiteStore", here: LocalTree) -> Collection:
    """Free the space of all that no snapshot, work tree or host needs."""
    from i18npath.store import Upkeep

    upkeep = Upkeep(store)
    # A store of version 1 did not note its work trees, so those that can be found are asked too.
    owner = os.path.dirname(os.path.dirname(long_path(store.path)))
    roots = {owner, here.directory.root, *(root for root, _base in upkeep.trees() if root)}
    freed = upkeep.collect(text for root in sorted(roots) for text in _bases(root))
    listed = {snapshot.snapshot_id for snapshot in store.snapshots()}
    problems = []
    for root, base in upkeep.trees():
        if base not in listed and root and not _uses(root, store):
            message = _("the base {id} was kept for this work tree, which may only have moved")
            hint = _("if it is gone for good, name its path to `i18npath store forget`")
            problems.append(
                warning("work-tree-gone", message.format(id=base[:12]), hint, exact_text(root))
            )
    return Collection(*freed, problems)


def git_clean_notice(tree: LocalTree) -> str | None:
    """Say, before a first commit makes the default store, that git would take it for litter."""
    if tree.known_store is not None or enclosing(tree.root, (b".git",)) is None:
        return None
    notice = _(
        "note: `git clean -x` would delete {store} and every snapshot in it; "
        "name a store outside the work tree with --store to keep them safe"
    )
    return notice.format(store=visible(os.path.normpath(tree.default_store)))


def _bases(root: bytes) -> Iterator[bytes]:
    if state := load_state(Directory(root)):
        yield state.base_text or b""
        yield from (each.text for each in state.unfinished)


def _uses(root: bytes, store: "SQLiteStore") -> bool:
    state = load_state(Directory(root))
    with contextlib.suppress(OSError):
        if state is not None and state.store is not None:
            return os.path.samefile(os.path.join(root, os.fsencode(state.store)), store.path)
    return False
