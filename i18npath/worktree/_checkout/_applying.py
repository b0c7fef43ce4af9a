"""Carry out a checkout: write everything aside, look at the tree once more, then move."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import attrs

from i18npath._kernel import stamp, unpack
from i18npath.paths import parent
from i18npath.pipeline import BatchStore, Changes, Kind, ManifestText, Side, Write, beneath
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    Report,
    _,
    error,
    has_errors,
    in_order,
    send,
)
from i18npath.worktree._checkout._moving import about, delete, place, remove_if_empty, respell
from i18npath.worktree._checkout._staging import Staged, stage_files, stage_link, with_execute
from i18npath.worktree._directory import Directory, own_errors, status_of
from i18npath.worktree._setup import Setup
from i18npath.worktree._state._probe import Behaviour
from i18npath.worktree._state._record import (
    TreeState,
    UnfinishedCheckout,
    base_text,
    has_moved_on,
    save_state,
)
from i18npath.worktree._state._workspace import provisional


@attrs.frozen
class CheckoutPlan:
    """The paths that a checkout would write and delete, and all that speaks against it."""

    problems: tuple[Problem, ...]
    writes: tuple[str, ...]
    deletes: tuple[str, ...]
    _apply: Callable[[Report | None], None] = attrs.field(repr=False, eq=False)

    @property
    def ok(self) -> bool:
        return not has_errors(self.problems)

    def apply(self, report: Report | None = None) -> None:
        """Carry the plan out; warnings about contents go to `report`.

        `InputError` means that the tree is untouched: the plan had errors, a content could not be
        converted, or a file has changed since the plan was made. After `OperationError` each file
        is wholly old or wholly new, and a new plan finishes the job.
        """
        if not self.ok:
            raise InputError(*self.problems)
        self._apply(report)


class Application(NamedTuple):
    """What planning found. `state` is what the tree remembered then."""

    setup: Setup
    store: BatchStore
    state: TreeState | None
    incoming: Side
    spelled: Mapping[str, bytes]
    changes: Changes
    stamps: Mapping[bytes, bytes]
    behaviour: Behaviour

    def run(self, report: Report | None) -> None:
        directory = self.setup.directory
        with own_errors(), provisional(directory, keep=True), self.setup.workspace() as temporary:
            if has_moved_on(directory, self.state):
                raise InputError(_stale(""))
            stage = Directory(temporary)
            problems = in_order(self._stage(stage))
            if has_errors(problems):
                raise InputError(*problems)
            if stale := in_order(self._changed_since_the_plan()):
                raise InputError(*stale)
            send(problems, report)
            with self._recorded():
                self._change_the_tree(stage)

    @contextlib.contextmanager
    def _recorded(self) -> Iterator[None]:
        """Mark the tree as half done meanwhile: its files may not match its attribute files."""
        directory, settings = self.setup.directory, self.setup.settings
        if not self.setup.remember and self.state is None:
            yield
            return
        text, store = base_text(self.incoming.manifest), self.setup.store_name(self.store.path)
        old = self.state or TreeState(settings, self.behaviour, None, store)
        this = UnfinishedCheckout(text, settings._replace(attributes=None, only=None))
        begun = (*(each for each in old.unfinished if each != this), this)
        self._hold(text, alone=False)
        save_state(directory, TreeState(old.settings, old.behaviour, old.base_text, store, begun))
        yield
        save_state(directory, TreeState(settings, self.behaviour, text, store))
        self._hold(text, alone=True)

    def _hold(self, text: bytes, *, alone: bool) -> None:
        """A store that cannot be written, such as one on a DVD, must still serve a checkout."""
        base = ManifestText(self.setup.settings.hash.id_of(text), text)
        with contextlib.suppress(OperationError):
            self.store.hold(self.setup.directory.root, base, alone=alone)

    def _stage(self, stage: Directory) -> list[Problem]:
        """Links come last, so that nothing can be written through one."""
        changes, manifest = self.changes, self.incoming.manifest
        needed = {""}
        for path in {*changes.new_directories, *(parent(write.path) for write in changes.writes)}:
            while path not in needed:
                needed.add(path)
                path = parent(path)
        for path in sorted(needed - {""}):
            with about(path):
                os.mkdir(stage.path(self.spelled[path]))
        writes = [write for write in changes.writes if not manifest.is_link(write.path)]
        workers, ids = self.setup.workers, [manifest.files[write.path] for write in writes]
        workers.begin("write", self.store.total_size(ids) if workers.progress else None)
        files = (self._staged(stage, write) for write in writes)
        conversions = [self.incoming.conversions[write.path] for write in writes]
        problems = stage_files(files, conversions, self.store, workers)
        for link in (self._staged(stage, w) for w in changes.writes if manifest.is_link(w.path)):
            problems += stage_link(
                link, self.store.plain, self.incoming.names, is_real=self.behaviour.links
            )
        return problems

    def _staged(self, stage: Directory, write: Write) -> Staged:
        path, old = write.path, write.replaces
        permissions = None
        if old is not None and old.kind is Kind.FILE and self.behaviour.executable:
            permissions = unpack(self.stamps[old.location]).mode & 0o777
        return Staged(
            path,
            stage.path(self.spelled[path]),
            self.incoming.manifest.files[path],
            self.incoming.conversions[path],
            write.executable,
            permissions,
        )

    def _changed_since_the_plan(self) -> Iterator[Problem]:
        changes = self.changes
        doomed = changes.doomed() | {found.location for found, _mode in changes.modes}
        for location, packed in self.stamps.items():
            is_directory = stat.S_ISDIR(unpack(packed).mode)
            if is_directory or location in doomed:
                now = status_of(self.setup.directory.path(location))
                if now is None or not (
                    stat.S_ISDIR(now.st_mode) if is_directory else stamp(now) == packed
                ):
                    yield _stale(location.decode("utf-8", "surrogateescape"))
        for path, location in self._arrivals():
            if path not in self.incoming.found and os.path.lexists(
                self.setup.directory.path(location)
            ):
                yield _stale(path)

    def _arrivals(self) -> Iterator[tuple[str, bytes]]:
        """List where each new entry of an existing directory goes; a directory arrives whole."""
        changes, found = self.changes, self.incoming.found
        new = set(changes.new_directories)
        for path in [*changes.new_directories, *(w.path for w in changes.writes if not w.replaces)]:
            above = parent(path)
            if above not in new:
                yield path, beneath(found[above].location if above else b"", self._raw(path))

    def _change_the_tree(self, stage: Directory) -> None:
        changes, tree = self.changes, self.setup.directory
        # FUSE remembers each spelling by itself, so an entry goes under the one that comes next.
        aliases = {
            found.location: beneath(found.location.rpartition(b"/")[0], self._raw(path))
            for path, found in self.incoming.found.items()
            if found.is_alias and not found.is_half_renamed
        }
        for location, path in changes.deletes.items():
            with about(path):
                delete(tree.path(aliases.get(location, location)))
        for location in sorted(changes.old_directories, reverse=True):
            remove_if_empty(tree.path(aliases.get(location, location)))
        for path, location in self._arrivals():
            with about(path):
                place(stage.path(self.spelled[path]), tree.path(location), replace=False)
        for path, _executable, old in changes.writes:
            if old is not None:
                with about(path):
                    place(stage.path(self.spelled[path]), tree.path(old.location), replace=True)
        for found, executable in changes.modes:
            mode = unpack(self.stamps[found.location]).mode & 0o777
            os.chmod(tree.path(found.location), with_execute(mode, executable))
        # Deepest first, so that the locations of the rest stay true.
        for found, path in sorted(changes.renames, key=lambda each: each[1], reverse=True):
            with about(path):
                respell(tree.path(found.location), self._raw(path))

    def _raw(self, path: str) -> bytes:
        return self.spelled[path].rpartition(b"/")[2]


def _stale(path: str) -> Problem:
    message = _("this changed after the checkout was planned")
    return error("file-changed", message, _("run this again when it is at rest"), path)
