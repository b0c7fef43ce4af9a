"""From an argument to what it names: a work tree, a store, a manifest."""

import argparse
import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import attrs

from i18npath.cli._console import Console
from i18npath.cli._options import prerequisite, read_file, settings_from
from i18npath.cli._pool import pool
from i18npath.manifest import MAX_MANIFEST_SIZE, Manifest
from i18npath.paths import absolute, exact_text
from i18npath.pipeline import Scan, Settings
from i18npath.problems import OperationError, Problem, _, error, located
from i18npath.worktree import STATE, STORE, Directory, Worktree, load_state

if TYPE_CHECKING:
    from i18npath.archives import ZipSource
    from i18npath.store import SQLiteStore


def enclosing(start: str = ".", markers: tuple[bytes, ...] = (STATE,)) -> str | None:
    """Find the nearest directory, from `start` upwards, that holds one of the markers."""
    here = absolute(start)
    while not any(os.path.lexists(Directory(here).path(marker)) for marker in markers):
        if here == os.path.dirname(here):
            return None
        here = os.path.dirname(here)
    return "." if here == os.getcwdb() else exact_text(here)


def root_or_default(root: str | None) -> str:
    return root or enclosing() or "."


def settings_of(args: argparse.Namespace, root: str) -> Settings:
    state = load_state(Directory(root))
    return settings_from(args, state.defaults if state else None)


@contextlib.contextmanager
def open_worktree(
    args: argparse.Namespace, root: str, console: Console, *, remember: bool = False
) -> Iterator[Worktree]:
    settings = settings_of(args, root)
    with pool(args.jobs) as executor:
        yield Worktree(
            root,
            settings.environment,
            form=settings.form,
            exclude=settings.exclude,
            gitignore=settings.gitignore,
            only=settings.only,
            remember=remember,
            executor=executor,
            progress=console.advance,
        )


def store_of(root: str) -> str | None:
    """Return the store that a work tree last used, or its default one if that exists."""
    state = load_state(Directory(root))
    if state is not None and state.store is not None:
        return os.path.join(root, state.store)
    return default_store(root) if os.path.exists(Directory(root).path(STORE)) else None


def default_store(root: str) -> str:
    return os.path.join(root, os.fsdecode(STORE))


def open_store(args: argparse.Namespace, root: str | None = None) -> "SQLiteStore":
    """Open the store that was named, or else that of `root`, or else of the tree that we are in."""
    from i18npath.store import SQLiteStore

    here = root_or_default(None)
    path = args.store or (root and store_of(root)) or store_of(here) or default_store(root or here)
    return SQLiteStore(path, create=False)


def scan_tree(
    args: argparse.Namespace, name: str, console: Console, base: Manifest | None = None
) -> Manifest | None:
    """Scan a directory or a zip and print its problems. There is no manifest if it failed."""
    if os.path.isfile(name):
        from i18npath.archives import scan_zip

        source, settings = open_zip(args, name)
        with source, prerequisite(name):
            scan = scan_zip(source, settings)
        return reported(scan, console)
    with open_worktree(args, name, console) as tree:
        return reported(tree.scan(base=base, cache=args.cache), console)


def open_zip(args: argparse.Namespace, name: str) -> tuple["ZipSource", Settings]:
    """A zip was made elsewhere, so the locale and the platform have no say in its names."""
    from i18npath.archives import ZipSource

    settings, charset = settings_from(args), args.name_charset or args.charset
    environment = attrs.evolve(
        settings.environment,
        name_charset=charset or "UTF-8",
        names_from_locale=False,
        windows=False,
    )
    with prerequisite(name):
        return ZipSource(name, charset), settings._replace(environment=environment)


def reported(scan: Scan, console: Console) -> Manifest | None:
    console.report(*scan.problems)
    return None if console.has_failed else scan.manifest


def is_tree(name: str) -> bool:
    return os.path.isdir(name) or (os.path.isfile(name) and read_file(name, 2) == b"PK")


def load_manifest(
    args: argparse.Namespace, name: str, console: Console, root: str | None = None
) -> Manifest:
    """Read a manifest file, or standard input for `-`, or look an id up in the store."""
    from i18npath.store import is_prefix

    if name == "-" or (os.path.exists(name) and not os.path.isdir(name)):
        warnings: list[Problem] = []
        with prerequisite(name):
            manifest = Manifest.parse(read_file(name, MAX_MANIFEST_SIZE + 1), warnings.append)
        console.report(*located(warnings, name))
        return manifest
    if not is_prefix(name):
        message = _("this is neither a manifest file nor an id")
        hint = _("check the path; `i18npath list` shows the ids, of which four digits will do")
        raise OperationError(error("unknown-id", message, hint, name))
    with open_store(args, root) as store, prerequisite(store.path):
        return store.manifest(name, console.report)
