"""The work tree that embedders hold."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import attrs

from i18npath.charsets import Environment
from i18npath.manifest import Manifest
from i18npath.paths import AnyPath, Form, in_form
from i18npath.pipeline import Scan, Settings, Store
from i18npath.pipeline._progress import OnProgress
from i18npath.pipeline._store import batched
from i18npath.problems import Report, as_warning, require_type, strings
from i18npath.worktree._directory import Directory, own_errors
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._record import load_state, unfinished_checkout
from i18npath.worktree._workers import Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from i18npath.worktree._checkout._applying import CheckoutPlan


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
        directory = Directory(root)
        state = load_state(directory)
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
        settings = settings._replace(attributes=attributes, only=listed)
        workers = Workers(executor, progress and (lambda step: progress(step.size)))
        self._setup = Setup(directory, settings, remember, workers)

    @property
    def base(self) -> Manifest | None:
        """The snapshot that was last committed or checked out here, if the tree remembers it."""
        state = load_state(self._setup.directory)
        return state.base if state else None

    def scan(self, *, base: Manifest | None = None, cache: AnyPath | None = None) -> Scan:
        """Convert and hash the tree. Nothing is written but `cache`, a file outside the tree."""
        require_type(base or Manifest(), Manifest, "base")
        setup = self._setup
        state = load_state(setup.directory)
        setup.directory.require()
        with own_errors():
            stat_cache = setup.cache(cache, None)
            scanner = setup.scanner(base, state, stat_cache)
            scanner.builder.problems += map(as_warning, unfinished_checkout(state))
            scan = scanner.scan(setup.workers)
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
        from i18npath.worktree._commit._committing import commit

        require_type(base or Manifest(), Manifest, "base")
        return commit(self._setup, batched(store), report, base=base, cache=cache, strict=strict)

    def plan_checkout(
        self, manifest: Manifest, store: Store, *, base: Manifest | None = None, force: bool = False
    ) -> "CheckoutPlan":
        """Work out how to turn the directory, which need not exist, into `manifest`.

        Without `force`, nothing that differs from the base is overwritten or deleted.
        """
        from i18npath.worktree._checkout._planning import plan_checkout

        require_type(manifest, Manifest, "manifest")
        require_type(base or manifest, Manifest, "base")
        with own_errors():
            return plan_checkout(self._setup, manifest, batched(store), base, force=force)


def resolved_worktree(
    root: AnyPath,
    settings: Settings,
    *,
    remember: bool = False,
    executor: "Executor | None" = None,
    on_progress: OnProgress | None = None,
) -> Worktree:
    """Make a work tree of settings that are final, whatever the tree remembers."""
    tree = Worktree.__new__(Worktree)
    settings = settings._replace(environment=_on_this_system(settings.environment))
    tree._setup = Setup(Directory(root), settings, remember, Workers(executor, on_progress))
    return tree


def _on_this_system(environment: Environment) -> Environment:
    """Windows fixes the charset of names and the separator, whatever an environment says."""
    if os.name != "nt":
        return environment
    return attrs.evolve(environment, name_charset="UTF-8", windows=True)
