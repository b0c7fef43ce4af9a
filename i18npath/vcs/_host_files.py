"""A host's work tree: each file is read in the form it is in, and kept in the form of its rule."""

import contextlib
import functools
import os
from collections.abc import Collection, Iterable
from typing import Literal

import attrs

from i18npath._ids import SHA1
from i18npath.attributes import MT_ATTRS
from i18npath.charsets import UTF_8, Charset
from i18npath.contents import (
    ATTRIBUTES_FILE,
    NO_CONVERSION,
    Conversion,
    charset_of,
    is_recoded,
    looks_internal,
    same_external_form,
)
from i18npath.problems import InputError, Problem, Report, as_warning, discard, located
from i18npath.vcs._disk import read_regular, rewrite, walk
from i18npath.vcs._host_evidence import form_of, reading
from i18npath.vcs._host_ledger import Ledger, Record
from i18npath.vcs._host_rules import Read, Rules, convert, internal_name
from i18npath.vcs._remedies import Remedies, already_converted, unsure

Choice = Charset | Literal["accept"]
"""The user's word on a file: the charset to convert it from, or that it is as its rule says."""

_MT_ATTRS = MT_ATTRS.encode()


@attrs.define
class Outcome:
    """`changed` lists the paths for which the host's cached status no longer holds."""

    changed: list[bytes] = attrs.Factory(list)
    problems: dict[bytes, tuple[Problem, ...]] = attrs.Factory(dict)


