"""Carry out a journal. Each step is atomic, and is skipped if the disk shows that it is done."""

import contextlib
import os
import stat

import attrs

from i18npath._disk import write_atomically
from i18npath.attributes import MT_ATTRS
from i18npath.paths import raw_text
from i18npath.pipeline import beneath
from i18npath.portability import Moves
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    Report,
    _,
    discard,
    error,
    located,
    warning,
)
from i18npath.worktree._checkout._moving import place
from i18npath.worktree._directory import Directory, mode_of, read_plain_file
from i18npath.worktree._edits._journal import Edit, Journal, NameCharset
from i18npath.worktree._state._record import load_state, save_state


def carry_out(directory: Directory, journal: Journal, temporary: bytes, report: Report) -> None:
    moves = journal.moves
    pending = pending_renames(directory, moves, report)
    # What takes space comes first, so that a full disk stops us before any name has changed.
    _rewrite_attributes(directory, journal, temporary)
    if journal.charsets:
        _remember_charset(directory, *journal.charsets)
    for old, new in reversed(pending):
        if mode_of(directory, new):
            raise OperationError(_blocked(old, new))
        os.rename(directory.path(old), directory.path(new))
    real = RealDirectories(directory)
    for location, edit in journal.links.items():
        if (link := moves.moved(location)).rpartition(b"/")[0] in real:
            _retarget(directory, link, edit, temporary)


def pending_renames(
    directory: Directory, moves: Moves, report: Report = discard
) -> list[tuple[bytes, bytes]]:
    """List what is yet to be renamed, parents first, by where it is now. Never overwrite."""
    done: dict[bytes, bytes] = {}
    so_far, real = Moves(done), RealDirectories(directory)
    pending, blocked = [], []
    for location, name in sorted(moves.names.items()):
        head, _slash, raw = location.rpartition(b"/")
        parent = so_far.moved(head)
        old, new = beneath(parent, raw), beneath(parent, name)
        has_old, has_new = (parent in real and mode_of(directory, each) for each in (old, new))
        if has_old and has_new:
            blocked.append(_blocked(old, new))
        elif has_old:
            pending.append((old, new))
        elif has_new:
            done[location] = name
        else:
            message = _("neither name is there any more, so this rename is skipped")
            hint = _("if the file was moved, rename it by hand")
            report(warning("rename-skipped", message, hint, raw_text(old), raw_text(new)))
    if blocked:
        raise OperationError(*blocked)
    return pending


class RealDirectories:
    """Holds the locations that are directories, and are reached through no link."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._known = {b"": True}

    def __contains__(self, location: bytes) -> bool:
        missing = []
        while location not in self._known:
            missing.append(location)
            location = location.rpartition(b"/")[0]
        is_real = self._known[location]
        for each in reversed(missing):
            is_real = self._known[each] = is_real and stat.S_ISDIR(mode_of(self._directory, each))
        return is_real


def _rewrite_attributes(directory: Directory, journal: Journal, temporary: bytes) -> None:
    data = read_plain_file(directory, MT_ATTRS.encode())
    try:
        if data is None or (rewritten := journal.rewritten_attributes(data)) == data:
            return
    except InputError as cause:
        raise OperationError(*located(cause.problems, MT_ATTRS)) from None
    target, staged = directory.path(MT_ATTRS.encode()), os.path.join(temporary, b"attributes")
    write_atomically(staged, [rewritten], durable=True)
    replace_owned(staged, target)


def _retarget(directory: Directory, link: bytes, edit: Edit, temporary: bytes) -> None:
    path = directory.path(link)
    if stat.S_ISLNK(mode_of(directory, link)) and os.readlink(path) == edit.before:
        staged = os.path.join(temporary, b"link")
        os.symlink(edit.after, staged)
        replace_owned(staged, path)


def replace_owned(staged: bytes, target: bytes) -> None:
    """Put a file or link in the place of another, with that one's owner and mode."""
    status = os.lstat(target)
    if hasattr(os, "lchown"):
        with contextlib.suppress(OSError):  # Only root can give a file away.
            os.lchown(staged, status.st_uid, status.st_gid)
    if stat.S_ISREG(status.st_mode) and os.lstat(staged).st_mode != status.st_mode:
        os.chmod(staged, stat.S_IMODE(status.st_mode))
    place(staged, target, replace=True)
    if os.path.lexists(staged):
        os.unlink(staged)  # It was copied, because the target is on another mount.


def _remember_charset(directory: Directory, before: NameCharset, after: NameCharset) -> None:
    state = load_state(directory)
    if state is not None and state.settings.environment.name_charset.name == before.name:
        environment = attrs.evolve(
            state.settings.environment, name_charset=after.name, names_from_locale=after.from_locale
        )
        state.settings = state.settings._replace(environment=environment)
        save_state(directory, state)


def _blocked(old: bytes, new: bytes) -> Problem:
    message = _("the first cannot be renamed, because the second exists")
    hint = _("move one of them away, then run this again")
    return error("rename-blocked", message, hint, raw_text(old), raw_text(new))
