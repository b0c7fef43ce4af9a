"""Look at the disk and the store, and work out a checkout."""

import os
from collections.abc import Collection, Mapping

from i18npath._ids import HASHES
from i18npath.attributes import Attributes, Glob
from i18npath.manifest import Manifest, all_attributes, with_attributes
from i18npath.pipeline import (
    BatchStore,
    Settings,
    Side,
    bookkeeping_problems,
    choose,
    locations,
    missing_content,
    plan_changes,
    stored_attributes,
    stored_conversions,
)
from i18npath.problems import OperationError, Problem, Report, _, discard, in_order, send, warning
from i18npath.worktree._checkout._applying import Application, CheckoutPlan
from i18npath.worktree._checkout._existing import Existing
from i18npath.worktree._checkout._objections import (
    absent_paths,
    in_excluded_directories,
    left_behind,
    name_problems,
    only_copies,
    other_form,
    read_otherwise,
)
from i18npath.worktree._edits._history import unfinished_fix
from i18npath.worktree._scan._scanner import require_name_charset
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._probe import probe
from i18npath.worktree._state._record import TreeState, base_text, unfinished_checkout
from i18npath.worktree._state._workspace import provisional

_Written = tuple[Manifest, Settings]
"""A manifest, and the settings under which it is, or will be, on disk."""


def plan_checkout(
    setup: Setup,
    manifest: Manifest,
    store: BatchStore,
    base: Manifest | None,
    paths: Collection[str] | None,
    *,
    force: bool,
) -> CheckoutPlan:
    if manifest.files:
        setup = setup._replace(settings=setup.settings._replace(hash=HASHES[manifest.hash]))
    directory, settings, workers = setup.directory, setup.settings, setup.workers
    require_name_charset(settings)
    setup.store_name(store.path)
    if os.path.lexists(directory.root):
        directory.require()
    problems: list[Problem] = []
    report, chosen = problems.append, choose(paths, settings.only)
    # In the workspace, what a kill leaves is never committed, and the next command clears it.
    with provisional(directory, keep=False), setup.workspace() as place:
        state = setup.state()
        if half_done := unfinished_fix(directory):
            raise OperationError(*half_done)
        earlier = _earlier(base, state, settings)
        held, held_under = earlier[0]
        manifest = _completed(manifest, held, settings, report)
        if chosen is not None:
            problems += absent_paths(paths or (), held, manifest)
            manifest = chosen.overlay(held, manifest)
            if state and any(each.text != base_text(manifest) for each in state.unfinished):
                raise OperationError(*unfinished_checkout(state))
        problems += bookkeeping_problems(manifest, settings.bookkeeping)
        problems += other_form(manifest, settings.names)
        spelled = locations(manifest, settings.names, report)
        behaviour = probe(place)
        problems += name_problems(spelled, place, windows=settings.environment.windows)
    existing = Existing(setup, behaviour)
    whole = new = _side((manifest, settings), spelled, store, existing, report, report)
    # Without its attributes, the base cannot tell which files were changed.
    unread = discard if force else report
    old = [
        _side(each, _tracked(*each, settings), store, existing, discard, unread) for each in earlier
    ]
    if chosen is not None:
        problems += left_behind(chosen, old[0], new)
        bystanders = chosen.bystanders(manifest)
        new, *old = (side.confined(chosen, bystanders) for side in (new, *old))
    # Even a file that need not be written must be stored: as the base, it could be deleted next.
    files = new.manifest.files
    missing = store.lacking(files.values())
    problems += (missing_content(id, path) for path, id in files.items() if id in missing)

    existing.staying = {path for path in new.found if all(new.is_as(each, path) for each in old)}
    workers.begin("scan")
    changes = plan_changes(new, old, existing, force=force)
    problems += [*changes.problems, *in_excluded_directories(changes, setup)]
    problems += read_otherwise(existing.strays(), settings, held_under)
    # A base that the caller names is the caller's affair.
    if not force and base is None and state and state.store and not state.unfinished:
        remembered = os.path.join(directory.shown, state.store)
        problems += only_copies(changes, old[0], manifest, store, remembered)
    return CheckoutPlan(
        in_order(problems),
        tuple(sorted(write.path for write in changes.writes)),
        tuple(sorted(changes.deletes.values())),
        Application(setup, store, state, whole, spelled, changes, existing.stamps, behaviour).run,
    )


def _earlier(base: Manifest | None, state: TreeState | None, settings: Settings) -> list[_Written]:
    """List the base, and then each checkout that was interrupted since."""
    if base is not None and settings.attributes:
        # A host may keep attributes outside its snapshots; those within say how it was then.
        base = with_attributes(base, _given(settings, base), all_attributes(base))
    if state is None:
        return [(base or Manifest(), settings)]
    interrupted = ((Manifest.parse(text), its) for text, its in state.unfinished)
    return [(base or state.base or Manifest(), state.settings), *interrupted]


def _tracked(manifest: Manifest, then: Settings, settings: Settings) -> dict[str, bytes]:
    """Spell an earlier manifest's paths, less any that it should never have had."""
    spelled = locations(manifest, then.names, discard)
    for problem in bookkeeping_problems(manifest, settings.bookkeeping):
        spelled.pop(problem.paths[0], None)
    return spelled


def _given(settings: Settings, manifest: Manifest) -> Mapping[str, Mapping[str, str]]:
    """Give the caller's attributes by path, as a manifest records them."""
    given = settings.attributes or {}
    if not any(isinstance(key, Glob) for key in given):
        return given
    rules = Attributes(lambda _path: None, settings.environment, given=given)
    return {**given, **{path: rules.passed_in(path) for path in manifest.files}}


def _completed(manifest: Manifest, base: Manifest, settings: Settings, report: Report) -> Manifest:
    """Add the caller's attributes and, to a classic manifest, those that the base knows."""
    given = _given(settings, manifest)
    if manifest.has_metadata:
        return with_attributes(manifest, all_attributes(manifest), given) if given else manifest
    known = dict(all_attributes(base))
    for path in filter(base.is_link, known.keys() & manifest.files.keys()):
        if base.files[path] != manifest.files[path]:
            del known[path]
            message = _("this was a link, but a classic manifest can only make it a plain file")
            hint = _("to get a link, check out a snapshot id or a basic_io manifest")
            report(warning("link-becomes-file", message, hint, path))
    return with_attributes(manifest, known, given)


def _side(
    written: _Written,
    spelled: Mapping[str, bytes],
    store: BatchStore,
    existing: Existing,
    report: Report,
    report_unread: Report,
) -> Side:
    """`report_unread` hears of attribute files that the store cannot supply."""
    manifest, settings = written
    found = existing.find(spelled, settings.names, report)
    attributes = stored_attributes(
        manifest, store.plain, settings, report_unread, lambda p: existing.readings(found.get(p))
    )
    conversions = stored_conversions(manifest, attributes, manifest.files)
    send(attributes.problems, report)
    return Side(manifest, settings.names, conversions, found)
