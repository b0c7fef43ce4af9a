"""All the globs of one file as one automaton, which reads each character of a path once.

Every token is one bit of an integer, set while some match has come as far as that token. So a
step is a few shifts and masks, and nothing backtracks. Steps are remembered, which makes the
usual character cost one dictionary lookup.
"""

import functools
from collections.abc import Iterable

from i18npath.attributes._glob import DEEP, FORK, STAR, Choice, Token

_CACHE_BYTES = 16 << 20
_STEP_BYTES = 400


class _State(dict[str, "_State"]):
    """A set of live tokens, and the states that are known to follow it."""

    __slots__ = ("automaton", "bits", "matched")

    def __init__(self, automaton: "Automaton", bits: int, matched: tuple[int, ...]) -> None:
        self.automaton, self.bits, self.matched = automaton, bits, matched

    def __missing__(self, char: str) -> "_State":
        following = self[char] = self.automaton.step(self.bits, char)
        return following


class Automaton:
    """Matches numbered globs. A position is an integer, and 0 means that none can match."""

    def __init__(self, globs: Iterable[tuple[int, list[Token]]]) -> None:
        self._places: dict[Token, list[int]] = {}
        self._ends: dict[int, int] = {}
        starts, size = [], 0
        for number, glob in globs:
            starts.append(size)
            for place, token in enumerate(glob, size):
                self._places.setdefault(token, []).append(place)
            size += len(glob) + 1
            self._ends[size - 1] = number
        self.size, self._bytes = size, size // 8 + 1
        self._choices = [token for token in self._places if isinstance(token, tuple)]
        self._forks, self._deep = self._mask_of([FORK]), self._mask_of([DEEP])
        self._runs = self._mask_of([STAR, DEEP])
        self._accepting = self._mask(self._ends)
        self._takers: dict[str, int] = {}
        self._states: dict[int, _State] = {}
        self._cached_bytes = 0
        self.start = self._with_skips(self._mask(starts))

    def advance(self, position: int, text: str) -> int:
        state = self._state(position)
        for char in text:
            state = state[char]
        return state.bits

    def matches(self, position: int, names: Iterable[str]) -> list[tuple[int, ...]]:
        """Return for each name the numbers of the globs that it completes."""
        state, walk, follow = self._state(position), functools.reduce, _State.__getitem__
        return [walk(follow, name, state).matched for name in names]

    def step(self, bits: int, char: str) -> _State:
        self._cached_bytes += _STEP_BYTES + 2 * self._bytes
        if self._cached_bytes > _CACHE_BYTES:
            self._forget()
        takers = self._takers.get(char)
        if takers is None:
            choices = [choice for choice in self._choices if _allows(choice, char)]
            takers = self._takers[char] = self._mask_of([char, *choices])
        staying = bits & (self._deep if char == "/" else self._runs)
        return self._state(self._with_skips((bits & takers) << 1 | staying))

    def _with_skips(self, bits: int) -> int:
        forks = bits & self._forks
        bits |= forks << 1 | forks << 3
        return bits | (bits & self._runs) << 1

    def _state(self, bits: int) -> _State:
        state = self._states.get(bits)
        if state is None:
            matched, accepted = [], bits & self._accepting
            while accepted:
                place = accepted.bit_length() - 1
                matched.append(self._ends[place])
                accepted ^= 1 << place
            state = self._states[bits] = _State(self, bits, tuple(matched))
        return state

    def _forget(self) -> None:
        # A few globs, such as `*a????????????????`, have more states than memory could hold.
        for state in list(self._states.values()):
            state.clear()
        self._states, self._takers, self._cached_bytes = {}, {}, 0

    def _mask_of(self, tokens: Iterable[Token]) -> int:
        return self._mask(place for token in tokens for place in self._places.get(token, ()))

    def _mask(self, places: Iterable[int]) -> int:
        mask = bytearray(self._bytes)
        for place in places:
            mask[place >> 3] |= 1 << (place & 7)
        return int.from_bytes(mask, "little")


def _allows(choice: Choice, char: str) -> bool:
    negated, ranges = choice
    inside = any(ranges[at] <= char <= ranges[at + 1] for at in range(0, len(ranges), 2))
    return char != "/" and inside != negated
