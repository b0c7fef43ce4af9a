"""The default store: one SQLite file."""

from i18npath.store._sqlite import Snapshot, SQLiteStore

__all__ = ["SQLiteStore", "Snapshot"]
