"""Look at the disk and the store, and work out a checkout."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from i18npath.contents._conversion import NO_CONVERSION, Conversion
from i18npath.manifest._manifest import Manifest
from i18npath.paths._names import in_form
from i18npath.paths._restrictions import basename, parent
from i18npath.pipeline._plan import Side, plan_changes
from i18npath.pipeline._spelling import bookkeeping_problems, locations
from i18npath.pipeline._store import Store, missing_content, stored_attributes
from i18npath.pipeline._survey import Settings
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, in_order, warning
from i18npath.worktree._applying import Application, Memory
from i18npath.worktree._cache import StatCache
from i18npath.worktree._checkout import CheckoutPlan
from i18npath.worktree._directory import Directory, is_link
from i18npath.worktree._existing import Existing
from i18npath.worktree._fitness import name_problems
from i18npath.worktree._hashing import Workers
from i18npath.worktree._probe import probe
from i18npath.worktree._scanning import require_name_charset
from i18npath.worktree._workspace import CACHE, HOME


class Version(NamedTuple):
    """A manifest, and the settings under which it is, or will be, on disk."""

    manifest: Manifest
    settings: Settings


def plan_checkout(
    directory: Directory,
    incoming: Version,
    base: Version,
    store: Store,
    workers: Workers,
    memory: Memory,
    *,
    force: bool,
) -> CheckoutPlan:
    require_name_charset(incoming.settings)
    if os.path.lexists(directory.root):
        directory.require()
    where = _nearest_directory(directory.path(HOME))
    behaviour = probe(where)
    existing = Existing(directory, behaviour, workers, StatCache(directory.path(CACHE), directory))
    problems = [*bookkeeping_problems(incoming.manifest), *_other_form(incoming)]
    new, spelled = _side(incoming, store, existing, problems)
    old, _spelled = _side(base, store, existing, [])
    problems += name_problems(spelled, where, windows=incoming.settings.environment.windows)

    changes = plan_changes(new, old, existing, force=force)
    files = incoming.manifest.files
    writes = sorted(write.path for write in changes.writes)
    problems += [
        missing_content(files[path], path) for path in writes if not store.has(files[path])
    ]
    application = Application(directory, new, spelled, changes, existing.stamps, behaviour)
    return CheckoutPlan(
        in_order(problems + changes.problems),
        tuple(writes),
        tuple(sorted(changes.deletes.values())),
        lambda report: application.run(store, workers, memory, report),
    )


def _side(
    version: Version, store: Store, existing: Existing, problems: list[Problem]
) -> tuple[Side, dict[str, bytes]]:
    manifest, names = version.manifest, version.settings.names
    attributes = stored_attributes(manifest, store, version.settings, problems.append)
    siblings: dict[str, list[str]] = {}
    for path in manifest.files:
        siblings.setdefault(parent(path), []).append(path)
    conversions: dict[str, Conversion] = {}
    for above, paths in siblings.items():
        found = attributes.conversions(above, [basename(path) for path in paths])
        conversions.update(zip(paths, found, strict=True))
    conversions.update(dict.fromkeys(filter(manifest.is_link, manifest.files), NO_CONVERSION))
    problems += attributes.problems
    spelled = locations(manifest, names, problems.append)
    return Side(
        manifest, names, conversions, existing.find(spelled, names, problems.append)
    ), spelled


def _other_form(version: Version) -> Iterator[Problem]:
    names = version.settings.names
    for path in version.manifest.files:
        if in_form(names, path) != path:
            message = _("this name is not in the composed form, so a scan would see it as renamed")
            yield warning("uncomposed-name", message, _("pass --form preserve"), path)
            return


def _nearest_directory(path: bytes) -> bytes:
    """A `.i18npath` that is a link may lead to another file system, so it does not count."""
    if is_link(path):
        path = os.path.dirname(path)
    while not os.path.isdir(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path
