"""Read contents out of blocks, each of which is one zstd frame.

A block holds at most a chunk. Small contents share one, which compresses better and faster than
each alone. A large content fills blocks with consecutive keys. A manifest's text may be a
difference: each of its blocks was compressed against a stretch of an earlier text, its base.
"""

import contextlib
import functools
import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from i18npath.pipeline import CHUNK_SIZE, damaged_content
from i18npath.problems import InputError
from i18npath.store._database import Database

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

LONGEST_CHAIN = 16
"""The most texts that are read to rebuild one."""

# A checkout comes back to a directory's block after each subdirectory.
_BLOCKS_AT_HAND = 8

Prefix = tuple[zstd.ZstdDict, int] | None

# Damage can put a value of any type in any column.
_NUMBERS = ", ".join(
    f"ifnull(CAST({column} AS INTEGER), 0)" for column in ("block", "start", "size", "generation")
)
_PLACES = f"SELECT lower(hex(id)), {_NUMBERS}, lower(hex(base)) FROM places"


class Place(NamedTuple):
    """Where a content lies. Only a difference has a `base`, and a `generation` above zero."""

    id: str
    block: int
    start: int
    size: int
    generation: int = 0
    base: str = ""

    @property
    def is_small(self) -> bool:
        return self.size < CHUNK_SIZE and not self.base

    @property
    def blocks(self) -> range:
        return range(self.block, self.block + -(-self.size // CHUNK_SIZE))


class Blocks:
    """Each call needs a transaction around it, since `store gc` moves contents."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # Keys are used again after a rollback or a collection, so the frame is the cache's key.
        self._unpacked = functools.lru_cache(_BLOCKS_AT_HAND)(_unpack)

    def places(self, ids: Iterable[str]) -> list[Place]:
        return list(map(Place._make, self._database.among(f"{_PLACES} WHERE id IN", ids)))

    def all_places(self) -> list[Place]:
        return list(map(Place._make, self._database.run(f"{_PLACES} ORDER BY block, start")))

    def ids(self) -> list[str]:
        """List every content, in the order that is quickest to read."""
        return [place.id for place in self.all_places()]

    def sizes(self, ids: Iterable[str]) -> Iterator[tuple[str, int]]:
        query = "SELECT lower(hex(id)), ifnull(CAST(size AS INTEGER), 0) FROM places WHERE id IN"
        return self._database.among(query, ids)

    def small(self, ids: Sequence[str]) -> dict[str, bytes]:
        """Read the contents that are shorter than a chunk, less those that cannot be read."""
        found, key, block = {}, None, b""
        for place in sorted(self.places(ids), key=lambda each: each.block):
            if place.is_small:
                if place.block != key:
                    key, block = place.block, self._block(place.block)
                if place.start + place.size <= len(block):
                    found[place.id] = block[place.start : place.start + place.size]
            elif place.size < CHUNK_SIZE:
                with contextlib.suppress(InputError):
                    found[place.id] = self._rebuilt(place)
        return found

    def piece(self, id: str, offset: int) -> bytes:
        """Read on from where the last piece ended. There is nothing at the end."""
        for place in self.places([id]):
            if offset >= place.size:
                return b""
            if place.base:
                return self._rebuilt(place)[offset:]
            if piece := self._piece_at(place, offset):
                return piece
        raise InputError(damaged_content(id))

    def pieces(self, place: Place) -> Iterator[bytes]:
        """Yield as much of a content as can be read."""
        if place.base:
            *differences, whole = self.chain(place.id) or [place]
            pieces = iter(()) if whole.base else self.pieces(whole)
            for each in reversed(differences):
                frames = map(self.frame, each.blocks)
                pieces = itertools.takewhile(bool, map(_unpack, frames, prefixes(pieces)))
            yield from pieces
            return
        offset = 0
        while offset < place.size and (piece := self._piece_at(place, offset)):
            yield piece
            offset += len(piece)

    def chain(self, id: str) -> list[Place]:
        """List a text's place, then its base's, and so on. Damage can leave the list open."""
        chain = self.places([id])
        while chain and chain[-1].base and len(chain) < LONGEST_CHAIN:
            if not (base := self.places([chain[-1].base])):
                break
            chain += base
        return chain

    def frame(self, key: int) -> bytes:
        return self._database.blob("SELECT CAST(frame AS BLOB) FROM blocks WHERE key = ?", key)

    def _piece_at(self, place: Place, offset: int) -> bytes:
        number, start = divmod(place.start + offset, CHUNK_SIZE)
        return self._block(place.block + number)[start : start + place.size - offset]

    def _block(self, key: int) -> bytes:
        return self._unpacked(self.frame(key))

    def _rebuilt(self, place: Place) -> bytes:
        text = b"".join(self.pieces(place))
        if len(text) != place.size:
            raise InputError(damaged_content(place.id))
        return text


def prefixes(base: Iterator[bytes]) -> Iterator[Prefix]:
    """Give the prefix for each block of a difference: the base's block and its two neighbours.

    So a text can shift by thousands of entries and still match, in memory that does not grow.
    """
    before, here = b"", next(base, b"")
    while True:
        after = next(base, b"")
        stretch = b"".join([before, here, after])
        yield zstd.ZstdDict(stretch, is_raw=True).as_prefix if len(stretch) >= 8 else None
        before, here = here, after


def _unpack(frame: bytes, prefix: Prefix = None) -> bytes:
    """A frame that is damaged gives nothing."""
    try:
        return zstd.ZstdDecompressor(prefix).decompress(frame, CHUNK_SIZE)
    except zstd.ZstdError:
        return b""
