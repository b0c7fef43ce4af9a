"""Hash files on disk. This is what runs in a worker, so it takes and returns plain values."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from i18npath._disk import READ_FLAGS
from i18npath._ids import SHA1, Hash
from i18npath._kernel._stamps import NO_STAMP, stamp
from i18npath.contents import Conversion, quick_internal
from i18npath.pipeline import CHUNK_SIZE, content_id
from i18npath.problems import Problem, changed_while_read, os_problem

BATCH_BYTES = 16 << 20
_ATTEMPTS = 3


class FileGroup(NamedTuple):
    """Some files of one directory, whose absolute path ends with a separator."""

    directory: bytes
    raws: list[bytes]
    conversions: list[Conversion]


class Hashes(NamedTuple):
    """One share's results. `postponed` maps the index of a file that was left to its size."""

    ids: list[str]
    stamps: bytes
    problems: dict[int, list[Problem]]
    postponed: dict[int, int]
    size: int


def hash_batch(batch: tuple[list[FileGroup], int | None]) -> list[Hashes]:
    """Hash until the budget of bytes is spent: only opening a file tells how large it is."""
    shares, budget = batch
    left = float("inf") if budget is None else budget
    results = []
    for share in shares:
        results.append(_hash_share(share, left))
        left -= results[-1].size
    return results


def _hash_share(share: FileGroup, budget: float) -> Hashes:
    ids: list[str] = []
    stamps, problems, postponed, spent = [], {}, {}, 0
    for raw, conversion in zip(share.raws, share.conversions, strict=True):
        try:
            id, status, found = _hash_file(share.directory + raw, conversion, budget - spent)
        except OSError as cause:
            cause.filename = None
            id, status, found = "", None, [os_problem(cause)]
        if found:
            problems[len(ids)] = found
        if status is not None and id is None:
            postponed[len(ids)] = status.st_size
        elif status is not None:
            spent += status.st_size
        ids.append(id or "")
        stamps.append(NO_STAMP if status is None else stamp(status))
    return Hashes(ids, b"".join(stamps), problems, postponed, spent)


def _hash_file(
    path: bytes, conversion: Conversion, budget: float
) -> tuple[str | None, os.stat_result, list[Problem] | None]:
    for _attempt in range(_ATTEMPTS):
        descriptor = os.open(path, READ_FLAGS)
        try:
            before = os.fstat(descriptor)
            if not stat.S_ISREG(before.st_mode):
                break
            if before.st_size > budget:
                return None, before, None
            id, problems = _hash_open_file(descriptor, before.st_size, conversion)
            after = os.fstat(descriptor)
        finally:
            os.close(descriptor)
        if (
            before.st_ctime_ns == after.st_ctime_ns
            and before.st_mtime_ns == after.st_mtime_ns
            and before.st_size == after.st_size
        ):
            return id, before, problems
    return "", before, [changed_while_read()]


def _hash_open_file(
    descriptor: int, size: int, conversion: Conversion
) -> tuple[str, list[Problem] | None]:
    if size < CHUNK_SIZE and len(data := os.read(descriptor, size + 1)) == size:
        if (internal := quick_internal(conversion, data)) is not None:
            return SHA1.id_of(internal), None
        id, problems = content_id([data], conversion)
    else:
        id, problems = content_id(_FromStart(descriptor), conversion)
    return id or "", problems


class _FromStart:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def __iter__(self) -> Iterator[bytes]:
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        while chunk := os.read(self._descriptor, CHUNK_SIZE):
            yield chunk


def internal_forms(
    paths: list[bytes], conversions: list[Conversion], hash: Hash
) -> list[tuple[str, bytes] | None]:
    """Give each file's id and internal form, or `None` if it is large or needs a closer look."""
    found: list[tuple[str, bytes] | None] = []
    for path, conversion in zip(paths, conversions, strict=True):
        try:
            with open(os.open(path, READ_FLAGS), "rb") as file:
                data = file.read(CHUNK_SIZE)
        except OSError:
            found.append(None)
            continue
        internal = quick_internal(conversion, data) if len(data) < CHUNK_SIZE else None
        found.append(None if internal is None else (hash.id_of(internal), internal))
    return found
