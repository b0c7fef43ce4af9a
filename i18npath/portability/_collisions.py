"""Siblings that a file system, or the internal form, takes for one."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from i18npath.paths._form import composed
from i18npath.portability._profile import Profile
from i18npath.portability._tree import Directory, same_internal_name
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, error
from i18npath.problems._visible import code_points


def equal_groups(names: Iterable[str], key: Callable[[str], str]) -> list[tuple[str, ...]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(key(name), []).append(name)
    return [tuple(sorted(group)) for group in groups.values() if len(group) > 1]


def collisions(
    directory: Directory, candidates: Sequence[str], profiles: Sequence[Profile]
) -> Iterator[tuple[tuple[str, ...], Problem]]:
    """Yield each set of candidates that are one name somewhere, and the finding."""
    twins = set(equal_groups(candidates, composed))
    for group in twins:
        yield group, same_internal_name(map(code_points, group), *map(directory.path, group))
    found: dict[tuple[str, ...], list[str]] = {}
    for profile in profiles:
        for group in equal_groups(candidates, profile.key):
            if group not in twins:
                found.setdefault(group, []).append(profile.name)
    for group, targets in found.items():
        yield group, collision(directory, group, targets)


def collision(directory: Directory, names: Sequence[str], targets: Sequence[str]) -> Problem:
    directories = sum(name in directory.directories for name in names)
    if not directories:
        message = _("these files have one name on {targets}")
    elif directories == len(names) > 1:
        message = _("these directories have one name on {targets}")
    else:
        message = _("a file and a directory have one name on {targets}")
    return error(
        "name-collision",
        message.format(targets=", ".join(targets)),
        _("rename all but one of them; `i18npath fix` proposes names"),
        *map(directory.path, names),
        targets=tuple(targets),
    )
