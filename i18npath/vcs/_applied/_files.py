"""A file's way into a host and out of it. It may be refused on the way in, never on the way out."""

import functools
from collections.abc import Iterable, Sequence

from i18npath._evidence import History, Readings, Text, was_converted, written
from i18npath.charsets import UTF_8, Charset
from i18npath.contents import same_external_form
from i18npath.problems import InputError, Problem, Report, _, located, send, warning
from i18npath.vcs._applied._host import Host, TrackedFiles
from i18npath.vcs._applied._intake import Intake, take_in
from i18npath.vcs._applied._record import Utf8Files, load_applied
from i18npath.vcs._applied._rules import TreeRules
from i18npath.vcs._disk import kept, regular_file


class WorkingFiles:
    """`wanted` are the rules on disk now. Make another of these when they or the record change.

    A content must be readable more than once.
    """

    def __init__(self, host: Host, wanted: TreeRules) -> None:
        self.host, self.wanted = host, wanted
        self.record = record = load_applied(host.directory)
        is_applied = wanted.are(record.files, record.environment)
        self.applied = wanted if is_applied else host.rules(record.files, record.environment)
        self.utf8_files = Utf8Files(host.directory)
        self.keep = functools.partial(kept, directory=host.directory.parent)

    def to_internal(
        self, path: bytes, content: Iterable[bytes], report: Report, given: Sequence[Text] = ()
    ) -> Iterable[bytes]:
        return self.intake(path, content, report, given).chunks

    def intake(
        self, path: bytes, content: Iterable[bytes], report: Report, given: Sequence[Text] = ()
    ) -> Intake:
        """`given` are texts that the host has written there, but does not list yet."""
        try:
            found = take_in(self, path, self.history(path, content, given), may_adopt=not given)
        except InputError as refusal:
            raise InputError(*located(refusal.problems, self.applied.name(path))) from None
        send(located(found.problems, self.applied.name(path)), report)
        return found

    def to_external(self, path: bytes, stored: Iterable[bytes], report: Report) -> Iterable[bytes]:
        rule = self.applied.conversion(path)
        chunks, reason = written(stored, rule, self.keep)
        if reason:
            self.utf8_files.add(path)
        is_raw = chunks is stored and not was_converted(stored, rule)
        # Rules that are about to give way have nothing to complain of.
        if (reason or is_raw) and same_external_form(rule, self.wanted.conversion(path)):
            problem = left_as_utf8(reason) if reason else self._left_as_stored()
            send(located([problem], self.applied.name(path)), report)
        return chunks

    def history(self, path: bytes, content: Iterable[bytes], given: Sequence[Text] = ()) -> History:
        stored, coming = [*self.host.stored(path), *given], self.wanted.conversion(path)
        is_stale = not same_external_form(self.applied.conversion(path), coming)
        doubts = self.record.doubts.get(path, frozenset())
        if self.record.doubts and not any(any(text.chunks) for text in stored):
            doubts |= self._doubts_of_vanished
        return History(
            Readings(content, self.keep, self.host.hash_name),
            stored,
            self._tree,
            coming if is_stale else None,
            None if is_stale else self.record.accepted.get(path),
            doubts,
            path in self.utf8_files,
        )

    def is_first_rule(self, path: bytes) -> bool:
        """Say whether the revision that the work tree is on has another rule for the file."""
        old, new = self.committed.conversion(path), self.wanted.conversion(path)
        return (old.charset, old.lineend) != (new.charset, new.lineend)

    def _left_as_stored(self) -> Problem:
        message = _("the file was stored without conversion, and was written as it is")
        hint = _("to convert it, run `{sync}` and commit").format(sync=self.host.remedies.sync)
        return warning("stored-unconverted", message, hint)

    @functools.cached_property
    def charsets(self) -> frozenset[Charset]:
        """All that a file here may have been written in."""
        return self.record.charsets | self.applied.charsets | self.wanted.charsets | {UTF_8}

    @functools.cached_property
    def committed(self) -> TreeRules:
        return self.host.committed_rules()

    @functools.cached_property
    def _tree(self) -> TrackedFiles:
        return TrackedFiles(self.host, self.applied, self.charsets)

    @functools.cached_property
    def _doubts_of_vanished(self) -> frozenset[Charset]:
        """A file with no stored text may be a doubtful one under a new name."""
        doubts = self.record.doubts
        gone = (doubts[path] for path in doubts if regular_file(self.host.root, path) is None)
        return frozenset[Charset]().union(*gone)


def left_as_utf8(reason: Problem) -> Problem:
    message = _("{reason}, so the file was written as UTF-8").format(reason=reason.message)
    hint = _("save it in either charset; it goes back to its own once a commit makes it fit")
    return warning("written-as-utf8", message, hint, line=reason.line)
