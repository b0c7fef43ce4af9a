"""The store's file: its schema, its locks, and SQLite's errors as ours."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from i18npath.paths import exact_text, long_path
from i18npath.problems import OperationError, Problem, _, error, os_problem, unknown_version

SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"i18p")
PATIENCE_SECONDS = 3600

_IDENTITY = ("PRAGMA application_id", "PRAGMA user_version")
_SCHEMA = (
    "CREATE TABLE contents (key INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE)",
    """CREATE TABLE chunks (content INTEGER NOT NULL, number INTEGER NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (content, number))""",
    """CREATE TABLE snapshots (number INTEGER PRIMARY KEY, snapshot_id TEXT NOT NULL UNIQUE,
        manifest_id TEXT NOT NULL, committed INTEGER NOT NULL)""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


class Database:
    def __init__(self, path: bytes, *, create: bool) -> None:
        self.path = exact_text(path)
        self._file = long_path(path)
        self._depth = 0
        if not create:
            self._require()
        self._refuse_foreign_log()
        try:
            # A short wait inside SQLite, and a long one in `run`, keep Ctrl-C working.
            self._connection = sqlite3.connect(self._file, timeout=0.1, isolation_level=None)
        except sqlite3.Error as cause:
            raise OperationError(self._problem(cause)) from None
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        """Run one statement to its end, so that no lock outlives the call; wait if it is busy."""
        deadline = None
        while True:
            try:
                return self._connection.execute(statement, values).fetchall()
            except sqlite3.ProgrammingError:
                raise
            except UnicodeDecodeError:  # SQLite's message quotes the damage.
                raise OperationError(self.damaged()) from None
            except sqlite3.Error as cause:
                deadline = deadline or time.monotonic() + PATIENCE_SECONDS
                if _name(cause) != "BUSY" or time.monotonic() > deadline:
                    raise OperationError(self._problem(cause)) from None
                time.sleep(0.01)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Take the write lock at once, so that writers queue rather than deadlock."""
        outermost = not self._depth
        self.run("BEGIN IMMEDIATE" if outermost else "SAVEPOINT inner")
        self._depth += 1
        try:
            yield
            self.run("COMMIT" if outermost else "RELEASE inner")
        except BaseException:
            # After a full disk SQLite has rolled back already; after worse, the next open will.
            with contextlib.suppress(sqlite3.Error):
                self._connection.execute("ROLLBACK" if outermost else "ROLLBACK TO inner")
                if not outermost:
                    self._connection.execute("RELEASE inner")
            raise
        finally:
            self._depth -= 1

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    def damaged(self) -> Problem:
        return self._problem(sqlite3.DatabaseError(_("a record cannot be read")))

    def _require(self) -> None:
        try:
            os.stat(self._file)
        except (FileNotFoundError, NotADirectoryError):
            hint = _("name one with --store; a work tree's own is its .i18npath/store.db")
            problem = error("no-store", _("there is no store here"), hint, self.path)
            raise OperationError(problem) from None
        except OSError as cause:
            raise OperationError(os_problem(cause, self.path)) from None

    def _refuse_foreign_log(self) -> None:
        """Opening a database replays its log, and so would change another program's file."""
        # Closing a plain handle on the file would drop the locks of this process's other stores.
        address = f"file:{quote(self._file, safe='')}?mode=ro&immutable=1"
        try:
            real = os.path.realpath(self._file) if os.path.islink(self._file) else self._file
            has_log = any(os.path.exists(real + suffix) for suffix in (b"-wal", b"-journal"))
            # An empty file is a store that is being made, or whose making is being undone.
            if not has_log or not os.path.getsize(real):
                return
            with contextlib.closing(sqlite3.connect(address, uri=True)) as connection:
                identity = [connection.execute(query).fetchone()[0] for query in _IDENTITY]
            if os.path.getsize(real):
                self._check_identity(*identity)
        except (sqlite3.Error, OSError):
            return  # It may be ours, and half written.

    def _check_identity(self, application: int, version: int) -> None:
        if application != APPLICATION_ID:
            raise OperationError(self._not_a_store())
        if version != SCHEMA_VERSION:
            raise OperationError(unknown_version(version, self.path))

    def _prepare(self, create: bool) -> None:
        self.run("PRAGMA trusted_schema = OFF")
        if create and self._is_blank():
            self.run("PRAGMA page_size = 16384")
            with self.transaction():
                for statement in _SCHEMA if self._is_blank() else ():
                    self.run(statement)
        self._check_identity(*(self.run(query)[0][0] for query in _IDENTITY))
        self.run("PRAGMA synchronous = FULL")
        self.run("PRAGMA cache_size = -6000")

    def _is_blank(self) -> bool:
        # The query comes first: it rolls back a creation that was killed. SQLite itself would
        # take a one-byte file for an empty database.
        return not self.run("SELECT 1 FROM sqlite_master") and not os.path.getsize(self._file)

    def _not_a_store(self) -> Problem:
        message = _("this file is not an i18npath store, and was left as it is")
        return error("not-a-store", message, _("name another file with --store"), self.path)

    def _problem(self, cause: sqlite3.Error) -> Problem:
        match _name(cause):
            case "NOTADB":
                return self._not_a_store()
            case "FULL":
                hint = _("free some disk space, then run this again")
            case "BUSY":
                hint = _("wait for the other program that uses the store, then run this again")
            case "CANTOPEN" if os.path.isdir(self._file) or not os.path.isdir(
                os.path.dirname(self._file)
            ):
                hint = _("check the path, then run this again")
            case "CANTOPEN" | "READONLY" | "PERM":
                hint = _("check the permissions of the file and its directory, then run this again")
            case "IOERR":
                hint = _("remove the cause, then run this again")
            case _other:
                hint = _("the store is damaged; restore it from a backup")
        return error("store-error", str(cause), hint, self.path)


def _name(cause: sqlite3.Error) -> str:
    return str(getattr(cause, "sqlite_errorname", "SQLITE_ERROR").split("_")[1])
