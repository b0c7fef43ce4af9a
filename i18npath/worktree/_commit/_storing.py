"""Put a scanned tree into a store, all of it or nothing."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from i18npath._ids import SHA1, has_id
from i18npath._kernel import place_of, unpack
from i18npath.contents import Conversion, quick_internal
from i18npath.manifest import Manifest
from i18npath.paths import join
from i18npath.pipeline import CHUNK_SIZE, Verified, beneath, head
from i18npath.pipeline._store import BatchStore
from i18npath.problems import InputError, Problem, changed_while_read, located, os_problem
from i18npath.worktree._batches import PARCEL_WINDOW, parcels, run_batches
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._hashing import Hashed
from i18npath.worktree._workers import Workers


def store_snapshot(
    store: BatchStore,
    manifest: Manifest,
    directory: Directory,
    folders: list[Hashed],
    links: Iterable[bytes],
    workers: Workers,
) -> bytes:
    """Store the contents and both manifests, and return the basic_io text."""
    # Written out first, so that the memory which sorting takes is used again for the contents.
    snapshot = manifest.dump("basic_io")
    with store.plain.transaction():
        lacking = store.lacking(manifest.files.values())
        if problems := _store_files(store, _wanted(store, lacking, directory, folders), workers):
            raise InputError(*problems)
        for content in links:
            if store.compares or SHA1.id_of(content) in lacking:
                store.put_small(SHA1.id_of(content), content)
        store.put_manifests(manifest, snapshot)
    return snapshot


class _File(NamedTuple):
    path: str
    id: str
    size: int
    conversion: Conversion
    directory: Directory
    location: bytes


def _wanted(
    store: BatchStore, lacking: set[str], directory: Directory, folders: list[Hashed]
) -> Iterator[_File]:
    folders.reverse()
    while folders:  # Each is let go once it is stored.
        hashed = folders.pop()
        folder, unread = hashed.folder, set(hashed.unread if store.compares else ())
        for index, id in enumerate(hashed.ids):
            if index in unread or id in lacking:
                lacking.discard(id)
                yield _File(
                    join(folder.path, folder.names[index]),
                    id,
                    unpack(bytes(hashed.stamps[place_of(index)])).size,
                    folder.conversions[index],
                    directory,
                    beneath(folder.location, folder.raws[index]),
                )


def _store_files(store: BatchStore, files: Iterable[_File], workers: Workers) -> list[Problem]:
    """Workers read and check the small files again; the store is called only from here."""
    problems: list[Problem] = []
    large: list[_File] = []
    batches = ((each, each) for each in parcels(_small(files, large), lambda file: file.size))
    for batch, results in run_batches(_read_batch, batches, workers.executor, PARCEL_WINDOW):
        for file, content in zip(batch, results, strict=True):
            try:
                if isinstance(content, InputError):
                    raise content
                store.put_small(file.id, content)
            except InputError as cause:
                problems += located(cause.problems, file.path)
        workers.advance(sum(file.size for file in batch))
    for file in large:
        try:
            chunks = file.conversion.to_internal(_FileChunks(file, workers))
            store.put(file.id, Verified(chunks, file.id, changed_while_read()))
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
