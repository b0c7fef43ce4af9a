"""What has to follow renames in a real directory: links, rules and the remembered charset."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from i18npath.attributes import GITATTRIBUTES, MT_ATTRS, Attributes, MtRules, rename_paths
from i18npath.charsets import UTF_8, Environment
from i18npath.manifest import Manifest
from i18npath.paths import basename, composed
from i18npath.pipeline import beneath
from i18npath.portability import Moves, Spelling
from i18npath.problems import InputError, OperationError, Problem, _, located, visible, warning
from i18npath.worktree._directory import Directory, read_plain_file
from i18npath.worktree._edits._journal import Edit, Journal, NameCharset
from i18npath.worktree._state._record import load_state


class _Paths(NamedTuple):
    """One entry's internal path before and after the renames."""

    old: str
    new: str


def journal_of_renames(
    directory: Directory,
    paths: list[bytes],
    moves: Moves,
    spelling: Spelling,
    environment: Environment,
) -> tuple[Journal, list[Problem]]:
    """Return the journal, and a warning for each file that will gain or lose an attribute."""
    state = load_state(directory)
    internal = _internal_paths(paths, moves, spelling)
    staying = {old for old, new in internal.values() if old == new}
    # A stanza for two spellings of one name stays with the file that keeps it.
    followed = dict(internal[at] for at in moves.names if internal[at].old not in staying)
    targets = _link_targets(directory, paths)
    links = dict(_link_edits(directory, targets, moves, spelling))
    mt_attrs, charsets = _attributes_edit(directory, followed), None
    if state and spelling.reencodes and (known := state.settings.environment).name_charset != UTF_8:
        before = NameCharset(known.name_charset.name, known.names_from_locale)
        charsets = before, NameCharset(UTF_8.name, from_locale=False)
    journal = Journal(moves.names, links, followed, mt_attrs, charsets)

    files = {at: internal[at] for at in paths if not at.endswith(b"/") and at not in targets}
    if not (mt_attrs or state) and (outer := _attributes_above(directory, spelling)):
        prefix, mt_attrs = outer
        files = {at: _Paths(prefix + old, prefix + new) for at, (old, new) in files.items()}
    base = state.base_with_attributes if state else None
    return journal, list(_attribute_changes(directory, files, mt_attrs, environment, base))


def _internal_paths(
    paths: Iterable[bytes], moves: Moves, spelling: Spelling
) -> dict[bytes, _Paths]:
    found = {b"": _Paths("", "")}
    for location in sorted(path.removesuffix(b"/") for path in paths):
        head, slash, raw = location.rpartition(b"/")
        old = new = spelling.read(raw)[0]
        if location in moves.names:
            new = spelling.written.decode(moves.names[location])
        old, new = (slash.decode() + composed(name) for name in (old, new))
        found[location] = _Paths(found[head].old + old, found[head].new + new)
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


def _attribute_changes(
    directory: Directory,
    files: Mapping[bytes, _Paths],
    mt_attrs: Edit | None,
    environment: Environment,
    base: Manifest | None,
) -> Iterator[Problem]:
    """`base` supplies some attributes by path too."""
    before, after = mt_attrs or (None, None)
    sources = [(at, paths) for at, paths in files.items() if basename(paths.old) == GITATTRIBUTES]
    if not (sources or mt_attrs or base):
        return
    contents = [(paths, read_plain_file(directory, at)) for at, paths in sources]
    old_files = {MT_ATTRS: before} | {paths.old: data for paths, data in contents}
    new_files = {MT_ATTRS: after} | {paths.new: data for paths, data in contents}
    old_rules, new_rules = (Attributes(each.get, environment) for each in (old_files, new_files))
    # A stanza that only a forbidden name kept from applying was meant to, so it is no change.
    usable = {rule.place for rule in MtRules(before, environment).stanzas}
    revived = {
        rule.pattern: {key: str(value) for key, value, _line in rule.settings}
        for rule in MtRules(after, environment).stanzas
        if rule.exact and rule.place not in usable
    }
    hint = _("adjust the patterns in .mt-attrs or .gitattributes to the new name")
    for old, new in (paths for paths in files.values() if paths.old != paths.new):
        had = {each.key: each.value for each in old_rules.explain(old)} | revived.get(new, {})
        has = {each.key: each.value for each in new_rules.explain(new)}
        if base is not None:
            had, has = had | dict(base.attributes(old)), has | dict(base.attributes(new))
        for message, settings in (
            (_("as {path}, the file loses {attributes}"), had.items() - has.items()),
            (_("as {path}, the file gains {attributes}"), has.items() - had.items()),
        ):
            if listed := ", ".join(f"{key}={value}" for key, value in sorted(settings)):
                message = message.format(path=visible(new), attributes=visible(listed))
                yield warning("attributes-change", message, hint, old)
