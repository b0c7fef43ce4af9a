"""Look at the disk and the store, and work out a checkout."""

import os
from collections.abc import Iterator, Mapping, Sequence

from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.manifest import Manifest, all_attributes, with_attributes
from i18npath.paths import basename, in_form, parent
from i18npath.pipeline import (
    Settings,
    Side,
    Store,
    bookkeeping_problems,
    locations,
    missing_contents,
    plan_changes,
    stored_attributes,
)
from i18npath.problems import Problem, Report, _, discard, in_order, warning
from i18npath.worktree._checkout._applying import Application, Remembering
from i18npath.worktree._checkout._existing import Existing
from i18npath.worktree._checkout._fitness import name_problems
from i18npath.worktree._checkout._losses import local_problems, only_copies
from i18npath.worktree._checkout._plan import CheckoutPlan
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._cache import StatCache
from i18npath.worktree._scan._hashing import Workers
from i18npath.worktree._scan._scanner import require_name_charset
from i18npath.worktree._state._probe import probe
from i18npath.worktree._state._record import Version
from i18npath.worktree._state._workspace import CACHE, provisional, workspace


def plan_checkout(
    directory: Directory,
    incoming: Version,
    earlier: Sequence[Version],
    store: Store,
    workers: Workers,
    memory: Remembering,
    *,
    force: bool,
) -> CheckoutPlan:
    """`earlier` is the base, and then each checkout that was interrupted since."""
    require_name_charset(incoming.settings)
    if os.path.lexists(directory.root):
        directory.require()
    problems = [*bookkeeping_problems(incoming.manifest), *_other_form(incoming)]
    base, given = earlier[0].manifest, incoming.settings.attributes
    incoming = incoming._replace(
        manifest=_completed(incoming.manifest, base, given, problems.append)
    )
    spelled = locations(incoming.manifest, incoming.settings.names, problems.append)
    # In the workspace, what a kill leaves is never committed, and the next command clears it.
    with provisional(directory, keep=False), workspace(directory) as place:
        behaviour = probe(place)
        problems += name_problems(spelled, place, windows=incoming.settings.environment.windows)
    existing = Existing(directory, behaviour, workers, StatCache(directory.path(CACHE), directory))
    new = _side(incoming, spelled, store, existing, problems)
    of_earlier: list[Problem] = []
    old = []
    for each in earlier:
        places = locations(each.manifest, each.settings.names, discard)
        old.append(_side(each, places, store, existing, of_earlier))
    if not force:
        # Without its attributes, the base cannot tell which files were changed.
        problems += [
            each for each in of_earlier if each.code in ("missing-content", "damaged-content")
        ]
    # Even a file that need not be written must be stored: as the base, it could be deleted next.
    problems += missing_contents(incoming.manifest, store)

    existing.staying = {path for path in new.found if all(new.is_as(each, path) for each in old)}
    changes = plan_changes(new, old, existing, force=force)
    problems += _read_otherwise(existing.strays(), incoming.settings, earlier[0].settings)
    unreadable = {} if force else existing.unreadable
    problems += local_problems(changes, unreadable, is_interrupted=len(earlier) > 1)
    state = memory.before
    # A base that the caller names, and what a host's store keeps, are the caller's affair.
    if not force and state and state.store and base is state.base and not state.unfinished:
        remembered = os.path.join(directory.shown, state.store)
        problems += only_copies(changes, old[0], incoming.manifest, store, remembered)
    application = Application(directory, new, spelled, changes, existing.stamps, behaviour)
    return CheckoutPlan(
        in_order(problems),
        tuple(sorted(write.path for write in changes.writes)),
        tuple(sorted(changes.deletes.values())),
        lambda report: application.run(store, workers, memory, report),
    )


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
    store: Store,
    existing: Existing,
    problems: list[Problem],
) -> Side:
    manifest, names = version.manifest, version.settings.names
    found = existing.find(spelled, names, problems.append)
    attributes = stored_attributes(
        manifest,
        store,
        names.environment,
        problems.append,
        lambda p: existing.readings(found.get(p)),
    )
    siblings: dict[str, list[str]] = {}
    for path in manifest.files:
        siblings.setdefault(parent(path), []).append(path)
    conversions: dict[str, Conversion] = {}
    for above, paths in siblings.items():
        resolved = attributes.conversions(above, [basename(path) for path in paths])
        conversions.update(zip(paths, resolved, strict=True))
    conversions.update(dict.fromkeys(filter(manifest.is_link, manifest.files), NO_CONVERSION))
    problems += attributes.problems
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


def _other_form(version: Version) -> Iterator[Problem]:
    names = version.settings.names
    for path in version.manifest.files:
        if in_form(names, path) != path:
            message = _("this name is not in the composed form, so a scan would see it as renamed")
            yield warning("uncomposed-name", message, _("pass --form preserve"), path)
            return
