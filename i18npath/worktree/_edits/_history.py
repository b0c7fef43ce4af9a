"""The journals in `.i18npath/`, one for each `--apply` of `fix` or `convert`.

The newest is undone first. A journal's file name holds its phase, so that moving on is atomic and
needs no free space. Both commands use the name `fix-N`, which every release looks for.
"""

import enum
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from i18npath._disk import sync_directory, write_atomically
from i18npath.problems import InputError, OperationError, Problem, Report, _, error, located
from i18npath.worktree._directory import Directory, remove_tree
from i18npath.worktree._edits._contents import KeptContents
from i18npath.worktree._edits._journal import (
    MAX_JOURNAL_BYTES,
    Journal,
    format_journal,
    parse_journal,
)
from i18npath.worktree._edits._steps import carry_out, pending_renames
from i18npath.worktree._state._workspace import HOME


class Phase(enum.StrEnum):
    APPLYING = "applying"
    APPLIED = "applied"
    UNDOING = "undoing"


class JournalFile(NamedTuple):
    number: int
    phase: Phase

    @property
    def location(self) -> bytes:
        return HOME + f"/fix-{self.number}.{self.phase}".encode()

    @property
    def kept(self) -> bytes:
        """The directory for the bytes of the files that a conversion rewrites."""
        return HOME + f"/fix-{self.number}.files".encode()


def newest_record(directory: Directory) -> JournalFile | None:
    home = directory.path(HOME)
    names = map(os.fsdecode, os.listdir(home) if os.path.isdir(home) else ())
    found = (re.fullmatch(rf"fix-([1-9][0-9]*)\.({'|'.join(Phase)})", name) for name in names)
    return max((JournalFile(int(each[1]), Phase(each[2])) for each in found if each), default=None)


def unfinished_fix(directory: Directory) -> list[Problem]:
    """Meanwhile `.mt-attrs` may be ahead of the names, so nothing may be committed."""
    record = newest_record(directory)
    if record is None or record.phase is Phase.APPLIED:
        return []
    command = "convert" if os.path.isdir(directory.path(record.kept)) else "fix"
    message = _("`{command}` or its undoing was interrupted, so the tree is only partly changed")
    hint = _("go on with `i18npath {command} --apply`, or go back with `i18npath {command} --undo`")
    return [error("unfinished-fix", message.format(command=command), hint.format(command=command))]


class EditHistory:
    """Needs the tree's `workspace`. `follow` brings others, such as git, in step with a journal
    that the tree has been through; like every step, it may be repeated.
    """

    def __init__(
        self,
        directory: Directory,
        temporary: bytes,
        follow: Callable[[Journal], object],
        report: Report,
    ) -> None:
        self._directory = directory
        self._temporary = temporary
        self._follow = follow
        self._report = report

    def apply(self, journal: Journal, contents: Mapping[bytes, Iterable[bytes]] = {}) -> None:
        """`contents` has the new bytes of the files that the journal rewrites."""
        if half_done := unfinished_fix(self._directory):
            raise OperationError(*half_done)
        pending_renames(self._directory, journal.moves)  # A refusal now leaves nothing to finish.
        newest = newest_record(self._directory)
        record = JournalFile(newest.number + 1 if newest else 1, Phase.APPLYING)
        if os.path.lexists(kept := self._directory.path(record.kept)):
            remove_tree(kept)  # A run was killed before it had a journal.
        if journal.contents:
            self._kept(record, journal).fill(contents, self._temporary)
        staged = os.path.join(self._temporary, b"journal")
        write_atomically(staged, [format_journal(journal)], durable=True)
        self._publish(staged, record)
        self._run(record, journal)

    def finish(self) -> Journal | None:
        """Complete an interrupted fix or undo, if there is one, and return what it did."""
        record = newest_record(self._directory)
        if record is None or record.phase is Phase.APPLIED:
            return None
        journal = self._load(record)
        return self._run(record, journal if record.phase is Phase.APPLYING else journal.reversed())

    def undo(self, command: str) -> Journal:
        """Take back the newest run, which must be `command`'s, and return what that did."""
        record = newest_record(self._directory)
        if record is None:
            message = _("there is nothing to undo")
            hint = _("name the directory that `i18npath {command} --apply` was run on")
            hint = hint.format(command=command)
            raise OperationError(error("nothing-to-undo", message, hint, self._directory.shown))
        journal = self._load(record).reversed()
        if command != (newest := "convert" if journal.contents else "fix"):
            message = _("the newest change was made by `{command}`").format(command=newest)
            hint = _("take that back first, with `i18npath {command} --undo`")
            hint = hint.format(command=newest)
            raise OperationError(error("nothing-to-undo", message, hint, self._directory.shown))
        pending_renames(self._directory, journal.moves)
        self._kept(record, journal).pending()
        return self._run(self._advance(record, Phase.UNDOING), journal)

    def _run(self, record: JournalFile, journal: Journal) -> Journal:
        if journal.contents:
            self._kept(record, journal).swap(self._report)
        carry_out(self._directory, journal, self._temporary, self._report)
        self._follow(journal)
        if record.phase is Phase.APPLYING:
            self._advance(record, Phase.APPLIED)
        else:
            remove_tree(self._directory.path(record.kept))
            os.unlink(self._directory.path(record.location))
            sync_directory(self._directory.path(HOME))
        return journal

    def _kept(self, record: JournalFile, journal: Journal) -> KeptContents:
        return KeptContents(self._directory, record.kept, journal)

    def _advance(self, record: JournalFile, phase: Phase) -> JournalFile:
        advanced = record._replace(phase=phase)
        if advanced != record:
            self._publish(self._directory.path(record.location), advanced)
        return advanced

    def _publish(self, source: bytes, record: JournalFile) -> None:
        os.rename(source, self._directory.path(record.location))
        sync_directory(self._directory.path(HOME))

    def _load(self, record: JournalFile) -> Journal:
        try:
            return parse_journal(self._directory.read(record.location, MAX_JOURNAL_BYTES))
        except InputError as cause:
            shown = os.path.join(self._directory.shown, os.fsdecode(record.location))
            raise OperationError(*located(cause.problems, shown)) from None
