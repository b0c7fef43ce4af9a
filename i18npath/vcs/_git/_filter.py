"""The filter: git's `clean` and `smudge`, under the work tree's applied rules."""

import contextlib
import functools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from i18npath.attributes import MT_ATTRS
from i18npath.charsets import UTF_8, Charset
from i18npath.contents import ATTRIBUTES_FILE, Conversion, same_external_form
from i18npath.problems import I18nPathError, InputError, Problem, Report, located, os_problem, send
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._judging import judge
from i18npath.vcs._git._protocol import Channel, Request
from i18npath.vcs._git._readings import Readings, Spool
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._rules import RULES_PATH, Rules
from i18npath.vcs._git._state import State
from i18npath.vcs._git._tracked import Tracked

_TAIL = 16 << 10


def serve(incoming: IO[bytes], outgoing: IO[bytes], report: Report) -> None:
    """Answer git until it hangs up. The filter writes no file, so it may be killed at any time."""
    channel, converter = Channel(incoming, outgoing), None
    with contextlib.ExitStack() as stack:
        for request in channel.requests():
            converter = converter or stack.enter_context(
                contextlib.closing(_Converter(Repository()))
            )
            content = Spool(request.content, converter.scratch)
            problems: list[Problem] = []
            result = None
            try:
                result = converter.convert(request, content, problems.append)
            except I18nPathError as cause:
                problems += cause.problems
            except OSError as cause:
                problems.append(os_problem(cause))
            send(located(problems, converter.name(request.path)), report)
            if result is None:
                channel.refuse()
            else:
                channel.answer(result)


class _Converter:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._blobs = Blobs(repository.root)
        self._stamps: list[object] = []
        self._state = State()
        self._applied = self._wanted = Rules(b"", self._state.environment)
        self._tracked: Tracked | None = None
        self._vanished: frozenset[Charset] | None = None
        # Git reads back files that it has just written, before the index on disk knows them.
        self._written: dict[bytes, bytes] = {}
        self.scratch = repository.git_dir

    def close(self) -> None:
        self._blobs.close()

    def name(self, path: bytes) -> str:
        return self._applied.name(path)

    def convert(self, request: Request, content: Spool, report: Report) -> Iterable[bytes]:
        self._refresh()
        if request.command == b"clean":
            return self._clean(request.path, content, report)
        self._written[request.path] = content.blob_id(self._repository.hash_name)
        return self._smudge(request, content, report)

    def _refresh(self) -> None:
        """One filter lasts a whole rebase, during which all of these change."""
        repository = self._repository
        places = (repository.state_file, repository.root / MT_ATTRS, repository.index_file)
        stamps = list(map(_stamp, places))
        if stamps[:2] != self._stamps[:2]:
            self._state = repository.state()
            self._applied = repository.rules(self._state.rules, self._state.environment)
            self._wanted = repository.wanted(repository.environment())
        if stamps != self._stamps:
            self._stamps, self._tracked, self._vanished = stamps, None, None

    def _clean(self, path: bytes, content: Spool, report: Report) -> Iterable[bytes]:
        repository, state = self._repository, self._state
        self._tracked = self._tracked or Tracked(repository, self._applied, self._blobs)
        known = {*self._tracked.ids(path), self._written.get(path), state.accepted.get(path)}
        known.discard(None)
        if path == RULES_PATH:
            is_known = content.blob_id(repository.hash_name) in known
            return (
                content if is_known else Spool(ATTRIBUTES_FILE.to_internal(content), self.scratch)
            )
        readings = Readings(content, self.scratch, repository.hash_name)
        charsets = {UTF_8, *state.charsets, *self._applied.charsets, *self._wanted.charsets}
        doubts = state.doubts.get(path, frozenset())
        if state.doubts and not self._tracked.words(path):
            doubts |= self._doubts_of_vanished()
        return judge(path, readings, known, self._tracked, self._wanted, charsets, doubts, report)

    def _doubts_of_vanished(self) -> frozenset[Charset]:
        """A file with no stored text may be a doubtful one under a new name."""
        if self._vanished is None:
            doubts = self._state.doubts
            gone = (doubts[path] for path in doubts if self._repository.file(path) is None)
            self._vanished = frozenset[Charset]().union(*gone)
        return self._vanished

    def _smudge(self, request: Request, content: Spool, report: Report) -> Iterable[bytes]:
        own = self._applied.conversion(request.path)
        incoming = functools.partial(self._incoming, request, own)
        problems: list[Problem] = []
        try:
            result = Spool(own.to_external(content, problems.append), self.scratch)
        except InputError:
            if (other := incoming()) is None:
                raise
        else:
            if not problems or (other := incoming()) is None:
                send(problems, report)
                return result
        # The blob belongs to rules that are not applied yet. It is written as it is, which
        # `clean` recognises, and `sync` then converts it.
        for _chunk in other.to_external(content):
            pass
        return content

    def _incoming(self, request: Request, own: Conversion) -> Conversion | None:
        """Return the file's conversion after this git command, unless it stays the same."""
        rules = self._wanted
        # Git writes files in order, so `.mt-attrs` on disk is still the old one.
        if request.path < RULES_PATH and request.treeish and request.treeish.isalnum():
            name = request.treeish + b":" + RULES_PATH
            data = self._repository.git("cat-file", "blob", name, allow=[128])
            rules = self._repository.rules(data, rules.environment)
        found = rules.conversion(request.path)
        return None if same_external_form(found, own) else found


def _stamp(path: Path) -> object:
    """Timestamps are too coarse by themselves; the index ends with its checksum."""
    try:
        status = os.lstat(path)
        if not path.is_file():
            return None
        with path.open("rb") as file:
            file.seek(max(status.st_size - _TAIL, 0))
            return status.st_mtime_ns, status.st_size, status.st_ino, file.read(_TAIL)
    except FileNotFoundError:
        return None
