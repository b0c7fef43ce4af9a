"""Look at the disk and the store, and work out a checkout."""

import os
from collections.abc import Iterator, Mapping

from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.manifest import Manifest, all_attributes, with_attributes
from i18npath.paths import NameConverter, basename, in_form, parent
from i18npath.pipeline import (
    Changes,
    Settings,
    Side,
    bookkeeping_problems,
    locations,
    missing_content,
    plan_changes,
    stored_attributes,
)
from i18npath.pipeline._store import BatchStore
from i18npath.problems import (
    OperationError,
    Problem,
    Report,
    _,
    discard,
    error,
    in_order,
    send,
    warning,
)
from i18npath.worktree._checkout._applying import Application, CheckoutPlan
from i18npath.worktree._checkout._existing import Existing
from i18npath.worktree._checkout._fitness import name_problems
from i18npath.worktree._edits._history import unfinished_fix
from i18npath.worktree._scan._cache import StatCache
from i18npath.worktree._scan._scanner import require_name_charset
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._probe import probe
from i18npath.worktree._state._record import TreeState, Version, load_state
from i18npath.worktree._state._workspace import CACHE, provisional, workspace


def plan_checkout(
    setup: Setup, manifest: Manifest, store: BatchStore, base: Manifest | None, *, force: bool
) -> CheckoutPlan:
    directory, settings = setup.directory, setup.settings
    require_name_charset(settings)
    setup.store_name(store.path)
    if os.path.lexists(directory.root):
        directory.require()
    # In the workspace, what a kill leaves is never committed, and the next command clears it.
    with provisional(directory, keep=False), workspace(directory) as place:
        state = load_state(directory)
        if half_done := unfinished_fix(directory):
            raise OperationError(*half_done)
        earlier = _earlier(base, state, settings)
        problems = [*bookkeeping_problems(manifest), *_other_form(manifest, settings.names)]
        manifest = _completed(manifest, earlier[0].manifest, settings.attributes, problems.append)
        spelled = locations(manifest, settings.names, problems.append)
        behaviour = probe(place)
        problems += name_problems(spelled, place, windows=settings.environment.windows)
    cache = StatCache(directory.path(CACHE), directory)
    existing = Existing(directory, behaviour, setup.workers, cache)
    report = problems.append
    new = _side(Version(manifest, settings), spelled, store, existing, report, report)
    old = []
    for each in earlier:
        places = locations(each.manifest, each.settings.names, discard)
        # Without its attributes, the base cannot tell which files were changed.
        old.append(_side(each, places, store, existing, discard, discard if force else report))
    # Even a file that need not be written must be stored: as the base, it could be deleted next.
    missing = store.lacking(manifest.files.values())
    problems += (missing_content(id, path) for path, id in manifest.files.items() if id in missing)

    existing.staying = {path for path in new.found if all(new.is_as(each, path) for each in old)}
    changes = plan_changes(new, old, existing, force=force)
    problems += changes.problems
    problems += _read_otherwise(existing.strays(), settings, earlier[0].settings)
    # A base that the caller names is the caller's affair.
    if not force and base is None and state and state.store and not state.unfinished:
        remembered = os.path.join(directory.shown, state.store)
        problems += _only_copies(changes, old[0], manifest, store, remembered)
    return CheckoutPlan(
        in_order(problems),
        tuple(sorted(write.path for write in changes.writes)),
        tuple(sorted(changes.deletes.values())),
        Application(setup, store, state, new, spelled, changes, existing.stamps, behaviour).run,
    )


def _earlier(base: Manifest | None, state: TreeState | None, settings: Settings) -> list[Version]:
    """List the base, and then each checkout that was interrupted since."""
    if base is not None and settings.attributes:
        # A host may keep attributes outside its snapshots; those within say how it was then.
        base = with_attributes(base, settings.attributes, all_attributes(base))
    if state is None:
        return [Version(base or Manifest(), settings)]
    interrupted = (each.version for each in state.unfinished)
    return [Version(base or state.base or Manifest(), state.settings), *interrupted]


def _only_copies(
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


def _completed(
    manifest: Manifest,
    base: Manifest,
    given: Mapping[str, Mapping[str, str]] | None,
    report: Report,
) -> Manifest:
    """Add the caller's attributes and, to a classic manifest, those that the base knows."""
    if manifest.has_metadata:
        return with_attributes(manifest, all_attributes(manifest), given) if given else manifest
    known = dict(all_attributes(base))
    for path in filter(base.is_link, known.keys() & manifest.files.keys()):
        if base.files[path] != manifest.files[path]:
            del known[path]
            message = _("this was a link, but a classic manifest can only make it a plain file")
            hint = _("to get a link, check out a snapshot id or a basic_io manifest")
            report(warning("link-becomes-file", message, hint, path))
    return with_attributes(manifest, known, given or {})


def _side(
    version: Version,
    spelled: Mapping[str, bytes],
    store: BatchStore,
    existing: Existing,
    report: Report,
    report_unread: Report,
) -> Side:
    """`report_unread` hears of attribute files that the store cannot supply."""
    manifest, names = version.manifest, version.settings.names
    found = existing.find(spelled, names, report)
    attributes = stored_attributes(
        manifest,
        store.plain,
        names.environment,
        report_unread,
        lambda path: existing.readings(found.get(path)),
    )
    siblings: dict[str, list[str]] = {}
    for path in manifest.files:
        siblings.setdefault(parent(path), []).append(path)
    conversions: dict[str, Conversion] = {}
    for above, paths in siblings.items():
        resolved = attributes.conversions(above, [basename(path) for path in paths])
        conversions.update(zip(paths, resolved, strict=True))
    conversions.update(dict.fromkeys(filter(manifest.is_link, manifest.files), NO_CONVERSION))
    send(attributes.problems, report)
    return Side(manifest, names, conversions, found)


def _read_otherwise(strays: list[str], new: Settings, old: Settings) -> Iterator[Problem]:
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


def _other_form(manifest: Manifest, names: NameConverter) -> Iterator[Problem]:
    for path in manifest.files:
        if in_form(names, path) != path:
            message = _("this name is not in the composed form, so a scan would see it as renamed")
            yield warning("uncomposed-name", message, _("pass --form preserve"), path)
            return
