"""`checkout` of a snapshot, a manifest file or a source."""

import contextlib
from collections.abc import Iterator

import attrs

from i18npath._operations._local_tree import LocalTree
from i18npath._operations._settings import Options
from i18npath._operations._snapshots import (
    SnapshotRequest,
    commit_source,
    find_manifest,
    heed,
    listed_paths,
    names_source,
)
from i18npath._operations._sources import ReadableSource, open_readable
from i18npath.manifest import Manifest
from i18npath.pipeline import Scan
from i18npath.problems import InputError, OperationError, Problem, _, error, visible, warning
from i18npath.store import Batches, SQLiteStore, Upkeep
from i18npath.worktree import has_moved_on


def checkout(name: str, root: str, request: SnapshotRequest, *, force: bool) -> None:
    """Write a snapshot, a manifest or a source into a directory."""
    tree, problems = LocalTree(root, request.options), list[Problem]()
    with contextlib.ExitStack() as stack:
        if names_source(name, tree):
            source = stack.enter_context(open_readable(name, _reading_for(tree)))
            scan = source.scan(request.progress)
            if not (scan.manifest.files or force) and tree.state is not None:
                message = _("the source has no files, as if the command that made it had failed")
                raise _empty(message, name)
            writing = attrs.evolve(request.options, name_charset=None, exclude=None, gitignore=None)
            tree = LocalTree(root, writing)
            # It goes by way of the store, so that the next checkout destroys no only copy.
            store = stack.enter_context(tree.provisional_store(request.progress))
            manifest = stack.enter_context(_committed(source, scan, store, request, tree))
            problems += _not_unpacked(source)
        else:
            manifest = find_manifest(name, tree, problems.append)
            if not (manifest.files or manifest.has_metadata or force):
                message = _("the manifest is empty, as a failed command's output would be")
                raise _empty(message, name)
            store = stack.enter_context(tree.open_store(request.progress))
            problems += _without_its_rules(manifest, store, tree)
        base = find_manifest(request.base, tree, problems.append) if request.base else None
        worktree = stack.enter_context(tree.worktree(request.progress, remember=True))
        paths = listed_paths(request, tree)
        plan = worktree.plan_checkout(manifest, store, base=base, force=force, paths=paths)
        heed([*problems, *plan.problems], request)
        plan.apply(request.report)


@contextlib.contextmanager
def _committed(
    source: ReadableSource,
    scan: Scan,
    store: SQLiteStore,
    request: SnapshotRequest,
    tree: LocalTree,
) -> Iterator[Manifest]:
    """List the source's snapshot, so that `store gc` spares it, but not after a refusal."""
    upkeep, id = Upkeep(store), scan.manifest.snapshot_id
    earlier = upkeep.row_of(id)
    ours = upkeep.row_of(commit_source(source, scan, store, request))
    try:
        yield scan.manifest
    except BaseException:
        with contextlib.suppress(OperationError):
            if not has_moved_on(tree.directory, tree.state):
                upkeep.take_back(id, ours, earlier)
        raise


def _without_its_rules(
    manifest: Manifest, store: SQLiteStore, tree: LocalTree
) -> Iterator[Problem]:
    """Rules from outside belong to a directory, as its charset does, and not to a snapshot."""
    is_unsaid = tree.options.attributes is None and tree.settings.outside is None
    if is_unsaid and (name := Batches(store).outside_rules(manifest)):
        message = _(
            "the snapshot was committed with --attributes {name} and does not hold those rules, "
            "so the files that they converted will not get their old bytes back"
        )
        hint = _("check it out with the same --attributes, or with an empty one to do without")
        yield warning("rules-not-stored", message.format(name=visible(name)), hint)


def _reading_for(tree: LocalTree) -> Options:
    """Say how to read a source for this directory, whose next commit has to give the same ids.

    --name-charset and exclusions describe the source, but --charset and --lineend the directory.
    """
    options, known = attrs.evolve(tree.options, charset=None, lineend=None), tree.settings
    if tree.state is None:
        return options
    return attrs.evolve(
        options,
        form=known.form,
        hash=known.hash.name,
        attributes=known.outside or options.attributes,
        text="auto" if known.text_auto else options.text,
    )


def _empty(message: str, name: str) -> InputError:
    hint = _("pass --force if you mean to delete every tracked file")
    return InputError(error("empty-manifest", message, hint, name))


def _not_unpacked(source: ReadableSource) -> Iterator[Problem]:
    """People delete an archive that they have unpacked, and its history would go with it."""
    from i18npath._operations._entry_sources import ArchiveSource

    found = set()
    for entry in source.entries if isinstance(source, ArchiveSource) else ():
        names = str(entry.name).split("/")
        if kept_out := source.settings.bookkeeping.intersection(names):
            found.add("/".join(names[: min(map(names.index, kept_out)) + 1]))
    for path in sorted(found):
        if not source.survey.ignores.explain(path, is_directory=True):
            message = _("this belongs to a version-control tool, and is not unpacked")
            hint = _("keep the archive if you need it, or leave this out with --exclude")
            yield warning("bookkeeping-not-unpacked", message, hint, path)
