"""Contents in chunks, and the list of snapshots, in one SQLite file."""

import datetime
import io
import itertools
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import IO, Any, Self, cast

import attrs

from i18npath._ids import SHA1
from i18npath.manifest import Manifest
from i18npath.paths import AnyPath, absolute
from i18npath.pipeline import CHUNK_SIZE, Verified, as_file, damage, missing_content
from i18npath.pipeline._store import BatchStore, batched
from i18npath.problems import InputError, OperationError, Report, _, error, visible, warning
from i18npath.store._database import Database

SHORTEST_PREFIX = 4


@attrs.frozen
class Snapshot:
    snapshot_id: str
    manifest_id: str
    committed: datetime.datetime


class SQLiteStore:
    """A `Store` in the file at `path`, which is made if need be, unless `create` is false.

    A file that is no store, or one of a newer version, raises `OperationError` and is left alone.
    A store belongs to the thread that opened it.
    """

    def __init__(self, path: AnyPath, *, create: bool = True) -> None:
        self._database = Database(absolute(path), create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def path(self) -> str:
        return self._database.path

    def has(self, id: str) -> bool:
        return self._key(id) is not None

    def open(self, id: str) -> IO[bytes]:
        query = """SELECT key, CAST(data AS BLOB) FROM contents
            LEFT JOIN chunks ON content = key AND number = 0 WHERE id = ?"""
        rows = self._database.run(query, bytes.fromhex(id)) if SHA1.is_id(id) else []
        if not rows:
            raise OperationError(missing_content(visible(id), self.path))
        key, first = rows[0][0], rows[0][1] or b""
        if len(first) < CHUNK_SIZE:
            return io.BytesIO(first)
        raw = as_file(itertools.chain([first], self._chunks(key, 1)))
        return io.BufferedReader(cast("io.RawIOBase", raw))

    def put(self, chunks: Iterable[bytes]) -> str:
        """Keep the content. Other content under an id that the store has raises `InputError`."""
        pieces = _even(chunks)
        first = next(pieces, b"")
        is_whole = len(first) < CHUNK_SIZE and self._database.in_transaction
        # A savepoint costs as much as storing a small file, which cannot fail halfway.
        with nullcontext() if is_whole else self.transaction():
            return self._put(itertools.chain([first], pieces))

    def transaction(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    def snapshots(self) -> list[Snapshot]:
        """List the snapshots, the latest last."""
        query = "SELECT snapshot_id, manifest_id, committed FROM snapshots ORDER BY number"
        try:
            return [_snapshot(*row) for row in self._database.run(query)]
        except (TypeError, ValueError, OverflowError, OSError):
            raise OperationError(self._database.damaged()) from None

    def manifest(self, id: str, report: Report | None = None) -> Manifest:
        """Load a snapshot by its id, its manifest id, or a unique prefix of either.

        Snapshots that differ only in modes, links or empty directories share a manifest id. It
        then means the latest of them, and `report` gets a warning.
        """
        prefix = id.strip().lower()
        matches = [
            (candidate, snapshot.snapshot_id)
            for snapshot in self.snapshots()
            for candidate in (snapshot.snapshot_id, snapshot.manifest_id)
            if candidate.startswith(prefix)
        ]
        hint = _("`i18npath list` shows the ids; give at least {count} digits of one")
        hint = hint.format(count=SHORTEST_PREFIX)
        if not matches or not is_prefix(prefix):
            message = _("no snapshot has the id '{id}'").format(id=visible(id))
            raise OperationError(error("unknown-id", message, hint, self.path))
        snapshots = list(dict.fromkeys(snapshot_id for _candidate, snapshot_id in matches))
        message = _("'{id}' fits several snapshots: {ids}")
        message = message.format(id=prefix, ids=", ".join(each[:12] for each in snapshots))
        if len(snapshots) > 1 and len(dict(matches)) > 1:
            raise OperationError(error("ambiguous-id", message, hint, self.path))
        if len(snapshots) > 1 and report is not None:
            hint = _("the latest is used; give a snapshot id to choose another")
            report(warning("shared-manifest-id", message, hint))
        with self.open(snapshots[-1]) as file:
            return Manifest.parse(b"".join(Verified([file.read()], snapshots[-1])))

    def _next_key(self) -> int:
        return int(self._database.run("SELECT coalesce(max(content), 0) + 1 FROM chunks")[0][0])

    def _put(self, pieces: Iterator[bytes]) -> str:
        # The id is known only at the end, so the chunks go in first, under a key of their own.
        run = self._database.run
        key, digest = self._next_key(), SHA1.start()
        for number, piece in enumerate(pieces):
            digest.update(piece)
            run("INSERT INTO chunks VALUES (?, ?, ?)", key, number, piece)
        id = digest.hexdigest()
        known = self._key(id)
        if known is None:
            run("INSERT INTO contents VALUES (?, ?)", key, bytes.fromhex(id))
            return id
        pairs = itertools.zip_longest(self._chunks(known), self._chunks(key))
        if all(old == new for old, new in pairs):
            run("DELETE FROM chunks WHERE content = ?", key)
        elif self._is_intact(known, id):
            run("DELETE FROM chunks WHERE content = ?", key)
            message = _("the store has other content with the same SHA-1, {id}").format(id=id)
            hint = _("change this file, or commit it to another store; both contents are unharmed")
            raise InputError(error("hash-collision", message, hint))
        else:
            # The old copy is damaged, and this one mends it.
            run("DELETE FROM chunks WHERE content = ?", known)
            run("UPDATE contents SET key = ? WHERE key = ?", key, known)
        return id

    def _is_intact(self, key: int, id: str) -> bool:
        digest = SHA1.start()
        for chunk in self._chunks(key):
            digest.update(chunk)
        return digest.hexdigest() == id

    def _key(self, id: str) -> int | None:
        query = "SELECT key FROM contents WHERE id = ?"
        rows = self._database.run(query, bytes.fromhex(id)) if SHA1.is_id(id) else []
        if rows and not isinstance(rows[0][0], int):
            raise OperationError(self._database.damaged())
        return rows[0][0] if rows else None

    def _chunks(self, key: int, start: int = 0) -> Iterator[bytes]:
        query = "SELECT CAST(data AS BLOB) FROM chunks WHERE content = ? AND number = ?"
        for number in itertools.count(start):
            rows = self._database.run(query, key, number)
            if not rows:
                return
            yield rows[0][0] or b""


class _Batches(BatchStore):
    plain: SQLiteStore
    compares = True

    def __init__(self, store: SQLiteStore) -> None:
        super().__init__(store)
        self.path, self._run = store.path, store._database.run

    def lacking(self, ids: Iterable[str]) -> set[str]:
        wanted, query = list(ids), "SELECT lower(hex(id)) FROM contents WHERE"
        found = (self._among(query, wanted[at : at + 500]) for at in range(0, len(wanted), 500))
        return set(wanted) - {id for rows in found for (id,) in rows}

    def read_small(self, ids: Sequence[str]) -> dict[str, bytes]:
        query = f"""SELECT lower(hex(id)), CAST(data AS BLOB) FROM contents
            JOIN chunks ON content = key AND number = 0 WHERE length(data) < {CHUNK_SIZE} AND"""
        return dict(self._among(query, ids))

    def lost(self, ids: set[str], also_in: str) -> set[str]:
        if lost := self._lost(ids):
            with suppress(OperationError), SQLiteStore(also_in, create=False) as other:
                return _Batches(other)._lost(lost)
        return lost

    def put_small(self, id: str, data: bytes) -> None:
        if len(data) >= CHUNK_SIZE or self.plain.has(id):
            self.put(id, [data])
            return
        key = self.plain._next_key()
        self._run("INSERT INTO chunks VALUES (?, 0, ?)", key, data)
        self._run("INSERT INTO contents VALUES (?, ?)", key, bytes.fromhex(id))

    def put_manifests(self, manifest: Manifest, snapshot: bytes) -> None:
        super().put_manifests(manifest, snapshot)
        row = SHA1.id_of(snapshot), manifest.id, int(time.time())
        self._run("INSERT OR REPLACE INTO snapshots VALUES (NULL, ?, ?, ?)", *row)

    def _lost(self, ids: set[str]) -> set[str]:
        held = list(ids - self.lacking(ids))
        pairs = zip(held, self.contents(held), strict=True)
        return ids - {id for id, content in pairs if not damage(content, id)}

    def _among(self, query: str, ids: Sequence[str]) -> list[Any]:
        return self._run(f"{query} id IN ({', '.join('?' * len(ids))})", *map(bytes.fromhex, ids))


batched.register(SQLiteStore, _Batches)


def is_prefix(text: str) -> bool:
    return re.fullmatch(f"[0-9a-fA-F]{{{SHORTEST_PREFIX},{SHA1.length}}}", text) is not None


def _snapshot(snapshot_id: str, manifest_id: str, when: int) -> Snapshot:
    if not SHA1.is_id(snapshot_id) or not SHA1.is_id(manifest_id):
        raise ValueError
    return Snapshot(snapshot_id, manifest_id, datetime.datetime.fromtimestamp(when, datetime.UTC))


def _even(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut anew, so that equal contents have equal chunks and only the last one is short."""
    held = bytearray()
    for chunk in chunks:
        for start in range(0, len(chunk), CHUNK_SIZE):
            held += chunk[start : start + CHUNK_SIZE]
            if len(held) >= CHUNK_SIZE:
                yield bytes(held[:CHUNK_SIZE])
                del held[:CHUNK_SIZE]
    if held:
        yield bytes(held)
