"""The fewest rules that give each file a value that it can take.

A pattern names an extension, so that it never reaches the binaries that a build adds later. That
makes each extension a problem of its own, which is solved exactly, from the deepest directory up.
Only a directory full of names with no extension gets a pattern for all its files.
"""

import collections
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from i18npath.attributes import escape_glob
from i18npath.paths import ancestors

# What a rule costs the reader, where a listed file costs 1.
_AT_ROOT = 0.9
_BELOW = 1.1
# Only enough to break a tie.
_SECOND_BEST = 1e-8
# So many names with no extension in a directory give way to one pattern for its files.
_BARE_NAMES = 8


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
    folders = dict(_bare_folders(needs))
    suffixes = collections.defaultdict(list)
    for path in needs:
        directory, _slash, name = path.rpartition("/")
        if directory not in folders:
            suffixes[name[max(name.rfind("."), 0) :]].append(path)
    choices: list[Choice] = []
    for suffix, paths in suffixes.items():
        if not all(needs[path].is_met for path in paths):
            is_name = all(path.rpartition("/")[2] == suffix for path in paths)
            pattern = ("" if is_name else "*") + escape_glob(suffix)
            choices += _Extension(pattern, {path: needs[path] for path in paths}).choices()
    level = max((each.level for each in choices if not each.is_path), default=-1) + 1
    for directory, value in folders.items():
        choices.append(Choice(level, value, escape_glob(directory) + "/*", directory))
    for path, need in needs.items():
        if (directory := path.rpartition("/")[0]) in folders and _price(
            need, folders[directory]
        ) >= 1:
            choices.append(Choice(math.inf, need.values[0], path, directory))
    return sorted(choices)


def _bare_folders(needs: Mapping[str, Need]) -> Iterator[tuple[str, str]]:
    """Yield the directories where names would each need a rule, with the value for them all."""
    folders: dict[str, dict[str, Need]] = collections.defaultdict(dict)
    for path, need in needs.items():
        directory, _slash, name = path.rpartition("/")
        folders[directory][name] = need
    for directory, files in folders.items():
        bare = [need for name, need in files.items() if "." not in name and not need.is_met]
        if directory and len(bare) >= max(_BARE_NAMES, len(files) / 2):
            cost, value = min(
                (sum(_price(need, value) for need in files.values()), value)
                for value in {need.values[0] for need in bare}
            )
            if cost < len(bare) / 2:
                yield directory, value


class _Extension:
    """A value of `None` stands for no rule."""

    def __init__(self, pattern: str, needs: Mapping[str, Need]) -> None:
        self._pattern = pattern
        self._files: dict[str, dict[str, Need]] = {}
        for path, need in needs.items():
            for directory in itertools.takewhile(
                lambda each: each not in self._files, ancestors(path)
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
