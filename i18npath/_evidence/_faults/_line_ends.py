"""The kinds of line end in a file, and where each starts."""

import collections
from collections.abc import Iterator
from typing import NamedTuple

from i18npath._evidence._faults._findings import MOST_PLACES
from i18npath.charsets import LineEnd
from i18npath.contents import LineRule
from i18npath.problems import Problem, _, warning

# A patch quotes other files' lines with their own ends.
_QUOTING = (".patch", ".diff", ".rej", ".eml", ".mbox")


class LineAndColumn(NamedTuple):
    line: int
    column: int


class LineEnds:
    def __init__(self, rule: LineRule) -> None:
        self.counts = collections.Counter[LineEnd]()
        self.starts: dict[LineEnd, list[LineAndColumn]] = {}
        """For each kind, the first line end of each run of it."""
        self.latest: LineEnd | None = None
        self._ignores_cr = rule is not LineRule.ALL

    def start_run(self, kind: LineEnd, place: LineAndColumn) -> None:
        self.latest = kind
        starts = self.starts.setdefault(kind, [])
        if len(starts) <= MOST_PLACES:
            starts.append(place)

    @property
    def kinds(self) -> list[LineEnd]:
        """The commonest comes first. Under git's rules a lone CR is no line end."""
        found = [kind for kind, count in self.counts.most_common() if count]
        return [kind for kind in found if not (self._ignores_cr and kind is LineEnd.CR)]

    def mixed(self, path: str) -> Iterator[Problem]:
        hint = _("save the file with one kind of line end")
        for kind in [] if path.endswith(_QUOTING) else self.kinds[1:]:
            message = _("this line ends with {found}, but most of the file's end with {usual}")
            message = message.format(found=kind.name, usual=self.kinds[0].name)
            for line, column in self.starts[kind]:
                yield warning("mixed-line-ends", message, hint, line=line, column=column)
