"""What commit and checkout need of the place where contents are kept."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import IO, Protocol

from i18npath._ids import SHA1, has_id, hash_of
from i18npath.attributes import MAX_FILE_BYTES, Attributes
from i18npath.charsets import Environment
from i18npath.manifest import Manifest, given_attributes
from i18npath.pipeline._content import CHUNK_SIZE, Chunks, head
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    Report,
    _,
    error,
    located,
    send,
    visible,
)

# At most 12 MiB of content.
_READ_AT_ONCE = 48


class Store(Protocol):
    """Internal contents by their SHA-1 in hex. It is called from the caller's thread only."""

    def has(self, id: str, /) -> bool: ...

    def open(self, id: str, /) -> AbstractContextManager[IO[bytes]]:
        """Open a content that the store has."""

    def put(self, chunks: Iterable[bytes], /) -> str:
        """Keep the content and return its id. If `chunks` raises, let the exception through."""

    def transaction(self) -> AbstractContextManager[object]:
        """Enclose one commit's puts: keep them all, or on an exception none."""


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

    def lacking(self, ids: Iterable[str]) -> set[str]:
        return set(itertools.filterfalse(self.plain.has, set(ids)))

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

    def put(self, id: str, chunks: Iterable[bytes]) -> None:
        """Keep a content that is known to have this id, unless `chunks` raises."""
        if (returned := self.plain.put(chunks)) != id:
            message = _("the store's put returned {returned} for the content {id}")
            message = message.format(returned=visible(repr(returned)[:80]), id=id)
            hint = _("make put read every chunk and return their {hash} in lower-case hex")
            raise OperationError(error("wrong-id", message, hint.format(hash=hash_of(id).name)))

    def put_small(self, id: str, data: bytes) -> None:
        self.put(id, [data])

    def put_manifests(self, manifest: Manifest, snapshot: bytes) -> None:
        """Keep both texts, of which `snapshot` is the basic_io one."""
        for text in (manifest.dump("classic"), snapshot):
            if self.compares or self.lacking([SHA1.id_of(text)]):
                self.put(SHA1.id_of(text), [text])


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


def stored_attributes(
    manifest: Manifest,
    store: Store,
    environment: Environment,
    report: Report,
    on_disk: Callable[[str], Iterable[bytes]] = lambda _path: (),
) -> Attributes:
    """Return a manifest's own rules. `on_disk` may offer copies of a file that the store lacks."""

    def read(path: str) -> bytes | None:
        id = manifest.files.get(path)
        if id is None or manifest.is_link(path):
            return None
        try:
            if store.has(id):
                return head(Verified(stored(store, id), id), MAX_FILE_BYTES)
            for copy in on_disk(path):
                if has_id(copy, id):
                    return copy
            raise InputError(missing_content(id))
        except InputError as cause:
            send(located(cause.problems, path), report)
            return None

    return Attributes(read, environment, given=given_attributes(manifest), internal=True)


def damaged_content(id: str) -> Problem:
    message = _("the stored content does not have its id, {id}").format(id=id)
    hint = _("restore the store from a backup, or touch and commit an intact copy of the file")
    return error("damaged-content", message, hint)


def missing_content(id: str, *paths: str) -> Problem:
    message = _("the store does not have the content {id}").format(id=id)
    return error("missing-content", message, _("use the store that it was committed to"), *paths)


Catalog = contents = lacking = missing_contents = None  # Until the door drops them.
