"""Worker processes that start only when there is work for them, and never outlive us."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# More would only queue up behind the one process that walks the tree; Windows allows 61.
_MOST_BY_DEFAULT = 16
_MOST_ON_WINDOWS = 61


@contextlib.contextmanager
def pool(jobs: int | None) -> "Iterator[Executor | None]":
    if jobs is None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        jobs = min(cores or 1, _MOST_BY_DEFAULT)
    lazy = _LazyPool(min(jobs, _MOST_ON_WINDOWS) if os.name == "nt" else jobs)
    try:
        yield cast("Executor", lazy) if jobs > 1 else None
    finally:
        if lazy.executor is not None:
            lazy.executor.shutdown(cancel_futures=True)


class _LazyPool:
    """Even importing `concurrent.futures` would be a noticeable share of a small tree's time."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self.executor: Executor | None = None

    def submit(self, work: Callable[[Any], Any], batch: object) -> "Future[Any]":
        if self.executor is None:
            import concurrent.futures

            try:
                self.executor = concurrent.futures.ProcessPoolExecutor(
                    self._jobs, initializer=_follow_parent
                )
            except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
                self.executor = concurrent.futures.ThreadPoolExecutor(self._jobs)
        return self.executor.submit(work, batch)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    import multiprocessing
    import signal
    import threading

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
