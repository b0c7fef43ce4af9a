"""A zip archive as a source of entries."""

import contextlib
import functools
import os
from collections.abc import Iterator
from typing import Self

from i18npath.archives._names import NameReader
from i18npath.archives._zip._content import open_content
from i18npath.archives._zip._members import member
from i18npath.archives._zip._records import read_records
from i18npath.charsets import Charset, lookup_charset
from i18npath.paths import AnyPath
from i18npath.pipeline import Entry, Kind, MemberSource
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    has_errors,
    in_order,
    located,
    os_problem,
)


class ZipSource(MemberSource):
    """The tree inside a zip. Use it in a `with` statement, and from one thread at a time.

    `name_charset` is that of the names which the zip does not mark as UTF-8. A zip that is
    damaged or over the limits raises `InputError`, here or when the content concerned is read.
    """

    def __init__(self, path: AnyPath, name_charset: str | Charset | None = None) -> None:
        charset = None if name_charset is None else lookup_charset(name_charset)
        with contextlib.ExitStack() as stack:
            try:
                self._file = stack.enter_context(open(path, "rb"))
                records = read_records(self._file)
            except OSError as cause:
                raise OperationError(os_problem(cause, os.fsdecode(path))) from cause
            except InputError as cause:
                raise InputError(*located(cause.problems, os.fsdecode(path))) from None
            self._failures: list[Problem] = []
            opener = functools.partial(open_content, self._file, self._failures)
            unmarked = (each.central.raw for each in records if not each.central.is_utf8)
            names = NameReader(charset, [raw for raw in unmarked if not raw.isascii()])
            members = (member(record, names, opener) for record in records)
            # Some producers list the root, as `./`.
            self._members = [m for m in members if m.name or m.kind is Kind.FILE or m.notes]
            stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What is wrong or doubtful in the way that the zip spells its names."""
        return in_order(problem for each in self._members for problem in each.notes)

    def entries(self) -> Iterator[Entry]:
        """List the entries, or raise `InputError` with all of `problems` if one is an error."""
        if has_errors(problems := self.problems):
            raise InputError(*problems)
        return iter(self._members)