@attrs.define
class WorkingFiles:
    """`before` holds the rules as they were when the host began to change the tree.

    A change of rules that the host makes is followed without asking. One made by hand may mean
    "convert the file" or "I named the wrong charset", so it waits for a `Choice`.
    """

    root: bytes
    ledger: Ledger
    rules: Rules
    stored: Read
    remedies: Remedies
    before: Rules | None = None

    def to_internal(self, path: bytes, data: bytes, report: Report = discard) -> bytes:
        form = self._source(path, data)
        return data if form == NO_CONVERSION else convert(form.to_internal, path, data, report)

    def to_external(self, path: bytes, data: bytes, report: Report) -> bytes:
        """Convert what the host is about to write, and record its form.

        The host may have removed the old file by now, so text that the charset cannot hold
        is written as it is stored, with a warning. Callers refuse beforehand where they can.
        """
        form = self.wanted(path)
        try:
            data = convert(form.to_external, path, data, report)
        except InputError as refusal:
            for problem in refusal.problems:
                report(as_warning(problem))
            form = NO_CONVERSION
        self.record(path, form, data)
        return data

    def wanted(self, path: bytes) -> Conversion:
        """While the rules have errors, every file stays in the form that it is in."""
        record = self.ledger.records.get(path)
        return self.rules.conversion(path) or (record.form if record else NO_CONVERSION)

    def record(self, path: bytes, form: Conversion, data: bytes = b"") -> None:
        is_plain = form == self.rules.conversion(path) == NO_CONVERSION
        if path != _MT_ATTRS and (path in self.ledger.records or not is_plain):
            vouched = _digest(data) if looks_internal([data], form) else None
            self.ledger.put(path, Record(form, vouched))

    def carry(self, source: bytes, path: bytes) -> None:
        """Follow a copy that the host made byte for byte, perhaps to a path with another rule."""
        self.record(path, self._written(source))
        with contextlib.suppress(InputError):  # A commit will say what is wrong.
            self._align(path, None, is_hosts_doing=True)

    def settle(self, paths: Iterable[bytes], choice: Choice | None = None) -> Outcome:
        """Bring files into the form of their rules. One that is refused stays untouched."""
        outcome = Outcome()
        for path in paths:
            record, wanted = self.ledger.records.get(path), self.rules.conversion(path)
            if wanted is None or path == _MT_ATTRS:
                continue
            if choice or not same_external_form(record.form if record else NO_CONVERSION, wanted):
                try:
                    if self._align(path, choice):
                        outcome.changed.append(path)
                except InputError as refusal:
                    outcome.problems[path] = refusal.problems
        return outcome

    def awaits(self, path: bytes, choice: Choice) -> bool:
        """Say whether `choice` answers an open question about a file that nobody named."""
        old, new = charset_of(self._written(path)), charset_of(self.wanted(path))
        return old != new and choice in ("accept", old)

    def note_untracked(self, tracked: Collection[bytes]) -> None:
        """When the host has changed the rules, record those that the other files were under."""
        if self.before is None or self.before.has_files_of(self.rules):
            return
        for path in walk(self.root):
            if path not in tracked and path not in self.ledger.records:
                old = self.before.conversion(path)
                if old and is_recoded(old) and old.charset != self.wanted(path).charset:
                    self.record(path, old)

    def tidy(self, tracked: Collection[bytes]) -> None:
        self.ledger.tidy(
            path
            for path in self.ledger.records
            if path not in tracked and not os.path.lexists(os.path.join(self.root, path))
        )

    def _align(self, path: bytes, choice: Choice | None, *, is_hosts_doing: bool = False) -> bool:
        data = read_regular(self.root, path)
        if data is None or path == _MT_ATTRS:
            return False
        wanted, written = self.wanted(path), self._written(path)
        if isinstance(choice, Charset):
            form = attrs.evolve(written if written.lineend else wanted, charset=choice)
            self._refuse_second_conversion(path, data, form)
        elif choice:
            form = wanted
        else:
            form = self._source(path, data)
        text = convert(form.to_internal, path, data, discard)
        # Any line end reads alike, so the bytes alone do not show that these are the old ones.
        has_old_line_ends = (
            choice != "accept"
            and written.lineend != wanted.lineend
            and (written.lineend is not None or data == self.stored(path))
        )
        if has_old_line_ends or not same_external_form(form, wanted):
            needs_choice = not (choice or is_hosts_doing or self._is_followed(path, written))
            if needs_choice and is_recoded(form) and text != reading(data, wanted):
                raise self._undecided(path, written)
            converted = convert(wanted.to_external, path, text, discard)
            if converted != data:
                rewrite(self.root, path, [converted])
                data = converted
        if isinstance(choice, Charset):
            self.ledger.put(path, Record(wanted, _digest(data)))
        else:
            self.record(path, wanted, data)
        return True

    def _refuse_second_conversion(self, path: bytes, data: bytes, form: Conversion) -> None:
        wanted = self.wanted(path)
        text = reading(data, wanted)
        if text in (None, reading(data, form)) or self._written(path).charset != wanted.charset:
            return
        is_ours = self._is_vouched(path, data) and not looks_internal([data], wanted)
        if is_ours or (wanted.charset and text == self.stored(path)):
            raise InputError(*located([already_converted(wanted)], internal_name(path)))

    def _written(self, path: bytes) -> Conversion:
        if record := self.ledger.records.get(path):
            return record.form
        # We did not write it. The host did, before we were switched on; or else it is new.
        expected = (self.before or self.rules).conversion(path) or NO_CONVERSION
        is_new = expected != NO_CONVERSION and self.stored(path) is None
        return expected if is_new else NO_CONVERSION

    def _source(self, path: bytes, data: bytes) -> Conversion:
        if path == _MT_ATTRS:
            return ATTRIBUTES_FILE
        stored = functools.cache(lambda: self.stored(path))
        if self.rules.conversion(path) is None and stored() is None:
            raise InputError(*self.rules.problems)
        written, wanted = self._written(path), self.wanted(path)
        if is_recoded(written) and self._is_followed(path, written):
            wanted = wanted if same_external_form(written, wanted) else written
        if written.charset == wanted.charset and self._is_vouched(path, data):
            return wanted
        if form := form_of(data, written, wanted, stored):
            return form
        raise self._undecided(path, written)

    def _is_followed(self, path: bytes, written: Conversion) -> bool:
        expected = self.before.conversion(path) if self.before else None
        return expected is not None and expected.charset == written.charset

    def _is_vouched(self, path: bytes, data: bytes) -> bool:
        record = self.ledger.records.get(path)
        return bool(record and record.vouched and record.vouched == _digest(data))

    def _undecided(self, path: bytes, written: Conversion) -> InputError:
        wanted = self.wanted(path)
        suspect = UTF_8 if written.charset == wanted.charset else charset_of(written)
        return InputError(*located([unsure([suspect], wanted, self.remedies)], internal_name(path)))


def _digest(data: bytes) -> str:
    return SHA1.id_of(data)
