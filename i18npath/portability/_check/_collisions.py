"""Siblings that a file system, or the internal form, takes for one."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from i18npath.paths import composed, same_internal_name
from i18npath.portability._check._tree import Branch
from i18npath.portability._profiles._folding import loose_key
from i18npath.portability._profiles._profile import Profile
from i18npath.problems import Problem, _, code_points, error, visible


def _equal_groups(names: Iterable[str], key: Callable[[str], str]) -> list[tuple[str, ...]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(key(name), []).append(name)
    return [tuple(sorted(group)) for group in groups.values() if len(group) > 1]


def collisions(
    directory: Branch, names: Sequence[str], profiles: Sequence[Profile]
) -> Iterator[tuple[frozenset[str], Problem]]:
    """Yield each set of names that are one somewhere, and the finding."""
    for candidates in _equal_groups(names, loose_key):
        twins = set(_equal_groups(candidates, composed))
        for group in twins:
            paths = map(directory.path, group)
            yield frozenset(group), same_internal_name(map(code_points, group), *paths)
        found: dict[tuple[str, ...], list[Profile]] = {}
        for profile in profiles:
            for group in _equal_groups(candidates, profile.key):
                if group not in twins:
                    found.setdefault(group, []).append(profile)
        for group, targets in found.items():
            yield frozenset(group), collision(directory, group, targets)


def collision(directory: Branch, names: Sequence[str], profiles: Sequence[Profile]) -> Problem:
    targets = tuple(profile.name for profile in profiles)
    merged = [directory.directories[name] for name in names if name in directory.directories]
    if not merged:
        message = _("these files have one name on {targets}")
    elif len(merged) == len(names) > 1:
        message = _("these directories have one name on {targets}")
    else:
        message = _("a file and a directory have one name on {targets}")
    message = message.format(targets=", ".join(targets))
    if lost := _overwritten(merged, profiles):
        message = _("{problem}, so {one} would overwrite {other}").format(
            problem=message, one=visible(lost[0]), other=visible(lost[1])
        )
    hint = _("rename all but one of them; `i18npath fix` proposes names")
    return error("name-collision", message, hint, *map(directory.path, names), targets=targets)


def _overwritten(merged: list[Branch], profiles: Sequence[Profile]) -> tuple[str, str] | None:
    """Find two files that would meet if these directories were one."""

    def key(name: str) -> tuple[str, ...]:
        return tuple(profile.key(name) for profile in profiles)

    pending = [merged]
    while pending:
        directories = pending.pop()
        if len(directories) < 2:
            continue
        files: dict[tuple[str, ...], tuple[Branch, str]] = {}
        below: dict[tuple[str, ...], list[Branch]] = {}
        for directory in directories:
            for name in sorted(set(directory.files()).difference(directory.directories)):
                holder, held = files.setdefault(key(name), (directory, name))
                if holder is not directory:
                    return holder.path(held), directory.path(name)
            for name in sorted(directory.directories):
                below.setdefault(key(name), []).append(directory.directories[name])
        # Children of one parent have a finding of their own.
        pending += (each for each in below.values() if each[0].parent is not each[-1].parent)
    return None
