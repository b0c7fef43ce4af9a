"""Scan a directory, refuse what could not be checked out again, and store the rest."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from i18npath.manifest import Manifest, empty_directories
from i18npath.paths import BOOKKEEPING, AnyPath
from i18npath.pipeline import BatchStore, OnProgress, Store, Survey, batched, bookkeeping_problems
from i18npath.portability import check_paths
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    Report,
    _,
    as_warning,
    error,
    has_errors,
    in_order,
    os_problem,
    send,
    warning,
)
from i18npath.worktree._commit._intake import intake
from i18npath.worktree._commit._part import Part, unlisted_files
from i18npath.worktree._commit._storing import Storing
from i18npath.worktree._directory import own_errors
from i18npath.worktree._edits._history import unfinished_fix
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._probe import probe
from i18npath.worktree._state._record import STATE, TreeState, save_state, unfinished_checkout
from i18npath.worktree._state._workspace import CACHE
from i18npath.worktree._workers import Workers

if TYPE_CHECKING:
    from i18npath.worktree._scan._cache import StatCache


def commit(
    setup: Setup,
    store: BatchStore,
    report: Report | None,
    base: Manifest | None,
    paths: Collection[str] | None,
    *,
    cache: AnyPath | None,
    strict: bool,
) -> str:
    directory, settings, workers = setup.directory, setup.settings, setup.workers
    directory.require()
    store_name = setup.store_name(store.path)
    keep = setup.remember or os.path.exists(directory.path(STATE))
    lock = setup.workspace() if keep else contextlib.nullcontext()
    with own_errors(), lock as temporary:
        state = setup.state()
        if half_done := unfinished_checkout(state) + unfinished_fix(directory):
            raise OperationError(*half_done)

        def before() -> Manifest | None:
            """Parsing a remembered base takes time, and most commits do without it."""
            return base or (state.base if state else None)

        behaviour = probe(temporary) if temporary else None
        with intake(store, workers, is_whole=paths is None) as taken:
            if paths is None:
                cache = cache or (directory.path(CACHE) if keep else None)
                stat_cache = setup.cache(cache, store_name)
                scan = taken.scan(scanner := setup.scanner(base, state, stat_cache, behaviour))
                manifest, found = scan.manifest, rules_left_out(scan.manifest, scanner.survey)
                found += unlisted_files(manifest, setup, before)
            else:
                # A cache keeps only what its last scan met, so it is left for the next whole one.
                stat_cache, part = None, Part(setup, paths, before() or Manifest())
                scan = taken.scan(scanner := part.setup.scanner(before(), state, None, behaviour))
                manifest, found = part.merged(scan.manifest, taken.folders, store)
            found += _newly_excluded(manifest, scanner.survey, before)
            problems = _accepted(manifest, [*scan.problems, *found], settings.bookkeeping, strict)
            with store.transaction():
                storing = Storing(store, manifest, workers, before, taken.stored)
                storing.add_folders(directory, taken)
                storing.add_links(scanner.builder.link_contents)
                storing.check()
                # Every content has been compared now. The manifests' texts need the memory.
                problems += _saved(stat_cache)
                del stat_cache, scanner, taken
                outside = settings.outside.name if settings.outside else None
                earlier = settings.hash.id_of(state.base_text or b"") if state else None
                snapshot = store.put_manifests(manifest, earlier, outside)
                if keep:
                    store.hold(directory.root, snapshot, alone=True)
        if behaviour is not None:
            save_state(directory, TreeState(settings, behaviour, snapshot.data, store_name))
    send(problems, report)
    return snapshot.id


def commit_contents(
    store: Store,
    manifest: Manifest,
    contents: Iterable[tuple[str, Iterable[bytes]]],
    *,
    problems: Iterable[Problem] = (),
    report: Report | None = None,
    strict: bool = False,
    outside: str | None = None,
    on_progress: OnProgress | None = None,
) -> str:
    """Commit a source that was scanned with these `problems`, and return the snapshot id.

    `contents` has the id and the internal form of each file and link, in any order.
    """
    warnings, batches = _accepted(manifest, problems, BOOKKEEPING, strict), batched(store)
    with own_errors(), batches.transaction():
        storing = Storing(batches, manifest, Workers(None, on_progress))
        storing.add_contents(contents)
        storing.check()
        snapshot = batches.put_manifests(manifest, None, outside)
    send(warnings, report)
    return snapshot.id


def rules_left_out(manifest: Manifest, survey: Survey) -> list[Problem]:
    message = _("this attribute file applies but is left out, so a checkout would lack it")
    hint = _("commit this file too")
    absent = (path for path in survey.attributes.files if path not in manifest.files)
    return [error("attributes-left-out", message, hint, path) for path in absent]


def _saved(cache: "StatCache | None") -> tuple[Problem, ...]:
    """A cache that cannot be written only costs time."""
    try:
        if cache is not None:
            cache.save()
    except OSError as cause:
        return (as_warning(os_problem(cause)),)
    return ()


def _accepted(
    manifest: Manifest, found: Iterable[Problem], bookkeeping: frozenset[str], strict: bool
) -> tuple[Problem, ...]:
    """Add the names that no checkout may write, or some systems refuse; return the warnings."""
    # The other directories are implied, and naming them would slow the check down.
    paths = [*manifest.files, *(f"{path}/" for path in empty_directories(manifest))]
    names = list(bookkeeping_problems(manifest, bookkeeping))
    problems = in_order([*found, *(names or map(as_warning, check_paths(paths, lookalikes=False)))])
    if has_errors(problems) or (strict and problems):
        raise InputError(*problems)
    return problems


def _newly_excluded(
    manifest: Manifest, survey: Survey, before: Callable[[], Manifest | None]
) -> Iterator[Problem]:
    """Exclusions are remembered, and a checkout may since have brought files that they match."""
    settings, dropped = survey.settings, {}
    can_exclude = (settings.exclude or settings.gitignore) and not settings.spare_tracked
    base = before() if can_exclude else None
    for path in sorted(base.files.keys() - manifest.files.keys(), reverse=True) if base else ():
        if rule := survey.ignores.explain(path, is_directory=False):
            dropped[rule] = path
    for rule, path in dropped.items():
        message = _("the base has files such as this, which '{pattern}' now leaves out")
        hint = _("to keep them, change the exclusions and commit again")
        yield warning("tracked-but-excluded", message.format(pattern=rule.text), hint, path)
