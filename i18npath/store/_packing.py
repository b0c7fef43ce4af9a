"""Write contents into blocks, inside a transaction.

A content whose id is known is compared with the stored one. If they differ, either the stored one
is damaged, and is replaced, or two contents have one id, and the new one is refused.
"""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from i18npath._ids import has_id, hash_of
from i18npath.pipeline import CHUNK_SIZE, Content, ManifestText, Spread, damage
from i18npath.problems import InputError, Problem, _, error, located
from i18npath.store._blocks import LONGEST_CHAIN, Blocks, Place, prefixes, zstd
from i18npath.store._database import Database

# On a full block of source code, level 2 is a fifth faster than 3, and about one percent larger.
# For half a block or less it means a weaker search, which costs a tenth more.
_FULL_LEVEL, _SHORT_LEVEL = 2, 3
_BLOCKS_PER_JOB = 4
# A whole manifest compresses to about a third, so a difference has to do much better.
_WORTHWHILE = 8
# Without the search for long matches, zstd sees only the end of a prefix.
_AGAINST_A_PREFIX: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.enable_long_distance_matching: 1,
    zstd.CompressionParameter.window_log: 20,
}
# A content that moves stays `kept`.
_ENTER = """INSERT INTO places VALUES ({}, 0) ON CONFLICT (id) DO UPDATE
    SET (block, start, size, generation, base)
    = (excluded.block, excluded.start, excluded.size, excluded.generation, excluded.base)"""


class Packed(NamedTuple):
    """Frames, and each content's id, its first frame among them, its offset there and its size."""

    frames: list[bytes]
    places: list[tuple[bytes, int, int, int]]


def pack(parcel: Iterable[Content]) -> Packed:
    """Let small contents share blocks. One that has outgrown a block gets blocks of its own."""
    blocks: list[list[bytes]] = []
    places, start = [], CHUNK_SIZE
    for _path, id, data in parcel:
        size = len(data)
        if not size:
            places.append((bytes.fromhex(id), 0, 0, 0))
        elif start + size > CHUNK_SIZE:
            places.append((bytes.fromhex(id), len(blocks), 0, size))
            blocks += [[data[at : at + CHUNK_SIZE]] for at in range(0, size, CHUNK_SIZE)]
            start = size
        else:
            places.append((bytes.fromhex(id), len(blocks) - 1, start, size))
            blocks[-1].append(data)
            start += size
    return Packed(_compressed(map(b"".join, blocks)), places)


