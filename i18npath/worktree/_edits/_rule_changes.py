"""What a plan's renames mean for the attributes of the files that they move."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from i18npath.attributes import GITATTRIBUTES, MT_ATTRS, Attributes, MtRules, Rule
from i18npath.charsets import Environment
from i18npath.manifest import Manifest
from i18npath.paths import basename
from i18npath.problems import Problem, _, visible, warning
from i18npath.worktree._directory import Directory
from i18npath.worktree._edits._journal import Edit
from i18npath.worktree._edits._renaming import read_plain_file


class Paths(NamedTuple):
    """One entry's internal path before and after the renames."""

    old: str
    new: str


def attribute_changes(
    directory: Directory,
    files: Mapping[bytes, Paths],
    mt_attrs: Edit | None,
    environment: Environment,
    base: Manifest | None,
) -> Iterator[Problem]:
    """Warn of each file that gains or loses an attribute. `base` supplies some by path too."""
    before, after = mt_attrs or (None, None)
    sources = [(at, paths) for at, paths in files.items() if basename(paths.old) == GITATTRIBUTES]
    if not (sources or mt_attrs or base):
        return
    contents = [(paths, read_plain_file(directory, at)) for at, paths in sources]
    old_files = {MT_ATTRS: before} | {paths.old: data for paths, data in contents}
    new_files = {MT_ATTRS: after} | {paths.new: data for paths, data in contents}
    old_rules, new_rules = (Attributes(each.get, environment) for each in (old_files, new_files))
    revived = _revived(*(MtRules(data, environment).stanzas for data in (before, after)))
    for old, new in files.values():
        if old == new:
            continue
        had = {each.key: each.value for each in old_rules.explain(old)}
        has = {each.key: each.value for each in new_rules.explain(new)}
        had |= revived.get(new, {})
        if base is not None:
            had, has = had | dict(base.attributes(old)), has | dict(base.attributes(new))
        if had != has:
            yield from _differences(Paths(old, new), had, has)


def _differences(paths: Paths, had: dict[str, str], has: dict[str, str]) -> Iterator[Problem]:
    hint = _("adjust the patterns in .mt-attrs or .gitattributes to the new name")
    for message, settings in (
        (_("as {path}, the file loses {attributes}"), had.items() - has.items()),
        (_("as {path}, the file gains {attributes}"), has.items() - had.items()),
    ):
        if settings:
            listed = ", ".join(f"{key}={value}" for key, value in sorted(settings))
            message = message.format(path=visible(paths.new), attributes=visible(listed))
            yield warning("attributes-change", message, hint, paths.old)


def _revived(before: Sequence[Rule], after: Sequence[Rule]) -> dict[str, dict[str, str]]:
    """Find the stanzas that only a forbidden name kept from applying, as they were meant to."""
    usable = {rule.line for rule in before}
    return {
        rule.pattern: {key: value for key, value, _line in rule.settings if isinstance(value, str)}
        for rule in after
        if rule.exact and rule.line not in usable
    }
