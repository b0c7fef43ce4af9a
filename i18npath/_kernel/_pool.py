"""Workers that start only when there is work for them, and never outlive us."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# More would only queue up behind the one thread that walks the tree; Windows allows 61.
_MOST_BY_DEFAULT = 16
_MOST_ON_WINDOWS = 61


@contextlib.contextmanager
def pool(jobs: int | None) -> "Iterator[Executor | None]":
    """Give an executor of so many processes, by default one for each core; for one job, none."""
    if jobs is None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        jobs = min(cores or 1, _MOST_BY_DEFAULT)
    lazy = _LazyPool(min(jobs, _MOST_ON_WINDOWS) if os.name == "nt" else jobs)
    try:
        yield cast("Executor", lazy) if jobs > 1 else None
    finally:
        lazy.shutdown()


def threads_of(executor: "Executor | None") -> "Executor | None":
    """Find workers that share our memory, for work that releases the GIL. There may be none."""
    if executor is None:
        return None
    if isinstance(executor, _LazyPool):
        return cast("Executor", executor.threads)
    from concurrent.futures import ThreadPoolExecutor

    return executor if isinstance(executor, ThreadPoolExecutor) else None


class _LazyThreads:
    """Even importing `concurrent.futures` would be a noticeable share of a small tree's time."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._executor: Executor | None = None

    def submit(self, work: Callable[..., Any], /, *arguments: object) -> "Future[Any]":
        if self._executor is None:
            from concurrent.futures import ThreadPoolExecutor

            self._executor = ThreadPoolExecutor(self._jobs)
        return self._executor.submit(work, *arguments)

    def shutdown(self, *, cancel: bool) -> None:
        if self._executor is not None:
            self._executor.shutdown(cancel_futures=cancel)
            self._executor = None


class _LazyPool:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._processes: Executor | None = None
        self._wants_processes = getattr(sys, "_is_gil_enabled", lambda: True)()
        self.threads = _LazyThreads(jobs)

    def submit(self, work: Callable[..., Any], /, *arguments: object) -> "Future[Any]":
        if self._wants_processes:
            # A process may start at any submission.
            with _away_from_the_current_directory():
                self._processes = self._processes or self._start()
                if self._processes is not None:
                    return self._processes.submit(work, *arguments)
            self._wants_processes = False
        return self.threads.submit(work, *arguments)

    def shutdown(self) -> None:
        self.threads.shutdown(cancel=True)
        if self._processes is not None:
            self._processes.shutdown(cancel_futures=True)

    def _start(self) -> "Executor | None":
        import concurrent.futures
        import multiprocessing

        # Under `python -E`, nothing can tell a new interpreter to keep out of its directory.
        is_deaf = sys.flags.ignore_environment and not sys.flags.safe_path
        if is_deaf and multiprocessing.get_start_method() != "fork":
            return None
        # A fork copies the locks that other threads hold, and nobody would release the copies.
        self.threads.shutdown(cancel=False)
        try:
            return concurrent.futures.ProcessPoolExecutor(self._jobs, initializer=_follow_parent)
        except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
            return None


@contextlib.contextmanager
def _away_from_the_current_directory() -> Iterator[None]:
    """A worker that is not forked starts as `python -c`, and would run a tree's `signal.py`.

    Later it takes over our `sys.path`. Programs that we run, such as git's hooks, must not
    inherit the variable.
    """
    before, path = os.environ.get("PYTHONSAFEPATH"), sys.path[:]
    os.environ["PYTHONSAFEPATH"] = "1"
    sys.path[:] = filter(None, path)
    try:
        yield
    finally:
        sys.path[:] = path
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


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
