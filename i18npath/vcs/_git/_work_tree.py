"""A git work tree, as the host of the applied rules."""

import functools
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self

from i18npath._evidence import Text
from i18npath.attributes import MAX_FILE_BYTES, MT_ATTRS
from i18npath.charsets import Environment, LineEnd
from i18npath.contents import Conversion, LineRule
from i18npath.problems import InputError, Problem
from i18npath.vcs._applied import RULES_PATH, TreeRules
from i18npath.vcs._disk import regular_file
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._running import FILE_MODES, listed, records
from i18npath.vcs._remedies import GIT


class GitWorkTree:
    """It reads the index once, so make another when git has changed that."""

    remedies = GIT

    def __init__(self, repository: Repository) -> None:
        self.repository, self.root = repository, repository.root
        self.directory, self.hash_name = repository.directory, repository.hash_name
        self.blobs = Blobs(repository.root, repository.variables)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.blobs.close()

    def rules(self, files: Mapping[bytes, bytes], environment: Environment) -> TreeRules:
        return _RulesBesideGit(files, environment, self.repository)

    def wanted(self) -> TreeRules:
        """Read `.mt-attrs` from the work tree, or from the index if sparse checkout hides it."""
        data = _small_file(self.repository, RULES_PATH)
        if data is None and self.repository.git("ls-files", "-t", "--", RULES_PATH)[:1] == b"S":
            return self.rules_of(b"")
        return self.rules({RULES_PATH: data or b""}, self.repository.environment())

    def rules_of(self, rev: bytes) -> TreeRules:
        return self.rules(rules_file(self.blobs, rev), self.repository.environment())

    def committed_rules(self) -> TreeRules:
        return self.rules_of(b"HEAD")

    def stored(self, path: bytes) -> Sequence[Text]:
        ids = (fields[2] for fields in self.index.get(path, ()))
        return [Text(id, self.blobs.chunks(id)) for id in ids]

    def committed(self, path: bytes) -> Text | None:
        id = self.repository.resolve(b"HEAD:" + path)
        return Text(id, self.blobs.chunks(id)) if id else None

    def holders(self, id: bytes) -> Iterable[bytes]:
        return self._paths.get(id, ())

    def tracked(self) -> list[bytes]:
        # What sparse checkout hides may not have been fetched either.
        return [path for path, sides in self.index.items() if sides[0][0] not in b"Ss"]

    def distrust(self, paths: Collection[bytes]) -> None:
        """Git takes another size for a change, unread. Entering a blob again clears the size."""
        if paths:
            index = GitWorkTree(self.repository).index
            sides = ((path, fields) for path in paths for fields in index.get(path, ()))
            # Only `H`: any other entry has a flag or a conflict, which would be lost.
            entries = (b"%b\t%b\0" % (b" ".join(f[1:]), path) for path, f in sides if f[0] == b"H")
            self.repository.git("update-index", "-z", "--index-info", input=b"".join(entries))

    def untracked(self) -> Iterable[bytes]:
        return listed(self.repository.git("ls-files", "-z", "--others"))

    def ignored(self) -> set[bytes]:
        options = ("--others", "--ignored", "--exclude-standard")
        return set(listed(self.repository.git("ls-files", "-z", *options)))

    @functools.cached_property
    def index(self) -> dict[bytes, list[list[bytes]]]:
        """Each regular file's tag, mode, id and stage; in a conflict, those of every side."""
        found: dict[bytes, list[list[bytes]]] = {}
        for fields, path in records(self.repository.git("ls-files", "-z", "--stage", "-v")):
            if fields[1] in FILE_MODES:
                found.setdefault(path, []).append(fields)
        return found

    @functools.cached_property
    def _paths(self) -> dict[bytes, list[bytes]]:
        found: dict[bytes, list[bytes]] = {}
        for path, sides in self.index.items():
            found.setdefault(sides[0][2], []).append(path)
        return found


def rules_file(blobs: Blobs, rev: bytes) -> dict[bytes, bytes]:
    """The index is the revision with the empty name."""
    return {RULES_PATH: blobs.start_of(rev + b":" + RULES_PATH, MAX_FILE_BYTES) or b""}


class _RulesBesideGit(TreeRules):
    """Git applies `.gitattributes` itself, except to a file that it sends through the filter.

    It sends more than `.mt-attrs` names: its patterns count bytes and may ignore case, and they
    serve every work tree and branch. For those files the filter does what git would have done.
    """

    def __init__(
        self, files: Mapping[bytes, bytes], environment: Environment, repository: Repository
    ) -> None:
        super().__init__(files, environment, git_host=True)
        self._repository = repository

    @property
    def problems(self) -> list[Problem]:
        return self._mt.problems

    def governs(self, path: bytes) -> bool:
        return self.named(path) is not None

    def _unnamed(self, name: str) -> Conversion:
        found, config = self._git.conversion(name), self._repository.config
        autocrlf = config.get("core.autocrlf", "false").lower()
        is_on = autocrlf not in ("false", "no", "off", "0")
        if found.pinned or (found.lineend is None and (not is_on or self._is_binary(name))):
            return found
        eol = config.get("core.eol", "").lower()
        is_crlf = eol == "crlf" or (eol != "lf" and os.name == "nt")
        lineend = LineEnd.CRLF if (autocrlf != "input" if is_on else is_crlf) else LineEnd.LF
        rule = found.rule if found.lineend else LineRule.GIT_AUTO
        return Conversion(found.charset, lineend, rule, from_git=True)

    def _is_binary(self, name: str) -> bool:
        found = self._git.explain(name)
        return any(each.key in ("text", "crlf") and each.value == "unset" for each in found)

    def _gitattributes(self, name: str) -> bytes | None:
        if name == MT_ATTRS:
            return None
        try:
            return _small_file(self._repository, self.environment.name_charset.encode(name))
        except InputError:
            return None


def _small_file(repository: Repository, path: bytes) -> bytes | None:
    if (place := regular_file(repository.root, path)) is None:
        return None
    with place.open("rb") as file:
        return file.read(min(place.stat().st_size, MAX_FILE_BYTES) + 1)
