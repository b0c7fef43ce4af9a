"""Share out the hashing of many directories, in this thread or on an executor.

The kernel gets every file first, while the walk goes on. Only opening a file tells how large it is,
so those that the kernel declines are then shared out by size.
"""

import contextlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import NamedTuple

from i18npath._ids import Hash
from i18npath._kernel import (
    NO_STAMP,
    QUICK_LIMIT,
    STAMP_SIZE,
    Batch,
    Outcome,
    for_kernel,
    hash_fully,
    hash_quickly,
    place_of,
    threads_of,
    unpack,
)
from i18npath.contents import Conversion
from i18npath.paths import join
from i18npath.pipeline import Folder
from i18npath.problems import Problem
from i18npath.worktree._batches import parcels, run_batches
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._relay import Relay
from i18npath.worktree._workers import Workers

_BATCH_FILES = 500
_BATCH_BYTES = 2 << 20
_WINDOW = 256
# Progress from within a larger file is worth more than a worker that cannot send any.
_HUGE = 32 << 20


class Hashed:
    """A folder's ids as they come in. A cache may fill some and leave the rest in `unread`."""

    __slots__ = ("folder", "ids", "problems", "stamps", "unread", "waiting")

    def __init__(
        self, folder: Folder, ids: list[str], stamps: bytes, unread: Sequence[int]
    ) -> None:
        self.folder = folder
        self.ids = ids
        self.stamps = bytearray(stamps)
        self.problems: dict[int, list[Problem]] = {}
        self.unread = unread
        self.waiting = len(unread)


def unhashed(folder: Folder) -> Hashed:
    count = len(folder.raws)
    return Hashed(folder, [""] * count, NO_STAMP * count, range(count))


_Parts = list[tuple[Hashed, Sequence[int]]]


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


def hash_folders(
    directory: Directory,
    folders: Iterable[Hashed],
    workers: Workers,
    done: Callable[[Hashed], object],
    hash: Hash,
    *,
    is_whole_phase: bool = False,
) -> None:
    """Hash each folder's unread files, and pass it to `done` once complete, in no fixed order."""
    declined: list[_Declined] = []
    jobs = ((parts, _batch(directory, parts, hash)) for parts in _by_count(folders, done))
    results = run_batches(hash_quickly, jobs, for_kernel(workers.executor), _WINDOW)
    with contextlib.closing(results):
        for parts, (ids, stamps, size) in results:
            end = 0
            for hashed, indexes in parts:
                start, end = end, end + len(indexes)
                own_stamps = stamps[start * STAMP_SIZE : end * STAMP_SIZE]
                declined += _take(hashed, indexes, ids[start:end], own_stamps)
                if not hashed.waiting:
                    done(hashed)
            workers.advance(size, join(hashed.folder.path, hashed.folder.names[indexes[-1]]))
    if is_whole_phase:
        workers.total = workers.done + sum(file.size for file in declined)
    with contextlib.closing(_hash_declined(directory, declined, workers, hash)) as outcomes:
        for (_size, hashed, at), (id, stamp, problems) in outcomes:
            hashed.ids[at], hashed.stamps[place_of(at)] = id, stamp
            if problems:
                hashed.problems[at] = problems
            hashed.waiting -= 1
            if not hashed.waiting:
                done(hashed)


def _by_count(folders: Iterable[Hashed], done: Callable[[Hashed], object]) -> Iterator[_Parts]:
    parts: _Parts = []
    room = _BATCH_FILES
    for hashed in folders:
        unread = hashed.unread
        if not unread:
            done(hashed)
        start = 0
        while share := unread[start : start + room]:
            parts.append((hashed, share))
            start, room = start + len(share), room - len(share)
            if not room:
                yield parts
                parts, room = [], _BATCH_FILES
    if parts:
        yield parts


def _batch(directory: Directory, parts: _Parts, hash: Hash) -> Batch:
    batch = Batch([], [], hash)
    for hashed, indexes in parts:
        raws, conversions = hashed.folder.raws, hashed.folder.conversions
        if len(indexes) < len(raws):
            raws, conversions = [raws[at] for at in indexes], [conversions[at] for at in indexes]
        batch.paths.extend(map(directory.prefix(hashed.folder.location).__add__, raws))
        batch.conversions.extend(conversions)
    return batch


def _take(hashed: Hashed, indexes: Sequence[int], ids: list[str], stamps: bytes) -> list[_Declined]:
    if len(indexes) == len(hashed.ids):
        hashed.ids, hashed.stamps[:] = ids, stamps
    else:
        for place, at in enumerate(indexes):
            hashed.ids[at], hashed.stamps[place_of(at)] = ids[place], stamps[place_of(place)]
    places = () if all(ids) else (place for place, id in enumerate(ids) if not id)
    declined = [_Declined(unpack(stamps[place_of(n)]).size, hashed, indexes[n]) for n in places]
    hashed.waiting -= len(ids) - len(declined)
    return declined


def _hash_declined(
    directory: Directory, files: list[_Declined], workers: Workers, hash: Hash
) -> Generator[tuple[_Declined, Outcome], None, None]:
    threads = threads_of(workers.executor)
    groups: dict[bool, list[_Declined]] = {True: [], False: []}
    for file in sorted(files, key=lambda file: -file.size):
        # Reading, line ends and hashlib release the GIL for a large file. A codec does not.
        suits_threads = file.size >= QUICK_LIMIT and file.conversion.charset is None
        is_watched = file.size >= _HUGE and workers.progress is not None
        groups[is_watched or (suits_threads and threads is not None)].append(file)

    def batches(files: list[_Declined]) -> Iterator[tuple[list[_Declined], Batch]]:
        for some in parcels(files, lambda file: file.size, _BATCH_BYTES):
            yield some, _batch(directory, [(file.hashed, [file.at]) for file in some], hash)

    near = list(batches(groups[True]))
    shown = {
        path: (file.path, file.size)
        for some, batch in near
        for file, path in zip(some, batch.paths, strict=True)
    }
    relay = Relay(workers, shown)
    for some, outcomes in run_batches(relay.hash, near, threads, _WINDOW, few=1, watcher=relay):
        yield from zip(some, outcomes, strict=True)
    for some, outcomes in run_batches(
        hash_fully, batches(groups[False]), workers.executor, _WINDOW
    ):
        yield from zip(some, outcomes, strict=True)
        workers.advance(sum(file.size for file in some), some[-1].path)
