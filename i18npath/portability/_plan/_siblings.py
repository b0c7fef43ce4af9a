"""Who keeps a name within one directory, and what the others are called instead."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from i18npath.paths import OLD_MONOTONE, composed
from i18npath.portability._check._deceptive import Skeletons
from i18npath.portability._check._windows import WindowsDoubts
from i18npath.portability._plan._names import LONGEST_NEW_NAME, Namer, fits
from i18npath.portability._plan._tree import Node, Spelling
from i18npath.portability._profiles._folding import loose_key
from i18npath.portability._profiles._profile import Limit, Profile

# Tools act on these, so no file loses such a name to a twin, and none gains one.
_MEANINGFUL = (".mt-attrs", ".gitattributes", ".gitignore", ".gitmodules", ".hgignore")

Neighbours = Callable[[bytes], Iterable[bytes]]
"""Gives the names that are in use in a directory, those that are not listed included."""


class SiblingRules(NamedTuple):
    profiles: Sequence[Profile]
    namer: Namer
    spelling: Spelling
    neighbours: Neighbours
    lookalikes: Skeletons
    windows: WindowsDoubts
    strict: bool


class Siblings:
    """No new name is one that the directory has had, so renames can be made in any order."""

    def __init__(self, directory: Node, rules: SiblingRules) -> None:
        self._location = directory.location
        self._nodes = directory.children or []
        self._rules = rules
        self._numbers: dict[str, int] = {}

    def settle(self) -> None:
        """Rename what is wrong by itself, and all but one of each set that collides."""
        faults: dict[Node, Sequence[str]] = {}
        candidates: dict[str, list[Node]] = {}
        for node in self._nodes:
            if not node.is_fixed and (found := self._faults(node)):
                faults[node] = found
            else:
                candidates.setdefault(loose_key(node.text), []).append(node)
        for group in candidates.values():
            if len(group) > 1 or group[0].is_reencoded:
                faults |= dict.fromkeys(self._losers(group), ("name-collision",))
        for node in sorted(faults, key=_precedence):
            if not self.rename(node, faults[node]):
                node.is_fixed, node.is_reencoded = True, False

    def tell_apart(self) -> bool:
        """Rename new names that pass for another, or if strict old ones too; say if any was."""
        if not self._rules.strict and not any(node.is_respelled for node in self._nodes):
            return False
        changed = self._spare_windows()
        by_name = {node.name: node for node in self._nodes}
        foreign = [name for name in by_name if not name.isascii()]
        groups = foreign and self._rules.lookalikes.groups(list(by_name), foreign, are_plain=False)
        for group in groups or ():
            nodes = sorted(map(by_name.__getitem__, group), key=_precedence)
            for node in sorted(nodes, key=lambda node: node.is_respelled)[1:]:
                if not node.is_fixed and (self._rules.strict or node.is_respelled):
                    changed |= self.rename(node, ["lookalike-names"])
        return changed

    def rename(self, node: Node, reasons: Iterable[str], room: Sequence[Limit] = ()) -> bool:
        """Give the entry a free name, within `room` from now on, and say whether there was one."""
        room = (*node.room, *room)
        propose = functools.partial(self._rules.namer.proposal, node.meant, node.place, room=room)
        name = first = propose(1)
        if first is None:
            return False
        number = self._numbers.get(_key(first), 1)
        while name is not None and _key(name) in self._taken:
            number += 1
            name = propose(number)
        if name is None or not self._rules.spelling.can_write(name):
            return False
        self._numbers[_key(first)] = number
        self._taken.add(_key(name))
        node.name, node.room = name, room
        node.reasons = tuple(dict.fromkeys([*node.reasons, *reasons]))
        return True

    def _spare_windows(self) -> bool:
        """Windows' programs take some names for a device, or for a sibling's short name."""
        namer, changed = self._rules.namer, False
        by_name = {node.name: node for node in self._nodes}
        for doubt in self._rules.windows.of_names(list(by_name), str):
            node = by_name[min(doubt.paths, key=lambda name: ("~" not in name, len(name)))]
            if not node.is_fixed and (self._rules.strict or node.is_respelled):
                respell = namer.unlike_short_name if doubt.paths[1:] else namer.unlike_device
                node.meant = respell(node.meant)
                changed |= self.rename(node, [doubt.code])
        return changed

    def _faults(self, node: Node) -> list[str]:
        faults = self._rules.namer.faults(node.text, node.place)
        if node.meant != node.text:
            faults = ["garbled-name", *faults]
        is_long = node.is_reencoded and not fits(node.text, [LONGEST_NEW_NAME])
        return [*faults, "name-too-long"] if is_long else faults

    def _losers(self, group: list[Node]) -> list[Node]:
        losers, held = [], set[tuple[int, str]]()
        for node in sorted(group, key=_precedence):
            keys = self._exact_keys(node.text)
            is_free = held.isdisjoint(keys)
            if node.is_fixed or (is_free and not (node.is_reencoded and keys & self._in_use)):
                held |= keys
            else:
                losers.append(node)
        return losers

    def _exact_keys(self, name: str) -> set[tuple[int, str]]:
        return set(enumerate([composed(name), *(each.key(name) for each in self._rules.profiles)]))

    @functools.cached_property
    def _unlisted(self) -> list[str]:
        raws = set(self._rules.neighbours(self._location)) - {node.raw for node in self._nodes}
        return [self._rules.spelling.read(raw)[0] for raw in raws]

    @functools.cached_property
    def _in_use(self) -> set[tuple[int, str]]:
        """The keys that a name may not arrive at by being re-encoded."""
        names = [*self._unlisted, *(node.text for node in self._nodes if not node.is_reencoded)]
        return {key for name in names for key in self._exact_keys(name)}

    @functools.cached_property
    def _taken(self) -> set[str]:
        """The keys that a made-up name may not have."""
        special = [*_MEANINGFUL, *([] if self._location else [OLD_MONOTONE])]
        return set(map(_key, [*special, *self._unlisted, *(node.text for node in self._nodes)]))


def _key(name: str) -> str:
    """Equal for names that any system might confuse, the tree's own too, but for a final dot."""
    return loose_key(name + "/")


def _precedence(node: Node) -> tuple[bool, bool, bool, bool, int, bool, str, bytes]:
    """Order entries by their claim to a name: the first keeps it."""
    return (
        not node.is_fixed,
        node.text not in _MEANINGFUL,
        node.is_reencoded,
        not node.is_tracked,
        -node.weight,
        composed(node.text) != node.text,
        node.text,
        node.raw,
    )
