"""The edits that `git switch -m` carries to a branch with other rules, or with none.

Git merges them in the internal form, and the filter writes each result by the rules that are still
applied. It notes those files. So the sync knows their charset, and need not ask about them.
"""

from i18npath._evidence import Text, judge, was_converted, written
from i18npath.charsets import UTF_8, Charset
from i18npath.contents import Conversion, charset_of
from i18npath.problems import Problem, located
from i18npath.vcs._applied import WorkingFiles, left_as_utf8
from i18npath.vcs._disk import chunks_of, regular_file, replace_file
from i18npath.vcs._git._merging import Merge
from i18npath.vcs._git._work_tree import GitWorkTree


class Carried:
    """`stated` is for the sync that comes next, and `restage` for when that is done."""

    def __init__(self, tree: GitWorkTree, files: WorkingFiles, noted: dict[bytes, bytes]) -> None:
        self._tree, self._files, self._merge = tree, files, Merge(tree, files)
        self.stated: dict[bytes, Charset | None] = {}
        self.problems: list[Problem] = []
        self._staged: list[bytes] = []
        for path, id in noted.items():
            self._follow(path, id)

    def restage(self) -> None:
        """After a conflict git leaves the other results staged, and those are in UTF-8."""
        if self._staged:
            self._tree.repository.git("update-index", "--", *self._staged)

    def _follow(self, path: bytes, id: bytes) -> None:
        files, place = self._files, regular_file(self._tree.root, path)
        if place is None:
            return
        history = files.history(path, files.keep(chunks_of(place)), [Text(id, ())])
        way = judge(files.applied.conversion(path), history).conversion
        if way is None or (text := history.readings.under(way)).id != id:
            return
        if not was_converted(text.chunks, Conversion(UTF_8)):
            return
        if files.wanted.named(path):
            self.stated[path] = charset_of(way)
        elif committed := self._tree.committed(path):
            form = self._merge.form_of(path, committed.chunks, text.chunks)
            content, reason = written(text.chunks, form, files.keep)
            replace_file(place, content, scratch=self._tree.directory)
            self.stated[path] = None
            if reason:
                self.problems += located([left_as_utf8(reason)], files.wanted.name(path))
            if [each.id for each in self._tree.stored(path)] == [id] != [committed.id]:
                self._staged.append(path)
