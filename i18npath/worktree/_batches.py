"""Send batches of work to an executor, and take the results back in order."""

import collections
import itertools
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Protocol, TypeVar

from i18npath.problems import OperationError, _, error

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# Batches that carry contents: small and few, since this process holds them all.
_PARCEL_BYTES, _PARCEL_FILES, PARCEL_WINDOW = 1 << 20, 200, 6
_POLL_SECONDS = 0.1

Item = TypeVar("Item")
Tag = TypeVar("Tag")
Batch = TypeVar("Batch")
Result = TypeVar("Result")


class Watcher(Protocol):
    def poll(self) -> None:
        """Is called often in the caller's thread, while it waits for a result."""

    def stop(self) -> None:
        """Is called when no more results are wanted, so that long batches can end early."""


def parcels(
    items: Iterable[Item], size_of: Callable[[Item], int], limit: int = _PARCEL_BYTES
) -> Iterator[list[Item]]:
    parcel, size = [], 0
    for item in items:
        parcel.append(item)
        size += size_of(item)
        if size >= limit or len(parcel) >= _PARCEL_FILES:
            yield parcel
            parcel, size = [], 0
    if parcel:
        yield parcel


def run_batches(
    work: Callable[[Batch], Result],
    batches: Iterable[tuple[Tag, Batch]],
    executor: "Executor | None",
    window: int,
    few: int = 4,
    watcher: Watcher | None = None,
) -> Generator[tuple[Tag, Result], None, None]:
    """Keep at most `window` batches under way. Tags stay in this process.

    So do up to `few` batches, which take about as long as starting the workers would.
    """
    rest = iter(batches)
    first = collections.deque(itertools.islice(rest, few + 1))
    is_small = len(first) <= few
    batches = itertools.chain((first.popleft() for _each in range(len(first))), rest)
    if executor is None or is_small:
        yield from ((tag, work(batch)) for tag, batch in batches)
        return
    import concurrent.futures

    pending: collections.deque[tuple[Tag, Future[Result]]] = collections.deque()

    def oldest() -> tuple[Tag, Result]:
        tag, future = pending[0]
        is_done = False
        while watcher and not is_done:
            is_done = bool(concurrent.futures.wait([future], _POLL_SECONDS).done)
            watcher.poll()
        result = future.result()
        pending.popleft()
        return tag, result

    try:
        for tag, batch in batches:
            pending.append((tag, executor.submit(work, batch)))
            while pending and (len(pending) >= window or pending[0][1].done()):
                yield oldest()
        while pending:
            yield oldest()
    except concurrent.futures.BrokenExecutor:
        message = _("a worker process died")
        hint = _("run this again; --jobs 1 does without workers")
        raise OperationError(error("worker-died", message, hint)) from None
    finally:
        if watcher:
            watcher.stop()
        # The caller may now delete what the workers write to.
        concurrent.futures.wait([future for _tag, future in pending if not future.cancel()])
