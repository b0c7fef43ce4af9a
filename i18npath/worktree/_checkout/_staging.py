"""Write a checkout's new files aside, under their real names, before the tree is touched."""

import itertools
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from i18npath._disk import CREATE_FLAGS
from i18npath._ids import has_id
from i18npath._kernel import NewFile, for_kernel, write_quickly, writes_quickly
from i18npath.contents import Conversion, quick_external
from i18npath.paths import NameConverter
from i18npath.pipeline import (
    MAX_LINK_TARGET,
    BatchStore,
    Store,
    Verified,
    damage,
    head,
    link_to_external,
    stored,
)
from i18npath.problems import InputError, Problem, located
from i18npath.worktree._batches import PARCEL_WINDOW, parcels, run_batches
from i18npath.worktree._checkout._moving import about
from i18npath.worktree._directory import own_errors
from i18npath.worktree._workers import Counted, Workers


class Staged(NamedTuple):
    """One file to write. `permissions` are those of the file that it replaces, if any."""

    path: str
    target: bytes
    id: str
    conversion: Conversion
    executable: bool
    permissions: int | None

    @property
    def mode(self) -> int:
        if self.permissions is None:
            return 0o777 if self.executable else 0o666
        return with_execute(self.permissions, self.executable)


def stage_files(
    files: Iterator[Staged], conversions: list[Conversion], store: BatchStore, workers: Workers
) -> list[Problem]:
    """The store is read here, in the caller's thread; workers get small contents with the job."""
    problems: list[Problem] = []
    large: list[Staged] = []
    # What the kernel declines is converted in Python, where threads would only queue up.
    is_quick = 4 * sum(map(writes_quickly, conversions)) > 3 * len(conversions)
    executor = for_kernel(workers.executor) if is_quick else workers.executor
    loaded = parcels(_small(files, store, large), lambda file: len(file[1]))
    batches = (((sum(len(data) for _f, data in each), each[-1][0].path), each) for each in loaded)
    with closing(run_batches(_write_batch, batches, executor, PARCEL_WINDOW)) as results:
        for step, found in results:
            problems += found
            workers.advance(*step)
    for file in large:
        problems += _write(file, Counted(stored(store.plain, file.id), file.path, workers))
    return problems


def stage_link(link: Staged, store: Store, names: NameConverter, *, is_real: bool) -> list[Problem]:
    """Where there are no links, a plain file holds the target, as in git."""
    try:
        content = head(Verified(stored(store, link.id), link.id), MAX_LINK_TARGET)
        target = link_to_external(names, content, link.path)
    except InputError as cause:
        return located(cause.problems, link.path)
    with about(link.path):
        if is_real:
            os.symlink(target, link.target)
        else:
            with open(link.target, "xb") as file:
                file.write(target)
    return []


def with_execute(mode: int, executable: bool) -> int:
    """Let whoever may read the file execute it, or nobody."""
    return mode | (mode & 0o444) >> 2 | 0o100 if executable else mode & ~0o111


def _small(
    files: Iterator[Staged], store: BatchStore, large: list[Staged]
) -> Iterator[tuple[Staged, bytes]]:
    files, ahead = itertools.tee(files)
    for file, content in zip(files, store.contents(each.id for each in ahead), strict=True):
        if isinstance(content, bytes):
            yield file, content
        else:
            large.append(file)


def _write_batch(batch: list[tuple[Staged, bytes]]) -> list[Problem]:
    problems: list[Problem] = []
    quick = [
        NewFile(file.target, file.id, data, file.conversion, file.mode) for file, data in batch
    ]
    with own_errors():
        written = write_quickly(quick)
        for file, _data in itertools.compress(batch, written):
            _undo_the_umask(file)
    for (file, data), is_written in zip(batch, written, strict=True):
        if is_written:
            continue
        external = quick_external(file.conversion, data)
        if external is not None and has_id(data, file.id):
            _create(file, [external])
        else:
            problems += _write(file, [data])
    return problems


def _write(file: Staged, content: Iterable[bytes]) -> list[Problem]:
    problems: list[Problem] = []
    try:
        chunks = file.conversion.to_external(Verified(content, file.id), problems.append)
        _create(file, chunks)
    except InputError as cause:
        # Damage can fail a conversion before the hash is complete, and is then the real cause.
        return located(damage(content, file.id) or cause.problems, file.path)
    return located(problems, file.path)


def _undo_the_umask(file: Staged) -> None:
    if file.permissions is not None:
        os.chmod(file.target, file.mode)


def _create(file: Staged, chunks: Iterable[bytes]) -> None:
    with about(file.path):
        descriptor = os.open(file.target, CREATE_FLAGS, file.mode)
        try:
            _undo_the_umask(file)
            for chunk in chunks:
                while chunk:
                    chunk = chunk[os.write(descriptor, chunk) :]
        finally:
            os.close(descriptor)
