"""Share out the files that the kernel declined, by the sizes that it found on opening them."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from i18npath._ids import Hash
from i18npath._kernel import QUICK_LIMIT, Batch, Outcome, hash_fully, threads_of
from i18npath.contents import Conversion
from i18npath.paths import join
from i18npath.worktree._batches import parcels, run_batches
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._hashing import WINDOW, Hashed, Place, batch_of
from i18npath.worktree._scan._relay import Relay
from i18npath.worktree._workers import Workers

_BATCH_BYTES = 2 << 20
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
    directory: Directory, places: list[Place], workers: Workers, hash: Hash
) -> Generator[tuple[_Declined, Outcome], None, None]:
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
    relay = Relay(workers, shown)
    for some, outcomes in run_batches(relay.hash, near, threads, WINDOW, few=1, watcher=relay):
        yield from zip(some, outcomes, strict=True)
    for some, outcomes in run_batches(hash_fully, batches(groups[False]), workers.executor, WINDOW):
        yield from zip(some, outcomes, strict=True)
        workers.advance(sum(file.size for file in some), some[-1].path)
