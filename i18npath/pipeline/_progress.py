"""How far a long piece of work has come."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

Phase = Literal["scan", "store", "write", "wait"]


class Progress(NamedTuple):
    """`size` more bytes are done, which makes `done` of the phase's `total`, if that is known.

    `path` is the file that was worked on last. In the phase `wait`, it is the file that another
    command has locked.
    """

    phase: Phase
    path: str
    size: int = 0
    done: int = 0
    total: int | None = None


OnProgress = Callable[[Progress], object]
"""Is called in the caller's thread. An exception that it raises cancels the work."""

# A shorter wait is over before anybody wonders.
QUIET_SECONDS = 1.0


class Meter:
    """Counts the bytes of one phase at a time, in the caller's thread."""

    def __init__(
        self, progress: OnProgress | None, phase: Phase = "scan", total: int | None = None
    ) -> None:
        self.progress = progress
        self.begin(phase, total)

    def begin(self, phase: Phase, total: int | None = None) -> None:
        self._phase = phase
        self.total = total
        self.done = 0

    def advance(self, size: int, path: str = "") -> None:
        self.done += size
        if self.progress is not None:
            self.progress(Progress(self._phase, path, size, self.done, self.total))

    def counted(self, chunks: Iterable[bytes], path: str) -> Iterator[bytes]:
        for chunk in chunks:
            self.advance(len(chunk), path)
            yield chunk
