"""Put a scanned tree into a store, all of it or nothing.

Each content that the store still wants after the scan is read again and checked against its id.
One worker reads, checks and compresses a parcel; the store is called only from the caller's thread.
"""

import functools
import itertools
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from i18npath._disk import opened
from i18npath._ids import HASHES, Hash, has_id
from i18npath._kernel import internal_forms, sizes, threads_of
from i18npath.contents import Conversion
from i18npath.manifest import Manifest
from i18npath.paths import join
from i18npath.pipeline import CHUNK_SIZE, BatchStore, Content, Verified, head, missing_content
from i18npath.problems import InputError, Problem, changed_while_read, located, os_problem
from i18npath.worktree._batches import parcels, run_batches
from i18npath.worktree._commit._intake import CommitIntake
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._hashing import Hashed
from i18npath.worktree._workers import Counted, Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Jobs under way. Each holds a few MB, and the caller's thread can write for only a few workers.
_WINDOW, _PARCEL_BYTES = 3, 2 * CHUNK_SIZE

T = TypeVar("T")
_Share = tuple[Hashed, list[int]]
"""A folder, and the indexes of some of its files."""


class Storing:
    """One commit, inside the store's transaction. Each way of adding strikes ids off `lacking`."""

    def __init__(
        self,
        store: BatchStore,
        manifest: Manifest,
        workers: Workers,
        base: Callable[[], Manifest | None] | None = None,
        stored: Container[str] = (),
    ) -> None:
        self._store = store
        self._manifest = manifest
        self._workers = workers
        self._lacking = store.lacking(
            (id for id in manifest.files.values() if id not in stored), base
        )
        self._problems: list[Problem] = []

    def add_folders(self, directory: Directory, taken: CommitIntake) -> None:
        """Take the files of a scan. Its list is emptied, so that each folder can be let go."""
        new, known = self._sorted_out(taken.folders)
        taken.folders.clear()
        total = count = recoded = 0
        for hashed, indexes in [*new, *known]:
            total += sum(_picked(sizes(hashed.stamps), indexes))
            count += len(indexes)
            recoded += sum(hashed.folder.conversions[at].charset is not None for at in indexes)
        store, workers, large = self._store, self._workers, list[_File]()
        workers.begin("store", taken.size + total)
        if taken.size:
            workers.advance(taken.size)
        # Only line ends are converted without the GIL, so charsets need processes.
        threads = threads_of(workers.executor) if 4 * recoded <= count else None
        executor = threads or workers.executor
        self._add_small(_small(directory, new, large), executor, store.pack, store.put_packed)
        self._add_small(_small(directory, known, large), executor, list, store.put_small)
        for file in large:
            external = Counted(_FileChunks(file.source), file.path, workers)
            self._put_large(file.path, file.id, file.conversion.to_internal(external))

    def add_links(self, targets: Mapping[str, bytes]) -> None:
        files = self._manifest.files
        links = [(path, files[path], data) for path, data in targets.items()]
        self._problems += self._store.put_small([each for each in links if self._wants(each[1])])

    def add_contents(self, contents: Iterable[tuple[str, Iterable[bytes]]]) -> None:
        """Take ids with their internal forms, in any order. Each is read at most once."""
        paths = {id: path for path, id in self._manifest.files.items()}
        self._workers.begin("store")

        def small() -> Iterator[Content]:
            for id, chunks in contents:
                if id in paths and self._wants(id):
                    counted = Counted(chunks, paths[id], self._workers)
                    yield from self._unless_large(paths[id], id, iter(counted))

        for parcel in parcels(small(), lambda content: len(content[2])):
            self._problems += self._store.put_small(parcel)

    def check(self) -> None:
        """Raise `InputError` unless the store now has every content."""
        files = self._manifest.files
        missing = [missing_content(id, path) for path, id in files.items() if id in self._lacking]
        if self._problems or missing:
            raise InputError(*self._problems, *missing)

    def _wants(self, id: str) -> bool:
        is_wanted = id in self._lacking or self._store.compares
        self._lacking.discard(id)
        return is_wanted

    def _sorted_out(self, folders: list[Hashed]) -> tuple[list[_Share], list[_Share]]:
        """Find one file for each content that the store lacks, and the others to compare.

        A content that a cache vouched for is not worth comparing.
        """
        new, known, lacking = list[_Share](), list[_Share](), self._lacking
        for hashed in reversed(folders):
            first = {id: at for at, id in reversed([*enumerate(hashed.ids)]) if id in lacking}
            lacking.difference_update(first)
            if indexes := sorted(first.values()):
                new.append((hashed, indexes))
            if self._store.compares and (rest := set(hashed.unread).difference(indexes)):
                known.append((hashed, sorted(rest)))
        self._lacking = set(lacking)  # A set does not shrink by itself.
        return new, known

    def _add_small(
        self,
        files: Iterator["_File"],
        executor: "Executor | None",
        pack: Callable[[list[Content]], T],
        put: Callable[[T], list[Problem]],
    ) -> None:
        read = functools.partial(_read, HASHES[self._manifest.hash], pack)
        small = parcels(files, lambda file: file.size, _PARCEL_BYTES)
        batches = (((sum(file.size for file in each), each[-1].path), each) for each in small)
        with closing(run_batches(read, batches, executor, _WINDOW)) as results:
            for step, (packed, problems) in results:
                self._problems += problems + put(packed)
                self._workers.advance(*step)

    def _unless_large(self, path: str, id: str, chunks: Iterator[bytes]) -> Iterator[Content]:
        start, size = [], 0
        try:
            for chunk in chunks:
                start.append(chunk)
                if (size := size + len(chunk)) >= CHUNK_SIZE:
                    self._put_large(path, id, itertools.chain(start, chunks))
                    return
            yield path, id, b"".join(Verified(start, id, changed_while_read()))
        except InputError as cause:
            self._problems += located(cause.problems, path)

    def _put_large(self, path: str, id: str, chunks: Iterable[bytes]) -> None:
        try:
            self._store.put(id, Verified(chunks, id, changed_while_read()), self._spread)
        except InputError as cause:
            self._problems += located(cause.problems, path)

    def _spread(self, work: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        # Free-threaded Python is slow to free chunks that threads share: the peak would double.
        has_gil = getattr(sys, "_is_gil_enabled", lambda: True)()
        threads = threads_of(self._workers.executor) if has_gil else None
        tagged = ((None, job) for job in jobs)
        with closing(run_batches(work, tagged, threads, _WINDOW, few=1)) as results:
            yield from (result for _tag, result in results)


class _File(NamedTuple):
    path: str
    id: str
    size: int
    conversion: Conversion
    source: bytes


def _picked(values: list[T], indexes: list[int]) -> list[T]:
    return values if len(values) == len(indexes) else [values[at] for at in indexes]


def _small(directory: Directory, shares: list[_Share], large: list[_File]) -> Iterator[_File]:
    while shares:
        hashed, indexes = shares.pop()
        folder = hashed.folder
        columns = (
            map(join(folder.path, "").__add__, folder.names),
            hashed.ids,
            sizes(hashed.stamps),
            folder.conversions,
            map(directory.prefix(folder.location).__add__, folder.raws),
        )
        for file in _picked([*map(_File._make, zip(*columns, strict=True))], indexes):
            if file.size >= CHUNK_SIZE:
                large.append(file)
            else:
                yield file


def _read(
    hash: Hash, pack: Callable[[list[Content]], T], files: list[_File]
) -> tuple[T, list[Problem]]:
    contents, problems = [], list[Problem]()
    quick = internal_forms([f.source for f in files], [f.conversion for f in files], hash)
    for (path, id, _size, conversion, source), found in zip(files, quick, strict=True):
        try:
            if found is None or found[0] != id:
                external = head(_FileChunks(source), CHUNK_SIZE)
                found = id, b"".join(conversion.to_internal([external]))
                if not has_id(found[1], id):
                    raise InputError(changed_while_read())
            contents.append((path, id, found[1]))
        except InputError as cause:
            problems += located(cause.problems, path)
    return pack(contents), problems


class _FileChunks:
    """A file's chunks, whose errors cannot be mistaken for the store's."""

    def __init__(self, path: bytes) -> None:
        self._path = path

    def __iter__(self) -> Iterator[bytes]:
        try:
            with opened(self._path) as file:
                yield from iter(lambda: file.read(CHUNK_SIZE), b"")
        except OSError as cause:
            cause.filename = None
            raise InputError(os_problem(cause)) from None
