"""What is wrong with one name, and the nearest name with which nothing is."""

import bisect
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from i18npath.paths import bookkeeping_alias, component_problems
from i18npath.portability._check._deceptive import hidden_characters
from i18npath.portability._check._names import (
    Screen,
    bad_first,
    bad_last,
    is_refused,
    is_reserved,
    long_name,
    name_problems,
)
from i18npath.portability._profiles._profile import Limit, Profile, Unit
from i18npath.portability._unicode import is_hidden

# Whatever the targets allow, the disk that the tree is on must take the new name too.
LONGEST_NEW_NAME = Limit(255, Unit.UTF8)
_EXTENSION = r"(?<=[^.])(?:\.[A-Za-z][A-Za-z0-9]{0,3})?\.[^.\s]{1,16}\Z"
_LONGEST_EXTENSION = 22


class NamePlace(NamedTuple):
    is_directory: bool
    is_top: bool


def split_extension(name: str) -> tuple[str, str]:
    """Split off one extension, or two as in `.tar.gz` and `.d.ts`."""
    found = re.compile(_EXTENSION).search(name, max(0, len(name) - _LONGEST_EXTENSION))
    return (name[: found.start()], found[0]) if found else (name, "")


def fits(name: str, limits: Iterable[Limit]) -> bool:
    return all(limit.unit.measure(name) <= limit.size for limit in limits)


class Namer:
    """With `strict`, what `check` only warns of is a fault too."""

    def __init__(self, profiles: Sequence[Profile], *, strict: bool) -> None:
        self._profiles = profiles
        self._strict = strict
        self._screen = Screen(profiles, 0)
        forbidden = {char for profile in profiles for char in profile.forbidden}
        shunned = forbidden.union(*(p.forbidden_first + p.forbidden_last for p in profiles))
        self._filler = next((char for char in "_-x0" if char not in shunned), "_")
        self._dash = self._filler if "-" in forbidden else "-"

    def faults(self, name: str, place: NamePlace) -> list[str]:
        """Return the codes that `check` has for this name, whatever its siblings are."""
        if self._screen.clears_one(name):
            return []
        problems = [
            *component_problems(name, name),
            *name_problems(name, name, self._profiles, **place._asdict()),
            *(hidden_characters(name, name) if self._strict else ()),
        ]
        codes = list(dict.fromkeys(problem.code for problem in problems))
        return [*codes, "bookkeeping-name"] if bookkeeping_alias(name) else codes

    def proposal(
        self, old: str, place: NamePlace, number: int, room: Sequence[Limit]
    ) -> str | None:
        """Return the `number`th choice of a sound name within `room`, if there is one."""
        tolerated = set() if self._strict else _warnings(old)
        name = "".join(self._filler if is_refused(char, self._profiles) else char for char in old)
        name = self._unhidden(self._trimmed(name, place), tolerated)
        suffix = f"{self._dash}{number}" if number > 1 else ""
        stem, extension = split_extension(name)

        def cut(length: int) -> str:
            shorter = self._trimmed(_head(stem, length) + suffix + extension, place)
            return self._unreserved(self._unhidden(shorter, tolerated))

        def is_long(length: int) -> bool:
            return not self._fits(cut(length), place, room)

        most = min(len(stem), LONGEST_NEW_NAME.size)
        if is_long(most):
            most = bisect.bisect_left(range(1, most), True, key=is_long)
        for length in range(most, 0, -1):
            if not is_long(length) and not self.faults(cut(length), place):
                return cut(length)
        return None

    def unlike_short_name(self, name: str) -> str:
        return name.replace("~", self._filler)

    def unlike_device(self, name: str) -> str:
        word, dot, rest = name.partition(".")
        return word.rstrip(" ") + self._filler + dot + rest

    def _trimmed(self, name: str, place: NamePlace) -> str:
        while any(bad_first(name, p, is_top=place.is_top) for p in self._profiles):
            name = name[1:]
        while any(bad_last(name, p, is_directory=place.is_directory) for p in self._profiles):
            name = name[:-1]
        return self._filler if name in ("", ".", "..") else name

    def _unhidden(self, name: str, tolerated: set[str]) -> str:
        """Replace the hidden characters that draw a warning, but not those of a spelling."""
        if _warnings(name) <= tolerated:
            return name
        hidden = dict.fromkeys(map(ord, filter(is_hidden, name)), self._filler)
        for point in list(hidden):
            others = {each: filler for each, filler in hidden.items() if each != point}
            if _warnings(name.translate(others)) <= tolerated:
                hidden = others
        return name.translate(hidden)

    def _unreserved(self, name: str) -> str:
        if any(is_reserved(name, profile) for profile in self._profiles):
            return self.unlike_device(name)
        return name + self._filler if bookkeeping_alias(name) else name

    def _fits(self, name: str, place: NamePlace, room: Sequence[Limit]) -> bool:
        is_long = long_name(name, self._profiles, is_directory=place.is_directory)
        return not is_long and fits(name, [LONGEST_NEW_NAME, *room])


def _warnings(name: str) -> set[str]:
    return set() if name.isascii() else {problem.code for problem in hidden_characters(name, name)}


def _head(stem: str, length: int) -> str:
    """Cut a stem, but not between a letter and its marks, nor after a joiner or a space."""
    if length >= len(stem):
        return stem
    end = length
    # The database of Unicode 3.2 is the only one that is the same in every Python.
    while end and (
        unicodedata.ucd_3_2_0.category(stem[end]).startswith("M")
        or is_hidden(stem[end - 1])
        or stem[end - 1] in ". "
    ):
        end -= 1
    return stem[: end or length]
