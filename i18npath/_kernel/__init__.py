"""List, stamp, read and hash many files, and the workers that do it. No rule lives here.

`_quick` takes whole batches to `c/`, which runs without the GIL, or else to `_twin`, the same in
Python. `_tables` tells them what to do. They decline any file that is large or unusual, and
`_reading` streams those through the pipeline. `_stamps` and `_windows` tell whether a file has
changed. `_pool` has the workers. `_writing` is the way back, which only a checkout imports.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath._kernel._pool import pool, threads_of
from i18npath._kernel._quick import (
    QUICK_LIMIT,
    Batch,
    ListedDirectory,
    OnContents,
    for_kernel,
    hash_quickly,
    internal_forms,
    list_directory,
    list_stamped,
    read_quickly,
    tables_of,
)
from i18npath._kernel._stamps import (
    NEVER_SETTLED,
    NO_STAMP,
    STAMP_SIZE,
    executables,
    latest_times,
    place_of,
    sizes,
    stamp,
    stamp_open,
    stamp_path,
    unpack,
)
from i18npath._kernel._tables import described
from i18npath._kernel._twin import is_link

if TYPE_CHECKING:
    from i18npath._kernel._reading import FullHash, hash_fully
    from i18npath._kernel._writing import NewFile, write_quickly, writes_quickly
else:
    __getattr__ = lazily(__name__)
