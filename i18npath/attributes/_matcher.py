"""Which of one file's patterns match the names in a directory."""

import operator
from collections.abc import Iterable, Sequence

from i18npath.attributes._automaton import Automaton
from i18npath.attributes._glob import bytewise, is_literal, tokens

Matches = tuple[int, ...]
"""The numbers of the patterns that match one name, in no order."""


class _Literals:
    """The patterns that spell out a whole path, as a tree."""

    __slots__ = ("directories", "names")

    def __init__(self) -> None:
        self.directories: dict[str, _Literals] = {}
        self.names: dict[str, Matches] = {}


Position = tuple[_Literals | None, int]
"""What a matcher has learnt from a directory's path, so that no name below reads it again."""


class Matcher:
    """Matches `(number, pattern, exact)` triples; an exact pattern is a path, with no wildcards.

    Globs must be well formed. With `by_byte`, as in git's files, `?` is one byte of UTF-8.
    """

    def __init__(self, patterns: Iterable[tuple[int, str, bool]], *, by_byte: bool) -> None:
        self._spell = bytewise if by_byte else str
        always, globs = [], []
        names: dict[str, list[int]] = {}
        extensions: dict[str, list[int]] = {}
        paths: dict[str, list[int]] = {}
        for number, pattern, exact in patterns:
            if exact:
                paths.setdefault(pattern, []).append(number)
            elif is_literal(pattern):
                table = paths if "/" in pattern else names
                table.setdefault(pattern.removeprefix("/"), []).append(number)
            elif pattern == "*":
                always.append(number)
            elif _is_extension(pattern):
                extensions.setdefault(pattern[2:], []).append(number)
            else:
                globs.append((number, tokens(self._spell(pattern))))
        self._always = tuple(always)
        self._names = {name: tuple(numbers) for name, numbers in names.items()}
        self._extensions = {end: (*always, *numbers) for end, numbers in extensions.items()}
        self._automaton = Automaton(globs)
        self.start: Position = (_tree(paths) if paths else None, self._automaton.start)

    def enter(self, position: Position, name: str) -> Position:
        """Move into a subdirectory."""
        literals, live = position
        return (
            literals and literals.directories.get(name),
            live and self._automaton.advance(live, self._spell(name) + "/"),
        )

    def matches(self, position: Position, names: Sequence[str]) -> list[Matches]:
        literals, live = position
        found = self._by_extension(names) if self._extensions else [self._always] * len(names)
        for table in (self._names, literals and literals.names):
            if table and not table.keys().isdisjoint(names):
                found = _merged(found, [table.get(name, ()) for name in names])
        if live:
            found = _merged(found, self._automaton.matches(live, map(self._spell, names)))
        return found

    def _by_extension(self, names: Sequence[str]) -> list[Matches]:
        lookup, always = self._extensions.get, self._always
        _stem, dot, end = names[0].rpartition(".")
        # Many directories hold one kind of file, which one search can show.
        if dot and ("/".join(names) + "/").count(f".{end}/") == len(names):
            return [lookup(end, always)] * len(names)
        return [
            lookup(name.rpartition(".")[2], always) if "." in name else always for name in names
        ]


def _merged(first: list[Matches], second: list[Matches]) -> list[Matches]:
    return list(map(operator.add, first, second))


def _is_extension(pattern: str) -> bool:
    end = pattern[2:]
    return pattern.startswith("*.") and is_literal(end) and "." not in end and "/" not in end


def _tree(paths: dict[str, list[int]]) -> _Literals:
    root = _Literals()
    for path, numbers in paths.items():
        *directories, name = path.split("/")
        node = root
        for directory in directories:
            if directory not in node.directories:
                node.directories[directory] = _Literals()
            node = node.directories[directory]
        node.names[name] = tuple(numbers)
    return root
