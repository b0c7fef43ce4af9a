"""Write contents into blocks, inside a transaction.

A content whose id is known is compared with the stored one. If they differ, either the stored one
is damaged, and is replaced, or two contents have one id, and the new one is refused.
"""

import itertools
from collections.abc import Iterable, Iterator

from i18npath._ids import has_id, hash_of
from i18npath.pipeline import CHUNK_SIZE, Content, ManifestText, Spread, damage
from i18npath.problems import InputError, Problem, _, error, located
from i18npath.store._blocks import LONGEST_CHAIN, Blocks, Place, prefixes, zstd
from i18npath.store._database import Database

# On source code, level 3 is about as fast as level 1, and a tenth smaller.
_LEVEL = 3
_BLOCKS_PER_JOB = 4
# A whole manifest compresses to about a third, so a difference has to do much better.
_WORTHWHILE = 8
# Without the search for long matches, zstd sees only the end of a prefix.
_AGAINST_A_PREFIX: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.enable_long_distance_matching: 1,
    zstd.CompressionParameter.window_log: 20,
}
_INSERT_BLOCK = "INSERT OR REPLACE INTO blocks VALUES (?, ?)"

_Job = list[tuple[int, bytes]]


class Packer:
    def __init__(self, database: Database, blocks: Blocks) -> None:
        self._database = database
        self._blocks = blocks

    def put_small(self, parcels: Iterable[list[Content]], spread: Spread = map) -> list[Problem]:
        problems: list[Problem] = []
        self._write((self._packed(self._new(each, problems)) for each in parcels), spread)
        return problems

    def repack(self, contents: dict[str, bytes]) -> None:
        """Move small contents to new blocks."""
        self._write([self._packed(contents)], map)

    def append(self, chunks: Iterable[bytes], spread: Spread = map) -> Place:
        """Write a content into blocks of its own. Its id may be known only now, for `claim`."""
        first, size = self._next_key(), 0

        def counted() -> Iterator[bytes]:
            nonlocal size
            for piece in _even(chunks):
                size += len(piece)
                yield piece

        numbered = enumerate(counted(), first)
        self._write(iter(lambda: list(itertools.islice(numbered, _BLOCKS_PER_JOB)), []), spread)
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
        self._enter([new])

    def put_text(self, text: ManifestText, earlier: str | None) -> None:
        """Keep a manifest's text as a difference, if `earlier` names one that is much alike.

        Generation n is compared with the generation that is n less its lowest set bit, as in a
        binary indexed tree. So a chain grows with the logarithm of the history's length.
        """
        for old in self._blocks.places([text.id]):
            # A damaged text is replaced by a whole one, since `earlier` may build on it.
            if not _same(self._blocks.pieces(old), [text.data]):
                self.claim(self.append([text.data])._replace(id=text.id))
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
            key = self._next_key()
            self._database.run_each(_INSERT_BLOCK, list(enumerate(frames, key)))
            self._enter([Place(text.id, key, 0, len(text.data), generation, base.id)])
            return
        self._enter([self.append([text.data])._replace(id=text.id)])

    def _difference(self, text: bytes, base: Place) -> list[bytes]:
        """There is none from a damaged base, since mending that would break the difference."""
        if damage(self._blocks.pieces(base), base.id):
            return []
        pairs = zip(_even([text]), prefixes(self._blocks.pieces(base)), strict=False)
        return [zstd.compress(block, None, _AGAINST_A_PREFIX, prefix) for block, prefix in pairs]

    def _new(self, parcel: list[Content], problems: list[Problem]) -> dict[str, bytes]:
        """Pick the contents that the store lacks, or has only in a damaged form."""
        known = self._blocks.small([content.id for content in parcel])
        new: dict[str, bytes] = {}
        for path, id, data in parcel:
            old = known.get(id)
            if len(data) >= CHUNK_SIZE:  # A small file can grow when it is converted.
                try:
                    self.claim(self.append([data])._replace(id=id))
                except InputError as cause:
                    problems += located(cause.problems, path)
                continue
            if old is None or (old != data and not has_id(old, id)):
                known[id] = new[id] = data
            elif old != data:
                problems.append(_collision(id, path))
        return new

    def _packed(self, contents: dict[str, bytes]) -> _Job:
        first, start, places = self._next_key(), 0, []
        blocks: list[list[bytes]] = [[]]
        for id, data in contents.items():
            if start + len(data) > CHUNK_SIZE:
                blocks.append([])
                start = 0
            places.append(
                Place(id, first + len(blocks) - 1 if data else 0, start if data else 0, len(data))
            )
            blocks[-1].append(data)
            start += len(data)
        self._enter(places)
        return list(enumerate(filter(None, map(b"".join, blocks)), first))

    def _write(self, jobs: Iterable[_Job], spread: Spread) -> None:
        unwritten = self._blocks.unwritten
        keys: list[int] = []

        def noted(job: _Job) -> _Job:
            unwritten.update(job)
            keys.extend(key for key, _block in job)
            return job

        try:
            for frames in spread(_compressed, map(noted, filter(None, jobs))):
                self._database.run_each(_INSERT_BLOCK, frames)
                for key, _frame in frames:
                    del unwritten[key]
        finally:
            for key in keys:
                unwritten.pop(key, None)

    def _enter(self, places: list[Place]) -> None:
        self._database.run_each(
            """INSERT INTO places VALUES (?1, ?2, ?3, ?4, ?5, ?6, 0) ON CONFLICT (id)
                DO UPDATE SET block = ?2, start = ?3, size = ?4, generation = ?5, base = ?6""",
            [(bytes.fromhex(p.id), *p[1:5], bytes.fromhex(p.base) or None) for p in places],
        )

    def _next_key(self) -> int:
        [(last,)] = self._database.run("SELECT ifnull(max(key), 0) FROM blocks")
        return int(max([last, *self._blocks.unwritten])) + 1


def _compressed(job: _Job) -> _Job:
    compressor = zstd.ZstdCompressor(_LEVEL)
    return [(key, compressor.compress(block, compressor.FLUSH_FRAME)) for key, block in job]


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
