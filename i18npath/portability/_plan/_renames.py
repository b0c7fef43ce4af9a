"""The renames after which a tree can be checked out on the targets."""

from collections.abc import Callable, Collection, Iterable, Sequence

import attrs

from i18npath.charsets import UTF_8, Charset, lookup_charset
from i18npath.portability._check._deceptive import Skeletons
from i18npath.portability._check._paths import check_paths
from i18npath.portability._check._windows import WindowsDoubts
from i18npath.portability._plan._lengths import shorten_paths
from i18npath.portability._plan._moves import Moves
from i18npath.portability._plan._names import Namer
from i18npath.portability._plan._siblings import Neighbours, SiblingRules, Siblings
from i18npath.portability._plan._tree import Node, Spelling, build_nodes
from i18npath.portability._profiles._profile import Limit
from i18npath.portability._profiles._targets import Targets, resolve_targets
from i18npath.problems import Problem

# Telling look-alikes apart lengthens names, and shortening names can make look-alikes.
_MOST_ROUNDS = 8


@attrs.frozen
class Rename:
    """One entry gets another name in its directory.

    `old` and `new` are whole paths, before and after all of the plan; `old_text` and `new_text`
    are how they read. `reasons` are the codes of the problems that this removes.
    """

    old: bytes
    new: bytes
    old_text: str
    new_text: str
    reasons: tuple[str, ...]


@attrs.frozen
class RenamePlan:
    """`renames` has parents first. `problems` is what `check_paths` will still find afterwards."""

    renames: tuple[Rename, ...]
    problems: tuple[Problem, ...]


def plan_renames(
    paths: Iterable[bytes],
    targets: Targets = "portable",
    *,
    name_charset: str | Charset = UTF_8,
    reencode: bool = False,
    legacy: Collection[bytes] = (),
    meant: Callable[[str], str | None] = lambda name: None,
    root_length: int = 0,
    strict: bool = False,
    fixed: Iterable[bytes] = (),
    tracked: Iterable[bytes] = (),
    neighbours: Neighbours = lambda directory: (),
) -> RenamePlan:
    """Plan the repair of a tree, whose paths are as `check_paths` takes them.

    With `reencode`, names that are not UTF-8, and those in `legacy`, are turned from
    `name_charset` into it. `meant` gives the text that a garbled name should have. With `strict`,
    warnings are repaired too. The paths in `fixed`, and those above them, keep their names, and
    no new name is one that `neighbours` gives for its directory. An entry in `tracked` keeps its
    name rather than a twin that is not.
    """
    profiles = resolve_targets(targets)
    spelling = Spelling(lookup_charset(name_charset), reencode=reencode, legacy=legacy)
    namer = Namer(profiles, strict=strict)
    windows = WindowsDoubts(profiles, root_length)
    rules = SiblingRules(profiles, namer, spelling, neighbours, Skeletons(), windows, strict)
    nodes = build_nodes(paths, spelling)
    for location in fixed:
        while location not in nodes:
            location = location.rpartition(b"/")[0]
        for node in nodes[location].lineage():
            node.is_fixed, node.is_reencoded = True, False
    for location in nodes.keys() & tracked:
        nodes[location].is_tracked = True
    for node in nodes.values():
        if not (node.is_fixed or node.text.isascii()):
            node.meant = meant(node.text) or node.text
    _settle(list(nodes.values()), rules, root_length)

    changed = [node for node in nodes.values() if node.is_respelled or node.is_reencoded]
    moves = Moves({node.location: spelling.written.encode(node.name) for node in changed})
    leaves = [node for node in nodes.values() if node.location and not node.children]
    after = [moves.moved(node.location) + b"/" * node.place.is_directory for node in leaves]
    return RenamePlan(
        tuple(_rename(node, moves) for node in changed),
        check_paths(after, profiles, name_charset=spelling.written, root_length=root_length),
    )


def moves_of(renames: Iterable[Rename]) -> Moves:
    return Moves({rename.old: rename.new.rpartition(b"/")[2] for rename in renames})


def _settle(nodes: list[Node], rules: SiblingRules, root_length: int) -> None:
    directories = {node: Siblings(node, rules) for node in nodes if node.children}

    def shorten(node: Node, reasons: Sequence[str], room: Sequence[Limit]) -> bool:
        return node.parent is not None and directories[node.parent].rename(node, reasons, room)

    for siblings in directories.values():
        siblings.settle()
    for _round in range(_MOST_ROUNDS if directories else 0):
        shorten_paths(nodes, rules.profiles, root_length, shorten, strict=rules.strict)
        if not sum(siblings.tell_apart() for siblings in directories.values()):
            break


def _rename(node: Node, moves: Moves) -> Rename:
    lineage = node.lineage()
    return Rename(
        node.location,
        moves.moved(node.location),
        "/".join(each.text for each in lineage),
        "/".join(each.name for each in lineage),
        ("undecodable-name", *node.reasons) if node.is_reencoded else node.reasons,
    )
