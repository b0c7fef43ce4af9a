"""Put a scanned tree into a store, all of it or nothing.

The scan kept no contents, so each one that the store wants is read again and checked against its
id. Workers read and compress; the store is called only from the caller's thread.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

from i18npath._ids import HASHES, Hash, has_id
from i18npath._kernel import internal_forms, place_of, threads_of, unpack
from i18npath.contents import Conversion
from i18npath.manifest import Manifest
from i18npath.paths import join
from i18npath.pipeline import (
    CHUNK_SIZE,
    BatchStore,
    Content,
    Verified,
    beneath,
    head,
    missing_content,
)
from i18npath.problems import InputError, Problem, changed_while_read, located, os_problem
from i18npath.worktree._batches import parcels, run_batches
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._hashing import Hashed
from i18npath.worktree._workers import Counted, Workers

# Parcels under way in each of the two stages, reading and compressing.
_WINDOW, _PARCEL_BYTES = 3, 2 * CHUNK_SIZE


class Storing:
    """One commit, inside the store's transaction. Each way of adding strikes ids off `lacking`."""

    def __init__(
        self,
        store: BatchStore,
        manifest: Manifest,
        workers: Workers,
        base: Callable[[], Manifest | None],
    ) -> None:
        self._store = store
        self._manifest = manifest
        self._workers = workers
        self._lacking = store.lacking(manifest.files.values(), base)
        self._problems: list[Problem] = []

    def add_folders(self, directory: Directory, folders: list[Hashed]) -> None:
        """Take the files of a scan. The list is emptied, so that each folder can be let go."""
        wanted = [(hashed, self._wanted(hashed)) for hashed in reversed(folders)]
        folders.clear()
        self._lacking = set(self._lacking)  # A set does not shrink by itself.
        workers = self._workers
        workers.begin("store", sum(sum(_sizes(*each)) for each in wanted))
        # Only line ends are converted without the GIL, so charsets need processes.
        recoded = (h.folder.conversions[at].charset is not None for h, s in wanted for at in s)
        is_recoded = 4 * sum(recoded) > sum(len(indexes) for _hashed, indexes in wanted)
        executor = (None if is_recoded else threads_of(workers.executor)) or workers.executor
        large: list[_File] = []
        small = parcels(_small(wanted, large), lambda file: file.size, _PARCEL_BYTES)
        read = functools.partial(_read, directory, HASHES[self._manifest.hash])
        batches = (((sum(f.size for f in each), each[-1].path), each) for each in small)

        def contents() -> Iterator[list[Content]]:
            for step, (parcel, problems) in results:
                self._problems += problems
                yield parcel
                workers.advance(*step)

        with closing(run_batches(read, batches, executor, _WINDOW)) as results:
            self._problems += self._store.put_small(contents(), self._spread)
        for file in large:
            external = Counted(_FileChunks(directory, file.location), file.path, workers)
            self._put_large(file.path, file.id, file.conversion.to_internal(external))

    def add_links(self, targets: Mapping[str, bytes]) -> None:
        links = (Content(path, self._manifest.files[path], data) for path, data in targets.items())
        self._problems += self._store.put_small([[each for each in links if self._wants(each.id)]])

    def add_contents(self, contents: Iterable[tuple[str, Iterable[bytes]]]) -> None:
        """Take ids with their internal forms, in any order. Each is read at most once."""
        paths = {id: path for path, id in self._manifest.files.items()}
        self._workers.begin("store")

        def small() -> Iterator[Content]:
            for id, chunks in contents:
                if id in paths and self._wants(id):
                    counted = Counted(chunks, paths[id], self._workers)
                    yield from self._unless_large(paths[id], id, iter(counted))

        loaded = parcels(small(), lambda content: len(content.data))
        self._problems += self._store.put_small(loaded, self._spread)

    def check(self) -> None:
        """Raise `InputError` unless the store now has every content."""
        files = self._manifest.files
        missing = [missing_content(id, path) for path, id in files.items() if id in self._lacking]
        if self._problems or missing:
            raise InputError(*self._problems, *missing)

    def _wants(self, id: str, *, is_fresh: bool = True) -> bool:
        """A content that a cache vouched for is not worth comparing."""
        is_wanted = id in self._lacking or (is_fresh and self._store.compares)
        self._lacking.discard(id)
        return is_wanted

    def _wanted(self, hashed: Hashed) -> list[int]:
        fresh = set(hashed.unread)
        return [at for at, id in enumerate(hashed.ids) if self._wants(id, is_fresh=at in fresh)]

    def _unless_large(self, path: str, id: str, chunks: Iterator[bytes]) -> Iterator[Content]:
        start, size = [], 0
        try:
            for chunk in chunks:
                start.append(chunk)
                if (size := size + len(chunk)) >= CHUNK_SIZE:
                    self._put_large(path, id, itertools.chain(start, chunks))
                    return
            yield Content(path, id, b"".join(Verified(start, id, changed_while_read())))
        except InputError as cause:
            self._problems += located(cause.problems, path)

    def _put_large(self, path: str, id: str, chunks: Iterable[bytes]) -> None:
        try:
            self._store.put(id, Verified(chunks, id, changed_while_read()), self._spread)
        except InputError as cause:
            self._problems += located(cause.problems, path)

    def _spread(self, work: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        threads, tagged = threads_of(self._workers.executor), ((None, job) for job in jobs)
        with closing(run_batches(work, tagged, threads, _WINDOW, few=1)) as results:
            yield from (result for _tag, result in results)


class _File(NamedTuple):
    path: str
    id: str
    size: int
    conversion: Conversion
    location: bytes


def _sizes(hashed: Hashed, indexes: list[int]) -> list[int]:
    stamps = bytes(hashed.stamps)
    return [unpack(stamps[place_of(at)]).size for at in indexes]


def _small(wanted: list[tuple[Hashed, list[int]]], large: list[_File]) -> Iterator[_File]:
    while wanted:
        hashed, indexes = wanted.pop()
        folder = hashed.folder
        for at, size in zip(indexes, _sizes(hashed, indexes), strict=True):
            path, location = (
                join(folder.path, folder.names[at]),
                beneath(folder.location, folder.raws[at]),
            )
            file = _File(path, hashed.ids[at], size, folder.conversions[at], location)
            if size >= CHUNK_SIZE:
                large.append(file)
            else:
                yield file


def _read(
    directory: Directory, hash: Hash, files: list[_File]
) -> tuple[list[Content], list[Problem]]:
    contents, problems = [], list[Problem]()
    paths = [directory.path(file.location) for file in files]
    quick = internal_forms(paths, [file.conversion for file in files], hash)
    for file, found in zip(files, quick, strict=True):
        try:
            if found is None or found[0] != file.id:
                external = head(_FileChunks(directory, file.location), CHUNK_SIZE)
                found = file.id, b"".join(file.conversion.to_internal([external]))
                if not has_id(found[1], file.id):
                    raise InputError(changed_while_read())
            contents.append(Content(file.path, *found))
        except InputError as cause:
            problems += located(cause.problems, file.path)
    return contents, problems


class _FileChunks:
    """A file's chunks, whose errors cannot be mistaken for the store's."""

    def __init__(self, directory: Directory, location: bytes) -> None:
        self._chunks = directory.chunks(location)

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self._chunks
        except OSError as cause:
            cause.filename = None
            raise InputError(os_problem(cause)) from None
