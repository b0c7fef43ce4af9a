"""What a checkout without `force` could destroy, beyond what the base alone can tell."""

import contextlib
from collections.abc import Iterator, Mapping

import attrs

from i18npath.manifest import Manifest
from i18npath.pipeline import Catalog, Changes, Side, Store, contents, damage, lacking
from i18npath.problems import OperationError, Problem, _, error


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


def only_copies(
    changes: Changes, base: Side, incoming: Manifest, store: Store, remembered: str
) -> list[Problem]:
    """Find the files that would go although a restored or damaged store has lost their content.

    `remembered` is the path of the store that the base was committed to or checked out from.
    """
    if not isinstance(store, Catalog):
        return []
    doomed = changes.doomed()
    ids = {
        path: id
        for path, found in base.found.items()
        if found.location in doomed
        and (id := base.manifest.files.get(path)) not in (None, incoming.files.get(path))
    }
    if lost := _lost(store, set(ids.values())):
        with contextlib.suppress(OperationError), store._other(remembered) as other:
            lost = _lost(other, lost)
    message = _("the store has no intact copy of this file, which the checkout would destroy")
    hint = _("touch the file and commit it, or pass --force to discard it")
    return [error("only-copy", message, hint, path) for path, id in ids.items() if id in lost]


def _lost(store: Store, ids: set[str]) -> set[str]:
    lost = lacking(store, ids)
    held = list(ids - lost)
    pairs = zip(held, contents(store, held), strict=True)
    return lost | {id for id, content in pairs if damage(content, id)}
