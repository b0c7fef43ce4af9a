"""Remembers which external form each file of a host's work tree is in.

Bytes do not tell their charset, and the rules may have changed since a file was written.
"""

import json
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from i18npath._disk import read_record
from i18npath.charsets import LineEnd
from i18npath.contents import Conversion, LineRule
from i18npath.problems import OperationError, Problem, _, error, os_problem
from i18npath.vcs._disk import rewrite

FILE_NAME = b"i18npath-forms"
VERSION = 1
MAX_LINE_BYTES = 1 << 20
_SPARE_LINES = 1000


class Record(NamedTuple):
    form: Conversion
    vouched: str | None = None
    """The SHA-1 of bytes that are known to be in this form, whatever they look like."""


class Ledger:
    """A log of JSON lines, in which the last line for a path counts.

    Mercurial writes files from several processes, so each change is one appended line, and each
    line carries the version. A line that a crash cut short is passed over.
    """

    def __init__(self, directory: bytes) -> None:
        self._directory, self._file = directory, os.path.join(directory, FILE_NAME)
        self._lines = 0
        self.records: dict[bytes, Record] = {}
        try:
            with open(self._file, "rb") as stream:
                while line := stream.readline(MAX_LINE_BYTES):
                    self._load(line)
        except FileNotFoundError:
            pass
        except OSError as cause:
            raise OperationError(os_problem(cause)) from None

    def put(self, path: bytes, record: Record) -> None:
        if (known := self.records.get(path)) and _line(path, known) == _line(path, record):
            return
        try:
            with open(self._file, "ab", buffering=0) as stream:
                line = _line(path, record)
                while line:
                    line = line[stream.write(line) :]
        except OSError as cause:
            raise OperationError(os_problem(cause)) from None
        self.records[path] = record
        self._lines += 1

    def tidy(self, gone: Iterable[bytes]) -> None:
        """Forget some paths, and drop the lines that no longer count."""
        dropped = [self.records.pop(path) for path in list(gone)]
        if dropped or self._lines > 2 * len(self.records) + _SPARE_LINES:
            rewrite(self._directory, FILE_NAME, (_line(*item) for item in self.records.items()))
            self._lines = len(self.records)

    def _load(self, line: bytes) -> None:
        try:
            json.loads(line)
        except (ValueError, RecursionError):
            return
        shown = os.fsdecode(self._file)
        path, record = read_record(line, {VERSION: _parse}, _damaged, version_at=0, path=shown)
        self.records[path] = record
        self._lines += 1


def _parse(fields: list[Any]) -> tuple[bytes, Record]:
    path, charset, lineend, rule, vouched = fields[1:]
    form = Conversion(charset, LineEnd[lineend] if lineend else None, LineRule[rule])
    return path.encode(errors="surrogateescape"), Record(form, vouched)


def _damaged(_reason: str, _line: int | None) -> Problem:
    hint = _("delete the file; your own files are not affected")
    return error("unreadable-forms", _("this file is damaged"), hint)


def _line(path: bytes, record: Record) -> bytes:
    form = record.form
    fields = [
        VERSION,
        path.decode(errors="surrogateescape"),
        form.charset and form.charset.name,
        form.lineend and form.lineend.name,
        form.rule.name,
        record.vouched,
    ]
    # The break comes first, to end any line that was cut short.
    return b"\n" + json.dumps(fields).encode()
