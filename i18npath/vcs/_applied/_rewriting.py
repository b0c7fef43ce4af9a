"""What a sync does to one file. It changes the bytes only where it is sure of the text."""

import enum
import functools
from collections.abc import Iterable, Mapping

import attrs

from i18npath._evidence import (
    Finding,
    History,
    Text,
    explained,
    is_internal,
    judge,
    normalized,
    text_of,
    verdict_on,
    verdict_problem,
    was_converted,
    written,
)
from i18npath.charsets import UTF_8, Charset
from i18npath.contents import NO_CONVERSION, Conversion, is_recoded
from i18npath.paths import exact_text
from i18npath.problems import InputError, Problem, as_warning, changed_while_read, os_problem
from i18npath.vcs._applied._files import WorkingFiles, left_as_utf8
from i18npath.vcs._disk import chunks_of, file_status, regular_file, replace_file
from i18npath.vcs._remedies import already_converted, not_a_file, unsure


class Reach(enum.Enum):
    """Which files follow a change of their rule unasked."""

    UNRECODED = enum.auto()
    """Unchanged ones that were in UTF-8. An edit by hand may mean "I named the wrong charset"."""
    UNCHANGED = enum.auto()
    """All that hold their stored text. An edited one may have been saved in either charset."""
    EDITED = enum.auto()
    """All tracked ones, since the host has changed the rules a moment ago."""


@attrs.define
class Outcome:
    """`touched` are the files whose cached status is void, and `rewritten` those with new bytes.

    `adopted` were stored without conversion, and now show as modified. `doubtful` wait for the
    user's word.
    """

    touched: set[bytes] = attrs.Factory(set)
    rewritten: set[bytes] = attrs.Factory(set)
    adopted: set[bytes] = attrs.Factory(set)
    doubtful: set[bytes] = attrs.Factory(set)
    problems: list[Problem] = attrs.Factory(list)


