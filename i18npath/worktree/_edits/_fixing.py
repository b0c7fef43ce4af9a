"""Plan the repair of a real directory: the renames, and all that has to follow them."""

import contextlib
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from i18npath.attributes import MT_ATTRS, rename_paths
from i18npath.charsets import UTF_8, Environment
from i18npath.paths import NameConverter, composed, warn_of_legacy_name
from i18npath.pipeline import Settings, beneath
from i18npath.portability import (
    Moves,
    Profile,
    Rename,
    RenamePlan,
    Spelling,
    moves_of,
    plan_renames,
)
from i18npath.problems import InputError, OperationError, Problem, Severity, in_order, located
from i18npath.worktree._directory import Directory
from i18npath.worktree._edits._journal import Edit, Journal, NameCharset
from i18npath.worktree._edits._renaming import read_plain_file
from i18npath.worktree._edits._rule_changes import Paths, attribute_changes
from i18npath.worktree._scan._listing import TreeListing, list_tree
from i18npath.worktree._scan._scanner import require_name_charset
from i18npath.worktree._state._record import TreeState, load_state


class Request(NamedTuple):
    """With `reencode`, names go from the settings' name charset to UTF-8."""

    settings: Settings
    profiles: Sequence[Profile]
    reencode: bool = False
    root_length: int = 0
    strict: bool = False


class Claims(NamedTuple):
    """What a version-control tool knows: the names in each directory, and paths that must stay."""

    names: Mapping[bytes, Collection[bytes]]
    fixed: Collection[bytes]


class Fix(NamedTuple):
    """`side_effects` warn of what the renames will change besides names."""

    plan: RenamePlan
    journal: Journal
    side_effects: tuple[Problem, ...]


def list_for_fix(directory: Directory, request: Request) -> TreeListing:
    settings = request.settings
    require_name_charset(settings)
    listing = list_tree(directory.root, settings)
    if not (request.reencode and (settings.exclude or settings.gitignore)):
        return listing
    # Some names are UTF-8 already, and patterns match those only when they are read as such.
    unicode = settings._replace(environment=Environment(settings.environment.charset, UTF_8))
    kept = set(list_tree(directory.root, unicode).paths)
    return listing._replace(paths=[path for path in listing.paths if path in kept])


def plan_fix(directory: Directory, paths: list[bytes], request: Request, claims: Claims) -> Fix:
    environment = request.settings.environment
    plan = plan_renames(
        paths,
        request.profiles,
        name_charset=environment.name_charset,
        reencode=request.reencode,
        root_length=request.root_length,
        strict=request.strict,
        fixed=claims.fixed,
        tracked=(beneath(at, name) for at, names in claims.names.items() for name in names),
        neighbours=lambda at: [*os.listdir(directory.path(at)), *claims.names.get(at, ())],
    )
    if not plan.renames:
        return Fix(plan, Journal({}), ())
    _refuse_misread(plan.renames, request.settings.names)
    moves, state = moves_of(plan.renames), load_state(directory)
    spelling = Spelling(environment.name_charset, reencode=request.reencode)
    internal = _internal_paths(paths, moves, spelling)
    staying = {old for old, new in internal.values() if old == new}
    # A stanza for two spellings of one name stays with the file that keeps it.
    followed = dict(internal[at] for at in moves.names if internal[at].old not in staying)
    targets = _link_targets(directory, paths)
    journal = Journal(
        moves.names,
        dict(_link_edits(directory, targets, moves, spelling)),
        followed,
        _attributes_edit(directory, followed),
        _charsets(state) if request.reencode else None,
    )
    files = {at: internal[at] for at in paths if not at.endswith(b"/") and at not in targets}
    base = state.base_with_attributes if state else None
    mt_attrs = journal.attributes
    if not (mt_attrs or state) and (outer := _attributes_above(directory, spelling)):
        prefix, mt_attrs = outer
        files = {at: Paths(prefix + old, prefix + new) for at, (old, new) in files.items()}
    changes = attribute_changes(directory, files, mt_attrs, environment, base)
    return Fix(plan, journal, in_order(changes))


def _refuse_misread(renames: Iterable[Rename], names: NameConverter) -> None:
    """Under the wrong locale, a repair would cut or replace single bytes of a UTF-8 character."""
    doubts: list[Problem] = []
    for rename in renames:
        raw, text = rename.old.rpartition(b"/")[2], rename.old_text.rpartition("/")[2]
        warn_of_legacy_name(names, raw, text, doubts.append, rename.old_text)
    if misread := [doubt for doubt in doubts if doubt.code == "looks-like-utf8"]:
        raise OperationError(*(attrs.evolve(each, severity=Severity.ERROR) for each in misread))


def _internal_paths(paths: Iterable[bytes], moves: Moves, spelling: Spelling) -> dict[bytes, Paths]:
    found = {b"": Paths("", "")}
    for location in sorted(path.removesuffix(b"/") for path in paths):
        head, slash, raw = location.rpartition(b"/")
        old, new = (
            slash.decode() + composed(spelling.read(name)[0])
            for name in (raw, moves.names.get(location, raw))
        )
        found[location] = Paths(found[head].old + old, found[head].new + new)
    return found


def _link_targets(directory: Directory, paths: list[bytes]) -> dict[bytes, bytes]:
    if os.name == "nt":
        return {}  # Few users may make links there, and none can be replaced in one step.
    listed, targets = set(paths), {}
    for location in [b"", *(path[:-1] for path in paths if path.endswith(b"/"))]:
        for link in (beneath(location, raw) for raw in directory.children(location).links):
            if link in listed:
                targets[link] = os.readlink(directory.path(link))
    return targets


def _link_edits(
    directory: Directory, targets: Mapping[bytes, bytes], moves: Moves, spelling: Spelling
) -> Iterator[tuple[bytes, Edit]]:
    root = os.path.realpath(directory.root)
    for link, old in targets.items():
        new = moves.retargeted(link, targets, root, os.path.realpath)
        # Re-encoding would break a link to a legacy name that stays, but not one that dangles.
        if not os.path.exists(directory.path(link)):
            new = b"/".join(map(spelling.reencoded, new.split(b"/")))
        if new != old:
            yield link, Edit(old, new)


def _attributes_edit(directory: Directory, renames: Mapping[str, str]) -> Edit | None:
    data = read_plain_file(directory, MT_ATTRS.encode())
    try:
        return None if data is None else Edit(data, rename_paths(data, renames))
    except InputError as cause:
        raise OperationError(*located(cause.problems, MT_ATTRS)) from None


def _attributes_above(directory: Directory, spelling: Spelling) -> tuple[str, Edit] | None:
    """Find the `.mt-attrs` of a tree that this is part of, and our path there. It is not edited."""
    here, prefix = os.path.realpath(os.fsencode(directory.shown)), ""
    while here != os.path.dirname(here):
        here, name = os.path.split(here)
        prefix = f"{composed(spelling.read(name)[0])}/{prefix}"
        with contextlib.suppress(OSError):  # What lies above need not be ours to read.
            if data := read_plain_file(Directory(here), MT_ATTRS.encode()):
                return prefix, Edit(data, data)
    return None


def _charsets(state: TreeState | None) -> tuple[NameCharset, NameCharset] | None:
    if state is None or (environment := state.settings.environment).name_charset == UTF_8:
        return None
    before = NameCharset(environment.name_charset.name, environment.names_from_locale)
    return before, NameCharset(UTF_8.name, from_locale=False)
