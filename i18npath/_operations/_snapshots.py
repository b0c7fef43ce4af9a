"""`commit`, what `checkout` shares with it, and how a manifest is found by its file or id."""

import collections
import contextlib
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from i18npath._operations._inputs import prerequisite, read_file
from i18npath._operations._local_tree import LocalTree, enclosing, locked_tree
from i18npath._operations._settings import Options, internal_paths
from i18npath._operations._sources import ReadableSource, is_source, open_readable
from i18npath.manifest import MAX_MANIFEST_SIZE, Manifest
from i18npath.paths import absolute, raw_text
from i18npath.pipeline import OnProgress, Scan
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
    visible,
    warning,
)
from i18npath.worktree import require_name_charset

if TYPE_CHECKING:
    from i18npath.store import SQLiteStore


class SnapshotRequest(NamedTuple):
    """What `commit` and `checkout` share. `paths` are those of `--only`, as they were typed."""

    options: Options
    report: Report
    progress: OnProgress | None = None
    base: str | None = None
    paths: Sequence[bytes] | None = None
    strict: bool = False


class Committed(NamedTuple):
    """`notice` is no warning, so that it does not fail a strict commit."""

    snapshot_id: str
    notice: str | None = None


def names_source(name: str, tree: LocalTree) -> bool:
    """A directory may be named after the snapshot that it holds, and then the id is meant."""
    from i18npath.store import is_prefix

    if os.path.isdir(name) and is_prefix(name):
        with contextlib.suppress(OperationError), tree.open_store() as store:
            store.manifest(name)
            return False
    return is_source(name)


def find_manifest(name: str, tree: LocalTree, report: Report) -> Manifest:
    """Read a manifest file, or standard input for `-`, or look an id up in the tree's store."""
    if names_source(name, tree):
        message = _("this is a tree, where a manifest file or an id belongs")
        hint = _("write its manifest to a file with `i18npath manifest`, and name that")
        raise OperationError(error("unknown-id", message, hint, name))
    if name == "-" or (os.path.exists(name) and not os.path.isdir(name)):
        warnings: list[Problem] = []
        with prerequisite(name):
            manifest = Manifest.parse(read_file(name, MAX_MANIFEST_SIZE + 1), warnings.append)
        send(located(warnings, name), report)
        return manifest
    from i18npath.store import is_prefix

    if not is_prefix(name):
        message = _("this is neither a tree, a manifest file nor an id")
        hint = _("check the path; `i18npath list` shows the ids, of which four digits will do")
        raise OperationError(error("unknown-id", message, hint, name))
    with tree.open_store() as store, prerequisite(store.path):
        return store.manifest(name, report)


def commit(name: str | None, request: SnapshotRequest) -> Committed:
    """Store a source. Only a directory remembers that as its base."""
    if not name or os.path.isdir(name):
        with locked_tree(name, request.options, request.progress) as tree:
            require_name_charset(tree.settings)
            heed([] if name else _meant_from_here(tree, request), request)
            return _commit_directory(tree, request)
    with open_readable(name, request.options) as source:
        here = LocalTree(None, request.options)
        if request.paths or request.base:
            message = _("--only and --base need a directory to commit")
            raise OperationError(error("no-directory", message, _("leave them out"), source.name))
        if not here.known_store:
            message = _("this is no directory, and so has no store of its own")
            raise OperationError(
                error("no-store", message, _("name one with --store"), source.name)
            )
        scan = source.scan(request.progress)
        with here.create_store(request.progress) as store:
            return Committed(commit_source(source, scan, store, request))


def _meant_from_here(tree: LocalTree, request: SnapshotRequest) -> list[Problem]:
    """Git's users give a path from where they are, which from the root may be another one."""
    if tree.root == ".":
        return []
    message = _("--only takes a path from the tree's root, but this names one from here")
    hint = _("give the path from the root, and name the root as SOURCE: {root}")
    hint = hint.format(root=visible(os.path.relpath(tree.root)))
    paths = filter(os.path.lexists, request.paths or ())
    return [error("ambiguous-path", message, hint, raw_text(path)) for path in paths]


def _commit_directory(tree: LocalTree, request: SnapshotRequest) -> Committed:
    problems: list[Problem] = []
    if (outer := enclosing(tree.root)) and absolute(outer) != absolute(tree.root):
        message = _(
            "this lies inside another work tree, whose attributes and settings do not apply"
        )
        hint = _("to commit the whole tree, name its root or no directory")
        problems.append(warning("nested-work-tree", message, hint, tree.root))
    base = find_manifest(request.base, tree, problems.append) if request.base else None
    heed(problems, request)
    tree.refuse_store_inside()
    notice = git_clean_notice(tree)
    with (
        tree.worktree(request.progress, remember=True) as worktree,
        tree.create_store(request.progress) as store,
    ):
        id = worktree.commit(
            store,
            request.report,
            base=base,
            cache=tree.options.cache,
            strict=request.strict,
            paths=listed_paths(request, tree),
        )
    return Committed(id, notice)


def git_clean_notice(tree: LocalTree) -> str | None:
    """Say, before a first commit makes the default store, that git would take it for litter."""
    if tree.known_store is not None or enclosing(tree.root, (b".git",)) is None:
        return None
    notice = _(
        "note: `git clean -x` would delete {store} and every snapshot in it; "
        "name a store outside the work tree with --store to keep them safe"
    )
    return notice.format(store=visible(os.path.normpath(tree.default_store)))


def commit_source(
    source: ReadableSource, scan: Scan, store: "SQLiteStore", request: SnapshotRequest
) -> str:
    from i18npath.worktree import commit_contents, rules_left_out

    manifest = scan.manifest
    collections.deque(source.files(), 0)
    return commit_contents(
        store,
        manifest,
        ((manifest.files[path], chunks) for path, chunks in source.contents(manifest)),
        problems=[*scan.problems, *rules_left_out(manifest, source.survey)],
        report=request.report,
        strict=request.strict,
        outside=source.settings.outside.name if source.settings.outside else None,
        on_progress=request.progress,
    )


def listed_paths(request: SnapshotRequest, tree: LocalTree) -> frozenset[str] | None:
    return internal_paths(request.paths, tree.settings.names) if request.paths else None


def heed(problems: list[Problem], request: SnapshotRequest) -> None:
    if has_errors(problems) or (request.strict and problems):
        raise InputError(*problems)
    send(problems, request.report)
