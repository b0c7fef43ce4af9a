"""What an adapter tells us about its host, and what the judge learns from that."""

import abc
import functools
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from i18npath._evidence import Text, telling, words
from i18npath.charsets import UTF_8, Charset, Environment
from i18npath.contents import charset_of
from i18npath.vcs._applied._rules import TreeRules
from i18npath.vcs._remedies import Remedies

MOST_SAMPLED = 200
# Among the words of many files, only a long one is no accident.
_AMONG_MANY = 8


class Host(Protocol):
    """`root` is the work tree, resolved. `directory` is ours, inside the host's own."""

    root: Path
    directory: Path
    hash_name: str
    remedies: Remedies

    def rules(self, files: Mapping[bytes, bytes], environment: Environment) -> TreeRules:
        """Read attribute files as this host does."""

    @abc.abstractmethod
    def committed_rules(self) -> TreeRules:
        """Those of the revision that the work tree is on."""

    def stored(self, path: bytes) -> Sequence[Text]:
        """What the host has for a file: nothing for a new one, and each side in a conflict."""

    def holders(self, id: bytes) -> Iterable[bytes]:
        """The tracked files with this text. A host that follows moves itself may name none."""

    @abc.abstractmethod
    def tracked(self) -> Collection[bytes]:
        """The tracked files that belong on the disk."""

    @abc.abstractmethod
    def distrust(self, paths: Collection[bytes]) -> None:
        """Make the next status read these files."""

    def untracked(self) -> Iterable[bytes]:
        """All the other files, ignored ones included."""


class TrackedFiles:
    """The judge's `OtherFiles`. It reads nothing until a new or unfamiliar file is judged."""

    def __init__(self, host: Host, applied: TreeRules, suspects: Collection[Charset]) -> None:
        self._host, self._applied, self._suspects = host, applied, suspects
        self._words: dict[Charset, set[bytes]] = {}

    def charsets(self) -> Collection[Charset]:
        return self._suspects

    def charsets_in_use(self) -> Collection[Charset]:
        return {*self._paths, UTF_8}

    def holds(self, id: bytes, charset: Charset) -> bool:
        # Any file may be in UTF-8, if its charset cannot hold it.
        return any(charset in (UTF_8, self._charset(path)) for path in self._host.holders(id))

    def words(self, charset: Charset) -> set[bytes]:
        if charset not in self._words:
            paths, root = self._paths.get(charset, []), os.fsencode(self._host.root)
            gone = [path for path in paths if not os.path.lexists(os.path.join(root, path))]
            found = telling(self._sample(gone))
            if charset != UTF_8:  # UTF-8 shows by itself.
                found |= telling(self._sample(paths), shortest=_AMONG_MANY)
            self._words[charset] = found
        return self._words[charset]

    def _sample(self, paths: list[bytes]) -> set[bytes]:
        texts = (text for path in paths[:MOST_SAMPLED] for text in self._host.stored(path))
        return set[bytes]().union(*(words(text.chunks) for text in texts))

    def _charset(self, path: bytes) -> Charset:
        return charset_of(self._applied.conversion(path))

    @functools.cached_property
    def _paths(self) -> dict[Charset, list[bytes]]:
        found: dict[Charset, list[bytes]] = {}
        for path in self._host.tracked():
            found.setdefault(self._charset(path), []).append(path)
        return found
