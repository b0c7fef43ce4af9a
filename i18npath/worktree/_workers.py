"""Who does a work tree's work, and who hears of it."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from i18npath.pipeline import Meter, OnProgress

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Workers(Meter):
    def __init__(
        self, executor: "Executor | None" = None, progress: OnProgress | None = None
    ) -> None:
        super().__init__(progress)
        self.executor = executor


class Counted:
    """A content that reports each byte once, however often it is read."""

    def __init__(self, chunks: Iterable[bytes], path: str, workers: Workers) -> None:
        self._chunks, self._path, self._workers = chunks, path, workers
        self._reported = 0

    def __iter__(self) -> Iterator[bytes]:
        read = 0
        for chunk in self._chunks:
            yield chunk
            read += len(chunk)
            self._workers.advance(max(read - self._reported, 0), self._path)
            self._reported = max(read, self._reported)
