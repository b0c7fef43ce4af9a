"""Share out the hashing of many directories, in this thread or on an executor.

The kernel gets every file first, while the walk goes on, and `_declined` gets the rest.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence

from i18npath._ids import Hash
from i18npath._kernel import (
    NO_STAMP,
    STAMP_SIZE,
    Batch,
    OnContents,
    for_kernel,
    hash_quickly,
    place_of,
    tables_of,
    unpack,
)
from i18npath.paths import join
from i18npath.pipeline import Folder
from i18npath.problems import Problem
from i18npath.worktree._batches import run_batches
from i18npath.worktree._directory import Directory
from i18npath.worktree._workers import Workers

_BATCH_FILES = 500
# A walk that ran further ahead of the workers would only take memory.
_WINDOW = 24
# A worker that hands contents over holds about 5 MB, and the caller keeps up with only a few.
_CONTENTS_WINDOW = 3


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
SizedFile = tuple[int, Hashed, int]
"""A file's size, its folder and its index there."""


def hash_folders(
    directory: Directory,
    folders: Iterable[Hashed],
    workers: Workers,
    done: Callable[[Hashed], object],
    hash: Hash,
    *,
    is_whole_phase: bool = False,
    on_contents: OnContents | None = None,
) -> None:
    """Hash each folder's unread files, and pass it to `done` once complete, in no fixed order."""
    declined: list[SizedFile] = []

    def jobs() -> Iterator[tuple[_Parts, Batch]]:
        for parts in _by_count(folders, done):
            batch = batch_of(directory, parts, hash)
            # Or else every thread would learn the same tables, one after another.
            tables_of(batch.conversions)
            yield parts, batch

    work = functools.partial(hash_quickly, on_contents=on_contents)
    window = _WINDOW if on_contents is None else _CONTENTS_WINDOW
    results = run_batches(work, jobs(), for_kernel(workers.executor), window)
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
        workers.total = workers.done + sum(size for size, _hashed, _at in declined)
    if not declined:
        return
    from i18npath.worktree._scan._declined import hash_declined

    with contextlib.closing(hash_declined(directory, declined, workers, hash)) as outcomes:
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


def batch_of(directory: Directory, parts: _Parts, hash: Hash) -> Batch:
    batch = Batch([], [], hash)
    for hashed, indexes in parts:
        raws, conversions = hashed.folder.raws, hashed.folder.conversions
        if len(indexes) < len(raws):
            raws, conversions = [raws[at] for at in indexes], [conversions[at] for at in indexes]
        prefix = directory.prefix(hashed.folder.location)
        batch.paths.extend([prefix + raw for raw in raws])
        batch.conversions.extend(conversions)
    return batch


def _take(hashed: Hashed, indexes: Sequence[int], ids: list[str], stamps: bytes) -> list[SizedFile]:
    if len(indexes) == len(hashed.ids):
        hashed.ids, hashed.stamps[:] = ids, stamps
    else:
        for place, at in enumerate(indexes):
            hashed.ids[at], hashed.stamps[place_of(at)] = ids[place], stamps[place_of(place)]
    places = () if all(ids) else (place for place, id in enumerate(ids) if not id)
    declined = [(unpack(stamps[place_of(n)]).size, hashed, indexes[n]) for n in places]
    hashed.waiting -= len(ids) - len(declined)
    return declined
