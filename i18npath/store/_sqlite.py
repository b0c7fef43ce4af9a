"""The store as a host sees it."""

import contextlib
import io
import itertools
from collections.abc import Iterable, Iterator
from typing import IO, Literal, Self, cast

from i18npath._ids import hash_named, hash_of
from i18npath.manifest import Manifest, with_hash
from i18npath.paths import AnyPath, absolute
from i18npath.pipeline import OnProgress, as_file, missing_content
from i18npath.problems import InputError, OperationError, Report, discard, visible
from i18npath.store._contents import Contents
from i18npath.store._database import Database
from i18npath.store._snapshots import Snapshot, enlist, find, listed


class SQLiteStore:
    """A `Store` in the file at `path`, which is made if need be, unless `create` is false.

    It holds contents under ids of either hash; `hash` is the one that `put` uses. `on_progress`
    hears of a long wait for another command. A file that is no store, or one of a newer version,
    raises `OperationError` and is left alone. A store belongs to the thread that opened it.
    """

    def __init__(
        self,
        path: AnyPath,
        *,
        create: bool = True,
        hash: Literal["sha1", "sha256"] = "sha1",
        on_progress: OnProgress | None = None,
    ) -> None:
        self._hash = hash_named(hash)
        self._database = Database(absolute(path), create=create, on_progress=on_progress)
        self._contents = Contents(self._database)
        self._depth = 0
        self._last_put: str | None = None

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
        is_there = self._size(id) is not None
        if is_there and self._depth:
            self._keep(id)  # The caller would have put it otherwise.
        return is_there

    def open(self, id: str) -> IO[bytes]:
        if (size := self._size(id)) is None:
            raise OperationError(missing_content(visible(id), self.path))
        pieces = self._contents.pieces(id)
        if len(first := next(pieces, b"")) >= size:
            return io.BytesIO(first)
        return io.BufferedReader(cast("io.RawIOBase", as_file(itertools.chain([first], pieces))))

    def put(self, chunks: Iterable[bytes]) -> str:
        """Keep the content for good. Other content under a known id raises `InputError`."""
        digest, packer = self._hash.start(), self._contents.packer

        def hashed() -> Iterator[bytes]:
            for chunk in chunks:
                digest.update(chunk)
                yield chunk

        with self._contents.writing():
            place = packer.append(hashed())._replace(id=digest.hexdigest())
            packer.claim(place)
            self._keep(place.id)
        self._last_put = place.id
        return place.id

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        with self._contents.writing():
            self._depth, self._last_put = self._depth + 1, None
            try:
                yield
                self._list_a_final_snapshot()
            finally:
                self._depth, self._last_put = self._depth - 1, None

    def snapshots(self) -> list[Snapshot]:
        """List the snapshots, the latest last."""
        return listed(self._database)

    def manifest(self, id: str, report: Report | None = None) -> Manifest:
        """Load a snapshot by its id, its manifest id, or a unique prefix of either.

        Snapshots that differ only in modes, links or empty directories share a manifest id. It
        then means the latest of them, and `report` gets a warning.
        """
        id = find(self._database, id, report or discard)
        return with_hash(Manifest.parse(self._contents.text(id)), hash_of(id))

    def _size(self, id: str) -> int | None:
        return self._contents.sizes([id]).get(id) if hash_of(id).is_id(id) else None

    def _keep(self, id: str) -> None:
        self._database.run(
            "UPDATE places SET kept = 1 WHERE id = ? AND NOT kept", bytes.fromhex(id)
        )

    def _list_a_final_snapshot(self) -> None:
        """A commit through a host's wrapper ends by putting the snapshot, and is listed too."""
        id = self._last_put
        if id is None or not next(self._contents.pieces(id), b"").startswith(b"format_version "):
            return
        with contextlib.suppress(InputError):
            manifest = with_hash(Manifest.parse(self._contents.text(id)), self._hash)
            if manifest.snapshot_id == id and self.has(manifest.id):
                enlist(self._database, id, manifest.id)
