"""Share out the hashing of many directories, in this process or on an executor."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from i18npath._kernel import BATCH_BYTES, NO_STAMP, FileGroup, Hashes, hash_batch, place_of
from i18npath.pipeline import Folder
from i18npath.problems import Problem
from i18npath.worktree._batches import run_batches
from i18npath.worktree._directory import SEPARATOR, Directory

if TYPE_CHECKING:
    from concurrent.futures import Executor

BATCH_FILES = 500
_WINDOW = 256


class Workers(NamedTuple):
    """Who does the work, and who hears of each so many bytes done."""

    executor: "Executor | None" = None
    progress: Callable[[int], object] | None = None

    def advance(self, size: int) -> None:
        if self.progress is not None:
            self.progress(size)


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


def hash_folders(
    directory: Directory,
    folders: Iterable[Hashed],
    workers: Workers,
    done: Callable[[Hashed], object],
) -> None:
    """Hash each folder's unread files, and pass it to `done` once complete, in no fixed order."""
    postponed: list[tuple[Hashed, int, int]] = []

    def run(batches: Iterator[_Parts], budget: int | None, few: int) -> None:
        jobs = (
            (parts, ([_share(directory, *part) for part in parts], budget)) for parts in batches
        )
        for parts, results in run_batches(hash_batch, jobs, workers.executor, _WINDOW, few):
            for (hashed, indexes), result in zip(parts, results, strict=True):
                _take(hashed, indexes, result)
                postponed.extend((hashed, indexes[at], n) for at, n in result.postponed.items())
                if not hashed.waiting:
                    done(hashed)
            workers.advance(sum(result.size for result in results))

    run(_by_count(folders, done), BATCH_BYTES, few=4)
    run(_by_size(postponed), None, few=1)


def _by_count(folders: Iterable[Hashed], done: Callable[[Hashed], object]) -> Iterator[_Parts]:
    parts: _Parts = []
    room = BATCH_FILES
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
                parts, room = [], BATCH_FILES
    if parts:
        yield parts


def _by_size(files: list[tuple[Hashed, int, int]]) -> Iterator[_Parts]:
    parts: _Parts = []
    room = BATCH_BYTES
    for hashed, index, size in sorted(files, key=lambda file: -file[2]):
        parts.append((hashed, [index]))
        room -= size
        if room <= 0:
            yield parts
            parts, room = [], BATCH_BYTES
    if parts:
        yield parts


def _share(directory: Directory, hashed: Hashed, indexes: Sequence[int]) -> FileGroup:
    folder = hashed.folder
    prefix = directory.path(folder.location).rstrip(SEPARATOR) + SEPARATOR
    if len(indexes) == len(folder.raws):
        return FileGroup(prefix, folder.raws, folder.conversions)
    return FileGroup(
        prefix, [folder.raws[i] for i in indexes], [folder.conversions[i] for i in indexes]
    )


def _take(hashed: Hashed, indexes: Sequence[int], result: Hashes) -> None:
    if len(indexes) == len(hashed.ids):
        hashed.ids, hashed.stamps[:] = result.ids, result.stamps
    else:
        for at, index in enumerate(indexes):
            hashed.ids[index] = result.ids[at]
            hashed.stamps[place_of(index)] = result.stamps[place_of(at)]
    hashed.problems.update((indexes[at], found) for at, found in result.problems.items())
    hashed.waiting -= len(indexes) - len(result.postponed)
