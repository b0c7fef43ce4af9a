"""Put a scanned tree into a store, all of it or nothing."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from i18npath._ids import SHA1, has_id
from i18npath._kernel import place_of, unpack
from i18npath.contents import Conversion, quick_internal
from i18npath.manifest import Manifest, blocks
from i18npath.paths import join
from i18npath.pipeline import (
    CHUNK_SIZE,
    Catalog,
    Store,
    Survey,
    beneath,
    bookkeeping_problems,
    head,
)
from i18npath.portability import check_paths
from i18npath.problems import (
    InputError,
    Problem,
    _,
    as_warning,
    changed_while_read,
    error,
    located,
    os_problem,
    warning,
)
from i18npath.worktree._batches import PARCEL_WINDOW, parcels, run_batches
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._hashing import Hashed, Workers


def commit_problems(manifest: Manifest, survey: Survey, base: Manifest | None) -> Iterator[Problem]:
    """Find what would keep the snapshot from being checked out: anywhere, or on some systems."""
    yield from bookkeeping_problems(manifest)
    for path in survey.attributes.files:
        if path not in manifest.files:
            message = _("this attribute file applies but is left out, so a checkout would lack it")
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
    # Written out first, so that the memory which sorting takes is used again for the contents.
    snapshot, manifest_id = manifest.dump("basic_io"), manifest.id
    with store.transaction():
        problems = _store_files(store, _wanted(store, directory, folders), workers)
        if problems:
            raise InputError(*problems)
        if isinstance(store, Catalog) or not store.has(manifest_id):
            store.put(blocks(manifest.files))
        for content in (*links, snapshot):
            if isinstance(store, Catalog) or not store.has(SHA1.id_of(content)):
                store.put([content])
        if isinstance(store, Catalog):
            store._record(SHA1.id_of(snapshot), manifest_id)
    return snapshot


class _File(NamedTuple):
    path: str
    id: str
    size: int
    conversion: Conversion
    directory: Directory
    location: bytes


def _wanted(store: Store, directory: Directory, folders: Iterable[Hashed]) -> Iterator[_File]:
    # Our own store is also given what it seems to have, so that it can refuse a collision.
    compares, taken = isinstance(store, Catalog), set[str]()
    for hashed in folders:
        folder, unread = hashed.folder, set(hashed.unread if compares else ())
        for index, id in enumerate(hashed.ids):
            if index in unread or not (id in taken or store.has(id)):
                taken.update(() if compares else [id])
                yield _File(
                    join(folder.path, folder.names[index]),
                    id,
                    unpack(bytes(hashed.stamps[place_of(index)])).size,
                    folder.conversions[index],
                    directory,
                    beneath(folder.location, folder.raws[index]),
                )


def _store_files(store: Store, files: Iterable[_File], workers: Workers) -> list[Problem]:
    """Workers read and check the small files again; the store is called only from here."""
    problems: list[Problem] = []
    large: list[_File] = []
    put = store._put_hashed if isinstance(store, Catalog) else lambda _id, data: store.put([data])
    batches = ((each, each) for each in parcels(_small(files, large), lambda file: file.size))
    for batch, results in run_batches(_read_batch, batches, workers.executor, PARCEL_WINDOW):
        for file, content in zip(batch, results, strict=True):
            try:
                if isinstance(content, InputError):
                    raise content
                put(file.id, content)
            except InputError as cause:
                problems += located(cause.problems, file.path)
        workers.advance(sum(file.size for file in batch))
    for file in large:
        try:
            if store.put(file.conversion.to_internal(_FileChunks(file, workers))) != file.id:
                problems.append(changed_while_read(file.path))
        except InputError as cause:
            problems += located(cause.problems, file.path)
    return problems


def _small(files: Iterable[_File], large: list[_File]) -> Iterator[_File]:
    for file in files:
        if file.size > CHUNK_SIZE:
            large.append(file)
        else:
            yield file


def _read_batch(files: list[_File]) -> list[bytes | InputError]:
    results: list[bytes | InputError] = []
    for file in files:
        try:
            external = head(_FileChunks(file, Workers()), CHUNK_SIZE)
            content = quick_internal(file.conversion, external)
            if content is None:
                content = b"".join(file.conversion.to_internal([external]))
            if not has_id(content, file.id):
                raise InputError(changed_while_read())
            results.append(content)
        except InputError as cause:
            results.append(cause)
    return results


class _FileChunks:
    """A file's chunks, whose errors cannot be mistaken for the store's."""

    def __init__(self, file: _File, workers: Workers) -> None:
        self._chunks = file.directory.chunks(file.location)
        self._workers = workers

    def __iter__(self) -> Iterator[bytes]:
        try:
            for chunk in self._chunks:
                yield chunk
                self._workers.advance(len(chunk))
        except OSError as cause:
            cause.filename = None
            raise InputError(os_problem(cause)) from None
