"""What commit and checkout need of the place where contents are kept."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import IO, Protocol, runtime_checkable

from i18npath.attributes._attributes import Attributes
from i18npath.attributes._rules import MAX_FILE_BYTES
from i18npath.charsets._environment import Environment
from i18npath.manifest._manifest import Manifest, given_attributes, sha1
from i18npath.pipeline._content import CHUNK_SIZE, Chunks, head
from i18npath.problems._errors import InputError
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, Report, error, located, send

MANY_IDS = 500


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

    def _present(self, ids: Sequence[str]) -> set[str]:
        """Answer `has` for up to `MANY_IDS` at once."""

    def _small(self, ids: Sequence[str]) -> dict[str, bytes]:
        """Read those of up to `MANY_IDS` contents that are shorter than a chunk."""


class Verified:
    """A content that raises at its end unless it has its id."""

    def __init__(self, chunks: Iterable[bytes], id: str) -> None:
        self._chunks = chunks
        self._id = id

    def __iter__(self) -> Iterator[bytes]:
        digest = sha1()
        for chunk in self._chunks:
            digest.update(chunk)
            yield chunk
        if digest.hexdigest() != self._id:
            raise InputError(damaged_content(self._id))


def missing_contents(manifest: Manifest, store: Store) -> list[Problem]:
    files, problems = iter(manifest.files.items()), []
    present = (
        store._present if isinstance(store, Catalog) else lambda ids: {*filter(store.has, ids)}
    )
    while some := dict(itertools.islice(files, MANY_IDS)):
        found = present([*some.values()])
        problems += [missing_content(id, path) for path, id in some.items() if id not in found]
    return problems


def small_contents(store: Store) -> Callable[[Sequence[str]], dict[str, bytes]]:
    """Return a reader of those contents, among a few, that are shorter than a chunk."""

    def one_by_one(ids: Sequence[str]) -> dict[str, bytes]:
        heads = ((id, head(stored(store, id), CHUNK_SIZE - 1)) for id in ids)
        return {id: data for id, data in heads if len(data) < CHUNK_SIZE}

    return store._small if isinstance(store, Catalog) else one_by_one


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
                if sha1(copy).hexdigest() == id:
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
