"""`commit` and `checkout`, and how a manifest is found by its file or its id."""

import os

from i18npath._operations._inputs import prerequisite, read_file
from i18npath._operations._local_tree import LocalTree, Progress, enclosing
from i18npath.manifest import MAX_MANIFEST_SIZE, Manifest
from i18npath.paths import absolute
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    Report,
    _,
    error,
    has_errors,
    located,
    send,
    warning,
)
from i18npath.worktree import make_home


def find_manifest(name: str, tree: LocalTree, report: Report) -> Manifest:
    """Read a manifest file, or standard input for `-`, or look an id up in the tree's store."""
    if name == "-" or (os.path.exists(name) and not os.path.isdir(name)):
        warnings: list[Problem] = []
        with prerequisite(name):
            manifest = Manifest.parse(read_file(name, MAX_MANIFEST_SIZE + 1), warnings.append)
        send(located(warnings, name), report)
        return manifest
    from i18npath.store import is_prefix

    if not is_prefix(name):
        message = _("this is neither a manifest file nor an id")
        hint = _("check the path; `i18npath list` shows the ids, of which four digits will do")
        raise OperationError(error("unknown-id", message, hint, name))
    with tree.open_store() as store, prerequisite(store.path):
        return store.manifest(name, report)


def commit(
    tree: LocalTree, report: Report, progress: Progress, *, base: str | None, strict: bool
) -> str:
    """Store a directory, and return its snapshot id."""
    from i18npath.store import SQLiteStore

    tree.directory.require()
    if (outer := enclosing(tree.root)) and absolute(outer) != absolute(tree.root):
        message = _(
            "this lies inside another work tree, whose attributes and settings do not apply"
        )
        hint = _("to commit the whole tree, name its root or no directory")
        _heed([warning("nested-work-tree", message, hint, tree.root)], report, strict=strict)
    before = find_manifest(base, tree, report) if base else None
    path = tree.known_store or tree.default_store
    tree.directory.refuse_inside(path)
    if os.path.dirname(absolute(path)) == os.path.dirname(absolute(tree.default_store)):
        make_home(tree.directory)
    # A remembered store that is gone may be on a drive that is not plugged in.
    is_remembered = not tree.options.store and path != tree.default_store
    with (
        tree.worktree(progress, remember=True) as worktree,
        SQLiteStore(path, create=not is_remembered) as store,
    ):
        return worktree.commit(store, report, base=before, cache=tree.options.cache, strict=strict)


def checkout(
    name: str,
    tree: LocalTree,
    report: Report,
    progress: Progress,
    *,
    base: str | None,
    force: bool,
    strict: bool,
) -> None:
    """Write the snapshot or the manifest `name` into a directory."""
    problems: list[Problem] = []
    manifest = find_manifest(name, tree, problems.append)
    if not (manifest.files or manifest.has_metadata or force):
        message = _("the manifest is empty, as a failed command's output would be")
        hint = _("pass --force if you mean to delete every tracked file")
        raise InputError(error("empty-manifest", message, hint, name))
    before = find_manifest(base, tree, problems.append) if base else None
    with tree.open_store() as store, tree.worktree(progress, remember=True) as worktree:
        plan = worktree.plan_checkout(manifest, store, base=before, force=force)
        _heed([*problems, *plan.problems], report, strict=strict)
        plan.apply(report)


def _heed(problems: list[Problem], report: Report, *, strict: bool) -> None:
    if has_errors(problems) or (strict and problems):
        raise InputError(*problems)
    send(problems, report)
