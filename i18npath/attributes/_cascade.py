"""Rule files at any depth of a tree, each in force from its own directory down."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from i18npath.attributes._matcher import Matcher, Matches, Position, merged
from i18npath.attributes._rules import Pattern
from i18npath.paths._form import composed

R = TypeVar("R", bound=Pattern)
_Layers = list[tuple[Matcher, Position]]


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

    def matches(self, directory: str, names: Sequence[str]) -> list[Matches] | None:
        """Return each name's rules as indexes into `rules`, or None where no file is in force."""
        layers = self._layers.get(directory)
        if layers is None:
            layers = self._descend(directory)
        if not layers:
            return None
        joined = "/".join(names)
        if not joined.isascii() and (normal := composed(joined)) != joined:
            names = normal.split("/")
        found = None
        for matcher, position in layers:
            more = matcher.matches(position, names)
            found = more if found is None else merged(found, more)
        return found

    def _descend(self, directory: str) -> _Layers:
        pending = [directory]
        while directory and (directory := directory.rpartition("/")[0]) not in self._layers:
            pending.append(directory)
        layers = self._layers.get(directory, [])
        for directory in reversed(pending):
            if layers:
                name = composed(directory.rpartition("/")[2])
                layers = [(matcher, matcher.enter(at, name)) for matcher, at in layers]
            if rules := self._load(directory):
                numbered = enumerate(rules, len(self.rules))
                patterns = ((number, rule.pattern, rule.exact) for number, rule in numbered)
                matcher = Matcher(patterns, by_byte=self._by_byte)
                self.rules += rules
                layers = [*layers, (matcher, matcher.start)]
            self._layers[directory] = layers
        return layers
