"""What the index says about the texts that the work tree should hold."""

import functools
import itertools
from collections.abc import Iterable

from i18npath.charsets import UTF_8, Charset
from i18npath.contents import charset_of, telling, words
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._rules import Rules

MOST_SAMPLED = 200
# Among the words of many files, only a long one is no accident.
_AMONG_MANY = 8


class Tracked:
    def __init__(self, repository: Repository, applied: Rules, blobs: Blobs) -> None:
        self._repository, self.applied, self._blobs = repository, applied, blobs
        self._index = repository.index()
        self._sources: dict[Charset, set[bytes]] = {}

    def ids(self, path: bytes) -> list[bytes]:
        return self._index.get(path, [])

    def holds(self, id: bytes | None, charset: Charset) -> bool:
        """Say whether some file has this blob, and is written in this charset."""
        return any(self._charset(path) == charset for path in self._paths.get(id, ()))

    def words(self, path: bytes) -> set[bytes]:
        return set().union(*(words(self._blobs.chunks(id)) for id in self.ids(path)))

    def source_words(self, charset: Charset) -> set[bytes]:
        """Sample the files in this charset from which a new one may have been moved or copied."""
        if charset not in self._sources:
            found = telling(self._sample(self._deleted, charset))
            if charset != UTF_8:  # UTF-8 shows by itself.
                found |= telling(self._sample(self._index, charset), shortest=_AMONG_MANY)
            self._sources[charset] = found
        return self._sources[charset]

    def _sample(self, paths: Iterable[bytes], charset: Charset) -> set[bytes]:
        found = (path for path in paths if self._charset(path) == charset)
        return set[bytes]().union(*map(self.words, itertools.islice(found, MOST_SAMPLED)))

    def _charset(self, path: bytes) -> Charset:
        return charset_of(self.applied.conversion(path))

    @functools.cached_property
    def _deleted(self) -> list[bytes]:
        return self._repository.paths("--deleted")

    @functools.cached_property
    def _paths(self) -> dict[bytes | None, list[bytes]]:
        found: dict[bytes | None, list[bytes]] = {}
        for path, ids in self._index.items():
            found.setdefault(ids[0], []).append(path)
        return found
