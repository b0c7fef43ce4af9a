"""The bytes of the files that a journal rewrites.

Before anything changes, `N.old` and `N.new` are written for its Nth file. Going forward moves
`N.new` into the tree, and going back `N.old`, so each step is one rename and needs no free space.
"""

import contextlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping

from i18npath._disk import created, sync_directory, sync_file
from i18npath._ids import SHA256
from i18npath.paths import raw_text
from i18npath.problems import (
    OperationError,
    Problem,
    Report,
    _,
    changed_while_read,
    discard,
    error,
    visible,
    warning,
)
from i18npath.worktree._checkout._moving import place
from i18npath.worktree._directory import Directory, mode_of, status_of
from i18npath.worktree._edits._journal import Journal
from i18npath.worktree._edits._steps import RealDirectories, replace_owned


def digest_of(chunks: Iterable[bytes]) -> bytes:
    """Name a content as a journal does."""
    return SHA256.id_of_chunks(chunks).encode()


class KeptContents:
    """`home` is the location of the kept files."""

    def __init__(self, directory: Directory, home: bytes, journal: Journal) -> None:
        self._directory = directory
        self._home = home
        self._journal = journal

    def fill(self, contents: Mapping[bytes, Iterable[bytes]], temporary: bytes) -> None:
        """Keep each file's present and new bytes, if they are still those of the journal."""
        draft = os.path.join(temporary, b"files")
        os.mkdir(draft, 0o700)  # The files may be private ones.
        for number, (location, edit) in enumerate(self._journal.contents.items(), 1):
            old, new = (os.path.join(draft, b"%d.%s" % (number, end)) for end in (b"old", b"new"))
            found = _written(old, self._directory.chunks(location))
            if found != edit.before or _written(new, contents[location]) != edit.after:
                raise OperationError(changed_while_read(raw_text(location)))
            for kept in (old, new):
                _copy_metadata(self._directory.path(location), kept)
        sync_directory(draft)
        os.rename(draft, self._directory.path(self._home))

    def swap(self, report: Report) -> None:
        above = set()
        for location, kept, seen in self.pending(report):
            source, target = self._directory.path(kept), self._directory.path(location)
            if _stamp(target) != seen:
                raise OperationError(self._edited(location, kept))
            os.utime(source)  # Build tools must see that the file has changed.
            if seen:
                replace_owned(source, target)
            else:
                above |= _made_directories(os.path.dirname(target))
                place(source, target, replace=False)
            above.add(os.path.dirname(target))
        for each in above:
            sync_directory(each)

    def pending(self, report: Report = discard) -> list[tuple[bytes, bytes, object]]:
        """List each file that is yet to be replaced, its replacement and its present stamp.

        A later edit raises, so that nothing starts which could not be finished.
        """
        directory, goes_back = self._directory, self._journal.is_reversed
        real, pending, refusals = RealDirectories(directory), [], []
        for number, (location, edit) in enumerate(self._journal.contents.items(), 1):
            new = b"%s/%d.new" % (self._home, number)
            kept = b"%s/%d.old" % (self._home, number) if goes_back else new
            is_reachable = location.rpartition(b"/")[0] in real
            seen = _stamp(directory.path(location)) if is_reachable else None
            found = self._digest(location) if seen else None
            if found == edit.after:
                continue
            if found != edit.before:
                if not mode_of(directory, kept) or (goes_back and mode_of(directory, new)):
                    continue  # It was edited after this step, or was never converted.
                if seen:
                    refusals.append(self._edited(location, kept))
                    continue
                if goes_back and not is_reachable and self._is_barred(location, real):
                    refusals.append(_barred(location))
                    continue
                report(_missing(location, goes_back))
                if not goes_back:
                    continue
            if self._home not in real or self._digest(kept) != edit.after:
                refusals.append(self._lost(location, kept))
            pending.append((location, kept, seen))
        if refusals:
            raise OperationError(*refusals)
        return pending

    def _is_barred(self, location: bytes, real: RealDirectories) -> bool:
        """Say whether a file or a link stands where one of its directories was."""
        while (above := location.rpartition(b"/")[0]) not in real:
            location = above
        return bool(mode_of(self._directory, location))

    def _digest(self, location: bytes) -> bytes | None:
        is_file = stat.S_ISREG(mode_of(self._directory, location))
        return digest_of(self._directory.chunks(location)) if is_file else None

    def _edited(self, location: bytes, kept: bytes) -> Problem:
        if self._journal.is_reversed:
            message = _("the file was edited after it was converted, and undoing would lose that")
            hint = _("move it away, then run this again; its original is {path}")
        else:
            message = _("the file was edited while the conversion was unfinished")
            hint = _("run `i18npath convert --undo`, which keeps the edit, then convert again")
        hint = hint.format(path=visible(kept))
        return error("edited-since", message, hint, raw_text(location))

    def _lost(self, location: bytes, kept: bytes) -> Problem:
        message = _("the copy of {path} is missing or damaged").format(path=visible(location))
        hint = _("restore it from a backup, or delete the journal and keep the files as they are")
        return error("damaged-journal", message, hint, raw_text(kept))


def _missing(location: bytes, is_put_back: bool) -> Problem:
    message = _("the file is gone, so it is skipped")
    hint = _("if the file was moved, convert it where it is now")
    if is_put_back:
        message, hint = _("the file was gone, so its original is put back"), _("delete it again")
    return warning("file-gone", message, hint, raw_text(location))


def _barred(location: bytes) -> Problem:
    message = _("its original cannot be put back, because a directory above it is no longer one")
    hint = _("move away what took that directory's place, then run this again")
    return error("edited-since", message, hint, raw_text(location))


def _made_directories(path: bytes) -> set[bytes]:
    """Make a directory and those above it. Return the directories that gained an entry."""
    changed, each = set(), path
    while not os.path.isdir(each):
        changed.add(each := os.path.dirname(each))
    os.makedirs(path, exist_ok=True)
    return changed


def _written(path: bytes, chunks: Iterable[bytes]) -> bytes:
    with created(path, 0o600) as file:

        def passed() -> Iterator[bytes]:
            for chunk in chunks:
                file.write(chunk)
                yield chunk

        digest = digest_of(passed())
        file.flush()
        sync_file(file.fileno())
    return digest


def _copy_metadata(source: bytes, target: bytes) -> None:
    """Carry over the mode, and with it access lists and extended attributes where there are any."""
    with contextlib.suppress(PermissionError):  # Some file systems have no modes to set.
        shutil.copystat(source, target)


def _stamp(path: bytes) -> object:
    status = status_of(path)
    return status and (status.st_ino, status.st_size, status.st_mtime_ns)
