"""Share out the files that the kernel declined, by the sizes that it found on opening them."""

import collections
import threading
from collections.abc import Generator, Iterator, Mapping
from typing import NamedTuple

from i18npath._ids import Hash
from i18npath._kernel import QUICK_LIMIT, Batch, FullHash, hash_fully, threads_of
from i18npath.contents import Conversion
from i18npath.paths import join
from i18npath.worktree._batches import parcels, run_batches
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._hashing import Hashed, SizedFile, batch_of
from i18npath.worktree._workers import Workers

_BATCH_BYTES, _WINDOW = 2 << 20, 256
# Progress from within a larger file is worth more than a worker that cannot send any.
_HUGE = 32 << 20


class _Declined(NamedTuple):
    size: int
    hashed: Hashed
    at: int

    @property
    def conversion(self) -> Conversion:
        return self.hashed.folder.conversions[self.at]

    @property
    def path(self) -> str:
        return join(self.hashed.folder.path, self.hashed.folder.names[self.at])


def hash_declined(
    directory: Directory, places: list[SizedFile], workers: Workers, hash: Hash
) -> Generator[tuple[_Declined, FullHash], None, None]:
    threads = threads_of(workers.executor)
    groups: dict[bool, list[_Declined]] = {True: [], False: []}
    for file in sorted(map(_Declined._make, places), key=lambda file: -file.size):
        # Reading, line ends and hashlib release the GIL for a large file. A codec does not.
        suits_threads = file.size >= QUICK_LIMIT and file.conversion.charset is None
        is_watched = file.size >= _HUGE and workers.progress is not None
        groups[is_watched or (suits_threads and threads is not None)].append(file)

    def batches(files: list[_Declined]) -> Iterator[tuple[list[_Declined], Batch]]:
        for some in parcels(files, lambda file: file.size, _BATCH_BYTES):
            yield some, batch_of(directory, [(file.hashed, [file.at]) for file in some], hash)

    near = list(batches(groups[True]))
    shown = {
        path: (file.path, file.size)
        for some, batch in near
        for file, path in zip(some, batch.paths, strict=True)
    }
    relay = _Relay(workers, shown)
    for some, outcomes in run_batches(relay.hash, near, threads, _WINDOW, few=1, watcher=relay):
        yield from zip(some, outcomes, strict=True)
    for some, outcomes in run_batches(
        hash_fully, batches(groups[False]), workers.executor, _WINDOW
    ):
        yield from zip(some, outcomes, strict=True)
        workers.advance(sum(file.size for file in some), some[-1].path)


class _Stopped(BaseException):
    """Passes the handlers that would take the listener's own exception for a file's problem."""


class _Relay:
    """Carries progress from within large files to the caller's thread, and a cancellation back.

    `files` gives each absolute path's internal path and size.
    """

    def __init__(self, workers: Workers, files: Mapping[bytes, tuple[str, int]]) -> None:
        self._workers = workers
        self._files = files
        self._reported = dict.fromkeys(files, 0)
        self._offsets: collections.deque[tuple[bytes, int]] = collections.deque()
        self._caller = threading.current_thread()
        self._is_stopped = False

    def hash(self, batch: Batch) -> list[FullHash]:
        """Hash files in any thread of this process."""
        try:
            outcomes = hash_fully(batch, self._tick)
            for path in batch.paths:
                self._tick(path, self._files[path][1])
        except _Stopped as stopped:
            raise stopped.__cause__ or stopped from None
        return outcomes

    def poll(self) -> None:
        while self._offsets:
            path, offset = self._offsets.popleft()
            shown, size = self._files[path]
            # A file may be read twice, or grow, and still counts once.
            if (step := min(offset, size) - self._reported[path]) > 0:
                self._reported[path] += step
                self._workers.advance(step, shown)

    def stop(self) -> None:
        self._is_stopped = True

    def _tick(self, path: bytes, offset: int) -> None:
        if self._is_stopped:
            raise _Stopped
        self._offsets.append((path, offset))
        if threading.current_thread() is self._caller:
            try:
                self.poll()
            except Exception as cause:
                raise _Stopped from cause
