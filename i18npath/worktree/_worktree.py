"""The work tree that embedders hold."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import attrs

from i18npath._ids import SHA1
from i18npath.charsets import Environment
from i18npath.manifest import Manifest, all_attributes, with_attributes
from i18npath.paths import AnyPath, Form, in_form, long_path
from i18npath.pipeline import Catalog, Scan, Settings, Store
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    Report,
    as_warning,
    has_errors,
    in_order,
    os_problem,
    require_type,
    send,
    strings,
)
from i18npath.worktree._checkout._plan import CheckoutPlan
from i18npath.worktree._directory import Directory, own_errors
from i18npath.worktree._scan._hashing import Hashed, Workers
from i18npath.worktree._scan._scanner import Scanner
from i18npath.worktree._state._probe import USUAL, Behaviour, probe
from i18npath.worktree._state._record import (
    TreeState,
    Version,
    load_state,
    save_state,
    unfinished_checkout,
)
from i18npath.worktree._state._workspace import CACHE, STORE, workspace

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from i18npath.worktree._scan._cache import StatCache


class Worktree:
    """A directory, with the settings that turn it into a manifest and back.

    A setting that is left out is the one that the tree remembers, or else the default. The tree
    remembers its base and settings in `.i18npath/` if that holds a record already, or if
    `remember` asks for one. Work goes to `executor` if there is one, and `progress` hears of
    each so many bytes done.
    """

    def __init__(
        self,
        root: AnyPath,
        environment: Environment | None = None,
        *,
        form: Form | None = None,
        attributes: Mapping[str, Mapping[str, str]] | None = None,
        exclude: Sequence[str] | None = None,
        gitignore: bool | None = None,
        only: Iterable[str] | None = None,
        remember: bool = False,
        executor: "Executor | None" = None,
        progress: Callable[[int], object] | None = None,
    ) -> None:
        self._directory = Directory(root)
        state = load_state(self._directory)
        known = state.defaults if state else Settings(environment or Environment.current())
        settings = Settings(
            _on_this_system(environment or known.environment),
            Form(form or known.form),
            known.exclude if exclude is None else strings(exclude, "exclude"),
            known.gitignore if gitignore is None else gitignore,
        )
        internal = functools.partial(in_form, settings.names)
        if attributes:
            paths = strings(attributes, "attributes")
            attributes = {internal(path): attributes[path] for path in paths}
        listed = None if only is None else frozenset(map(internal, strings(only, "only")))
        self._settings = settings._replace(attributes=attributes, only=listed)
        self._remember = remember
        self._workers = Workers(executor, progress)

    @property
    def base(self) -> Manifest | None:
        """The snapshot that was last committed or checked out here, if the tree remembers it."""
        state = load_state(self._directory)
        return state.base if state else None

    def scan(self, *, base: Manifest | None = None, cache: AnyPath | None = None) -> Scan:
        """Convert and hash the tree. Nothing is written but `cache`, a file outside the tree."""
        state = load_state(self._directory)
        self._directory.require()
        with own_errors():
            stat_cache = None if cache is None else self._cache(cache, None)
            scanner = self._scanner(base, state, stat_cache)
            scanner.builder.problems += map(as_warning, unfinished_checkout(state))
            scan = scanner.scan(self._workers)
            if stat_cache is not None:
                stat_cache.save()
        return scan

    def commit(
        self,
        store: Store,
        report: Report | None = None,
        *,
        base: Manifest | None = None,
        cache: AnyPath | None = None,
        strict: bool = False,
    ) -> str:
        """Store the tree's contents and both its manifests, and return the snapshot id.

        Errors, and with `strict` warnings too, raise `InputError` and nothing is stored.
        Otherwise the warnings go to `report`.
        """
        from i18npath.worktree._commit._storing import commit_problems, store_snapshot
        from i18npath.worktree._edits._history import unfinished_fix

        directory = self._directory
        directory.require()
        own_store = self._own_store(store)
        keep = self._remember or load_state(directory) is not None
        with own_errors(), workspace(directory) if keep else contextlib.nullcontext() as temporary:
            state = load_state(directory)
            if half_done := unfinished_checkout(state) + unfinished_fix(directory):
                raise OperationError(*half_done)
            behaviour = probe(temporary) if temporary else None
            cache = cache or (directory.path(CACHE) if keep else None)
            stat_cache = self._cache(cache, own_store) if cache else None
            scanner = self._scanner(base, state, stat_cache, behaviour)
            folders: list[Hashed] = []
            scan = scanner.scan(self._workers, folders)
            can_exclude = self._settings.exclude or self._settings.gitignore
            before = base or (state.base if state and can_exclude else None)
            found = commit_problems(scan.manifest, scanner.survey, before)
            problems = in_order([*scan.problems, *found])
            if has_errors(problems) or (strict and problems):
                raise InputError(*problems)
            links = scanner.builder.link_contents.values()
            # Each folder is let go once it is stored.
            folders.reverse()
            spent = (folders.pop() for _each in range(len(folders)))
            text = store_snapshot(store, scan.manifest, directory, spent, links, self._workers)
            if behaviour is not None:
                save_state(directory, TreeState(self._settings, behaviour, text, own_store))
            problems += _saved(stat_cache)
        send(problems, report)
        return SHA1.id_of(text)

    def plan_checkout(
        self, manifest: Manifest, store: Store, *, base: Manifest | None = None, force: bool = False
    ) -> CheckoutPlan:
        """Work out how to turn the directory, which need not exist, into `manifest`.

        Without `force`, nothing that differs from the base is overwritten or deleted.
        """
        from i18npath.worktree._checkout._applying import Remembering
        from i18npath.worktree._checkout._planning import plan_checkout
        from i18npath.worktree._edits._history import unfinished_fix

        directory, settings, given = self._directory, self._settings, self._settings.attributes
        require_type(manifest, Manifest, "manifest")
        require_type(base or manifest, Manifest, "base")
        state = load_state(directory)
        if base is not None and given:
            # A host may keep attributes outside its snapshots; those within say how it was then.
            base = with_attributes(base, given, all_attributes(base))
        base = base or (state and state.base) or Manifest()
        incoming = Version(manifest, settings)
        earlier = [Version(base, state.settings if state else settings)]
        earlier += (each.version for each in (state.unfinished if state else ()))
        memory = Remembering(
            state, self._remember or state is not None, settings, self._own_store(store)
        )
        with own_errors():
            if half_done := unfinished_fix(directory):
                raise OperationError(*half_done)
            return plan_checkout(
                directory, incoming, earlier, store, self._workers, memory, force=force
            )

    def _scanner(
        self,
        base: Manifest | None,
        state: TreeState | None,
        cache: "StatCache | None",
        behaviour: Behaviour | None = None,
    ) -> Scanner:
        if base is not None:
            require_type(base, Manifest, "base")
        if state is not None:
            state.behaviour = behaviour = behaviour or state.behaviour
            base = base or state.base_with_attributes
        return Scanner(self._directory, self._settings, behaviour or USUAL, base, cache)

    def _cache(self, path: AnyPath, owner: str | None) -> "StatCache":
        from i18npath.worktree._scan._cache import StatCache

        self._directory.refuse_inside(path)
        cache = StatCache(long_path(path), self._directory, owner)
        cache.start_clock()
        cache.look_ahead(self._workers.executor)
        return cache

    def _own_store(self, store: Store) -> str | None:
        """Name our kind of store as the tree remembers it: the default one moves with the tree."""
        if not isinstance(store, Catalog):
            return None
        self._directory.refuse_inside(store.path)
        is_default = long_path(store.path) == self._directory.path(STORE)
        return os.fsdecode(STORE) if is_default else store.path


def _on_this_system(environment: Environment) -> Environment:
    """Windows fixes the charset of names and the separator, whatever an environment says."""
    if os.name != "nt":
        return environment
    return attrs.evolve(environment, name_charset="UTF-8", windows=True)


def _saved(cache: "StatCache | None") -> tuple[Problem, ...]:
    """The commit has succeeded by now, so a cache that cannot be written only costs time."""
    try:
        if cache is not None:
            cache.save()
    except OSError as cause:
        return (as_warning(os_problem(cause)),)
    return ()
