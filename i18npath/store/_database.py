"""The store's file: its schema, its locks, and SQLite's errors as ours."""

import contextlib
import itertools
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar
from urllib.parse import quote

from i18npath.paths import exact_text, long_path
from i18npath.pipeline import QUIET_SECONDS, OnProgress, Progress
from i18npath.problems import OperationError, Problem, _, error, os_problem, unknown_version

T = TypeVar("T")

VERSION = 2
APPLICATION_ID = int.from_bytes(b"i18p")
PATIENCE_SECONDS = 3600
# Small pages, so that a small commit grows the file by little.
PAGE_SIZE = 4096

_IDENTITY = ("PRAGMA application_id", "PRAGMA user_version")
# Below the 999 values that an old SQLite takes in a query.
_SOUGHT_AT_ONCE = 500

SINCE_VERSION_1 = (
    "CREATE TABLE blocks (key INTEGER PRIMARY KEY, frame BLOB NOT NULL)",
    """CREATE TABLE places (id BLOB PRIMARY KEY, block INTEGER NOT NULL, start INTEGER NOT NULL,
        size INTEGER NOT NULL, generation INTEGER NOT NULL, base BLOB,
        kept INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID""",
    "CREATE TABLE trees (root BLOB, base TEXT, PRIMARY KEY (root, base)) WITHOUT ROWID",
    "ALTER TABLE snapshots ADD COLUMN outside BLOB",
    f"PRAGMA user_version = {VERSION}",
)
_SCHEMA = (
    """CREATE TABLE snapshots (number INTEGER PRIMARY KEY, snapshot_id TEXT NOT NULL UNIQUE,
        manifest_id TEXT NOT NULL, committed INTEGER NOT NULL)""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    *SINCE_VERSION_1,
)


class _Corrupt(OperationError):
    """SQLite found the file's own structure damaged."""


class Database:
    def __init__(self, path: bytes, *, create: bool, on_progress: OnProgress | None) -> None:
        self._on_progress = on_progress
        self.path = exact_text(path)
        self._file = long_path(path)
        self._depth = 0
        if not create:
            self._require()
        self._refuse_foreign_log()
        try:
            # A short wait inside SQLite, and a long one of our own, keep Ctrl-C working.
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
        return self._patiently(lambda: self._connection.execute(statement, values).fetchall())

    def run_each(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        """Run a statement for each row. It starts again if it is busy, so it must bear that."""
        self._patiently(lambda: self._connection.executemany(statement, rows))

    def blob(self, query: str, *values: object) -> bytes:
        """Read one value. Where its pages are damaged it is empty, so that its file gets named."""
        with contextlib.suppress(_Corrupt):
            rows = self.run(query, *values)
            return (rows and rows[0][0]) or b""
        return b""

    def is_sound(self) -> bool:
        with contextlib.suppress(_Corrupt):
            return self.run("PRAGMA integrity_check(1)") == [("ok",)]
        return False

    def among(self, query: str, ids: Iterable[str]) -> Iterator[Any]:
        """Run a query that ends with `id IN` for any number of ids."""
        rest = map(bytes.fromhex, ids)
        while some := list(itertools.islice(rest, _SOUGHT_AT_ONCE)):
            yield from self.run(f"{query} ({', '.join('?' * len(some))})", *some)

    def version(self) -> int:
        """Another command may migrate the store, so the answer holds for one transaction."""
        [(version,)] = self.run("PRAGMA user_version")
        self._check_identity(APPLICATION_ID, version)
        return int(version)

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Let several queries see one state of the store."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN")
        try:
            yield
        finally:
            with contextlib.suppress(sqlite3.Error):
                self._connection.execute("ROLLBACK")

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

    def damaged(self) -> Problem:
        return self._problem(sqlite3.DatabaseError(_("a record cannot be read")))

    def _patiently(self, action: Callable[[], T]) -> T:
        started = None
        while True:
            try:
                return action()
            except sqlite3.ProgrammingError:
                raise
            except UnicodeDecodeError:  # SQLite's message quotes the damage.
                raise OperationError(self.damaged()) from None
            except sqlite3.Error as cause:
                started = started or time.monotonic()
                waited = time.monotonic() - started
                if _name(cause) != "BUSY" or waited > PATIENCE_SECONDS:
                    kind = _Corrupt if _name(cause) == "CORRUPT" else OperationError
                    raise kind(self._problem(cause)) from None
            if self._on_progress is not None and waited > QUIET_SECONDS:
                self._on_progress(Progress("wait", self.path))
            time.sleep(0.01)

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
        if version not in (1, VERSION):
            raise OperationError(unknown_version(version, self.path))

    def _prepare(self, create: bool) -> None:
        self.run("PRAGMA trusted_schema = OFF")
        # EXTRA also syncs the journal's removal, without which a power cut undoes the commit.
        self.run("PRAGMA synchronous = EXTRA")
        self.run("PRAGMA fullfsync = ON")
        if create and self._is_blank():
            self.run(f"PRAGMA page_size = {PAGE_SIZE}")
            with self.transaction():
                for statement in _SCHEMA if self._is_blank() else ():
                    self.run(statement)
        self._check_identity(*(self.run(query)[0][0] for query in _IDENTITY))
        self.run("PRAGMA cache_size = -4000")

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
