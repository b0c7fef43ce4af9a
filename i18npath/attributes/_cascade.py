"""Rule files at any depth of a tree, each in force from its own directory down."""

import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from i18npath.attributes._rules import Matches, Rule
from i18npath.paths import composed

if TYPE_CHECKING:
    from i18npath.attributes._matcher import Matcher, Position

T = TypeVar("T")
_KEPT_APART = 4


class _Layer(NamedTuple):
    """The rules of one file, or of several that lie one below the other."""

    matcher: "Matcher"
    position: "Position"
    files: int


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


class Cascade:
    """Calls `load(directory)` once for each directory that is asked about or lies above one.

    A directory is loaded after its parents, so of the rules that match one name, the one with
    the higher number is always the one that takes precedence.
    """

    def __init__(self, load: Callable[[str], Sequence[Rule]], *, by_byte: bool) -> None:
        self.rules: list[Rule] = []
        self._load = load
        self._by_byte = by_byte
        self._layers: dict[str, list[_Layer]] = {}
        self._joined: dict[tuple[Matcher, Matcher], Matcher] = {}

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
        found = [matcher.matches(position, names) for matcher, position, _files in layers]
        if len(found) == 1:
            return found[0]
        return [tuple(itertools.chain(*each)) for each in zip(*found, strict=True)]

    def _descend(self, directory: str) -> list[_Layer]:
        pending = [directory]
        while directory and (directory := directory.rpartition("/")[0]) not in self._layers:
            pending.append(directory)
        layers = self._layers.get(directory, [])
        for directory in reversed(pending):
            for layer in layers:
                # Most files look only at a name's last part, so their position never moves.
                if any(layer.position):
                    name = composed(directory.rpartition("/")[2])
                    layers = [
                        _Layer(each, each.enter(at, name), files) for each, at, files in layers
                    ]
                    break
            if rules := self._load(directory):
                layers = self._with_file(layers, rules)
            self._layers[directory] = layers
        return layers

    def _with_file(self, layers: list[_Layer], rules: Sequence[Rule]) -> list[_Layer]:
        """Add a file, and join older layers so that their number grows with the depth's logarithm.

        Of three layers of one size the older two are joined, once for all the directories below.
        """
        from i18npath.attributes._matcher import Matcher

        matcher = Matcher(enumerate(rules, len(self.rules)), by_byte=self._by_byte)
        self.rules += rules
        # Tools copy one file into every directory. The nearest copy hides all those above.
        layers = [each for each in layers if not matcher.hides(each.matcher, each.position)]
        layers.append(_Layer(matcher, matcher.start, 1))
        at = len(layers) - 3
        while at >= _KEPT_APART and layers[at].files <= layers[at + 2].files:
            first, second = layers[at : at + 2]
            if (pair := (first.matcher, second.matcher)) not in self._joined:
                self._joined[pair] = first.matcher.joined(second.matcher)
            position = first.matcher.joined_position(first.position, second.position)
            layers[at : at + 2] = [_Layer(self._joined[pair], position, first.files + second.files)]
            at -= 2
        return layers
