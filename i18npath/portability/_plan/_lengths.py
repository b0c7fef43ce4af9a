"""Bring long paths within the limits, by shortening few of their components."""

import collections
from collections.abc import Callable, Iterable, Sequence

from i18npath.portability._plan._names import split_extension
from i18npath.portability._plan._tree import Node
from i18npath.portability._profiles._profile import Limit, Profile, Unit

# Below this many characters, a name no longer says what the file is.
SHORTEST_STEM = 8

Shorten = Callable[[Node, Sequence[str], Sequence[Limit]], bool]
"""Renames an entry, for these reasons, to fit these limits, and says whether it could."""


def shorten_paths(
    nodes: Iterable[Node],
    profiles: Sequence[Profile],
    root_length: int,
    shorten: Shorten,
    *,
    strict: bool,
) -> None:
    """A path that cannot be made to fit is left as it is. `nodes` has parents first."""
    root = root_length and root_length + 1
    codes = {each.advised_path: "long-path" for each in profiles if each.advised_path}
    for limit in filter(None, (each.max_path for each in profiles)):
        codes[Limit(limit.size - root, limit.unit)] = "path-too-long"
    if not codes:
        return
    suspects = _leaves_over(nodes, min(limit.size for limit in codes))
    for limit, code in codes.items():
        lineages = [leaf.lineage() for leaf in suspects]
        over = [each for each in lineages if _length(each, limit.unit) > limit.size]
        if code == "long-path" and not strict:
            # Advice that was ignored before may be ignored still.
            over = [each for each in over if _length(each, limit.unit, old=True) <= limit.size]
        served = collections.Counter(node for lineage in over for node in lineage)
        for lineage in sorted(over, key=lambda each: -_length(each, limit.unit)):
            _shorten_path(lineage, limit, code, served, shorten)


def _leaves_over(nodes: Iterable[Node], size: int) -> list[Node]:
    """No unit counts more than bytes do, so only these can be too long."""
    lengths: dict[Node, int] = {}
    leaves = []
    for node in nodes:
        length = lengths[node.parent] + 1 + Unit.UTF8.measure(node.name) if node.parent else -1
        if node.children:
            lengths[node] = length
        elif length > size:
            leaves.append(node)
    return leaves


def _shorten_path(
    lineage: list[Node], limit: Limit, code: str, served: dict[Node, int], shorten: Shorten
) -> None:
    unit = limit.unit
    excess = _length(lineage, unit) - limit.size
    slack = {node: spare for node in reversed(lineage) if (spare := _slack(node, unit)) > 0}
    if excess <= 0 or sum(slack.values()) < excess:
        return

    def merit(node: Node) -> tuple[int, bool, int]:
        """Best is one rename that does it all, is made anyway, and serves other paths too."""
        return min(slack[node], excess), node.is_respelled or node.is_reencoded, served[node]

    while excess > 0 and slack:
        node = max(slack, key=merit)
        before = unit.measure(node.name)
        shorten(node, [code], [Limit(before - min(slack.pop(node), excess), unit)])
        excess -= before - unit.measure(node.name)


def _slack(node: Node, unit: Unit) -> int:
    return 0 if node.is_fixed else unit.measure(split_extension(node.name)[0][SHORTEST_STEM:])


def _length(lineage: list[Node], unit: Unit, *, old: bool = False) -> int:
    return unit.measure("/".join(node.text if old else node.name for node in lineage))
