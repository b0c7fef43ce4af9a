"""What a checkout without `force` could destroy, beyond what the base alone can tell."""

import os
from collections.abc import Iterator, Mapping

import attrs

from i18npath.manifest._manifest import Manifest
from i18npath.pipeline._plan import Changes
from i18npath.pipeline._sides import Side
from i18npath.pipeline._store import Store, contents, damage, lacking
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, error
from i18npath.worktree._applying import Memory
from i18npath.worktree._directory import Directory


def local_problems(
    changes: Changes, unreadable: Mapping[str, Problem], *, is_interrupted: bool
) -> Iterator[Problem]:
    """Give the plan's problems their true cause, and a remedy that is open to the user."""
    for problem in changes.problems:
        if problem.paths[0] in unreadable:
            yield unreadable[problem.paths[0]]
        elif is_interrupted and problem.code == "local-change":
            # Nothing can be committed until a checkout has finished.
            yield attrs.evolve(problem, hint=_("move it away, or pass --force to replace it"))
        else:
            yield problem


def should_hold_base(directory: Directory, memory: Memory, base: Manifest) -> bool:
    """Say whether the store in use is the only one of ours that the base can still be in.

    A base that the caller names, and what a host's store keeps, are the caller's affair.
    """
    state = memory.before
    if state is None or state.store is None or state.unfinished or base is not state.base:
        return False
    is_elsewhere = os.path.exists(os.path.join(directory.shown, state.store))
    return state.store == memory.store or not is_elsewhere


def only_copies(changes: Changes, base: Side, incoming: Manifest, store: Store) -> list[Problem]:
    """Find the files that would go although a restored or damaged store has lost their content."""
    doomed = changes.doomed()
    ids = {
        path: id
        for path, found in base.found.items()
        if found.location in doomed
        and (id := base.manifest.files.get(path)) not in (None, incoming.files.get(path))
    }
    lost = lacking(store, ids.values())
    held = list(set(ids.values()) - lost)
    lost.update(
        id for id, each in zip(held, contents(store, held), strict=True) if damage(each, id)
    )
    message = _("the store has no intact copy of this file, which the checkout would destroy")
    hint = _("touch the file and commit it, or pass --force to discard it")
    return [error("only-copy", message, hint, path) for path, id in ids.items() if id in lost]
