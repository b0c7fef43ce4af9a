"""The filter: git's `clean` and `smudge`, under the work tree's applied rules."""

import contextlib
import os
import stat
import time
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, NamedTuple

from i18npath._evidence import Text, text_of, untangled
from i18npath.attributes import MT_ATTRS
from i18npath.problems import (
    I18nPathError,
    InputError,
    Problem,
    Report,
    as_warning,
    discard,
    located,
    os_problem,
    send,
)
from i18npath.vcs._applied import RECORD_FILE, WorkingFiles
from i18npath.vcs._applied._intake import Intake
from i18npath.vcs._disk import file_status, kept
from i18npath.vcs._git._protocol import Channel, Request
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._shortcuts import note_checked
from i18npath.vcs._git._work_tree import GitWorkTree

if TYPE_CHECKING:
    from i18npath.vcs._git._merging import Merge

_TAIL = 16 << 10
_FRESH_SECONDS = 2


def serve(incoming: IO[bytes], outgoing: IO[bytes], report: Report) -> None:
    """Answer git until it hangs up. The filter may be killed at any time."""
    channel, converter = Channel(incoming, outgoing), None
    with contextlib.ExitStack() as stack:
        for request in channel.requests():
            if converter is None:
                converter = stack.enter_context(contextlib.closing(_Converter(report)))
            content = kept(request.content, converter.repository.git_dir)
            try:
                result = converter.convert(request, content)
            except (I18nPathError, OSError) as cause:
                found = [os_problem(cause)] if isinstance(cause, OSError) else cause.problems
                if request.command == b"clean":
                    send(located(found, os.fsdecode(request.path)), report)
                    channel.refuse()
                    continue
                # Git has removed the old file. As it is stored, the new one can be read back.
                send(located(map(as_warning, found), os.fsdecode(request.path)), report)
                result = content
            channel.answer(result)


class _Unplaced(NamedTuple):
    """A smudge that names no blob. Its result may go to the disk, or be one side of a merge.

    To merge, git smudges each side and cleans the result at once. That the file on disk has not
    changed in between tells this from a file that git writes and reads back.
    """

    path: bytes
    stored: Iterable[bytes]
    result: Iterable[bytes]
    status: object
    problems: list[Problem]


class _Converter:
    def __init__(self, report: Report) -> None:
        self.repository = repository = Repository()
        self._report = report
        if repository.is_outdated:
            from i18npath.vcs._git._settings import catch_up

            catch_up(repository)
        places = (repository.directory / RECORD_FILE, repository.root / MT_ATTRS)
        self._watched = list(map(os.fsencode, (*places, repository.index_file)))
        self._stamps: list[object] = []
        self._index: object = None
        self._unplaced: _Unplaced | None = None
        self._merge: Merge | None = None
        # Git reads back files that it has just written, before the index on disk knows them.
        self._written: dict[bytes, bytes] = {}
        # Those of them that are blobs, since the index last changed.
        self._placed: dict[bytes, bytes] = {}
        # For a file that was written untangled: the id of its bytes, and what git gave us.
        self._tangled: dict[bytes, tuple[bytes, Iterable[bytes]]] = {}
        self._tree = GitWorkTree(self.repository)
        self._files: WorkingFiles

    def close(self) -> None:
        send(self._unplaced.problems if self._unplaced else (), self._report)
        self._tree.blobs.close()

    def convert(self, request: Request, content: Iterable[bytes]) -> Iterable[bytes]:
        path, earlier, self._unplaced = request.path, self._unplaced, None
        self._refresh()
        if earlier and self._is_merging(earlier, request, content):
            return self._side_of_merge(path, earlier.stored)
        send(earlier.problems if earlier else (), self._report)
        if request.command == b"clean":
            # `git am` has staged what it gave us, and stops if the file does not read back as that.
            if (known := self._tangled.get(path)) and known[0] == self._id(content):
                return known[1]
            intake = self._intake(path, content)
            if intake.is_plain:
                note_checked(self.repository.directory, path, intake.id)
            return intake.chunks
        self._tangled.pop(path, None)
        self._written[path] = request.blob or self._id(content)
        if request.blob:
            self._placed[path] = request.blob
            return self._files.to_external(path, content, self._report)
        problems: list[Problem] = []
        # `git apply` may have put lines in the file's own charset into its UTF-8 text.
        rule = self._files.applied.conversion(path)
        whole = untangled(content, rule, self._versions(path))
        result = self._files.to_external(path, [whole] if whole else content, problems.append)
        if whole:
            self._tangled[path] = self._id(result), content
        self._unplaced = _Unplaced(path, content, result, self._status(path), problems)
        return result

    def _intake(self, path: bytes, content: Iterable[bytes]) -> Intake:
        """Never refuse HEAD's own text.

        A merge that fails resets the tree, and then puts the edits back from a stash that nothing
        else refers to. A refusal between the two would lose them.
        """
        given = [Text(self._written[path], ())] if path in self._written else []
        try:
            return self._files.intake(path, content, self._report, given)
        except InputError:
            if committed := self._tree.committed(path):
                with contextlib.suppress(InputError):
                    intake = self._files.intake(path, content, discard, [*given, committed])
                    if intake.id == committed.id:
                        return intake
            raise

    def _versions(self, path: bytes) -> Iterator[Iterable[bytes]]:
        """The index is read only if these are asked for."""
        yield from (text.chunks for text in self._tree.stored(path))

    def _is_merging(self, earlier: _Unplaced, request: Request, content: Iterable[bytes]) -> bool:
        return (
            (request.command, request.path) == (b"clean", earlier.path)
            and self._status(earlier.path) == earlier.status
            and self._id(content) == self._id(earlier.result)
        )

    def _side_of_merge(self, path: bytes, stored: Iterable[bytes]) -> Iterable[bytes]:
        from i18npath.vcs._git._merging import Merge

        self._merge = self._merge or Merge(self._tree, self._files, self._report)
        placed = self._placed.get(path)
        ours = (
            [Text(placed, self._tree.blobs.chunks(placed))] if placed else self._tree.stored(path)
        )
        return self._merge.side(path, stored, ours, is_carried=bool(self._placed))

    def _refresh(self) -> None:
        """One filter lasts a whole rebase, during which all of these change."""
        repository = self.repository
        stamps = list(map(_stamp, self._watched))
        if stamps != self._stamps:
            self._tree.blobs.close()
            index = file_status(repository.index_file)
            self._placed = self._placed if index == self._index else {}
            self._index = index
            tree = self._tree = GitWorkTree(repository)
            is_same = stamps[:2] == self._stamps[:2]
            wanted = self._files.wanted if is_same else tree.wanted(repository.environment())
            self._files, self._stamps, self._merge = WorkingFiles(tree, wanted), stamps, None

    def _id(self, content: Iterable[bytes]) -> bytes:
        return text_of(content, self.repository.hash_name).id

    def _status(self, path: bytes) -> object:
        return file_status(os.path.join(os.fsencode(self.repository.root), path))


def _stamp(path: bytes) -> object:
    """A fresh timestamp may yet be given to another version; the index ends with its checksum."""
    try:
        status = os.lstat(path)
        stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        if time.time() - status.st_ctime > _FRESH_SECONDS or not stat.S_ISREG(status.st_mode):
            return stamp
        with open(path, "rb", buffering=0) as file:
            file.seek(max(status.st_size - _TAIL, 0))
            return stamp, file.read(_TAIL)
    except FileNotFoundError:
        return None
