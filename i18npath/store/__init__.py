"""The default store: one SQLite file.

`_sqlite` is the store as a host sees it, `_batches` as commit and checkout do, and `_upkeep` as
`i18npath store` does. All three go through `_contents`: `_blocks` reads format 2, `_packing` writes
it, and `_version1` reads and migrates format 1. `_database` has the schema and the locks.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath.store._batches import Batches  # Importing it registers it with `batched`.
from i18npath.store._snapshots import Snapshot, is_prefix
from i18npath.store._sqlite import SQLiteStore

if TYPE_CHECKING:
    from i18npath.store._upkeep import Freed, Upkeep
else:
    __getattr__ = lazily(__name__)

__all__ = ["SQLiteStore", "Snapshot"]