class Packer:
    def __init__(self, database: Database, blocks: Blocks) -> None:
        self._database = database
        self._blocks = blocks

    def put_small(self, parcel: list[Content]) -> list[Problem]:
        """Write the contents that the store lacks, or has only in a damaged form."""
        known = self._blocks.small([id for _path, id, _data in parcel])
        new, problems = {}, list[Problem]()
        for path, id, data in parcel:
            old = known.get(id)
            if len(data) >= CHUNK_SIZE:  # A small file can grow when it is converted.
                try:
                    self.put(id, [data])
                except InputError as cause:
                    problems += located(cause.problems, path)
            elif old is None or (old != data and not has_id(old, id)):
                known[id] = new[id] = data
            elif old != data:
                problems.append(_collision(id, path))
        self.repack(new)
        return problems

    def repack(self, contents: dict[str, bytes]) -> None:
        """Write small contents to new blocks, whether or not the store has them."""
        self.write(pack(("", id, data) for id, data in contents.items()))

    def write(self, packed: Packed) -> None:
        first = self._next_key()
        self._add_blocks(first, packed.frames)
        self._database.run_each(_ENTER.format(f"?1, ?2 + {first}, ?3, ?4, 0, NULL"), packed.places)

    def put(self, id: str, chunks: Iterable[bytes], spread: Spread = map) -> None:
        self.claim(self.append(chunks, spread)._replace(id=id))

    def append(self, chunks: Iterable[bytes], spread: Spread = map) -> Place:
        """Write a content into blocks of its own. Its id may be known only now, for `claim`."""
        first, size = self._next_key(), 0

        def jobs() -> Iterator[list[bytes]]:
            nonlocal size
            pieces = _even(chunks)
            while job := list(itertools.islice(pieces, _BLOCKS_PER_JOB)):
                size += sum(map(len, job))
                yield job

        for number, frames in enumerate(spread(_compressed, jobs())):
            self._add_blocks(first + number * _BLOCKS_PER_JOB, frames)
        return Place("", first, 0, size)

    def claim(self, new: Place) -> None:
        """Enter what was appended under its id, unless the store has that already."""
        for old in self._blocks.places([new.id]):
            if old.block >= new.block:
                break  # Its blocks were lost, and their keys are in use again.
            is_same = _same(self._blocks.pieces(old), self._blocks.pieces(new))
            if is_same or not damage(self._blocks.pieces(old), new.id):
                query = "DELETE FROM blocks WHERE key >= ? AND key < ?"
                self._database.run(query, new.blocks.start, new.blocks.stop)
                if not is_same:
                    raise InputError(_collision(new.id))
                return
        self._enter(new)

    def put_text(self, text: ManifestText, earlier: str | None) -> None:
        """Keep a manifest's text as a difference, if `earlier` names one that is much alike.

        Generation n is compared with the generation that is n less its lowest set bit, as in a
        binary indexed tree. So a chain grows with the logarithm of the history's length.
        """
        for old in self._blocks.places([text.id]):
            # A damaged text is replaced by a whole one, since `earlier` may build on it.
            if not _same(self._blocks.pieces(old), [text.data]):
                self.put(text.id, [text.data])
            return
        chain = self._blocks.chain(earlier) if earlier else []
        generation = chain[0].generation + 1 if chain else 0
        while len(chain) > 1 and chain[0].generation > generation & (generation - 1):
            del chain[0]
        self.write_text(text, chain[0] if 0 < len(chain) < LONGEST_CHAIN else None, generation)

    def write_text(self, text: ManifestText, base: Place | None, generation: int) -> None:
        """Write a text anew: against `base` if that is intact and it pays, and otherwise whole."""
        frames = self._difference(text.data, base) if base else []
        if base and frames and sum(map(len, frames)) * _WORTHWHILE < len(text.data):
            self._add_blocks(key := self._next_key(), frames)
            self._enter(Place(text.id, key, 0, len(text.data), generation, base.id))
        else:
            self._enter(self.append([text.data])._replace(id=text.id))

    def _difference(self, text: bytes, base: Place) -> list[bytes]:
        """There is none from a damaged base, since mending that would break the difference."""
        if damage(self._blocks.pieces(base), base.id):
            return []
        pairs = zip(_even([text]), prefixes(self._blocks.pieces(base)), strict=False)
        return [zstd.compress(block, None, _AGAINST_A_PREFIX, prefix) for block, prefix in pairs]

    def _add_blocks(self, first: int, frames: list[bytes]) -> None:
        statement = "INSERT OR REPLACE INTO blocks VALUES (?, ?)"
        self._database.run_each(statement, list(enumerate(frames, first)))

    def _enter(self, place: Place) -> None:
        values = bytes.fromhex(place.id), *place[1:5], bytes.fromhex(place.base) or None
        self._database.run(_ENTER.format("?, ?, ?, ?, ?, ?"), *values)

    def _next_key(self) -> int:
        [(last,)] = self._database.run("SELECT ifnull(max(key), 0) FROM blocks")
        return int(last) + 1


def _compressed(blocks: Iterable[bytes]) -> list[bytes]:
    full, short = zstd.ZstdCompressor(_FULL_LEVEL), zstd.ZstdCompressor(_SHORT_LEVEL)
    return [
        (full if 2 * len(block) > CHUNK_SIZE else short).compress(block, full.FLUSH_FRAME)
        for block in blocks
    ]


def _collision(id: str, *paths: str) -> Problem:
    message = _("the store has other content with the same {hash}, {id}")
    message = message.format(hash=hash_of(id).name.upper().replace("SHA", "SHA-"), id=id)
    hint = _("change this file, or commit it to another store; both contents are unharmed")
    return error("hash-collision", message, hint, *paths)


def _same(one: Iterable[bytes], other: Iterable[bytes]) -> bool:
    return all(a == b for a, b in itertools.zip_longest(_even(one), _even(other)))


def _even(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut anew, so that equal contents have equal blocks and only the last one is short."""
    held = bytearray()
    for chunk in chunks:
        for start in range(0, len(chunk), CHUNK_SIZE):
            held += chunk[start : start + CHUNK_SIZE]
            if len(held) >= CHUNK_SIZE:
                yield bytes(held[:CHUNK_SIZE])
                del held[:CHUNK_SIZE]
    if held:
        yield bytes(held)
