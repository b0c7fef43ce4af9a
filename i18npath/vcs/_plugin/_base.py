"""A work tree under the applied rules, at each moment when its host calls us."""

import abc
import contextlib
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import attrs

from i18npath._evidence import Text, normalized, text_of
from i18npath.attributes import GITATTRIBUTES
from i18npath.charsets import Charset, Environment
from i18npath.contents import charset_of, same_external_form
from i18npath.paths import exact_text
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    Report,
    Severity,
    as_warning,
    discard,
    in_order,
    os_problem,
    send,
)
from i18npath.vcs._applied import RULES_PATH, Host, Outcome, Reach, Sync, TreeRules, WorkingFiles
from i18npath.vcs._disk import read_regular, replace_file, walk
from i18npath.vcs._plugin._ledger import migrate_ledger

Stated = Mapping[bytes, Charset | None]


class Plugin(Host):
    """The `Host` of the applied rules, less what only Mercurial or dulwich can answer."""

    hash_name = "sha1"

    def __init__(self, root: bytes, directory: bytes) -> None:
        self.root, self.directory = Path(exact_text(root)).resolve(), Path(exact_text(directory))
        self._files: WorkingFiles | None = None
        self._holders: dict[bytes, list[bytes]] | None = None
        self._said: set[Problem] = set()
        self._places: set[bytes] = set()
        """The directories whose `.gitattributes` count."""
        self.given: dict[bytes, Text] = {}
        """What the host has written and does not store, such as the result of a merge."""

    @abc.abstractmethod
    def current_environment(self) -> Environment: ...

    @abc.abstractmethod
    def origins(self) -> Iterable[tuple[bytes, bytes]]:
        """Yield the path and the id of each file that a new one may have been moved from."""

    @abc.abstractmethod
    def contents(self, path: bytes) -> Iterable[bytes | None]:
        """Yield each version of the file that the host has stored."""

    @abc.abstractmethod
    def say(self, problem: Problem) -> None: ...

    def stored(self, path: bytes) -> Sequence[Text]:
        found = [text_of([data]) for data in self.contents(path) if data is not None]
        return [*found, self.given[path]] if path in self.given else found

    def holders(self, id: bytes) -> Iterable[bytes]:
        if self._holders is None:
            self._holders = {}
            for path, held in self.origins():
                self._holders.setdefault(held, []).append(path)
        return self._holders.get(id, ())

    def untracked(self) -> Iterable[bytes]:
        return set(walk(os.fsencode(self.root))).difference(self.tracked())

    def read(self, path: bytes) -> bytes | None:
        return read_regular(os.fsencode(self.root), path)

    def rules(self, files: Mapping[bytes, bytes], environment: Environment) -> TreeRules:
        return TreeRules(files, environment)

    def wanted(self) -> TreeRules:
        self._places |= {place for path in self.tracked() for place in _directories(path)}
        paths = [RULES_PATH, *(place + GITATTRIBUTES.encode() for place in self._places)]
        found = {path: self.read(path) or b"" for path in paths}
        return self.rules(found, self.current_environment())

    @property
    def files(self) -> WorkingFiles:
        if self._files is None:
            with _os_errors():
                wanted = self.wanted()
                migrate_ledger(self, wanted)
                self._files = WorkingFiles(self, wanted)
        return self._files

    @property
    def is_fresh(self) -> bool:
        """No rules were ever applied here, so the files are as the host wrote them."""
        return not self.files.record.charsets

    def forget(self, *, said: bool = False) -> None:
        """Read the rules and the record afresh."""
        self._files = self._holders = None
        if said:
            self._said.clear()

    def warn(self, problem: Problem) -> None:
        if problem not in self._said:
            self._said.add(problem)
            self.say(as_warning(problem))

    def to_internal(self, path: bytes, data: bytes, report: Report = discard) -> bytes:
        if new := set(_directories(path)) - self._places:
            self._places |= new
            if any(self.read(place + GITATTRIBUTES.encode()) for place in new):
                self.forget()
        return b"".join(self.files.intake(path, [data], report).chunks)

    def to_external(self, path: bytes, data: bytes) -> bytes:
        return b"".join(self.files.to_external(path, [data], self.warn))

    def sync(
        self,
        also: Collection[bytes] = (),
        stated: Stated | None = None,
        *,
        edits_follow: bool = False,
        thorough: bool = False,
        after_commit: bool = False,
    ) -> Outcome:
        """Apply the rules on disk. `edits_follow` says that the host has just put them there."""
        self.forget()
        files, reach = self.files, Reach.EDITED
        if not edits_follow:
            # A rule that was typed may mean "I named the wrong charset". A committed one does not.
            is_same = files.wanted.same_as(files.applied) and not files.record.doubts
            committed = files.applied.files if is_same else self.committed_rules().files
            is_typed = not files.wanted.are(committed, files.applied.environment)
            reach = Reach.UNRECODED if is_typed else Reach.UNCHANGED
        try:
            with _os_errors():
                sync = Sync(files, reach)
                return sync.run(also, thorough=thorough, stated=stated, after_commit=after_commit)
        except InputError as refusal:
            return Outcome(problems=list(refusal.problems))
        finally:
            self.forget()

    def questions(self, outcome: Outcome, paths: Collection[bytes]) -> list[Problem]:
        """Return the problems of a sync, with each doubt about one of `paths` as an error."""
        names = {self.files.wanted.name(path) for path in outcome.doubtful if path in paths}
        return [
            each if names.isdisjoint(each.paths) else attrs.evolve(each, severity=Severity.ERROR)
            for each in outcome.problems
        ]

    def awaits(self, path: bytes, charset: Charset | None) -> bool:
        """Say whether a file's charset has changed, from this one if one is given."""
        files = self.files
        old = {charset_of(files.applied.conversion(path)), *files.record.doubts.get(path, ())}
        old.discard(charset_of(files.wanted.conversion(path)))
        return charset in old if charset else bool(old)

    def carry(self, source: bytes, path: bytes) -> None:
        """Follow a copy that the host made byte for byte, perhaps to a path with another rule."""
        files, data = self.files, self.read(path)
        old, new = files.applied.conversion(source), files.applied.conversion(path)
        is_same = same_external_form(old, new)
        is_usual = source not in files.record.doubts and source not in files.utf8_files
        if data is None or (is_same and is_usual) or RULES_PATH in (source, path):
            return
        with _os_errors():
            try:
                text = files.intake(source, [data], discard, self.stored(path)).chunks
            except InputError:
                doubts = files.record.doubts.get(source, frozenset()) | {charset_of(old)}
                record = attrs.evolve(files.record, doubts={**files.record.doubts, path: doubts})
                record.save(self.directory)
                self.forget()
                return
        self.write(path, b"".join(normalized(text, old)))

    def write(self, path: bytes, text: bytes) -> None:
        with _os_errors():
            chunks = self.files.to_external(path, [text], self.warn)
            replace_file(self.root / exact_text(path), chunks, scratch=self.directory)
        self.distrust([path])


def refuse(problems: Iterable[Problem], report: Report) -> None:
    """Report the warnings, and raise the errors if there are any."""
    problems = in_order(problems)
    send((each for each in problems if each.severity is Severity.WARNING), report)
    if errors := [each for each in problems if each.severity is Severity.ERROR]:
        raise InputError(*errors)


def _directories(path: bytes) -> Iterator[bytes]:
    end = len(path)
    while end > 0:
        end = path.rfind(b"/", 0, end)
        yield path[: end + 1]


@contextlib.contextmanager
def _os_errors() -> Iterator[None]:
    """A program that embeds us may see only our own exceptions."""
    try:
        yield
    except OSError as cause:
        raise OperationError(os_problem(cause)) from None
