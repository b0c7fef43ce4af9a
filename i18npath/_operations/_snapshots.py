"""`commit` and `checkout`, and how a manifest is found by its file or its id."""

import collections
import contextlib
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import attrs

from i18npath._operations._inputs import prerequisite, read_file
from i18npath._operations._local_tree import LocalTree, enclosing
from i18npath._operations._settings import Options, internal_paths
from i18npath._operations._sources import DirectorySource, OpenSource, is_source, open_source
from i18npath._operations._store import git_clean_notice
from i18npath.manifest import MAX_MANIFEST_SIZE, Manifest
from i18npath.paths import absolute
from i18npath.pipeline._progress import OnProgress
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

if TYPE_CHECKING:
    from i18npath.store import SQLiteStore


class Request(NamedTuple):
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


def commit(name: str | None, request: Request) -> Committed:
    """Store a source. Only a directory remembers that as its base."""
    with open_source(name, request.options) as source:
        if isinstance(source, DirectorySource):
            return _commit_directory(source.tree, request)
        here = LocalTree(None, request.options)
        if request.paths or request.base:
            message = _("--only and --base need a directory to commit")
            raise OperationError(error("no-directory", message, _("leave them out"), source.name))
        if not here.known_store:
            message = _("this is no directory, and so has no store of its own")
            raise OperationError(
                error("no-store", message, _("name one with --store"), source.name)
            )
        with here.create_store(request.progress) as store:
            return Committed(_commit_source(source, store, request))


def checkout(name: str, root: str, request: Request, *, force: bool) -> None:
    """Write a snapshot, a manifest or a source into a directory."""
    tree, problems = LocalTree(root, request.options), list[Problem]()
    with contextlib.ExitStack() as stack:
        if names_source(name, tree):
            # --name-charset and exclusions describe the source, --charset and --lineend the copy.
            reading = attrs.evolve(request.options, charset=None, lineend=None)
            source = stack.enter_context(open_source(name, reading))
            writing = attrs.evolve(request.options, name_charset=None, exclude=None, gitignore=None)
            tree = LocalTree(root, writing)
            # It goes by way of the store, so that the next checkout destroys no only copy.
            store = stack.enter_context(tree.provisional_store(request.progress))
            manifest = store.manifest(_commit_source(source, store, request))
        else:
            manifest = find_manifest(name, tree, problems.append)
            if not (manifest.files or manifest.has_metadata or force):
                message = _("the manifest is empty, as a failed command's output would be")
                hint = _("pass --force if you mean to delete every tracked file")
                raise InputError(error("empty-manifest", message, hint, name))
            store = stack.enter_context(tree.open_store(request.progress))
        base = find_manifest(request.base, tree, problems.append) if request.base else None
        worktree = stack.enter_context(tree.worktree(request.progress, remember=True))
        paths = _only(request, tree)
        plan = worktree.plan_checkout(manifest, store, base=base, force=force, paths=paths)
        _heed([*problems, *plan.problems], request)
        plan.apply(request.report)


def _commit_directory(tree: LocalTree, request: Request) -> Committed:
    problems: list[Problem] = []
    if (outer := enclosing(tree.root)) and absolute(outer) != absolute(tree.root):
        message = _(
            "this lies inside another work tree, whose attributes and settings do not apply"
        )
        hint = _("to commit the whole tree, name its root or no directory")
        problems.append(warning("nested-work-tree", message, hint, tree.root))
    base = find_manifest(request.base, tree, problems.append) if request.base else None
    _heed(problems, request)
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
            paths=_only(request, tree),
        )
    return Committed(id, notice)


def _commit_source(source: OpenSource, store: "SQLiteStore", request: Request) -> str:
    from i18npath.worktree import commit_contents, rules_left_out

    scan = source.scan(request.progress)
    manifest = scan.manifest
    collections.deque(source.files(), 0)
    return commit_contents(
        store,
        manifest,
        ((manifest.files[path], chunks) for path, chunks in source.contents(manifest)),
        problems=[*scan.problems, *rules_left_out(manifest, source.survey)],
        report=request.report,
        strict=request.strict,
        on_progress=request.progress,
    )


def _only(request: Request, tree: LocalTree) -> frozenset[str] | None:
    return internal_paths(request.paths, tree.settings.names) if request.paths else None


def _heed(problems: list[Problem], request: Request) -> None:
    if has_errors(problems) or (request.strict and problems):
        raise InputError(*problems)
    send(problems, request.report)