class FileUpdate:
    """`doubts` starts as the charsets that the file may be in, and ends as those that remain."""

    def __init__(
        self, files: WorkingFiles, path: bytes, doubts: frozenset[Charset], outcome: Outcome
    ) -> None:
        self._files, self._path, self.doubts, self._outcome = files, path, doubts, outcome
        self._old, self._rule = files.applied.conversion(path), files.wanted.conversion(path)
        self._place = files.host.root / exact_text(path)
        self._status_when_read: object = None
        self.vouched: bytes | None = None
        self.problems: list[Problem] = []
        self.is_restated = False

    def run(self, reach: Reach, stated: Mapping[bytes, Charset | None], *, thorough: bool) -> None:
        files, path = self._files, self._path
        try:
            if regular_file(files.host.root, path) is None:
                self.doubts = frozenset()
                files.utf8_files.discard(path)
                self.problems += [not_a_file(files.wanted.name(path))] if path in stated else []
            elif path in stated:
                self._restate(stated[path])
            else:
                self._follow(reach, thorough=thorough)
        except InputError as cause:
            self.problems += cause.problems
        except OSError as cause:
            self.problems.append(os_problem(cause))

    def _follow(self, reach: Reach, *, thorough: bool) -> None:
        history, rule = self._history, self._rule
        is_settled = thorough and not self.doubts and history.has(rule)
        if is_settled and was_converted(history.readings.under(rule).chunks, rule):
            self._files.utf8_files.discard(self._path)
        elif (stored := self._unchanged()) and not (reach is Reach.UNRECODED and self._waits()):
            is_first = self._files.is_first_rule(self._path)
            committed = self._files.committed.conversion(self._path)
            is_lookalike = is_first and committed.charset is None and self._is_lookalike(stored)
            if not is_lookalike:
                self._write(stored.chunks)
            self._settle()
            may_adopt = (thorough or is_first) and self._files.wanted.governs(self._path)
            if is_lookalike or (may_adopt and not is_internal(stored.chunks, rule)):
                self._adopt(stored)
        elif self._may_rewrite_edits(reach) and (text := self._edited_text()) is not None:
            self._write(text)
        else:
            self._leave()

    def _restate(self, charset: Charset | None) -> None:
        """Take the user's word that the file is in `charset`, or else in that of its rule."""
        readings, rule = self._history.readings, self._rule
        ours = reading = readings.under(rule)
        if charset is not None:
            lineend = rule.lineend or self._old.lineend
            reading = readings.under(Conversion(charset, lineend, rule.rule))
            if ours.id and ours.id != reading.id and self._is_converted(ours.id):
                self.problems.append(already_converted(rule))
                reading = ours
        if reading.id is None:
            raise InputError(*reading.problems)
        if reading is ours:
            self._files.utf8_files.discard(self._path)
        else:
            self._write(reading.chunks)
        self.vouched, self.is_restated = reading.id, charset is not None
        self._settle()

    def is_in_the_way(self) -> bool:
        return not self._unchanged() and bool(self._suspects())

    @functools.cached_property
    def _history(self) -> History:
        self._status_when_read = file_status(self._place)
        content = self._files.keep(chunks_of(self._place))
        history = self._files.history(self._path, content)
        return attrs.evolve(history, coming=self._old, vouched=None, doubts=self.doubts)

    def _unchanged(self) -> Text | None:
        """Find the stored text that the file holds, in whichever charset."""
        history = self._history
        if not history.stored:
            return None
        way: Conversion | None = NO_CONVERSION
        if not history.has(NO_CONVERSION):
            way = judge(self._rule, history).conversion
        reading = history.readings.under(way) if way and history.has(way) else None
        return Text(reading.id, reading.chunks) if reading and reading.id else None

    def _waits(self) -> bool:
        is_done = self._history.has(self._rule) or self._history.has(NO_CONVERSION)
        return not is_done and any(charset != UTF_8 for charset in self._suspects())

    def _is_lookalike(self, stored: Text) -> bool:
        """Legacy bytes that are valid UTF-8 by chance show only by fitting their first rule."""
        history, charset = self._history, self._rule.charset
        if not (
            charset and history.has(NO_CONVERSION) and was_converted(stored.chunks, self._rule)
        ):
            return False
        if not verdict_on(stored.chunks, self._rule).conversion:
            return False
        return bool(history.readings.rivals(None, [charset]))

    def _adopt(self, stored: Text) -> None:
        """Vouch for the text that the rule reads, so that the next commit stores that."""
        readings, rule = self._history.readings, self._rule
        if self._path in self._outcome.rewritten:
            readings = self._files.history(self._path, written(stored.chunks, rule)[0]).readings
        verdict, reading = verdict_on(readings.content, rule), readings.under(rule)
        found = [*reading.problems, *filter(None, [verdict_problem(verdict, rule)])]
        if reading.id is None:
            found = [explained(reading.problems[0], verdict, rule, readings.content)]
        elif verdict.conversion and reading.id != stored.id:
            self.vouched = reading.id
            self._outcome.adopted.add(self._path)
        self.problems += map(as_warning, found)

    def _may_rewrite_edits(self, reach: Reach) -> bool:
        """If only the line end has changed, there is no second charset to have saved them in."""
        old, new = self._old, self._rule
        is_same_text = old.charset == new.charset and None not in (old.lineend, new.lineend)
        return reach is Reach.EDITED or is_same_text

    def _edited_text(self) -> Iterable[bytes] | None:
        history, rule = self._history, self._rule
        if not history.stored or self._path in self._files.record.doubts or not self.doubts:
            return None
        if not is_recoded(self._old):
            texts = [history.readings.content, *(text.chunks for text in history.stored)]
            is_utf8 = all(was_converted(text, rule) for text in texts)
            return normalized(texts[0], rule, self._files.keep) if is_utf8 else None
        vouched = self._files.record.accepted.get(self._path)
        before = attrs.evolve(history, coming=None, vouched=vouched, doubts=())
        way = judge(self._old, before).conversion
        reading = history.readings.under(way) if way else None
        return reading.chunks if reading and reading.id else None

    def _leave(self) -> None:
        history = self._history
        if history.given_as_utf8 and not was_converted(history.readings.content, Conversion(UTF_8)):
            self._files.utf8_files.discard(self._path)
        if suspects := self._suspects():
            self._outcome.doubtful.add(self._path)
            question = unsure(suspects, self._rule, self._files.host.remedies)
            self.problems.append(as_warning(question))
        else:
            self.doubts = frozenset()

    def _suspects(self) -> list[Charset]:
        suspects = self._history.readings.rivals(self._rule.charset, self.doubts)
        clear = (Finding.GIVEN_AS_UTF8, Finding.FITS)
        return [] if suspects and judge(self._rule, self._history).finding in clear else suspects

    def _is_converted(self, id: bytes) -> bool:
        """To convert twice would garble the text. But a mistaken `--accept` may be corrected."""
        record = self._files.record
        if id in record.converted:
            return True
        is_stored = self._history.has(self._rule) and record.accepted.get(self._path) != id
        return is_stored and self._rule.charset is not None

    def _write(self, text: Iterable[bytes]) -> None:
        files = self._files
        content, reason = written(text, self._rule, files.keep)
        if reason:
            self.problems += [] if self._history.given_as_utf8 else [left_as_utf8(reason)]
            files.utf8_files.add(self._path)
        if (
            text_of(content, files.host.hash_name).id
            != self._history.readings.under(NO_CONVERSION).id
        ):
            if file_status(self._place) != self._status_when_read:
                raise InputError(changed_while_read())
            replace_file(self._place, content, scratch=files.host.directory)
            self._outcome.rewritten.add(self._path)
        if not reason:
            files.utf8_files.discard(self._path)
        self._settle()

    def _settle(self) -> None:
        self._outcome.touched.add(self._path)
        self.doubts = frozenset()
