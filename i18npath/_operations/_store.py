"""`store forget` and `store gc`, which have to respect the work trees that use a store."""

import contextlib
import os
from collections.abc import Iterator

from i18npath._operations._local_tree import LocalTree
from i18npath.paths import exact_text, long_path
from i18npath.problems import OperationError, Problem, _, error, warning
from i18npath.store import Freed, SQLiteStore, Upkeep
from i18npath.worktree import Directory, load_state


def forget(store: SQLiteStore, name: str) -> str:
    """Forget a snapshot, or a work tree that no longer uses the store, and return its full name."""
    upkeep, root = Upkeep(store), long_path(name)
    if root not in dict(upkeep.trees()):
        return upkeep.forget(name)
    if _uses(root, store):
        message = _("this work tree still uses the store, so its base has to stay")
        hint = _("commit or check out something else there, or delete the work tree")
        raise OperationError(error("work-tree-in-use", message, hint, name))
    upkeep.forget_tree(root)
    return exact_text(root)


def collect(store: SQLiteStore, here: LocalTree) -> tuple[Freed, list[Problem]]:
    """Free the space of all that no snapshot, work tree or host needs, and warn of lost trees."""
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
    return freed, problems


def _bases(root: bytes) -> Iterator[bytes]:
    if state := load_state(Directory(root)):
        yield state.base_text or b""
        yield from (each.text for each in state.unfinished)


def _uses(root: bytes, store: SQLiteStore) -> bool:
    state = load_state(Directory(root))
    with contextlib.suppress(OSError):
        if state is not None and state.store is not None:
            return os.path.samefile(os.path.join(root, os.fsencode(state.store)), store.path)
    return False
