"""How far a long piece of work has come."""

from collections.abc import Callable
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
