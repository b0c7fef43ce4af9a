"""One Mercurial repository as a host of the applied rules."""

import contextlib
import functools
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, TypeAlias

from mercurial import encoding, error

from i18npath._evidence import text_of
from i18npath.charsets import Charset, Environment, LineEnd
from i18npath.problems import I18nPathError, Problem, _, discard, send
from i18npath.vcs._applied import TreeRules, WorkingFiles, is_attribute_file
from i18npath.vcs._plugin import Adoption, CommittedTree, Plugin, refuse
from i18npath.vcs._remedies import MERCURIAL

# Mercurial publishes no types.
Ui: TypeAlias = Any
Repo: TypeAlias = Any
Revision: TypeAlias = Any
Passed: TypeAlias = Any
"""An argument or a result of Mercurial's that we hand on."""
Original: TypeAlias = Callable[..., Any]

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


class HgAdapter(Plugin):
    remedies = MERCURIAL

    def __init__(self, repo: Repo) -> None:
        super().__init__(repo.root, repo.vfs.join(b"i18npath"))
        self._repo = weakref.ref(repo.unfiltered())
        self._snapshots: dict[bytes, CommittedTree] = {}
        self.is_merging = self._is_storing = self._has_written = False
        self._before: WorkingFiles | None = None
        self.incoming: Callable[[bytes, bytes], bytes] | None = None
        """Converts the files that a merge takes whole from the other side."""
        self.exported: Callable[[bytes, bytes], bytes] | None = None
        """Converts what leaves the repository other than through the working directory."""

    @property
    def repo(self) -> Repo:
        return self._repo()

    @property
    def is_moving(self) -> bool:
        return self._before is not None

    def setting(self, key: bytes) -> str:
        return str((self.repo.ui.config(b"i18npath", key) or b"").decode("latin-1"))

    def current_environment(self) -> Environment:
        charset, lineend = (self.setting(key) for key in (b"charset", b"lineend"))
        if lineend and lineend.upper() not in ("LF", "CRLF", "CR"):
            raise error.ConfigError(host_text(_("i18npath.lineend must be LF, CRLF or CR")))
        named = LineEnd[lineend.upper()] if lineend else None
        return Environment.current(charset=charset or None, lineend=named)

    def committed_rules(self) -> TreeRules:
        return self.snapshot(self.repo[b"."]).rules

    def tracked(self) -> Collection[bytes]:
        """Removed files count, since one of them may be where a new file comes from."""
        return set(self.repo.dirstate)

    def origins(self) -> Iterable[tuple[bytes, bytes]]:
        gone = (path for path in self.repo[b"."] if not self.repo.wvfs.lexists(path))
        return [(path, text.id) for path in gone for text in self.stored(path)]

    def contents(self, path: bytes) -> Iterable[bytes | None]:
        dirstate = self.repo.dirstate
        parents = self.repo[None].parents()
        for parent in parents:
            name = path if path in parent else dirstate.copied(path) or path
            data = content(parent, name)
            if data is not None and len(parents) > 1 and self.files.wanted.governs(path):
                data = self.adoption(*parents).internal(self.snapshot(parent).rules, name, data)
            yield data
        if self.is_moving and dirstate.get_entry(path).added:
            yield b""  # It follows a change of rules as an edited file does.

    def distrust(self, paths: Iterable[bytes]) -> None:
        """Drop the cached size as well as the time: another size counts as modified, unread."""
        dirstate = self.repo.dirstate
        if not (paths := [path for path in paths if dirstate.get_entry(path).tracked]):
            return
        scope = dirstate.running_status if dirstate.is_changing_any else dirstate.changing_files
        with scope(self.repo):
            for path in paths:
                entry, source = dirstate.get_entry(path), dirstate.copied(path)
                dirstate._map.reset_state(path, entry.tracked, entry.p1_tracked, entry.p2_info)
                if source:
                    dirstate.copies()[path] = source
                dirstate.set_possibly_dirty(path)

    def say(self, problem: Problem) -> None:
        self.repo.ui.warn(host_text(f"{problem}\n"))

    def forget(self, *, said: bool = False) -> None:
        super().forget(said=said)
        self._snapshots.clear()

    def snapshot(self, revision: Revision) -> CommittedTree:
        """The working directory counts as its first parent."""
        revision = revision.p1() if revision.rev() is None else revision
        if revision.node() not in self._snapshots:
            read, paths = functools.partial(content, revision), revision.manifest()
            files = {path: read(path) or b"" for path in paths if is_attribute_file(path)}

            @functools.cache
            def earlier() -> list[TreeRules]:
                found = {each.rev() for path in files for each in revision[path].ancestors()}
                return [self.snapshot(revision.repo()[number]).rules for number in sorted(found)]

            rules = self.rules(files, self.current_environment())
            self._snapshots[revision.node()] = CommittedTree(paths, read, rules, earlier)
        return self._snapshots[revision.node()]

    def adoption(self, *sides: Revision) -> Adoption:
        return Adoption([self.snapshot(side) for side in sides])

    def internal(self, path: bytes, data: bytes) -> bytes:
        """Rules that an update has brought do not count before its end."""
        with aborting():
            if self._before:
                return b"".join(self._before.intake(path, [data], discard).chunks)
            return self.to_internal(path, data, self.warn if self._is_storing else discard)

    def external(self, path: bytes, data: bytes, *, is_from_revision: bool = False) -> bytes:
        """Convert what Mercurial is about to write into the working directory."""
        if self.is_moving and not self._has_written:
            self._has_written = True
            self.forget()  # An update begins with its removals, perhaps of the rules.
        if is_from_revision and self.incoming:
            data = self.incoming(path, data)
        elif self.is_moving and not is_from_revision:
            self.given[path] = text_of([data])
        with aborting():
            return self.to_external(path, data)

    @contextlib.contextmanager
    def storing(self, match: Callable[[bytes], bool] | None) -> Iterator[None]:
        """Surround a commit, which is refused while one of its files is in doubt."""
        earlier, self._is_storing = self._is_storing, True
        try:
            with self.repo.wlock(), aborting():
                self.forget()
                is_new = self.files.wanted.files != self.committed_rules().files
                outcome, dirstate = self.sync(thorough=is_new), self.repo.dirstate
                paths = [p for p in outcome.doubtful if p in dirstate and (not match or match(p))]
                refuse(self.questions(outcome, paths), self.warn)
                before = self.repo[b"."]
                yield
                after = self.repo[b"."]
                added = [path for path in after.files() if path in after and path not in before]
                send(self.sync(added, after_commit=True).problems, self.warn)
        finally:
            self._is_storing = earlier

    @contextlib.contextmanager
    def moving(self) -> Iterator[dict[bytes, Charset | None]]:
        """Surround anything that may change attribute files, and let the other files follow.

        The caller may enter the charsets that it knows files to be in.
        """
        stated: dict[bytes, Charset | None] = {}
        if self.is_moving:
            yield stated
            return
        with self.repo.wlock(), aborting():
            self.sync()
            before = self._before = self.files
            try:
                yield stated
                is_changed = not before.wanted.same_as(self.wanted())
                send(self.sync((), stated, edits_follow=is_changed).problems, self.warn)
            finally:
                self._before, self._has_written = None, False
                self.given.clear()
                self.forget()


def adapter_of(repo: Repo) -> HgAdapter | None:
    """Wrappers are global, but a server may have the extension on for only some repositories."""
    return getattr(repo, "i18npath", None)


@contextlib.contextmanager
def setting(adapter: HgAdapter | None, name: str, value: object) -> Iterator[None]:
    if adapter is None:
        yield
        return
    earlier = getattr(adapter, name)
    setattr(adapter, name, value)
    try:
        yield
    finally:
        setattr(adapter, name, earlier)
