"""The directory that a command works on: where it is, what it remembers, and its store."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from i18npath._kernel import pool
from i18npath._operations._settings import Options, resolve
from i18npath.paths import absolute, exact_text
from i18npath.worktree import STATE, STORE, Directory, Worktree, load_state

if TYPE_CHECKING:
    from i18npath.store import SQLiteStore

Progress = Callable[[int], object]


class LocalTree:
    """`root` need not exist. Without one, this is the work tree that we are in, or else `.`."""

    def __init__(self, root: str | None, options: Options) -> None:
        self.root = root or enclosing() or "."
        self.options = options
        self.directory = Directory(self.root)
        self.state = load_state(self.directory)
        self.settings = resolve(options, self.state.defaults if self.state else None)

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

    def open_store(self) -> "SQLiteStore":
        """Open this tree's store, or else that of the work tree that we are in."""
        from i18npath.store import SQLiteStore

        path = self.known_store or LocalTree(None, Options(charset="UTF-8")).known_store
        return SQLiteStore(path or self.default_store, create=False)

    @contextlib.contextmanager
    def worktree(self, progress: Progress | None, *, remember: bool = False) -> Iterator[Worktree]:
        settings = self.settings
        with pool(self.options.jobs) as executor:
            yield Worktree(
                self.root,
                settings.environment,
                form=settings.form,
                exclude=settings.exclude,
                gitignore=settings.gitignore,
                only=settings.only,
                remember=remember,
                executor=executor,
                progress=progress,
            )


def enclosing(start: str = ".", markers: tuple[bytes, ...] = (STATE,)) -> str | None:
    """Find the nearest directory, from `start` upwards, that holds one of the markers."""
    here = absolute(start)
    while not any(os.path.lexists(Directory(here).path(marker)) for marker in markers):
        if here == os.path.dirname(here):
            return None
        here = os.path.dirname(here)
    return "." if here == os.getcwdb() else exact_text(here)
