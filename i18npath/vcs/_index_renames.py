"""Make git's index follow renames, without staging anything that was not staged."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from i18npath.portability import Moves
from i18npath.problems import InputError, OperationError, _, error
from i18npath.vcs._git._running import listed, records, run_git
from i18npath.vcs._git_revision import SUBMODULE

Rewrites = Mapping[bytes, Callable[[bytes], bytes]]
"""How the staged content changes, by path after the renames."""

_DRAFT = b".i18npath-"
# Git is to edit a list here, not to start the programs that a repository names.
_PLAIN = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")


class _IndexEntry(NamedTuple):
    """`tag` is that of `git ls-files -v`."""

    tag: bytes
    mode: bytes
    id: bytes
    stage: bytes
    path: bytes

    @property
    def record(self) -> bytes:
        return b"%s %s %s\t%s\0" % (self.mode, self.id, self.stage, self.path)


def find_index(directory: bytes, *, nested: bool) -> "Index | None":
    """Return the index that covers a directory; if `nested`, only one whose root it is."""
    # A hook's settings are meant for the outer repository.
    is_steered = nested and not os.environ.keys().isdisjoint(["GIT_DIR", "GIT_WORK_TREE"])
    env = {"GIT_DIR": ".git", "GIT_WORK_TREE": "."} if is_steered else {}

    def ask(*question: str) -> bytes:
        return run_git("rev-parse", *question, repository=directory, env=env).removesuffix(b"\n")

    try:
        if ask("--is-inside-work-tree") != b"true":
            return None
    except OperationError as cause:
        if cause.problems[0].code != "not-a-repository":
            raise
        return None
    prefix = ask("--show-prefix")
    if nested and prefix:
        return None
    file = ask("--absolute-git-dir") + b"/index" if nested else ask("--git-path", "index")
    file = os.path.realpath(os.path.join(directory, file))
    return Index(ask("--show-toplevel"), prefix, file, env, refresh=not nested)


class Index:
    """The part of an index that lies in one directory. Paths start at that directory."""

    def __init__(
        self, top: bytes, prefix: bytes, file: bytes, env: Mapping[str, str], *, refresh: bool
    ) -> None:
        self._top = top
        self._prefix = prefix
        self._file = file
        self._env = env
        self._refresh = refresh

    def paths(self) -> Iterator[tuple[bytes, bool]]:
        """Yield each path, and whether it is a submodule."""
        for entry in self._entries(self._file):
            yield entry.path.removeprefix(self._prefix), entry.mode == SUBMODULE

    def follow(self, moves: Moves, rewrites: Rewrites) -> None:
        """Move entries with their ids, stages and flags. It is done on a copy, so all or none."""
        self._clear_drafts()
        if not os.path.exists(self._file):
            return
        draft = self._file + _DRAFT + os.urandom(4).hex().encode()
        try:
            shutil.copy2(self._file, draft)  # Git compares the index's time with those of files.
            original = _read(draft)
            entries = self._entries(draft)
            changes = {
                old: new for old in entries if (new := self._changed(old, moves, rewrites)) != old
            }
            if changes:
                _refuse_overwriting(entries, changes)
                self._edit(draft, changes)
                self._install(draft, original)
        except BaseException:
            with contextlib.suppress(OSError):
                self._clear_drafts()
            raise
        self._clear_drafts()

    def _changed(self, entry: _IndexEntry, moves: Moves, rewrites: Rewrites) -> _IndexEntry:
        path, id = moves.moved(entry.path.removeprefix(self._prefix)), entry.id
        if path in rewrites and entry.mode != SUBMODULE:
            staged = self._git(self._file, "cat-file", "blob", id)
            with contextlib.suppress(InputError):  # A copy that is not text names no paths.
                if (data := rewrites[path](staged)) != staged:
                    id = self._git(self._file, "hash-object", "-w", "--stdin", input=data).strip()
        return entry._replace(path=self._prefix + path, id=id)

    def _edit(self, draft: bytes, changes: Mapping[_IndexEntry, _IndexEntry]) -> None:
        def feed(paths: Iterable[bytes], *command: str) -> None:
            if names := b"".join(path + b"\0" for path in paths):
                self._git(draft, *command, input=names)

        with_content = self._with_content(draft)
        intended = {new.path for old, new in changes.items() if old.path not in with_content}
        added = [new for new in changes.values() if new.path not in intended]
        lines = [old._replace(mode=b"0").record for old in changes]
        lines += [new.record for new in added]
        self._git(draft, "update-index", "-z", "--index-info", input=b"".join(lines))
        for flag, tags in (("--assume-unchanged", b"hs"), ("--skip-worktree", b"Ss")):
            flagged = [new.path for new in added if new.tag in tags]
            feed(flagged, "update-index", flag, "-z", "--stdin")
        present = [path for path in intended if os.path.lexists(os.path.join(self._top, path))]
        feed(present, "add", "-N", "-f", "--pathspec-from-file=-", "--pathspec-file-nul")
        if self._refresh:
            # New entries have no file times, so scripts would take them all for modified.
            self._git(draft, "update-index", "-q", "--unmerged", "--refresh")

    def _with_content(self, index: bytes) -> set[bytes]:
        """List every path but those of `git add --intent-to-add`."""
        nothing = self._git(index, "hash-object", "-t", "tree", "--stdin").strip()
        options = ("--cached", "--ita-invisible-in-index", "--ignore-submodules=none")
        listing = self._git(index, "diff-index", *options, "--name-only", "-z", nothing)
        return set(listed(listing))

    def _install(self, draft: bytes, original: bytes) -> None:
        """Take git's lock as a link to the draft, by which the next run knows it as ours."""
        lock = self._file + b".lock"
        try:
            try:
                os.link(draft, lock)
            except OSError:
                open(lock, "xb").close()
        except FileExistsError:
            raise _busy(lock) from None
        try:
            if _read(self._file) != original:
                raise _busy(self._file)
            if not os.path.samefile(draft, lock):
                os.replace(draft, lock)
            os.replace(lock, self._file)
        except (OSError, OperationError):
            os.unlink(lock)
            raise

    def _clear_drafts(self) -> None:
        home, name = os.path.split(self._file)
        lock = self._file + b".lock"
        for raw in os.listdir(home):
            if raw.startswith(name + _DRAFT):
                draft = os.path.join(home, raw)
                with contextlib.suppress(FileNotFoundError):
                    if os.path.samefile(draft, lock):
                        os.unlink(lock)
                os.unlink(draft)

    def _entries(self, index: bytes) -> list[_IndexEntry]:
        listing = self._git(index, "ls-files", "-z", "--stage", "-v")
        entries = (_IndexEntry._make([*fields, path]) for fields, path in records(listing))
        return [entry for entry in entries if entry.path.startswith(self._prefix)]

    def _git(self, index: bytes, *arguments: str | bytes, input: bytes = b"") -> bytes:
        env = {**self._env, "GIT_INDEX_FILE": os.fsdecode(index), "GIT_LITERAL_PATHSPECS": "1"}
        return run_git(*_PLAIN, *arguments, repository=self._top, input=input, env=env)


def _refuse_overwriting(
    entries: list[_IndexEntry], changes: Mapping[_IndexEntry, _IndexEntry]
) -> None:
    staying = {entry.path: entry.id for entry in entries if entry not in changes}
    for old, new in changes.items():
        if old.path != new.path and staying.get(new.path, new.id) != new.id:
            message = _("git's index has different content under both names")
            hint = _("drop one with `git rm --cached`, then run this again")
            paths = (each.path.decode("utf-8", "surrogateescape") for each in (old, new))
            raise OperationError(error("index-conflict", message, hint, *paths))


def _busy(path: bytes) -> OperationError:
    message = _("another git command is changing the index")
    hint = _("run this again when it has ended; if none is running, delete index.lock")
    return OperationError(error("index-locked", message, hint, os.fsdecode(path)))


def _read(path: bytes) -> bytes:
    with open(path, "rb") as file:
        return file.read()
