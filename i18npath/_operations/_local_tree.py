"""The directory that a command works on: where it is, what it remembers, and its store."""

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from i18npath._kernel import pool
from i18npath._operations._settings import Options, resolve
from i18npath.paths import AnyPath, absolute, exact_text
from i18npath.pipeline import OnProgress
from i18npath.worktree import (
    STATE,
    STORE,
    Directory,
    Worktree,
    load_state,
    make_home,
    provisional,
    remove_tree,
    resolved_worktree,
    workspace,
)

if TYPE_CHECKING:
    from i18npath.store import SQLiteStore


class LocalTree:
    """`root` need not exist. Without one, this is the work tree that we are in, or else `.`.

    `held` is its workspace, if the caller has the lock already.
    """

    def __init__(
        self, root: AnyPath | None, options: Options | None, held: bytes | None = None
    ) -> None:
        self._held = held
        self.root = os.fsdecode(root or enclosing() or ".")
        self.options = options or Options()
        self.directory = Directory(self.root)
        self.state = load_state(self.directory)
        self.settings = resolve(self.options, self.state.defaults if self.state else None)

    @property
    def default_store(self) -> str:
        return os.path.join(self.root, os.fsdecode(STORE))

    @property
    def known_store(self) -> str | None:
        """The store that was named, or that the tree last used, or its default one if it exists."""
        if self.options.store:
            return self.options.store
        if self.state is not None and self.state.store is not None:
            return os.path.join(self.root, self.state.store)
        return self.default_store if os.path.exists(self.directory.path(STORE)) else None

    def refuse_store_inside(self) -> None:
        path = self.known_store or self.default_store
        self.directory.refuse_inside(path, self.settings.bookkeeping)

    def open_store(self, progress: OnProgress | None = None) -> "SQLiteStore":
        """Open this tree's store, or else that of the work tree that we are in."""
        from i18npath.store import SQLiteStore

        path = self.known_store or LocalTree(None, Options(charset="UTF-8")).known_store
        return SQLiteStore(path or self.default_store, create=False, on_progress=progress)

    def create_store(self, progress: OnProgress | None = None) -> "SQLiteStore":
        """Open the store to commit to, and make it if need be."""
        from i18npath.store import SQLiteStore

        path = self.known_store or self.default_store
        if os.path.dirname(absolute(path)) == os.path.dirname(absolute(self.default_store)):
            make_home(self.directory)
        # A remembered store that is gone may be on a drive that is not plugged in.
        is_remembered = not self.options.store and path != self.default_store
        return SQLiteStore(path, create=not is_remembered, on_progress=progress)

    @contextlib.contextmanager
    def provisional_store(self, progress: OnProgress | None) -> Iterator["SQLiteStore"]:
        """Like `create_store`, but a failure leaves no trace in a directory that was not ours."""
        home = os.path.dirname(self.directory.path(STORE))
        is_new = not os.path.lexists(home)
        self.refuse_store_inside()
        with provisional(self.directory, keep=True):
            try:
                with self.create_store(progress) as store:
                    yield store
            except BaseException:
                # Once there is a record, the checkout has begun, and the store is needed to end it.
                if is_new and not os.path.lexists(self.directory.path(STATE)):
                    remove_tree(home)
                raise

    @contextlib.contextmanager
    def worktree(
        self, progress: OnProgress | None, *, remember: bool = False
    ) -> Iterator[Worktree]:
        with pool(self.options.jobs) as executor:
            yield resolved_worktree(
                self.root,
                self.settings,
                self.state,
                remember=remember,
                held=self._held,
                executor=executor,
                on_progress=progress,
            )


@contextlib.contextmanager
def locked_tree(
    root: str | None, options: Options, progress: OnProgress | None
) -> Iterator[LocalTree]:
    """Wait for the tree's lock first, so that the record which is then read stays true."""
    root = root or enclosing() or "."
    with workspace(Directory(root), progress) as held:
        yield LocalTree(root, options, held)


def enclosing(start: str = ".", markers: tuple[bytes, ...] = (STATE,)) -> str | None:
    """Find the nearest directory, from `start` upwards, that holds one of the markers."""
    here = absolute(start)
    while not any(os.path.lexists(Directory(here).path(marker)) for marker in markers):
        if here == os.path.dirname(here):
            return None
        here = os.path.dirname(here)
    return "." if here == os.getcwdb() else exact_text(here)
