"""The problems that a tree is known to have, so that only new ones fail."""

import json
from collections.abc import Iterable

import attrs

from i18npath._disk import expected
from i18npath.portability._document import VERSION, is_strings, read_document
from i18npath.problems import InputError, Problem, _, encodable, error

MAX_BASELINE_BYTES = 1 << 28

_KIND = "i18npath-baseline"


@attrs.frozen
class Accepted:
    """A problem less its words, which change with the language and the release."""

    code: str
    paths: frozenset[str]
    targets: frozenset[str]

    @classmethod
    def of(cls, code: str, paths: Iterable[str], targets: Iterable[str]) -> "Accepted":
        return cls(code, frozenset(map(encodable, paths)), frozenset(map(encodable, targets)))

    def covers(self, other: "Accepted") -> bool:
        # No targets means all of them.
        on_targets = not self.targets or (bool(other.targets) and other.targets <= self.targets)
        return on_targets and other.paths <= self.paths


@attrs.frozen
class Baseline:
    """Accepted problems. One that shrinks stays so; one that gains a path or a target is new."""

    _entries: frozenset[Accepted] = frozenset()

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> "Baseline":
        return cls(frozenset(Accepted.of(each.code, each.paths, each.targets) for each in problems))

    @classmethod
    def parse(cls, data: bytes | str) -> "Baseline":
        """Read a baseline file, or raise `InputError`."""
        rows = read_document(data, _KIND, MAX_BASELINE_BYTES, _refusal).get("problems")
        if not isinstance(rows, list) or not all(map(_is_row, rows)):
            shape = '[{"code": "reserved-name", "paths": ["aux.c"], "targets": ["ntfs"]}]'
            raise InputError(_refusal(expected("problems", shape), None))
        fields = ((encodable(row["code"]), row["paths"], row.get("targets", ())) for row in rows)
        return cls(frozenset(Accepted.of(*each) for each in fields))

    def format(self) -> str:
        """Return the file's text: sorted, one problem a line, so that it diffs and merges well."""
        entries = sorted((sorted(e.paths), e.code, sorted(e.targets)) for e in self._entries)
        rows = ",".join(
            "\n    "
            + json.dumps({"code": code, "paths": paths, "targets": targets}, ensure_ascii=False)
            for paths, code, targets in entries
        )
        return (
            f'{{\n  "format": "{_KIND}",\n  "version": {VERSION},\n  "problems": [{rows}\n  ]\n}}\n'
        )

    def new_problems(self, problems: Iterable[Problem]) -> tuple[Problem, ...]:
        """Return those of `problems` that are not accepted, in their order."""
        by_path: dict[tuple[str, str | None], list[Accepted]] = {}
        for entry in self._entries:
            for path in entry.paths or [None]:
                by_path.setdefault((entry.code, path), []).append(entry)

        def is_new(problem: Problem) -> bool:
            found = Accepted.of(problem.code, problem.paths, problem.targets)
            known = by_path.get((found.code, min(found.paths, default=None)), ())
            return not any(entry.covers(found) for entry in known)

        return tuple(filter(is_new, problems))

    def __len__(self) -> int:
        return len(self._entries)


def unmatched(baseline: Baseline, problems: Iterable[Problem]) -> list[Accepted]:
    """Return the entries whose problem is gone. One that has grown is not gone."""
    found = {(each.code, encodable(path)) for each in problems for path in each.paths or [""]}
    return [
        entry
        for entry in baseline._entries
        if found.isdisjoint((entry.code, path) for path in entry.paths or [""])
    ]


def _is_row(row: object) -> bool:
    return (
        isinstance(row, dict)
        and isinstance(row.get("code"), str)
        and is_strings(row.get("paths"))
        and is_strings(row.get("targets", []))
    )


def _refusal(message: str, line: int | None) -> Problem:
    hint = _("correct the file, or write the baseline again")
    return error("invalid-baseline", message, hint, line=line)
