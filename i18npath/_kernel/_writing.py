"""Create many small files in one call. Without the native kernel, every file is declined."""

import os
from typing import NamedTuple

from i18npath._ids import hash_of
from i18npath._kernel._quick import WIDEST_LANES, _lanes
from i18npath._kernel._tables import writing_table
from i18npath._kernel._twin import DECLINE, HIGH
from i18npath.contents import LF, Conversion

# A few files are written as quickly from Python.
FEWEST = 8


class NewFile(NamedTuple):
    """A file to create at an absolute path, from its internal form."""

    path: bytes
    id: str
    content: bytes
    conversion: Conversion
    mode: int


def writes_quickly(conversion: Conversion) -> bool:
    """Say whether most files with this conversion are written without the GIL."""
    return WIDEST_LANES > 0 and writing_table(conversion)[LF | HIGH] != DECLINE


def write_quickly(files: list[NewFile]) -> list[bool]:
    """Say which files were written. One that is unusual, fails or lacks its id leaves no trace."""
    if not WIDEST_LANES or len(files) < FEWEST:
        return [False] * len(files)
    from i18npath._kernel._native import write_files

    hash = hash_of(files[0].id)
    jobs = tuple(
        (file.path, file.content, writing_table(file.conversion), file.mode) for file in files
    )
    written = []
    for file, id in zip(files, write_files(jobs, hash.name, _lanes(hash, len(files))), strict=True):
        written.append(id is not None and (id or hash.id_of(file.content)) == file.id)
        if id is not None and not written[-1]:
            os.unlink(file.path)
    return written
