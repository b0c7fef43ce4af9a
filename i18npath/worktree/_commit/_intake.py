"""What a commit takes from its scan: each folder, and in a first commit the small contents too.

Only an empty store is sure to want every content, and a worker cannot ask a store. Whatever is
passed over here, `_storing` reads again: a second file with the same id, a file that the kernel
declined, and all that comes while the disk is behind.
"""

import collections
import contextlib
from collections.abc import Iterator

from i18npath._kernel import for_kernel, sizes, threads_of
from i18npath.pipeline import BatchStore, Scan
from i18npath.worktree._scan._hashing import Hashed
from i18npath.worktree._scan._scanner import Scanner
from i18npath.worktree._workers import Workers

# The kernel hands over 2 MiB at a time, before compression.
_MOST_WAITING = 12


class CommitIntake:
    """`stored` has the ids that the scan has stored, and `size` their files' bytes.

    `folders` has those with any other file.
    """

    def __init__(self, workers: Workers, empty: BatchStore | None = None) -> None:
        self._workers = workers
        self._empty = empty
        self.stored: dict[str, str] = {}
        self.size = 0
        self.folders: list[Hashed] = []

    def scan(self, scanner: Scanner) -> Scan:
        if (store := self._empty) is None:
            return scanner.scan(self._workers, self.folders.append)
        stored, waiting = self.stored, collections.deque[object]()

        # Two files' equal ids are two objects, so `is` tells which file came first.
        def pack(ids: list[str], contents: list[bytes | None]) -> None:
            """Runs in any thread."""
            if len(waiting) < _MOST_WAITING:
                parcel = [
                    ("", id, data)
                    for id, data in zip(ids, contents, strict=True)
                    if data is not None and stored.setdefault(id, id) is id
                ]
                waiting.append(store.pack(parcel))

        def write(hashed: Hashed) -> None:
            """Runs in this thread, after every `pack` that has one of the folder's files."""
            while waiting:
                store.put_packed(waiting.popleft())
            hashed.unread = [at for at, id in enumerate(hashed.ids) if stored.get(id) is not id]
            own = sizes(hashed.stamps)
            self.size += sum(own) - sum(own[at] for at in hashed.unread)
            if hashed.unread:
                self.folders.append(hashed)

        return scanner.scan(self._workers, write, pack)


@contextlib.contextmanager
def intake(store: BatchStore, workers: Workers, *, is_whole: bool) -> Iterator[CommitIntake]:
    """Hold the store's transaction already, if a scan of the whole tree can fill the store."""
    shares_memory = for_kernel(workers.executor) is threads_of(workers.executor)
    if not (is_whole and shares_memory and store.is_empty()):
        yield CommitIntake(workers)
        return
    with store.transaction():
        # Another commit may have come before we had the lock.
        yield CommitIntake(workers, store if store.is_empty() else None)
