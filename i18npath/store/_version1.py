"""The first format, which kept contents in chunks as they are: its reader, and its migration."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from i18npath.pipeline import CHUNK_SIZE, ManifestText
from i18npath.store._database import SINCE_VERSION_1, Database
from i18npath.store._packing import Packer
from i18npath.store._snapshots import ids_in, listed

_READ_AT_ONCE = 48


class Version1:
    """Answers what `Blocks` does."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def ids(self) -> list[str]:
        query = "SELECT lower(hex(id)) FROM contents ORDER BY key"
        return [id for (id,) in self._database.run(query)]

    def sizes(self, ids: Iterable[str]) -> Iterator[tuple[str, int]]:
        size = "SELECT ifnull(sum(length(data)), 0) FROM chunks WHERE content = key"
        return self._database.among(
            f"SELECT lower(hex(id)), ({size}) FROM contents WHERE id IN", ids
        )

    def small(self, ids: Sequence[str]) -> dict[str, bytes]:
        query = f"""SELECT lower(hex(id)), CAST(data AS BLOB) FROM contents JOIN chunks
            ON content = key AND number = 0 WHERE length(data) < {CHUNK_SIZE} AND id IN"""
        return dict(self._database.among(query, ids))

    def piece(self, id: str, offset: int) -> bytes:
        number, rest = divmod(offset, CHUNK_SIZE)
        return b"" if rest else self._chunk(id, number)

    def chunks(self, id: str) -> Iterator[bytes]:
        return itertools.takewhile(bool, (self._chunk(id, n) for n in itertools.count()))

    def _chunk(self, id: str, number: int) -> bytes:
        query = """SELECT CAST(data AS BLOB) FROM contents JOIN chunks ON content = key
            WHERE id = ? AND number = ?"""
        return self._database.blob(query, bytes.fromhex(id), number)


def migrate(database: Database, packer: Packer) -> None:
    """Rewrite the store inside the caller's transaction, so that a kill undoes all of it.

    Damage is carried over as it is, for `store verify` to find and a commit to mend.
    """
    old, snapshots = Version1(database), listed(database)
    for statement in SINCE_VERSION_1:
        database.run(statement)
    ids = old.ids()
    kinds = [each.snapshot_id for each in snapshots], [each.manifest_id for each in snapshots]
    texts = set(itertools.chain(*kinds)).intersection(ids)
    rest = (id for id in ids if id not in texts)
    while some := list(itertools.islice(rest, _READ_AT_ONCE)):
        packer.repack(small := old.small(some))
        for id in itertools.filterfalse(small.__contains__, some):
            packer.put(id, old.chunks(id))
    for kind in kinds:
        earlier = None
        for id in filter(texts.__contains__, kind):
            packer.put_text(ManifestText(id, b"".join(old.chunks(id))), earlier)
            earlier = id
    # What no snapshot accounts for came through `put`.
    needed = texts | ids_in(b"".join(old.chunks(id)) for id in kinds[0])
    kept = [(bytes.fromhex(id),) for id in ids if id not in needed]
    database.run_each("UPDATE places SET kept = 1 WHERE id = ?", kept)
    database.run("DROP TABLE chunks")
    database.run("DROP TABLE contents")
