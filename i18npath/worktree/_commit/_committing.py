"""Scan a directory, refuse what could not be checked out again, and store the rest."""

import contextlib
import os
from collections.abc import Iterator

from i18npath.manifest import Manifest
from i18npath.paths import AnyPath
from i18npath.pipeline import Survey, bookkeeping_problems
from i18npath.pipeline._store import BatchStore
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
from i18npath.worktree._commit._storing import store_snapshot
from i18npath.worktree._directory import own_errors
from i18npath.worktree._edits._history import unfinished_fix
from i18npath.worktree._scan._hashing import Hashed
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._probe import probe
from i18npath.worktree._state._record import (
    STATE,
    TreeState,
    load_state,
    save_state,
    unfinished_checkout,
)
from i18npath.worktree._state._workspace import CACHE, workspace


def commit(
    setup: Setup,
    store: BatchStore,
    report: Report | None,
    *,
    base: Manifest | None,
    cache: AnyPath | None,
    strict: bool,
) -> str:
    directory, settings = setup.directory, setup.settings
    directory.require()
    store_name = setup.store_name(store.path)
    keep = setup.remember or os.path.exists(directory.path(STATE))
    with own_errors(), workspace(directory) if keep else contextlib.nullcontext() as temporary:
        state = load_state(directory)
        if half_done := unfinished_checkout(state) + unfinished_fix(directory):
            raise OperationError(*half_done)
        behaviour = probe(temporary) if temporary else None
        stat_cache = setup.cache(cache or (directory.path(CACHE) if keep else None), store_name)
        scanner = setup.scanner(base, state, stat_cache, behaviour)
        folders: list[Hashed] = []
        scan = scanner.scan(setup.workers, folders)
        can_exclude = settings.exclude or settings.gitignore
        before = base or (state.base if state and can_exclude else None)
        found = _left_out(scan.manifest, scanner.survey, before)
        problems = in_order([*scan.problems, *found, *_name_problems(scan.manifest)])
        if has_errors(problems) or (strict and problems):
            raise InputError(*problems)
        links = scanner.builder.link_contents.values()
        text = store_snapshot(store, scan.manifest, directory, folders, links, setup.workers)
        if behaviour is not None:
            save_state(directory, TreeState(settings, behaviour, text, store_name))
        try:
            if stat_cache is not None:
                stat_cache.save()
        except OSError as cause:  # The commit has succeeded by now, so this only costs time.
            problems += (as_warning(os_problem(cause)),)
    send(problems, report)
    return settings.hash.id_of(text)


def _name_problems(manifest: Manifest) -> list[Problem]:
    """Find the names that no checkout may write, or else those that some systems refuse."""
    paths = [*manifest.files, *(f"{path}/" for path in manifest.directories if path)]
    refused = list(bookkeeping_problems(manifest))
    return refused or list(map(as_warning, check_paths(paths, lookalikes=False)))


def _left_out(manifest: Manifest, survey: Survey, base: Manifest | None) -> Iterator[Problem]:
    for path in survey.attributes.files:
        if path not in manifest.files:
            message = _("this attribute file applies but is left out, so a checkout would lack it")
            hint = _("commit this file too")
            yield error("attributes-left-out", message, hint, path)
    # Exclusions are remembered, and a checkout may since have brought files that they match.
    dropped = {}
    for path in sorted(base.files.keys() - manifest.files.keys(), reverse=True) if base else ():
        if rule := survey.ignores.explain(path, is_directory=False):
            dropped[rule] = path
    for rule, path in dropped.items():
        message = _("the base has files such as this, which '{pattern}' now leaves out")
        hint = _("to keep them, change the exclusions and commit again")
        yield warning("tracked-but-excluded", message.format(pattern=rule.text), hint, path)
