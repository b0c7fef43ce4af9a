"""A store's contents, whichever format the file has at the moment."""

import contextlib
from collections.abc import Iterable, Iterator

from i18npath.pipeline import Verified
from i18npath.store._blocks import Blocks
from i18npath.store._database import VERSION, Database
from i18npath.store._packing import Packer
from i18npath.store._version1 import Version1, migrate


class Contents:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.blocks = Blocks(database)
        self.packer = Packer(database, self.blocks)

    @contextlib.contextmanager
    def reading(self) -> Iterator[Blocks | Version1]:
        with self.database.reading():
            yield self.blocks if self.database.version() == VERSION else Version1(self.database)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        with self.database.transaction():
            if self.database.version() != VERSION:
                migrate(self.database, self.packer)
            yield

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        """Answer for those of the ids that the store has."""
        with self.reading() as reader:
            return dict(reader.sizes(ids))

    def pieces(self, id: str) -> Iterator[bytes]:
        """No lock is held between pieces, so a slow reader holds no commit up."""
        offset = 0
        while True:
            with self.reading() as reader:
                piece = reader.piece(id, offset)
            if not piece:
                return
            yield piece
            offset += len(piece)

    def text(self, id: str) -> bytes:
        """Read a whole content, and raise `InputError` unless it has its id."""
        return b"".join(Verified(self.pieces(id), id))
