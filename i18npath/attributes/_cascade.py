"""Rule files at any depth of a tree, each in force from its own directory down."""

import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from i18npath.attributes._matcher import Matcher, Matches, Position
from i18npath.attributes._rules import Pattern
from i18npath.paths import composed

R = TypeVar("R", bound=Pattern)
T = TypeVar("T")
_Layers = list[tuple[Matcher, Position]]


class Resolved(dict[Matches, T]):
    """Works out what each combination of rules means, the first time that a name has it."""

    def __init__(self, resolve: Callable[[Matches], T]) -> None:
        self._resolve = resolve

    def __missing__(self, numbers: Matches) -> T:
        meaning = self[numbers] = self._resolve(numbers)
        return meaning

    def each(self, matches: list[Matches]) -> list[T]:
        if matches.count(matches[0]) == len(matches):
            return [self[matches[0]]] * len(matches)
        return list(map(self.__getitem__, matches))


class Cascade(Generic[R]):
    """Calls `load(directory)` once for each directory that is asked about or lies above one.

    A directory is loaded after its parents, so of the rules that match one name, the one with
    the higher number is always the one that takes precedence.
    """

    def __init__(self, load: Callable[[str], Sequence[R]], *, by_byte: bool) -> None:
        self.rules: list[R] = []
        self._load = load
        self._by_byte = by_byte
        self._layers: dict[str, _Layers] = {}
        self._effects: dict[Matcher, Hashable] = {}

    def matches(self, directory: str, names: Sequence[str]) -> list[Matches] | None:
        """Return each name's rules as indexes into `rules`, or None if nothing can match."""
        layers = self._layers.get(directory)
        if layers is None:
            layers = self._descend(directory)
        if not layers or not names:
            return None
        joined = "/".join(names)
        if not joined.isascii() and (normal := composed(joined)) != joined:
            names = normal.split("/")
        if len(layers) == 1:
            return layers[0][0].matches(layers[0][1], names)
        found = [matcher.matches(position, names) for matcher, position in layers]
        return [tuple(itertools.chain(*each)) for each in zip(*found, strict=True)]

    def _descend(self, directory: str) -> _Layers:
        pending = [directory]
        while directory and (directory := directory.rpartition("/")[0]) not in self._layers:
            pending.append(directory)
        layers = self._layers.get(directory, [])
        for directory in reversed(pending):
            for _matcher, position in layers:
                # Most files look only at a name's last part, so their position never moves.
                if any(position):
                    name = composed(directory.rpartition("/")[2])
                    layers = [(matcher, matcher.enter(at, name)) for matcher, at in layers]
                    break
            if rules := self._load(directory):
                layers = self._with_file(layers, rules)
            self._layers[directory] = layers
        return layers

    def _with_file(self, layers: _Layers, rules: Sequence[R]) -> _Layers:
        numbered = enumerate(rules, len(self.rules))
        patterns = ((number, rule.pattern, rule.exact) for number, rule in numbered)
        matcher = Matcher(patterns, by_byte=self._by_byte)
        self.rules += rules
        if not any(rule.exact or "/" in rule.pattern for rule in rules):
            # Tools copy one file into every directory. The nearest copy hides all those above.
            effect = self._effects[matcher] = tuple(rule.effect for rule in rules)
            layers = [layer for layer in layers if self._effects.get(layer[0]) != effect]
        return [*layers, (matcher, matcher.start)]
