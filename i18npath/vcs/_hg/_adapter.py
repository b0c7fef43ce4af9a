"""What the Mercurial extension keeps for one repository while a command runs."""

import contextlib
import functools
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from mercurial import encoding, error

from i18npath.charsets import Environment, LineEnd
from i18npath.problems import I18nPathError, Problem, _, as_warning, discard
from i18npath.vcs._disk import read_regular
from i18npath.vcs._host_checks import refuse
from i18npath.vcs._host_files import Choice, Outcome, WorkingFiles
from i18npath.vcs._host_ledger import Ledger
from i18npath.vcs._host_rules import Rules, convert
from i18npath.vcs._remedies import MERCURIAL

# Mercurial publishes no types.
Ui: TypeAlias = Any
Repo: TypeAlias = Any
Revision: TypeAlias = Any
Dirstate: TypeAlias = Any
Passed: TypeAlias = Any
"""An argument or a result of Mercurial's that we hand on."""

SWITCH = b"i18npath.vcs.hg"


class Refusal(error.Abort):  # type: ignore[misc]
    """Our problems, as Mercurial prints an error."""


def host_text(text: str) -> bytes:
    try:
        return text.encode(encoding.encoding.decode(), "backslashreplace")
    except LookupError:
        return text.encode("ascii", "backslashreplace")


@contextlib.contextmanager
def aborting() -> Iterator[None]:
    try:
        yield
    except I18nPathError as refusal:
        raise Refusal(host_text(str(refusal))) from None


def install(repo: Repo) -> None:
    own = repo.ui.__class__()
    own.readconfig(repo.vfs.join(b"hgrc"), trust=True)
    setting = own.config(b"extensions", SWITCH)
    if setting is None or setting.startswith(b"!"):
        text = repo.vfs.tryread(b"hgrc") + b"\n[extensions]\n%s =\n" % SWITCH
        repo.vfs.write(b"hgrc", text, atomictemp=True)


def content(revision: Revision, path: bytes) -> bytes | None:
    if path not in revision or b"l" in revision.flags(path):
        return None
    data: bytes = revision[path].data()
    return data


class HgAdapter:
    def __init__(self, repo: Repo) -> None:
        self._repo = weakref.ref(repo.unfiltered())
        self._files: WorkingFiles | None = None
        self._said: set[Problem] = set()
        self._is_storing = False
        self.is_updating = False
        self.exported: Callable[[bytes, bytes], bytes] | None = None
        """Converts what leaves the repository other than through the working directory."""

    @property
    def repo(self) -> Repo:
        return self._repo()

    @property
    def files(self) -> WorkingFiles:
        if self._files is None:
            root = self.repo.root
            rules = self.rules(functools.partial(read_regular, root))
            self._files = WorkingFiles(root, Ledger(self.repo.path), rules, self._stored, MERCURIAL)
        return self._files

    @property
    def is_moving(self) -> bool:
        return self._files is not None and self._files.before is not None

    def rules(self, read: Callable[[bytes], bytes | None]) -> Rules:
        charset, lineend = (self.setting(key) for key in (b"charset", b"lineend"))
        if lineend and lineend.upper() not in ("LF", "CRLF", "CR"):
            raise error.ConfigError(host_text(_("i18npath.lineend must be LF, CRLF or CR")))
        named = LineEnd[lineend.upper()] if lineend else None
        return Rules(read, Environment.current(charset=charset or None, lineend=named))

    def rules_of(self, revision: Revision) -> Rules:
        return self.rules(functools.partial(content, revision))

    def setting(self, key: bytes) -> str:
        return str((self.repo.ui.config(b"i18npath", key) or b"").decode("latin-1"))

    def forget(self, *, said: bool = False) -> None:
        """Read the rules and the ledger afresh, unless a move depends on the old ones."""
        if not self.is_moving:
            self._files = None
        if said:
            self._said.clear()

    def warn(self, problem: Problem) -> None:
        if problem not in self._said:
            self._said.add(problem)
            self.repo.ui.warn(host_text(f"{problem}\n"))

    def refuse(self, problems: Iterable[Problem]) -> None:
        refuse(problems, self.warn)

    def to_internal(self, path: bytes, data: bytes) -> bytes:
        with aborting():
            return self.files.to_internal(path, data, self.warn if self._is_storing else discard)

    def to_external(self, path: bytes, data: bytes) -> bytes:
        with aborting():
            return self.files.to_external(path, data, self.warn)

    def as_on_disk(self, path: bytes, data: bytes) -> bytes:
        """Convert a copy that is not the working file, and so leaves no record."""
        return convert(self.files.wanted(path).to_external, path, data, discard)

    @contextlib.contextmanager
    def storing(self, match: Callable[[bytes], bool] | None) -> Iterator[None]:
        """Surround a commit, which is refused while the form of one of its files is in doubt."""
        earlier, self._is_storing = self._is_storing, True
        try:
            with self.repo.wlock(), aborting():
                self.require(self.settle(), match)
                yield
        finally:
            self._is_storing = earlier

    @contextlib.contextmanager
    def moving(self) -> Iterator[None]:
        """Surround anything that may change attribute files, and let the other files follow."""
        if self.is_moving:
            yield
            return
        with self.repo.wlock(), aborting():
            self.forget()
            before = self.files.before = self.files.rules.pinned(self.repo.dirstate)
            try:
                yield
            finally:
                self._files = None
            # Other processes may have written files, and so added to the ledger.
            self.files.before = before
            try:
                outcome = self.settle()
            finally:
                self._files = None
            for problems in outcome.problems.values():
                for problem in problems:
                    self.warn(as_warning(problem))

    def settle(self, paths: Iterable[bytes] | None = None, choice: Choice | None = None) -> Outcome:
        self.forget()
        dirstate = self.repo.dirstate
        tracked = {path for path, entry in dirstate.items() if entry.tracked}
        self.files.rules.pinned(tracked)
        outcome = self.files.settle(sorted(tracked) if paths is None else paths, choice)
        self.files.note_untracked(tracked)
        self.files.tidy(tracked)
        if changed := tracked.intersection(outcome.changed):
            scope = dirstate.running_status if dirstate.is_changing_any else dirstate.changing_files
            with scope(self.repo):
                for path in changed:
                    _distrust(dirstate, path)
        return outcome

    def require(self, outcome: Outcome, match: Callable[[bytes], bool] | None) -> None:
        problems = self.files.rules.problems
        for path, found in outcome.problems.items():
            problems += found if match is None or match(path) else ()
        self.refuse(problems)

    def _stored(self, path: bytes) -> bytes | None:
        parent = self.repo[b"."]
        return content(parent, self.repo.dirstate.copied(path) or path)


def _distrust(dirstate: Dirstate, path: bytes) -> None:
    """Drop the cached size as well as the time: another size counts as modified, unread."""
    entry, source = dirstate.get_entry(path), dirstate.copied(path)
    dirstate._map.reset_state(path, entry.tracked, entry.p1_tracked, entry.p2_info)
    if source:
        dirstate.copies()[path] = source
    dirstate.set_possibly_dirty(path)
