"""Which of one file's patterns match the names in a directory."""

import functools
import operator
from collections.abc import Hashable, Iterable, Sequence

from i18npath.attributes._automaton import Automaton
from i18npath.attributes._glob import bytewise, is_literal, tokens
from i18npath.attributes._rules import Matches, Rule


class _Literals:
    """The patterns that spell out a whole path, as a tree."""

    __slots__ = ("directories", "names")

    def __init__(self) -> None:
        self.directories: dict[str, _Literals] = {}
        self.names: dict[str, Matches] = {}


Position = tuple[tuple[_Literals, ...], int]
"""What a matcher has learnt from a directory's path, so that no name below reads it again."""


class Matcher:
    """Matches numbered rules, whose globs must be well formed.

    With `by_byte`, as in git's files, `?` is one byte of UTF-8. A rule that looks only at a name
    "floats": it means the same in every directory, and needs no position.
    """

    def __init__(self, rules: Iterable[tuple[int, Rule]], *, by_byte: bool) -> None:
        self._spell = bytewise if by_byte else str
        self._floating: list[tuple[int, Rule]] = []
        self._anchored: list[tuple[int, Rule]] = []
        paths: dict[str, list[int]] = {}
        for number, rule in rules:
            if not rule.exact and "/" not in rule.pattern:
                self._floating.append((number, rule))
            elif rule.exact or is_literal(rule.pattern):
                path = rule.pattern if rule.exact else rule.pattern.removeprefix("/")
                paths.setdefault(path, []).append(number)
            else:
                self._anchored.append((number, rule))
        always, globs = [], []
        names: dict[str, list[int]] = {}
        extensions: dict[str, list[int]] = {}
        for number, rule in self._floating:
            if is_literal(rule.pattern):
                names.setdefault(rule.pattern, []).append(number)
            elif rule.pattern == "*":
                always.append(number)
            elif _is_extension(rule.pattern):
                extensions.setdefault(rule.pattern[2:], []).append(number)
            else:
                globs.append((number, rule))
        self._always = tuple(always)
        self._names = {name: tuple(numbers) for name, numbers in names.items()}
        self._extensions = {end: (*always, *numbers) for end, numbers in extensions.items()}
        self._by_name, self._by_path = (
            Automaton((number, tokens(self._spell(rule.pattern))) for number, rule in each)
            for each in (globs, self._anchored)
        )
        self.start: Position = ((_tree(paths),) if paths else (), self._by_path.start)

    @functools.cached_property
    def _by_effect(self) -> dict[Hashable, tuple[int, Rule]]:
        return {rule.effect: (number, rule) for number, rule in self._floating}

    def joined(self, later: "Matcher") -> "Matcher":
        """Return one matcher for the rules of both. `joined_position` says where it stands."""
        floating = list((self._by_effect | later._by_effect).values())
        return Matcher(self._anchored + later._anchored + floating, by_byte=self._spell is bytewise)

    def joined_position(self, own: Position, later: Position) -> Position:
        return own[0] + later[0], own[1] | later[1] << self._by_path.size

    def hides(self, earlier: "Matcher", at: Position) -> bool:
        return not any(at) and earlier._by_effect.keys() <= self._by_effect.keys()

    def enter(self, position: Position, name: str) -> Position:
        """Move into a subdirectory."""
        literals, live = position
        return (
            tuple(each.directories[name] for each in literals if name in each.directories),
            live and self._by_path.advance(live, self._spell(name) + "/"),
        )

    def matches(self, position: Position, names: Sequence[str]) -> list[Matches]:
        literals, live = position
        found = self._by_extension(names) if self._extensions else [self._always] * len(names)
        for table in (self._names, *(each.names for each in literals)):
            if table and not table.keys().isdisjoint(names):
                found = _merged(found, [table.get(name, ()) for name in names])
        for automaton, at in ((self._by_name, self._by_name.start), (self._by_path, live)):
            if at:
                found = _merged(found, automaton.matches(at, map(self._spell, names)))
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
    return pattern.startswith("*.") and is_literal(end) and "." not in end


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
