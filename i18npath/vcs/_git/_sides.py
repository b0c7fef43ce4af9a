"""How the filter tells that git is merging, which no request says.

To merge a file, git smudges each side and cleans the result at once. That the file on disk has not
changed in between tells this from a file that git writes and reads back.
"""

import functools
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from i18npath._evidence import Text, text_of
from i18npath.contents import same_external_form
from i18npath.problems import Problem, Report, send
from i18npath.vcs._applied import WorkingFiles
from i18npath.vcs._disk import file_status
from i18npath.vcs._git._protocol import Request
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._work_tree import GitWorkTree

if TYPE_CHECKING:
    from i18npath.vcs._git._merging import Merge


class _Unplaced(NamedTuple):
    """A smudge that names no blob. Its result may go to the disk, or be one side of a merge."""

    path: bytes
    stored: Iterable[bytes]
    result: Iterable[bytes]
    status: object
    problems: list[Problem]


class Sides:
    def __init__(self, repository: Repository, report: Report) -> None:
        self._repository, self._report = repository, report
        self._last: _Unplaced | None = None
        self._index: object = None
        self._merge: Merge | None = None
        self.placed: dict[bytes, bytes] = {}
        """The blobs that git has written since the index last changed."""
        self.carried: set[bytes] = set()
        """The files whose edits `switch -m` is merging into a branch with another rule."""
        self.unruled: set[bytes] = set()
        """The files that any other command is merging where they have no rule."""

    def refresh(self) -> None:
        """Take note that the rules or the index have changed."""
        if (index := file_status(self._repository.index_file)) != self._index:
            self.placed.clear()
        self._index, self._merge = index, None

    def hold(
        self, path: bytes, stored: Iterable[bytes], result: Iterable[bytes], problems: list[Problem]
    ) -> None:
        """Remember a smudge that names no blob. Its warnings count only if it is no side."""
        self._last = _Unplaced(path, stored, result, self._status(path), problems)

    def release(self) -> None:
        if self._last:
            send(self._last.problems, self._report)
            self._last = None

    def side(
        self, request: Request, content: Iterable[bytes], tree: GitWorkTree, files: WorkingFiles
    ) -> Iterable[bytes] | None:
        """Return what git should merge, if this request cleans the smudge that is held."""
        last, path = self._last, request.path
        if not (
            last
            and (request.command, path) == (b"clean", last.path)
            and self._status(path) == last.status
            and text_of(content).id == text_of(last.result).id
        ):
            self.release()
            return None
        from i18npath.vcs._git._merging import Merge

        self._last, self._merge = None, self._merge or Merge(tree, files, self._report)
        placed = self.placed.get(path)
        ours = [Text(placed, tree.blobs.chunks(placed))] if placed else tree.stored(path)
        is_same = same_external_form(files.applied.conversion(path), files.wanted.conversion(path))
        if is_carried := not is_same and (bool(self.placed) or self.has_stashed_to_switch):
            self.carried.add(path)
        elif not files.wanted.named(path):
            self.unruled.add(path)
        return self._merge.side(path, last.stored, ours, is_carried=is_carried)

    @functools.cached_property
    def has_stashed_to_switch(self) -> bool:
        """An older `switch -m` merges after its own checkout, and a newer one applies a stash."""
        return bool(self._repository.resolve("CHECKOUT_AUTOSTASH_HEAD"))

    def _status(self, path: bytes) -> object:
        return file_status(os.path.join(os.fsencode(self._repository.root), path))
