"""Check a whole store, forget snapshots, and free what nothing needs."""

import collections
import contextlib
import itertools
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from i18npath._ids import hash_of
from i18npath.manifest import Manifest
from i18npath.paths import long_path
from i18npath.pipeline import CHUNK_SIZE, ManifestText, Meter, OnProgress, damage
from i18npath.problems import InputError, OperationError, Problem, _, error, in_order
from i18npath.store._batches import Batches
from i18npath.store._blocks import Place, zstd
from i18npath.store._database import PAGE_SIZE, VERSION
from i18npath.store._snapshots import MANIFEST_START, find, ids_in, listed
from i18npath.store._sqlite import SQLiteStore

_BLOCKS_AT_ONCE = 16

Row = tuple[object, ...]


class Verification(NamedTuple):
    snapshots: int
    contents: int
    problems: tuple[Problem, ...]


class Freed(NamedTuple):
    contents: int
    size: int


class Upkeep:
    def __init__(self, store: SQLiteStore) -> None:
        self._store = store
        self._contents = store._contents
        self._database = store._database

    def trees(self) -> list[tuple[bytes, str]]:
        """List each work tree's root and base. The one that holds the store has no root."""
        if self._database.version() != VERSION:
            return []
        query = "SELECT CAST(root AS BLOB), CAST(base AS TEXT) FROM trees"
        rows = self._database.run(query)
        if not all(root is not None and base and hash_of(base).is_id(base) for root, base in rows):
            raise OperationError(self._database.damaged())
        return rows

    def verify(self, on_progress: OnProgress | None = None) -> Verification:
        """Read everything. Each problem names the paths and the snapshots that it touches."""
        with self._contents.reading() as reader:
            ids, snapshots = reader.ids(), listed(self._database)
            damaged = set(self._damaged(ids, on_progress))
            intact = set(ids) - damaged
            paths: dict[str, set[str]] = {id: set() for id in damaged}
            users = collections.defaultdict[str, dict[str, None]](dict)
            roots = {base: base for _root, base in self.trees()}
            for id, classic in (roots | {s.snapshot_id: s.manifest_id for s in snapshots}).items():
                text = self._contents.text(id) if id in intact else b""
                for each in (lost := {id, classic, *ids_in([text])} - intact):
                    paths.setdefault(each, set())
                    users[each][id] = None
                for path, each in Manifest.parse(text).files.items() if lost else ():
                    if each in lost:
                        paths[each].add(path)
            problems = [_loss(id, id in damaged, paths[id], [*users[id]]) for id in paths]
            if not self._database.is_sound():
                problems.append(self._database.damaged())
        return Verification(len(snapshots), len(ids), in_order(problems))

    def forget(self, id: str) -> str:
        """Take a snapshot off the list, and return its whole id."""
        with self._contents.writing():
            id = find(self._database, id, None)
            self._database.run("DELETE FROM snapshots WHERE snapshot_id = ?", id)
        return id

    def row_of(self, snapshot_id: str) -> Row | None:
        """Give a snapshot's place on the list. Each commit of it makes another."""
        with self._contents.writing():
            query = "SELECT * FROM snapshots WHERE snapshot_id = ?"
            return next(iter(self._database.run(query, snapshot_id)), None)

    def take_back(self, snapshot_id: str, ours: Row | None, earlier: Row | None) -> None:
        """Put the list back as it was before our commit, unless another has come since."""
        with self._contents.writing():
            if self.row_of(snapshot_id) == ours:
                self._database.run("DELETE FROM snapshots WHERE snapshot_id = ?", snapshot_id)
                rows = [earlier] if earlier else []
                self._database.run_each("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)", rows)

    def forget_tree(self, root: bytes) -> None:
        with self._contents.writing():
            self._database.run("DELETE FROM trees WHERE root = ?", root)

    def collect(self, bases: Iterable[bytes] = ()) -> Freed:
        """Delete what nothing needs; `bases` are the texts of more manifests to spare.

        A commit holds the same lock from its first question to its last write, so it either finds
        a content gone, and stores it again, or has its snapshot listed before this starts.
        """
        file, run = long_path(self._store.path), self._database.run
        with self._contents.writing():
            before = os.path.getsize(file)
            needed = self._needed(bases)
            places = self._contents.blocks.all_places()
            self._rebase([each for each in places if each.id in needed], needed)
            dead = [(bytes.fromhex(each.id),) for each in places if each.id not in needed]
            self._database.run_each("DELETE FROM places WHERE id = ?", dead)
            self._repack()
            self._drop_unused_blocks()
        if run("PRAGMA freelist_count") != [(0,)] or dead:
            run(f"PRAGMA page_size = {PAGE_SIZE}")
            run("VACUUM")
        return Freed(len(dead), max(before - os.path.getsize(file), 0))

    def _damaged(self, ids: list[str], on_progress: OnProgress | None) -> Iterator[str]:
        sizes = self._contents.sizes(ids)
        meter = Meter(on_progress, total=sum(sizes.values()))
        for id, content in zip(ids, Batches(self._store).contents(ids), strict=True):
            if id not in sizes or damage(content, id):
                yield id
            meter.advance(sizes.get(id, 0), self._store.path)

    def _needed(self, bases: Iterable[bytes]) -> set[str]:
        snapshots = listed(self._database)
        roots = [*(each.snapshot_id for each in snapshots), *(id for _root, id in self.trees())]
        query = "SELECT lower(hex(id)) FROM places WHERE kept ORDER BY block"
        kept = [id for (id,) in self._database.run(query)]
        texts = itertools.chain(map(self._root, roots), self._manifests_among(kept), bases)
        return {*roots, *(each.manifest_id for each in snapshots), *kept, *ids_in(texts)}

    def _root(self, id: str) -> bytes:
        try:
            return self._contents.text(id)
        except InputError:
            message = _("the manifest {id} is damaged, so nobody can tell what it needs")
            hint = _("commit that tree again, or give the snapshot up with `i18npath store forget`")
            problem = error("damaged-content", message.format(id=id), hint, self._store.path)
            raise InputError(problem) from None

    def _manifests_among(self, ids: list[str]) -> Iterator[bytes]:
        """A manifest that a host has put needs its contents, whoever stored those."""
        for id in ids:
            with contextlib.suppress(InputError):
                if MANIFEST_START.match(next(self._contents.pieces(id), b"")):
                    yield b"".join(self._contents.pieces(id))

    def _rebase(self, places: list[Place], needed: set[str]) -> None:
        """Free texts from bases that go. The first to lose a chain's end takes its place."""
        blocks, heirs = self._contents.blocks, dict[str, str]()
        orphans = [(p, blocks.chain(p.id)) for p in places if p.base and p.base not in needed]
        for place, chain in sorted(orphans, key=lambda each: each[0].generation):
            alive = [each.id for each in chain[1:] if each.id in needed]
            base = alive[0] if alive else heirs.setdefault(chain[-1].id, place.id)
            text = ManifestText(place.id, self._root(place.id))
            [against] = blocks.places([base]) if base != place.id else [None]
            self._contents.packer.write_text(text, against, place.generation)

    def _repack(self) -> None:
        """Move what is left out of each block that has lost a content. A damaged block stays."""
        blocks, sharers = self._contents.blocks, collections.defaultdict[int, list[Place]](list)
        for place in blocks.all_places():
            if place.is_small and place.size:
                sharers[place.block].append(place)
        loose = (
            [each.id for each in places]
            for key, places in sharers.items()
            if sum(each.size for each in places) < _size_of(blocks.frame(key))
        )
        while ids := list(itertools.chain(*itertools.islice(loose, _BLOCKS_AT_ONCE))):
            self._contents.packer.repack(blocks.small(ids))

    def _drop_unused_blocks(self) -> None:
        keys = {key for (key,) in self._database.run("SELECT key FROM blocks")}
        end = max(keys, default=0) + 1
        for place in self._contents.blocks.all_places():
            keys.difference_update(range(max(place.block, 0), min(place.blocks.stop, end)))
        self._database.run_each("DELETE FROM blocks WHERE key = ?", [(key,) for key in keys])


def _size_of(frame: bytes) -> int:
    try:
        return zstd.get_frame_info(frame).decompressed_size or CHUNK_SIZE
    except zstd.ZstdError:
        return 0


def _loss(id: str, is_damaged: bool, paths: set[str], snapshots: list[str]) -> Problem:
    names = ", ".join(each[:12] for each in snapshots) or _("none")
    hint = _("restore the store from a backup, or touch and commit an intact copy of the file")
    if is_damaged:
        message = _("the content {id} is damaged; snapshots that need it: {snapshots}")
        return error(
            "damaged-content", message.format(id=id, snapshots=names), hint, *sorted(paths)
        )
    message = _("the content {id} is missing; snapshots that need it: {snapshots}")
    return error("missing-content", message.format(id=id, snapshots=names), hint, *sorted(paths))
