"""Carry progress from within large files to the caller's thread, and a cancellation back."""

import collections
import threading
from collections.abc import Mapping

from i18npath._kernel import Batch, Outcome, hash_fully
from i18npath.worktree._workers import Workers


class _Stopped(BaseException):
    """Passes the handlers that would take the listener's own exception for a file's problem."""


class Relay:
    """`files` gives each absolute path's internal path and size."""

    def __init__(self, workers: Workers, files: Mapping[bytes, tuple[str, int]]) -> None:
        self._workers = workers
        self._files = files
        self._reported = dict.fromkeys(files, 0)
        self._offsets: collections.deque[tuple[bytes, int]] = collections.deque()
        self._caller = threading.current_thread()
        self._is_stopped = False

    def hash(self, batch: Batch) -> list[Outcome]:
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
