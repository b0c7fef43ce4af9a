"""Put a scanned tree into a store, all of it or nothing."""

from collections.abc import Iterable, Iterator

from i18npath.manifest._manifest import Manifest, sha1
from i18npath.paths._restrictions import join
from i18npath.pipeline._spelling import bookkeeping_problems
from i18npath.pipeline._store import Catalog, Store
from i18npath.pipeline._survey import Survey, beneath
from i18npath.portability._check import check_paths
from i18npath.problems._errors import InputError, os_problem
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, as_warning, error, located, warning
from i18npath.worktree._directory import Directory
from i18npath.worktree._hashing import Hashed, Workers
from i18npath.worktree._reading import changed_while_read


def commit_problems(manifest: Manifest, survey: Survey, base: Manifest | None) -> Iterator[Problem]:
    """Find what would keep the snapshot from being checked out: anywhere, or on some systems."""
    yield from bookkeeping_problems(manifest)
    for path in survey.attributes.files:
        if path not in manifest.files:
            message = _("these attributes apply but are left out, so a checkout would lack them")
            hint = _("commit this file too")
            yield error("attributes-left-out", message, hint, path)
    # Exclusions are remembered, and a checkout may since have brought files that they match.
    dropped = {}
    for path in sorted(base.files.keys() - manifest.files.keys(), reverse=True) if base else ():
        if rule := survey.ignores.explain(path, is_directory=False):
            dropped[rule] = path
    for rule, path in dropped.items():
        message = _("the base has files such as this, which '{pattern}' now leaves out")
        hint = _("to keep them, change the exclusions and commit again")
        yield warning("tracked-but-excluded", message.format(pattern=rule.text), hint, path)
    paths = [*manifest.files, *(f"{path}/" for path in manifest.directories if path)]
    for problem in check_paths(paths, lookalikes=False):
        if problem.code != "bookkeeping-name":
            yield as_warning(problem)


def store_snapshot(
    store: Store,
    manifest: Manifest,
    directory: Directory,
    folders: Iterable[Hashed],
    links: Iterable[bytes],
    workers: Workers,
) -> bytes:
    """Store the contents and both manifests, and return the basic_io text."""
    snapshot, classic = manifest.dump("basic_io"), manifest.dump("classic")
    with store.transaction():
        problems = [
            problem
            for hashed in folders
            for problem in _store_folder(store, directory, hashed, workers)
        ]
        if problems:
            raise InputError(*problems)
        for content in (*links, classic, snapshot):
            if isinstance(store, Catalog) or not store.has(sha1(content).hexdigest()):
                store.put([content])
        if isinstance(store, Catalog):
            store._record(sha1(snapshot).hexdigest(), sha1(classic).hexdigest())
    return snapshot


def _store_folder(
    store: Store, directory: Directory, hashed: Hashed, workers: Workers
) -> Iterator[Problem]:
    folder = hashed.folder
    # Our own store is also given what it seems to have, so that it can refuse a collision.
    compare = set(hashed.unread) if isinstance(store, Catalog) else set()
    for index, id in enumerate(hashed.ids):
        if index not in compare and store.has(id):
            continue
        path = join(folder.path, folder.names[index])
        external = _FileChunks(directory, beneath(folder.location, folder.raws[index]), workers)
        try:
            if store.put(folder.conversions[index].to_internal(external)) != id:
                yield changed_while_read(path)
        except InputError as cause:
            yield from located(cause.problems, path)


class _FileChunks:
    """A file's chunks, whose errors cannot be mistaken for the store's."""

    def __init__(self, directory: Directory, location: bytes, workers: Workers) -> None:
        self._chunks = directory.chunks(location)
        self._workers = workers

    def __iter__(self) -> Iterator[bytes]:
        try:
            for chunk in self._chunks:
                yield chunk
                self._workers.advance(len(chunk))
        except OSError as cause:
            cause.filename = None
            raise InputError(os_problem(cause)) from None
