"""The fewest rules that give each file a value that it can take.

A pattern names an extension, so that it never reaches the binaries that a build adds later. That
makes each extension a problem of its own, which is solved exactly, from the deepest directory up.
"""

import collections
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from i18npath.attributes import escape_glob

# What a rule costs the reader, where a listed file costs 1.
_AT_ROOT = 0.9
_BELOW = 1.1
# Only enough to break a tie.
_SECOND_BEST = 1e-8
# So many rules with one value inside a directory give way to one for the whole of it.
_MERGED = 3


class Need(NamedTuple):
    """The values that a file can take, best first, and whether it does well with no new rule.

    One that `is_fixed` may not be listed, so only a pattern with one of its values may match it.
    """

    values: tuple[str, ...]
    is_met: bool
    is_fixed: bool = False


class Choice(NamedTuple):
    """A rule. One of a higher `level` is an exception to those below, and comes after them."""

    level: float
    value: str
    string: str
    directory: str

    @property
    def is_path(self) -> bool:
        return self.level == math.inf


def choose(needs: Mapping[str, Need]) -> list[Choice]:
    """Return the rules in the order to write them."""
    suffixes = collections.defaultdict(list)
    for path in needs:
        name = path.rpartition("/")[2]
        suffixes[name[max(name.rfind("."), 0) :]].append(path)
    choices: list[Choice] = []
    for suffix, paths in suffixes.items():
        if not all(needs[path].is_met for path in paths):
            is_name = all(path.rpartition("/")[2] == suffix for path in paths)
            pattern = ("" if is_name else "*") + escape_glob(suffix)
            choices += _Extension(pattern, {path: needs[path] for path in paths}).choices()
    return sorted(_merged(choices, needs))


def _above(path: str) -> Iterator[str]:
    """Yield the directories that hold a path, from the nearest to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


class _Extension:
    """A value of `None` stands for no rule."""

    def __init__(self, pattern: str, needs: Mapping[str, Need]) -> None:
        self._pattern = pattern
        self._files: dict[str, dict[str, Need]] = {}
        for path, need in needs.items():
            for directory in itertools.takewhile(
                lambda each: each not in self._files, _above(path)
            ):
                self._files[directory] = {}
            self._files[path.rpartition("/")[0]][path] = need
        self._values = sorted({need.values[0] for need in needs.values() if need.values})
        # For each directory and the value that it inherits: the least cost, and the values of
        # its rule for all depths and of its rule for its own files.
        self._best: dict[tuple[str, str | None], tuple[float, str | None, str | None]] = {}
        below: dict[tuple[str, str | None], float] = collections.defaultdict(float)
        for directory in sorted(self._files, reverse=True):
            self._solve(directory, below)

    def _solve(self, directory: str, below: dict[tuple[str, str | None], float]) -> None:
        states: list[str | None] = [None, *self._values]
        needs = collections.Counter(self._files[directory].values()).items()
        listed = {
            value: sum(_price(need, value) * count for need, count in needs) for value in states
        }
        shallow = min(self._values, key=listed.__getitem__)
        own = {
            value: (listed[value], None)
            if listed[value] <= listed[shallow] + _BELOW + 0.01
            else (listed[shallow] + _BELOW + 0.01, shallow)
            for value in states
        }
        kept = {value: own[value][0] + below[directory, value] for value in states}
        deep = min(self._values, key=kept.__getitem__)
        # Of two rules that do the same, the narrower is the safer for files to come.
        ruled = kept[deep] + (_BELOW - 1e-4 * directory.count("/") if directory else _AT_ROOT)
        for value in states:
            best = (kept[value], None, own[value][1])
            self._best[directory, value] = (
                best if kept[value] <= ruled else (ruled, deep, own[deep][1])
            )
            if directory:
                below[directory.rpartition("/")[0], value] += self._best[directory, value][0]

    def choices(self) -> Iterator[Choice]:
        handed: dict[str, tuple[str | None, int]] = {}
        for directory in sorted(self._files):
            value, level = handed.get(directory.rpartition("/")[0], (None, 0))
            _cost, deep, shallow = self._best[directory, value]
            prefix = escape_glob(directory) + "/"
            if deep:
                string = f"{prefix}**/{self._pattern}" if directory else self._pattern
                yield Choice(level, deep, string, directory)
                value, level = deep, level + 1
            handed[directory] = value, level
            if shallow:
                yield Choice(level, shallow, prefix + self._pattern, directory)
            for path, need in self._files[directory].items():
                if _price(need, shallow or value) >= 1:
                    yield Choice(math.inf, need.values[0], path, directory)


def _price(need: Need, value: str | None) -> float:
    if need.is_met if value is None else value in need.values:
        return _SECOND_BEST if value and value != need.values[0] else 0
    return math.inf if need.is_fixed else 1


def _merged(choices: list[Choice], needs: Mapping[str, Need]) -> Iterable[Choice]:
    """Give a directory one rule where it has several, and all its files can take their value."""
    inside = collections.defaultdict(list)
    for choice in choices:
        for directory in itertools.takewhile(bool, _above(choice.directory + "/")):
            inside[directory].append(choice)
    whole = {
        directory: found[0].value
        for directory, found in inside.items()
        if len(found) >= _MERGED and len({each.value for each in found}) == 1
    }
    for above, need in {(path.rpartition("/")[0], need) for path, need in needs.items()}:
        for directory in _above(above + "/"):
            if directory in whole and whole[directory] not in need.values:
                del whole[directory]
    level = max((each.level for each in choices if not each.is_path), default=0)
    return [
        *(each for each in choices if whole.keys().isdisjoint(_above(each.directory + "/"))),
        *(
            Choice(level + 1, value, escape_glob(directory) + "/**", directory)
            for directory, value in whole.items()
            if whole.keys().isdisjoint(_above(directory))
        ),
    ]
