"""Carry out a checkout: write everything aside, look at the tree once more, then move."""

import contextlib
import os
import stat
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from i18npath._kernel import stamp, unpack
from i18npath.paths import parent
from i18npath.pipeline import Changes, Kind, Settings, Side, Store, Write, beneath
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    Report,
    _,
    error,
    has_errors,
    in_order,
    os_problem,
    send,
)
from i18npath.worktree._checkout._moving import delete, place, remove_if_empty, respell
from i18npath.worktree._checkout._staging import Staged, stage_files, stage_link, with_execute
from i18npath.worktree._directory import Directory, own_errors
from i18npath.worktree._scan._hashing import Workers
from i18npath.worktree._state._probe import Behaviour
from i18npath.worktree._state._record import (
    TreeState,
    Unfinished,
    base_text,
    load_state,
    save_state,
)
from i18npath.worktree._state._workspace import provisional, workspace


class Remembering(NamedTuple):
    """What the tree remembers now, and whether and what it is to remember afterwards."""

    before: TreeState | None
    keep: bool
    settings: Settings
    store: str | None


class Application:
    def __init__(
        self,
        directory: Directory,
        incoming: Side,
        spelled: Mapping[str, bytes],
        changes: Changes,
        stamps: Mapping[bytes, bytes],
        behaviour: Behaviour,
    ) -> None:
        self._directory = directory
        self._incoming = incoming
        self._spelled = spelled
        self._changes = changes
        self._stamps = stamps
        self._behaviour = behaviour

    def run(
        self, store: Store, workers: Workers, memory: Remembering, report: Report | None
    ) -> None:
        directory = self._directory
        with own_errors(), provisional(directory, keep=True), workspace(directory) as temporary:
            now, before = load_state(directory), memory.before
            if (now and now.progress) != (before and before.progress):
                raise InputError(_stale(""))
            stage = Directory(temporary)
            problems = in_order(self._stage(stage, store, workers))
            if has_errors(problems):
                raise InputError(*problems)
            if stale := in_order(self._changed_since_the_plan()):
                raise InputError(*stale)
            send(problems, report)
            with self._recorded(memory):
                self._change_the_tree(stage)

    @contextlib.contextmanager
    def _recorded(self, memory: Remembering) -> Iterator[None]:
        """Mark the tree as half done meanwhile: its files may not match its attribute files."""
        if not memory.keep:
            yield
            return
        text = base_text(self._incoming.manifest)
        old = memory.before or TreeState(memory.settings, self._behaviour, None, memory.store)
        this = Unfinished(text, memory.settings._replace(attributes=None, only=None))
        unfinished = (*(each for each in old.unfinished if each != this), this)
        save_state(
            self._directory,
            TreeState(old.settings, old.behaviour, old.base_text, memory.store, unfinished),
        )
        yield
        save_state(self._directory, TreeState(memory.settings, self._behaviour, text, memory.store))

    def _stage(self, stage: Directory, store: Store, workers: Workers) -> list[Problem]:
        """Links come last, so that nothing can be written through one."""
        changes, manifest = self._changes, self._incoming.manifest
        needed = {""}
        for path in [*changes.new_directories, *(parent(write.path) for write in changes.writes)]:
            while path not in needed:
                needed.add(path)
                path = parent(path)
        for path in sorted(needed - {""}):
            with _about(path):
                os.mkdir(stage.path(self._spelled[path]))
        files = (self._staged(stage, w) for w in changes.writes if not manifest.is_link(w.path))
        problems = stage_files(files, store, workers)
        for link in (self._staged(stage, w) for w in changes.writes if manifest.is_link(w.path)):
            problems += stage_link(link, store, self._incoming.names, is_real=self._behaviour.links)
        return problems

    def _staged(self, stage: Directory, write: Write) -> Staged:
        path, old = write.path, write.replaces
        permissions = None
        if old is not None and old.kind is Kind.FILE and self._behaviour.executable:
            permissions = unpack(self._stamps[old.location]).mode & 0o777
        return Staged(
            path,
            stage.path(self._spelled[path]),
            self._incoming.manifest.files[path],
            self._incoming.conversions[path],
            write.executable,
            permissions,
        )

    def _changed_since_the_plan(self) -> Iterator[Problem]:
        changes = self._changes
        doomed = changes.doomed() | {found.location for found, _mode in changes.modes}
        for location, packed in self._stamps.items():
            is_directory = stat.S_ISDIR(unpack(packed).mode)
            if is_directory or location in doomed:
                try:
                    now = os.lstat(self._directory.path(location))
                except (FileNotFoundError, NotADirectoryError):
                    now = None
                if now is None or not (
                    stat.S_ISDIR(now.st_mode) if is_directory else stamp(now) == packed
                ):
                    yield _stale(location.decode("utf-8", "surrogateescape"))
        for path, location in self._arrivals():
            if path not in self._incoming.found and os.path.lexists(self._directory.path(location)):
                yield _stale(path)

    def _arrivals(self) -> Iterator[tuple[str, bytes]]:
        """List where each new entry of an existing directory goes; a directory arrives whole."""
        changes, found = self._changes, self._incoming.found
        new = set(changes.new_directories)
        for path in [*changes.new_directories, *(w.path for w in changes.writes if not w.replaces)]:
            above = parent(path)
            if above not in new:
                yield path, beneath(found[above].location if above else b"", self._raw(path))

    def _change_the_tree(self, stage: Directory) -> None:
        changes, tree = self._changes, self._directory
        # FUSE remembers each spelling by itself, so an entry goes under the one that comes next.
        aliases = {
            found.location: beneath(found.location.rpartition(b"/")[0], self._raw(path))
            for path, found in self._incoming.found.items()
            if found.is_alias and not found.is_half_renamed
        }
        for location, path in changes.deletes.items():
            with _about(path):
                delete(tree.path(aliases.get(location, location)))
        for location in sorted(changes.old_directories, reverse=True):
            remove_if_empty(tree.path(aliases.get(location, location)))
        for path, location in self._arrivals():
            with _about(path):
                place(stage.path(self._spelled[path]), tree.path(location), replace=False)
        for path, _executable, old in changes.writes:
            if old is not None:
                with _about(path):
                    place(stage.path(self._spelled[path]), tree.path(old.location), replace=True)
        for found, executable in changes.modes:
            mode = unpack(self._stamps[found.location]).mode & 0o777
            os.chmod(tree.path(found.location), with_execute(mode, executable))
        # Deepest first, so that the locations of the rest stay true.
        for found, path in sorted(changes.renames, key=lambda each: each[1], reverse=True):
            with _about(path):
                respell(tree.path(found.location), self._raw(path))

    def _raw(self, path: str) -> bytes:
        return self._spelled[path].rpartition(b"/")[2]


def _stale(path: str) -> Problem:
    message = _("this changed after the checkout was planned")
    return error("file-changed", message, _("run this again when it is at rest"), path)


@contextlib.contextmanager
def _about(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        raise OperationError(os_problem(cause, path)) from cause
