"""What scan, commit and checkout all start from."""

import contextlib
import os
from typing import TYPE_CHECKING, NamedTuple

from i18npath.manifest import Manifest
from i18npath.paths import AnyPath, long_path
from i18npath.pipeline import Settings
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._scanner import Scanner
from i18npath.worktree._state._probe import USUAL, Behaviour
from i18npath.worktree._state._record import TreeState, load_state
from i18npath.worktree._state._workspace import STORE, workspace
from i18npath.worktree._workers import Workers

if TYPE_CHECKING:
    from i18npath.worktree._scan._cache import StatCache


class Setup(NamedTuple):
    """A directory and its resolved settings. `remember` asks it to start keeping a record.

    `held` is its workspace, if the caller took the lock before it read the record, `known`.
    """

    directory: Directory
    settings: Settings
    remember: bool
    workers: Workers
    known: TreeState | None = None
    held: bytes | None = None

    def state(self) -> TreeState | None:
        """Read the record as it is now: another command may have changed it since `known`."""
        return self.known if self.held else load_state(self.directory, self.known)

    def workspace(self) -> contextlib.AbstractContextManager[bytes]:
        if self.held:
            return contextlib.nullcontext(self.held)
        return workspace(self.directory, self.workers.progress)

    def scanner(
        self,
        base: Manifest | None,
        state: TreeState | None,
        cache: "StatCache | None",
        behaviour: Behaviour | None = None,
    ) -> Scanner:
        settings = self.settings
        if settings.spare_tracked:
            settings = settings._replace(tracked=base or (state.base if state else None))
        if state is not None:
            state.behaviour = behaviour = behaviour or state.behaviour
            base = base or state.base_with_attributes
        return Scanner(self.directory, settings, behaviour or USUAL, base, cache)

    def cache(self, path: AnyPath | None, owner: str | None) -> "StatCache | None":
        if path is None:
            return None
        from i18npath.worktree._scan._cache import StatCache

        self.directory.refuse_inside(path, self.settings.bookkeeping)
        cache = StatCache(long_path(path), self.directory, owner, self.settings.hash)
        cache.start_clock()
        cache.look_ahead(self.workers.executor)
        return cache

    def store_name(self, path: str | None) -> str | None:
        """Name a store's file as the tree remembers it: the default one moves with the tree."""
        if path is None:
            return None
        self.directory.refuse_inside(path, self.settings.bookkeeping)
        return os.fsdecode(STORE) if long_path(path) == self.directory.path(STORE) else path
