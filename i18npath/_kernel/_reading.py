"""Hash the files that the kernel declined: a chunk at a time, and with all there is to report."""

import os
import stat
from collections.abc import Callable, Iterator

from i18npath._disk import READ_FLAGS
from i18npath._ids import Hash
from i18npath._kernel._quick import Batch
from i18npath._kernel._stamps import NO_STAMP, stamp_open, unpack
from i18npath.contents import Conversion
from i18npath.pipeline import CHUNK_SIZE, content_id
from i18npath.problems import Problem, changed_while_read, os_problem

_ATTEMPTS = 3

FullHash = tuple[str, bytes, list[Problem]]
"""A file's id, which is empty after an error, its stamp and its problems."""

Tick = Callable[[bytes, int], object]
"""Hears, after each chunk, which file is being read and how far. It may raise, to stop the work."""


def hash_fully(batch: Batch, tick: Tick | None = None) -> list[FullHash]:
    outcomes = []
    for path, conversion in zip(batch.paths, batch.conversions, strict=True):
        try:
            outcomes.append(_hash_file(path, conversion, batch.hash, tick))
        except OSError as cause:
            cause.filename = None
            outcomes.append(("", NO_STAMP, [os_problem(cause)]))
    return outcomes


def _hash_file(path: bytes, conversion: Conversion, hash: Hash, tick: Tick | None) -> FullHash:
    for _attempt in range(_ATTEMPTS):
        descriptor = os.open(path, READ_FLAGS)
        try:
            status = unpack(before := stamp_open(descriptor))
            if not stat.S_ISREG(status.mode):
                break
            data = os.read(descriptor, status.size + 1) if status.size < CHUNK_SIZE else b""
            chunks = [data] if len(data) == status.size else _FromStart(descriptor, path, tick)
            id, problems = content_id(chunks, conversion, hash)
            if stamp_open(descriptor) == before:
                return id or "", before, problems
        finally:
            os.close(descriptor)
    return "", before, [changed_while_read()]


class _FromStart:
    def __init__(self, descriptor: int, path: bytes, tick: Tick | None) -> None:
        self._descriptor = descriptor
        self._path = path
        self._tick = tick

    def __iter__(self) -> Iterator[bytes]:
        offset = os.lseek(self._descriptor, 0, os.SEEK_SET)
        while chunk := os.read(self._descriptor, CHUNK_SIZE):
            yield chunk
            offset += len(chunk)
            if self._tick is not None:
                self._tick(self._path, offset)
