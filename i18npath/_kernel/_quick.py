"""Many directories or small files in one call, to the native kernel or else to its twin."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from i18npath._ids import Hash
from i18npath._kernel._pool import threads_of
from i18npath._kernel._tables import decoding_table, described, reading_table
from i18npath._kernel._twin import VERBATIM
from i18npath.contents import Conversion
from i18npath.pipeline import CHUNK_SIZE, Children

if TYPE_CHECKING:
    from concurrent.futures import Executor

try:
    from i18npath._kernel._native import (
        HAS_SHA_INSTRUCTIONS,
        WIDEST_LANES,
        convert_files,
        list_directories,
    )
except ImportError:  # It is built only on POSIX systems, and where there is a compiler.
    from i18npath._kernel._twin import convert_files, list_directories

    HAS_SHA_INSTRUCTIONS = WIDEST_LANES = 0

QUICK_LIMIT = CHUNK_SIZE
_READ_AT_ONCE = 64
_LANES_TO_BEAT_SHA_INSTRUCTIONS = {"sha1": 8, "sha256": 16}


def for_kernel(executor: "Executor | None") -> "Executor | None":
    """Choose the workers for this file's functions: threads, unless the twin would hold the GIL."""
    return (threads_of(executor) if WIDEST_LANES else None) or executor


class ListedDirectory(NamedTuple):
    """A directory's names by kind, each kind sorted and joined with `/`, and its files' stamps.

    So few objects are quick to make, to compare and to send to another process.
    """

    files: bytes
    directories: bytes
    links: bytes
    others: bytes
    stamps: bytes

    def children(self) -> Children:
        return Children._make([names.split(b"/") if names else [] for names in self[:4]])


def list_directory(path: bytes) -> ListedDirectory:
    [found] = list_directories((path,), False)
    if isinstance(found, int):
        raise OSError(found, os.strerror(found), path)
    return ListedDirectory._make(found)


def list_stamped(paths: Sequence[bytes]) -> list[ListedDirectory | None]:
    """List and stamp many directories. One that cannot be listed gives `None`."""
    found = list_directories(tuple(paths), True)
    return [None if isinstance(each, int) else ListedDirectory._make(each) for each in found]


class Batch(NamedTuple):
    """Files by their absolute paths. It holds plain values, so it can go to any executor."""

    paths: list[bytes]
    conversions: list[Conversion]
    hash: Hash


class Hashes(NamedTuple):
    """`size` counts the bytes read from the files that have an id; the others have `""`."""

    ids: list[str]
    stamps: bytes
    size: int


OnContents = Callable[[list[str], list[bytes | None]], object]
"""Gets some files' ids and internal forms, in the worker. A file that has no id has no form."""


def tables_of(conversions: list[Conversion]) -> tuple[bytes, ...]:
    """A table takes a while to learn, and is then remembered."""
    # The twin decodes far more slowly than a codec does.
    return tuple(described(decoding_table if WIDEST_LANES else reading_table, conversions))


def hash_quickly(batch: Batch, on_contents: OnContents | None = None) -> Hashes:
    """Hash the files that are small and of which there can be nothing to report."""
    paths, tables = tuple(batch.paths), tables_of(batch.conversions)
    found, hash = Hashes([], b"", 0), batch.hash
    while (done := len(found.ids)) < len(paths):
        lanes = _lanes(hash, len(paths) - done)
        ids, contents, stamps, size = convert_files(
            paths[done:], tables[done:], QUICK_LIMIT, hash.name, lanes, on_contents is not None
        )
        if not lanes:
            ids = ["" if content is None else hash.id_of(content) for content in contents]
        if on_contents is not None:
            on_contents(ids, contents)
        found = Hashes(found.ids + ids, found.stamps + stamps, found.size + size)
    return found


def internal_forms(
    paths: list[bytes], conversions: list[Conversion], hash: Hash
) -> list[tuple[str, bytes] | None]:
    """Give each file's id and internal form, or `None` where `hash_quickly` gives no id."""
    forms: list[bytes | None] = []
    ids = hash_quickly(Batch(paths, conversions, hash), lambda _ids, some: forms.extend(some)).ids
    return [None if form is None else (id, form) for id, form in zip(ids, forms, strict=True)]


def read_quickly(paths: Sequence[bytes]) -> Iterator[bytes | None]:
    """Yield each file's bytes as they are, or `None` if it is large or unusual."""
    done = 0
    while some := tuple(paths[done : done + _READ_AT_ONCE]):
        contents = convert_files(some, (VERBATIM,) * len(some), QUICK_LIMIT, "sha1", 0, True)[1]
        done += len(contents)
        yield from contents


def _lanes(hash: Hash, count: int) -> int:
    """Choose how many files to hash at once, or none where hashlib is faster."""
    fewest = _LANES_TO_BEAT_SHA_INSTRUCTIONS[hash.name] if HAS_SHA_INSTRUCTIONS else 0
    return WIDEST_LANES if fewest <= WIDEST_LANES <= count else 0
