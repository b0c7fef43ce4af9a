"""The work tree that embedders hold."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

import attrs

from i18npath._ids import hash_named
from i18npath.attributes import Glob
from i18npath.charsets import Environment
from i18npath.manifest import Manifest
from i18npath.paths import BOOKKEEPING, AnyPath, Form, component_problems, in_form
from i18npath.pipeline import OnProgress, Progress, Scan, Settings
from i18npath.problems import InputError, Report, as_warning, require_type, strings
from i18npath.worktree._directory import Directory, own_errors
from i18npath.worktree._scan._scanner import Scanner
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._record import TreeState, load_state, unfinished_checkout
from i18npath.worktree._workers import Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from i18npath.pipeline import Store
    from i18npath.worktree._checkout._applying import CheckoutPlan
    from i18npath.worktree._status import Status


class Worktree:
    """A directory, with the settings that turn it into a manifest and back.

    A setting that is left out is the one that the tree remembers, or else the default. The tree
    remembers its base and settings in `.i18npath/` if that holds a record already, or if
    `remember` asks for one. Work goes to `executor` if there is one. `on_progress` hears how far
    the work has come, and `progress` only of each so many bytes done.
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
        on_progress: OnProgress | None = None,
        hash: Literal["sha1", "sha256"] | None = None,
        bookkeeping: Iterable[str] | None = None,
        spare_tracked: bool | None = None,
    ) -> None:
        directory = Directory(root)
        state = load_state(directory)
        known = state.defaults if state else Settings(environment or Environment.current())
        settings = known._replace(
            environment=_on_this_system(environment or known.environment),
            form=Form(form or known.form),
            exclude=known.exclude if exclude is None else strings(exclude, "exclude"),
            gitignore=known.gitignore if gitignore is None else gitignore,
            hash=known.hash if hash is None else hash_named(hash),
            spare_tracked=known.spare_tracked if spare_tracked is None else spare_tracked,
        )
        if attributes:
            keys = strings(attributes, "attributes")
            attributes = {_in_form(key, settings): attributes[key] for key in keys}
        if bookkeeping is not None:
            names = [_in_form(name, settings) for name in strings(bookkeeping, "bookkeeping")]
            if problems := [each for name in names for each in component_problems(name, name)]:
                raise InputError(*problems)
            settings = settings._replace(bookkeeping=BOOKKEEPING.union(names))
        settings = settings._replace(attributes=attributes, only=_paths(only, "only", settings))
        workers = Workers(executor, _with_sizes(on_progress, progress) if progress else on_progress)
        self._setup = Setup(directory, settings, remember, workers)

    @property
    def base(self) -> Manifest | None:
        """The snapshot that was last committed or checked out here, if the tree remembers it."""
        state = self._setup.state()
        return state.base if state else None

    def scan(self, *, base: Manifest | None = None, cache: AnyPath | None = None) -> Scan:
        """Convert and hash the tree. Nothing is written but `cache`, a file outside the tree."""
        return self._scan(base, self._setup.state(), cache)[0]

    def status(self, *, base: Manifest | None = None, cache: AnyPath | None = None) -> "Status":
        """Compare the tree with its base. An error in one file hides no change in another."""
        from i18npath.worktree._status import status

        state = self._setup.state()
        scan, scanner = self._scan(base, state, cache)
        base = base or (state and state.base) or Manifest()
        return status(base, scanner.builder.entries, scan.problems, self._setup.settings.only)

    def commit(
        self,
        store: "Store",
        report: Report | None = None,
        *,
        base: Manifest | None = None,
        cache: AnyPath | None = None,
        strict: bool = False,
        paths: Iterable[str] | None = None,
    ) -> str:
        """Store the tree's contents and both its manifests, and return the snapshot id.

        With `paths`, all else stays as in the base. Errors, and with `strict` warnings too, raise
        `InputError` and nothing is stored. Otherwise the warnings go to `report`.
        """
        from i18npath.pipeline import batched
        from i18npath.worktree._commit._committing import commit

        require_type(base or Manifest(), Manifest, "base")
        chosen = _paths(paths, "paths", self._setup.settings)
        return commit(self._setup, batched(store), report, base, chosen, cache=cache, strict=strict)

    def plan_checkout(
        self,
        manifest: Manifest,
        store: "Store",
        *,
        base: Manifest | None = None,
        force: bool = False,
        paths: Iterable[str] | None = None,
    ) -> "CheckoutPlan":
        """Work out how to turn the directory, which need not exist, into `manifest`.

        With `paths`, all else stays as it is. Without `force`, nothing that differs from the base
        is overwritten or deleted.
        """
        from i18npath.pipeline import batched
        from i18npath.worktree._checkout._planning import plan_checkout

        require_type(manifest, Manifest, "manifest")
        require_type(base or manifest, Manifest, "base")
        chosen = _paths(paths, "paths", self._setup.settings)
        with own_errors():
            return plan_checkout(self._setup, manifest, batched(store), base, chosen, force=force)

    def _scan(
        self, base: Manifest | None, state: TreeState | None, cache: AnyPath | None
    ) -> tuple[Scan, Scanner]:
        require_type(base or Manifest(), Manifest, "base")
        setup = self._setup
        setup.directory.require()
        with own_errors():
            stat_cache = setup.cache(cache, None)
            scanner = setup.scanner(base, state, stat_cache)
            scanner.builder.problems += map(as_warning, unfinished_checkout(state))
            scan = scanner.scan(setup.workers)
            if stat_cache is not None:
                stat_cache.save()
        return scan, scanner


def resolved_worktree(
    root: AnyPath,
    settings: Settings,
    state: TreeState | None = None,
    *,
    remember: bool = False,
    held: bytes | None = None,
    executor: "Executor | None" = None,
    on_progress: OnProgress | None = None,
) -> Worktree:
    """Make a work tree of settings that are final, whatever its loaded `state` says."""
    tree = Worktree.__new__(Worktree)
    settings = settings._replace(environment=_on_this_system(settings.environment))
    workers = Workers(executor, on_progress)
    tree._setup = Setup(Directory(root), settings, remember, workers, state, held)
    return tree


def _in_form(path: str, settings: Settings) -> str:
    return path if isinstance(path, Glob) else in_form(settings.names, path)


def _paths(paths: Iterable[str] | None, name: str, settings: Settings) -> frozenset[str] | None:
    """A directory may end with a slash, as it does in a status."""
    if paths is None:
        return None
    return frozenset(_in_form(p.removesuffix("/") or p, settings) for p in strings(paths, name))


def _with_sizes(on_progress: OnProgress | None, progress: Callable[[int], object]) -> OnProgress:
    def both(step: Progress) -> None:
        if step.phase != "wait":
            progress(step.size)
        if on_progress is not None:
            on_progress(step)

    return both


def _on_this_system(environment: Environment) -> Environment:
    """Windows fixes the charset of names and the separator, whatever an environment says."""
    if os.name != "nt":
        return environment
    return attrs.evolve(environment, name_charset="UTF-8", windows=True)
