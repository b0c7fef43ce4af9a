"""What each commit of a range brings in. The work grows with the change, not with the tree."""

import contextlib
import functools
import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import attrs

from i18npath._evidence import Style
from i18npath._operations._check._contents import EDITORCONFIG, ContentCheck, Job
from i18npath._operations._check._names import check_names, from_git
from i18npath._operations._check._policy import Policy
from i18npath._operations._entry_sources import EntrySource
from i18npath.attributes import GITATTRIBUTES, MT_ATTRS
from i18npath.paths import composed, decode_name
from i18npath.pipeline import Entry, Settings, SourceFile
from i18npath.portability import Baseline
from i18npath.problems import InputError, OperationError, Problem, _
from i18npath.vcs import (
    FILE_MODES,
    SUBMODULE,
    Blobs,
    Commit,
    commits_in,
    listed,
    run_git,
    tree_entries,
)

_SETTINGS_FILES = [name.encode() for name in (MT_ATTRS, GITATTRIBUTES, EDITORCONFIG)]
_RENAMES = ("diff-tree", "-r", "-M", "--diff-filter=R", "--raw", "--no-abbrev", "-z")


class _CommitTree:
    """One commit's entries by directory. A directory's path and name end with `/`."""

    def __init__(self, id: str | None) -> None:
        self.id = id
        self.directories: dict[bytes, dict[bytes, tuple[bytes, bytes]]] = {b"": {}}
        for mode, blob, path in tree_entries(id, ".") if id else ():
            self._add(path, mode, blob)

    def advance(self, commit: Commit) -> None:
        for change in commit.removed:
            path = change.path
            for directory in _above(path):
                del self.directories[directory][path]
                if not directory or self.directories[directory]:
                    break
                del self.directories[path := directory]
        for change in commit.changes:
            self._add(change.path, change.mode, change.id)
        self.id = commit.id

    def listing(self, directories: Iterable[bytes] | None) -> list[bytes]:
        chosen = self.directories if directories is None else directories
        entries = (each for at in chosen for each in self.directories.get(at, {}).items())
        return [path + b"/" * (mode == SUBMODULE) for path, (mode, _id) in entries]

    def _add(self, path: bytes, mode: bytes, id: bytes) -> None:
        for directory in _above(path):
            self.directories.setdefault(directory, {})[path] = mode, id
            path, mode, id = directory, b"", b""


def _above(path: bytes) -> Iterator[bytes]:
    while path:
        yield (path := path[: path.rfind(b"/", 0, -1) + 1])


def check_commits(
    span: str, settings: Settings, policy: Policy, jobs: int | None
) -> tuple[list[bytes], list[Problem], set[Problem]]:
    """Return the changed paths, the findings, and those of them that no baseline may accept."""
    tree, changed, problems = _CommitTree(None), set[bytes](), list[Problem]()
    start: list[str] | None = None

    def names(paths: list[bytes]) -> Sequence[Problem]:
        return check_names([from_git(paths, settings)], settings, policy)

    with contextlib.closing(Blobs(".")) as blobs:
        for commit in commits_in(span):
            start = commit.parents if start is None else start
            # A name can only clash with the siblings of itself, or of a directory above it.
            near = {at for each in commit.changes if not each.before for at in _above(each.path)}
            if len(commit.parents) > 1:
                tree = _CommitTree(commit.id)
                before = (_CommitTree(id).listing(None) for id in commit.parents)
                found = names(tree.listing(None))
            else:
                parent = next(iter(commit.parents), None)
                tree = tree if tree.id == parent else _CommitTree(parent)
                before = (paths for paths in [tree.listing(near)])
                tree.advance(commit)
                found = names(tree.listing(near)) if near else ()
            for paths in before if found else ():
                found = Baseline.of(names(paths)).new_problems(found)
            if policy.contents and commit.changes:
                replaced = _Replaced(commit, settings, blobs)
                job = Job(replaced, policy.charsets, True, jobs, earlier_style=replaced.style)
                edited = {change.path for change in commit.changes}
                found = [*found, *_contents(edited, tree, settings, blobs, job)]
            changed.update(change.path for change in commit.changes)
            problems += (_in_commit(problem, commit) for problem in found)
        added = set[Problem]()
        if problems and start and policy.baseline and policy.contents:
            # A baseline's entry stands for the places that the file had before the range.
            at_fault = {composed(path) for problem in problems for path in problem.paths}
            edited = {path for path in changed if _text(path, settings) in at_fault}
            job = Job(lambda _file, _content: (), policy.charsets, jobs=jobs)
            old = Baseline.of(_contents(edited, _CommitTree(start[0]), settings, blobs, job))
            added = set(problems).difference(old.new_problems(problems))
    return sorted(changed), problems, added


