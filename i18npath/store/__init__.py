"""The default store: one SQLite file."""

from i18npath.store._sqlite import Snapshot, SQLiteStore, is_prefix

__all__ = ["SQLiteStore", "Snapshot"]
