"""The filter: git's `clean` and `smudge`, under the work tree's applied rules."""

import contextlib
import functools
import os
import stat
import time
from collections.abc import Iterable, Iterator
from typing import IO

import attrs

from i18npath._evidence import Text, text_of, untangled
from i18npath.attributes import MT_ATTRS
from i18npath.paths import exact_text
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
from i18npath.vcs._applied import RECORD_FILE, RULES_PATH, Intake, WorkingFiles, load_applied
from i18npath.vcs._disk import chunks_of, kept, regular_file
from i18npath.vcs._git._protocol import Channel, Request
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._running import merged_heads
from i18npath.vcs._git._shortcuts import CARRIED, RESTORED, note_checked, note_text, noted_texts
from i18npath.vcs._git._sides import Sides
from i18npath.vcs._git._work_tree import GitWorkTree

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
                    send(located(found, exact_text(request.path)), report)
                    channel.refuse()
                    continue
                # Git has removed the old file. As it is stored, the new one can be read back.
                send(located(map(as_warning, found), exact_text(request.path)), report)
                result = content
            channel.answer(result)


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
        self._is_checking_out = False
        self._sides = Sides(repository, report)
        # Git reads back files that it has just written, before the index on disk knows them.
        self._written: dict[bytes, bytes] = {}
        # The entry that the latest smudge has replaced there, if any.
        self._overwritten: dict[bytes, bytes] = {}
        # For a file that was written untangled: the id of its bytes, and what git gave us.
        self._tangled: dict[bytes, tuple[bytes, Iterable[bytes]]] = {}
        # For a file whose charset was in doubt: the id of the bytes that we gave git for it.
        self._renewed: dict[bytes, bytes] = {}
        self._tree = GitWorkTree(repository)
        self._files: WorkingFiles

    def close(self) -> None:
        self._sides.release()
        self._tree.blobs.close()
        if self._renewed:
            with contextlib.suppress(I18nPathError, OSError):  # At worst, the user is asked.
                self._end_doubts()

    def _end_doubts(self) -> None:
        """No hook follows `reset` or `stash`, but a file that git has written anew is certain."""
        record = load_applied(self.repository.directory)
        doubts = dict(record.doubts)
        for path, id in self._renewed.items():
            place = regular_file(self.repository.root, path)
            if place and self._id(chunks_of(place)) == id:
                doubts.pop(path, None)
        if doubts != record.doubts and record.files == self._files.record.files:
            attrs.evolve(record, doubts=doubts).save(self.repository.directory)

    def convert(self, request: Request, content: Iterable[bytes]) -> Iterable[bytes]:
        # While git writes one blob after another, only the record decides their bytes.
        is_run = request.blob and self._is_checking_out
        if not (is_run and _stamp(self._watched[0]) == self._stamps[0]):
            self._refresh()
        self._is_checking_out = bool(request.blob) and request.path != RULES_PATH
        if (side := self._sides.side(request, content, self._tree, self._files)) is not None:
            # That smudge never reached the disk, so the file must not be read back as its text.
            del self._written[request.path]
            self._written |= self._overwritten
            return side
        if request.command == b"clean":
            return self._clean(request.path, content)
        return self._smudge(request.path, content, request.blob)

    def _clean(self, path: bytes, content: Iterable[bytes]) -> Iterable[bytes]:
        # `git am` has staged what it gave us, and stops if the file does not read back as that.
        if (known := self._tangled.get(path)) and known[0] == self._id(content):
            return known[1]
        intake = self._intake(path, content)
        if intake.is_plain:
            note_checked(self.repository.directory, path, intake.id)
        return intake.chunks

    def _smudge(self, path: bytes, content: Iterable[bytes], blob: bytes | None) -> Iterable[bytes]:
        files, sides = self._files, self._sides
        self._tangled.pop(path, None)
        self._overwritten = {path: self._written[path]} if path in self._written else {}
        self._written[path] = blob or self._id(content)
        if path in sides.carried:
            note_text(self.repository.directory / CARRIED, path, self._written[path])
        if blob:
            sides.placed[path] = blob
            if path in sides.unruled:
                from i18npath.vcs._git._conflicts import tidied

                sides.unruled.remove(path)
                content = [tidied(b"".join(content))]
                self._written[path] = self._id(content)
            result = files.to_external(path, content, self._report)
            may_be_raw = result is content or any(b"\r" in chunk for chunk in content)
            if path in files.record.accepted or (may_be_raw and files.is_first_rule(path)):
                note_text(self.repository.directory / RESTORED, path, blob)
            if path in files.record.doubts:
                self._renewed[path] = self._id(result)
            return result
        problems: list[Problem] = []
        # `git apply` may have put lines in the file's own charset into its UTF-8 text.
        whole = untangled(content, files.applied.conversion(path), self._versions(path))
        result = files.to_external(path, [whole] if whole else content, problems.append)
        if whole:
            self._tangled[path] = self._id(result), content
        sides.hold(path, content, result, problems)
        return result

    def _intake(self, path: bytes, content: Iterable[bytes]) -> Intake:
        """Never refuse HEAD's own text, which a failed merge must find clean as well."""
        given = [Text(self._written[path], ())] if path in self._written else []
        if path in self._restored:
            given += (text for text in self._tree.stored(path) if text.id == self._restored[path])
        try:
            return self._files.intake(path, content, self._report, given)
        except InputError:
            if committed := self._tree.committed(path):
                with contextlib.suppress(InputError):
                    intake = self._files.intake(path, content, discard, [*given, committed])
                    if intake.id == committed.id:
                        return intake
            raise

    @functools.cached_property
    def _restored(self) -> dict[bytes, bytes]:
        """`merge` and `switch -m` have one git reset the tree, and another put the edits back.

        That one must find the tree clean, even in an adoption. After a merge that has failed,
        nothing else refers to the stash that holds them.
        """
        noted = noted_texts(self.repository.directory / RESTORED)
        return noted if noted and (merged_heads() or self._sides.has_stashed_to_switch) else {}

    def _versions(self, path: bytes) -> Iterator[Iterable[bytes]]:
        """The index is read only if these are asked for."""
        yield from (text.chunks for text in self._tree.stored(path))

    def _refresh(self) -> None:
        """One filter lasts a whole rebase, during which all of these change."""
        stamps = list(map(_stamp, self._watched))
        if stamps != self._stamps:
            self._tree.blobs.close()
            self._sides.refresh()
            tree = self._tree = GitWorkTree(self.repository)
            is_same = stamps[:2] == self._stamps[:2]
            self._renewed = self._renewed if stamps[:1] == self._stamps[:1] else {}
            wanted = self._files.wanted if is_same else tree.wanted()
            self._files, self._stamps = WorkingFiles(tree, wanted), stamps

    def _id(self, content: Iterable[bytes]) -> bytes:
        return text_of(content, self.repository.hash_name).id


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