def _contents(
    changed: set[bytes], tree: _CommitTree, settings: Settings, blobs: Blobs, job: Job
) -> list[Problem]:
    above = {directory for path in changed for directory in _above(path)}
    entries = []
    for path in changed.union(at + name for at in above for name in _SETTINGS_FILES):
        mode, id = tree.directories.get(next(_above(path)), {}).get(path, (b"", b""))
        if mode in FILE_MODES:
            entries.append(Entry(path, functools.partial(blobs.open, id)))
    source = EntrySource(tree.id or "", settings, entries, internal=True)
    files, wanted = list(source.files()), {_text(path, settings) for path in changed}
    check = ContentCheck(source, files, job)
    return check.problems([file for file in files if composed(file.path) in wanted])


class _Former(NamedTuple):
    """The ids that a file had in the parents, and its path there if it was moved."""

    ids: tuple[bytes, ...]
    path: bytes = b""


class _Replaced:
    """A file that is new under its path may have been moved, with its old faults."""

    def __init__(self, commit: Commit, settings: Settings, blobs: Blobs) -> None:
        self._commit, self._settings, self._blobs = commit, settings, blobs
        moved: dict[bytes, _Former] = {}
        for gone in commit.removed:
            signs = (*gone.before, posixpath.basename(gone.path))
            moved |= dict.fromkeys(signs, _Former(gone.before, gone.path))
        self._origins = {
            _text(each.path, settings): _Former(each.before)
            if each.before
            else moved.get(each.id) or moved.get(posixpath.basename(each.path))
            for each in commit.changes
        }

    def __call__(self, file: SourceFile, _content: Iterable[bytes]) -> Sequence[Iterable[bytes]]:
        ids = self._origin(file.path).ids
        return list(filter(_is_readable, map(self._blobs.chunks, dict.fromkeys(ids))))

    def style(self, path: str, present: Style) -> Style:
        """What was right in a file's old place is a new fault under a stricter `.editorconfig`."""
        old = self._origin(path).path
        return self._old_styles(_text(old, self._settings)) if old and any(present) else present

    def _origin(self, path: str) -> _Former:
        return self._origins[path := composed(path)] or self._renamed.get(path, _Former(()))

    @functools.cached_property
    def _renamed(self) -> dict[str, _Former]:
        """Only likeness shows a file that was both renamed and edited, and git measures that."""
        commit = self._commit
        if not commit.removed:
            return {}
        fields = listed(run_git(*_RENAMES, commit.parents[0], commit.id))
        return {
            _text(new, self._settings): _Former((record.split()[2],), old)
            for record, old, new in zip(fields[::3], fields[1::3], fields[2::3], strict=True)
        }

    @functools.cached_property
    def _old_styles(self) -> Callable[[str], Style]:
        from i18npath._operations._check._editorconfig import EditorConfigs

        configs = {
            _text(posixpath.dirname(path), self._settings): self._blobs.chunks(id)
            for mode, id, path in tree_entries(self._commit.parents[0], ".")
            if mode in FILE_MODES and posixpath.basename(path) == EDITORCONFIG.encode()
        }
        return EditorConfigs(configs, []).style


def _is_readable(version: Iterable[bytes]) -> bool:
    """What a file replaces may have been a submodule."""
    try:
        next(iter(version), None)
    except OperationError:
        return False
    return True


def _text(path: bytes, settings: Settings) -> str:
    try:
        return composed(decode_name(settings.names, path))
    except InputError:
        return ""


def _in_commit(problem: Problem, commit: Commit) -> Problem:
    message = _("{problem} (commit {id})").format(problem=problem.message, id=commit.id[:12])
    return attrs.evolve(problem, message=message)
