"""List, stamp, read and hash many files. No rule lives here."""

from i18npath._kernel._pool import pool, threads_of
from i18npath._kernel._reading import BATCH_BYTES, FileGroup, Hashes, hash_batch, internal_forms
from i18npath._kernel._stamps import (
    NO_STAMP,
    STAMP_SIZE,
    executables,
    place_of,
    stamp,
    stamps_of,
    unpack,
)
