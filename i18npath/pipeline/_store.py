"""What commit and checkout need of the place where contents are kept."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import IO, Protocol, runtime_checkable

from i18npath._ids import has_id, hash_of
from i18npath.attributes import MAX_FILE_BYTES, Attributes
from i18npath.charsets import Environment
from i18npath.manifest import Manifest, given_attributes
from i18npath.pipeline._content import CHUNK_SIZE, Chunks, head
from i18npath.problems import InputError, Problem, Report, _, error, located, send

# Below the 999 values that an old SQLite takes in a query; and at most 12 MiB of content.
_SOUGHT_AT_ONCE, _READ_AT_ONCE = 500, 48


class Store(Protocol):
    """Internal contents by their SHA-1 in hex. It is called from the caller's thread only."""

    def has(self, id: str, /) -> bool: ...

    def open(self, id: str, /) -> AbstractContextManager[IO[bytes]]:
        """Open a content that the store has."""

    def put(self, chunks: Iterable[bytes], /) -> str:
        """Keep the content and return its id. If `chunks` raises, let the exception through."""

    def transaction(self) -> AbstractContextManager[object]:
        """Enclose one commit's puts: keep them all, or on an exception none."""


@runtime_checkable
class Catalog(Protocol):
    """What our own store adds: a list of snapshots, and a `put` that compares equal ids' bytes."""

    @property
    def path(self) -> str: ...

    def _record(self, snapshot_id: str, manifest_id: str) -> None: ...

    def _put_hashed(self, id: str, content: bytes) -> None:
        """Inside a transaction, `put` a content that the caller has just hashed."""

    def _other(self, path: str) -> AbstractContextManager[Store]:
        """Open another store of this kind, which must exist."""

    def _present(self, ids: Sequence[str]) -> set[str]:
        """Answer `has` for several ids at once."""

    def _small(self, ids: Sequence[str]) -> dict[str, bytes]:
        """Read those of the contents that are shorter than a chunk."""


class Verified:
    """A content that raises at its end unless it has its id."""

    def __init__(self, chunks: Iterable[bytes], id: str) -> None:
        self._chunks = chunks
        self._id = id

    def __iter__(self) -> Iterator[bytes]:
        digest = hash_of(self._id).start()
        for chunk in self._chunks:
            digest.update(chunk)
            yield chunk
        if digest.hexdigest() != self._id:
            raise InputError(damaged_content(self._id))


def lacking(store: Store, ids: Iterable[str]) -> set[str]:
    if not isinstance(store, Catalog):
        return set(itertools.filterfalse(store.has, ids))
    found, rest = set[str](), iter(ids)
    while some := set(itertools.islice(rest, _SOUGHT_AT_ONCE)):
        found |= some - store._present([*some])
    return found


def missing_contents(manifest: Manifest, store: Store) -> list[Problem]:
    missing = lacking(store, manifest.files.values())
    return [missing_content(id, path) for path, id in manifest.files.items() if id in missing]


def contents(store: Store, ids: Iterable[str]) -> Iterator[bytes | Chunks]:
    """Yield each content in turn: whole if it is shorter than a chunk, and otherwise unread."""

    def one_by_one(ids: Sequence[str]) -> dict[str, bytes]:
        heads = ((id, head(stored(store, id), CHUNK_SIZE - 1)) for id in ids)
        return {id: data for id, data in heads if len(data) < CHUNK_SIZE}

    read, rest = store._small if isinstance(store, Catalog) else one_by_one, iter(ids)
    while some := list(itertools.islice(rest, _READ_AT_ONCE)):
        small = read(some)
        yield from (small[id] if id in small else stored(store, id) for id in some)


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
