"""What commit and checkout need of the place where contents are kept."""

import functools
import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import IO, Any, Literal, NamedTuple, Protocol, cast

from i18npath._ids import HASHES, hash_of
from i18npath.manifest import Manifest, classic_blocks
from i18npath.pipeline._content import CHUNK_SIZE, Chunks, head
from i18npath.problems import InputError, OperationError, Problem, _, error, located, visible

# At most 12 MiB of content.
_READ_AT_ONCE = 48


class Store(Protocol):
    """Internal contents by their hash in hex. It is called from the caller's thread only.

    A store may also have `has_many(ids)`, which returns those of a list of ids that it has,
    and `size_of(id)`, which gives a checkout's progress its total.
    """

    def has(self, id: str, /) -> bool: ...

    def open(self, id: str, /) -> AbstractContextManager[IO[bytes]]:
        """Open a content that the store has."""

    def put(self, chunks: Iterable[bytes], /) -> str:
        """Keep the content and return its id. If `chunks` raises, let the exception through."""

    def transaction(self) -> AbstractContextManager[object]:
        """Enclose one commit's puts: keep them all, or on an exception none."""


Content = tuple[str, str, bytes]
"""A file's path, its id, and its internal form, which is small and is known to have that id."""


class ManifestText(NamedTuple):
    id: str
    data: bytes

    @classmethod
    def of(cls, manifest: Manifest, format: Literal["classic", "basic_io"]) -> "ManifestText":
        if format == "classic":  # Joining the blocks would hold the text twice.
            (buffer := io.BytesIO()).writelines(classic_blocks(manifest))
            data = buffer.getvalue()
        else:
            data = manifest.dump(format)
        return cls(HASHES[manifest.hash].id_of(data), data)


Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Like `map`, but perhaps on other threads."""


class BatchStore:
    """A store as commit and checkout use it. This class adapts a host's four methods.

    Our own store overrides what it can do better, and `batched` picks the one that fits.
    """

    path: str | None = None
    """The store's file, if it is ours."""

    compares = False
    """Whether it wants contents that it has, to refuse a collision or to mend damage."""

    def __init__(self, store: Store) -> None:
        self.plain = store

    def transaction(self) -> AbstractContextManager[object]:
        return self.plain.transaction()

    def is_empty(self) -> bool:
        """Say whether it is known to hold nothing."""
        return False

    def lacking(
        self, ids: Iterable[str], base: Callable[[], Manifest | None] | None = None
    ) -> set[str]:
        """A store that has the base's manifest is not asked about the base's contents."""
        wanted = set(ids)
        if base and (known := base()) and known.files and self.plain.has(known.id):
            wanted.difference_update(known.files.values())
        has_many = getattr(self.plain, "has_many", lambda some: filter(self.plain.has, some))
        return wanted.difference(has_many(sorted(wanted))) if wanted else wanted

    def total_size(self, ids: Sequence[str]) -> int | None:
        """Add up the contents' sizes, if that can be done without reading them."""
        size_of = getattr(self.plain, "size_of", None)
        return None if size_of is None else sum(map(size_of, ids))

    def read_small(self, ids: Sequence[str]) -> dict[str, bytes]:
        """Read those of the contents that are shorter than a chunk."""
        heads = ((id, head(stored(self.plain, id), CHUNK_SIZE - 1)) for id in ids)
        return {id: data for id, data in heads if len(data) < CHUNK_SIZE}

    def contents(self, ids: Iterable[str]) -> Iterator[bytes | Chunks]:
        """Yield each content in turn: whole if it is shorter than a chunk, and otherwise unread."""
        rest = iter(ids)
        while some := list(itertools.islice(rest, _READ_AT_ONCE)):
            small = self.read_small(some)
            yield from (small[id] if id in small else stored(self.plain, id) for id in some)

    def lost(self, ids: set[str], also_in: str) -> set[str]:
        """Find what has no intact copy here or in that store. What a host keeps is its affair."""
        return set()

    def put(self, id: str, chunks: Iterable[bytes], spread: Spread = map) -> None:
        """Keep a content that is known to have this id, unless `chunks` raises."""
        if (returned := self.plain.put(chunks)) != id:
            message = _("the store's put returned {returned} for the content {id}")
            message = message.format(returned=visible(repr(returned)[:80]), id=id)
            hint = _("make put return the {hash} of all its chunks, or name the store's hash")
            raise OperationError(error("wrong-id", message, hint.format(hash=hash_of(id).name)))

    def put_small(self, parcel: list[Content]) -> list[Problem]:
        """Keep the contents, and return the problems of those that were refused."""
        problems = []
        for path, id, data in parcel:
            try:
                self.put(id, [data])
            except InputError as cause:
                problems += located(cause.problems, path)
        return problems

    @staticmethod
    def pack(parcel: list[Content]) -> object:
        """Prepare contents for `put_packed`. This needs no store, so any worker can do it."""
        return parcel

    def put_packed(self, packed: object) -> list[Problem]:
        """Like `put_small`, for what `pack` made of contents that the store lacks."""
        return self.put_small(cast("list[Content]", packed))

    def put_manifests(
        self, manifest: Manifest, earlier: str | None, outside: str | None
    ) -> ManifestText:
        """Keep both texts, and return the basic_io one.

        `earlier` is a snapshot much like it, and `outside` the file of rules from outside the tree.
        """
        texts = ManifestText.of(manifest, "classic"), ManifestText.of(manifest, "basic_io")
        lacking = self.lacking(text.id for text in texts)
        for text in texts:
            if text.id in lacking:
                self.put(text.id, [text.data])
        return texts[1]

    def hold(self, root: bytes, base: ManifestText, *, alone: bool) -> None:
        """Note a base of the work tree at `root`; if `alone`, it has no other any more."""


@functools.singledispatch
def batched(store: Store) -> BatchStore:
    return BatchStore(store)


class Verified:
    """A content that raises at its end unless it has its id."""

    def __init__(self, chunks: Iterable[bytes], id: str, otherwise: Problem | None = None) -> None:
        self._chunks = chunks
        self._otherwise = otherwise
        self._id = id

    def __iter__(self) -> Iterator[bytes]:
        digest = hash_of(self._id).start()
        for chunk in self._chunks:
            digest.update(chunk)
            yield chunk
        if digest.hexdigest() != self._id:
            raise InputError(self._otherwise or damaged_content(self._id))


def damage(content: bytes | Iterable[bytes], id: str) -> tuple[Problem, ...]:
    try:
        for _chunk in Verified([content] if isinstance(content, bytes) else content, id):
            pass
    except InputError as cause:
        return cause.problems
    return ()


def stored(store: Store, id: str) -> Chunks:
    return Chunks(lambda: store.open(id))


def damaged_content(id: str) -> Problem:
    message = _("the stored content does not have its id, {id}").format(id=id)
    hint = _("restore the store from a backup, or touch and commit an intact copy of the file")
    return error("damaged-content", message, hint)


def missing_content(id: str, *paths: str) -> Problem:
    message = _("the store does not have the content {id}").format(id=id)
    return error("missing-content", message, _("use the store that it was committed to"), *paths)
