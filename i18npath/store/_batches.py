"""Our own store as commit and checkout use it."""

import collections
import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from typing import cast

from i18npath._ids import hash_of
from i18npath.manifest import Manifest
from i18npath.paths import STATE_DIRECTORY, long_path
from i18npath.pipeline import BatchStore, Content, ManifestText, Spread, batched, damage
from i18npath.problems import OperationError, Problem
from i18npath.store._database import VERSION
from i18npath.store._packing import Packed, pack
from i18npath.store._snapshots import enlist
from i18npath.store._sqlite import SQLiteStore


class Batches(BatchStore):
    """What is put this way lasts only as long as a snapshot or a work tree needs it."""

    path: str
    compares = True

    def __init__(self, store: SQLiteStore) -> None:
        super().__init__(store)
        self.path = store.path
        self._contents = store._contents
        self._database = store._database

    def transaction(self) -> contextlib.AbstractContextManager[None]:
        return self._contents.writing()

    def is_empty(self) -> bool:
        query = "SELECT 1 FROM places LIMIT 1"
        return self._database.version() == VERSION and not self._database.run(query)

    def lacking(
        self, ids: Iterable[str], base: Callable[[], Manifest | None] | None = None
    ) -> set[str]:
        """Asking about every id is quicker than reading the base."""
        wanted = set(ids)
        with self._contents.reading() as reader:
            wanted.difference_update(id for id, _size in reader.sizes(sorted(wanted)))
        return set(wanted)  # A set does not shrink by itself.

    def total_size(self, ids: Sequence[str]) -> int:
        counts = collections.Counter(ids)
        with self._contents.reading() as reader:
            return sum(size * counts[id] for id, size in reader.sizes(sorted(counts)))

    def read_small(self, ids: Sequence[str]) -> dict[str, bytes]:
        with self._contents.reading() as reader:
            return reader.small(ids)

    def lost(self, ids: set[str], also_in: str) -> set[str]:
        if lost := self.unreadable(ids):
            with contextlib.suppress(OperationError), SQLiteStore(also_in, create=False) as other:
                return Batches(other).unreadable(lost)
        return lost

    def unreadable(self, ids: set[str]) -> set[str]:
        held = list(ids - self.lacking(ids))
        pairs = zip(held, self.contents(held), strict=True)
        return ids - {id for id, content in pairs if not damage(content, id)}

    def put(self, id: str, chunks: Iterable[bytes], spread: Spread = map) -> None:
        self._contents.packer.put(id, chunks, spread)

    def put_small(self, parcel: list[Content]) -> list[Problem]:
        return self._contents.packer.put_small(parcel)

    pack = staticmethod(pack)

    def put_packed(self, packed: object) -> list[Problem]:
        self._contents.packer.write(cast("Packed", packed))
        return []

    def put_manifests(
        self, manifest: Manifest, earlier: str | None, outside: str | None
    ) -> ManifestText:
        packer, (like_snapshot, like_classic) = self._contents.packer, self._alike(earlier)
        packer.put_text(text := ManifestText.of(manifest, "classic"), like_classic)
        manifest_id = text.id
        del text  # One large text at a time is enough to hold.
        packer.put_text(text := ManifestText.of(manifest, "basic_io"), like_snapshot)
        enlist(self._database, text.id, manifest_id, outside)
        return text

    def hold(self, root: bytes, base: ManifestText, *, alone: bool) -> None:
        """A checkout only reads a store of version 1, which has no place for this."""
        # A store inside its work tree moves with it.
        home = os.path.join(root, STATE_DIRECTORY.encode())
        root = b"" if os.path.dirname(long_path(self.path)) == home else root
        run = self._database.run
        if self._database.version() != VERSION:
            return
        held = {id for (id,) in run("SELECT base FROM trees WHERE root = ?", root)}
        if held == {base.id} or (base.id in held and not alone):
            return
        with self._contents.writing():
            if self.lacking([base.id]):
                self._contents.packer.put_text(base, self._alike(next(iter(held), None))[0])
            if alone:
                run("DELETE FROM trees WHERE root = ?", root)
            run("INSERT OR IGNORE INTO trees VALUES (?, ?)", root, base.id)

    def outside_rules(self, manifest: Manifest) -> str | None:
        """Name the file of rules that a snapshot was last committed under, but does not hold."""
        if self._database.version() != VERSION:
            return None
        key = "snapshot_id" if manifest.has_metadata else "manifest_id"
        query = f"SELECT {key}, CAST(outside AS BLOB) FROM snapshots ORDER BY number"
        names = dict(self._database.run(query))
        if not any(names.values()):
            return None  # A manifest's id takes time to work out.
        name = names.get(manifest.snapshot_id if manifest.has_metadata else manifest.id)
        return os.fsdecode(name) if name else None

    def _alike(self, earlier: str | None) -> tuple[str | None, str | None]:
        """Give both ids of that snapshot, or else of the latest."""
        query = """SELECT snapshot_id, manifest_id FROM snapshots
            ORDER BY snapshot_id IS ? DESC, number DESC LIMIT 1"""
        for row in self._database.run(query, earlier):
            if all(isinstance(id, str) and hash_of(id).is_id(id) for id in row):
                return row[0], row[1]
        return None, None


batched.register(SQLiteStore, Batches)
