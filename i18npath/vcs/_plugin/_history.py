"""A host's revisions: how one from before adoption is merged, and what a new one must satisfy."""

import functools
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import attrs

from i18npath._evidence import Readings, closest_reading, is_internal, normalized, was_converted
from i18npath.contents import NO_CONVERSION, Conversion, same_external_form
from i18npath.portability import Targets, check_paths
from i18npath.problems import Problem, located
from i18npath.vcs._applied import TreeRules, WorkingFiles, stored_problems
from i18npath.vcs._remedies import unsure

_MOST_SAMPLED = 20


@attrs.frozen
class CommittedTree:
    """`read` gives a regular file's bytes. `earlier` yields its ancestors' rules, oldest first."""

    paths: Collection[bytes]
    read: Callable[[bytes], bytes | None]
    rules: TreeRules
    earlier: Callable[[], Iterable[TreeRules]]


class Adoption:
    """Reads the blobs of a merge's sides as if every side had been adopted."""

    def __init__(self, sides: Sequence[CommittedTree]) -> None:
        self._sides = [side for side in sides if side.rules.files and not side.rules.errors]

    def internal(self, rules: TreeRules, path: bytes, stored: bytes) -> bytes:
        """Convert a blob, unless the `rules` of its own revision have done so."""
        own = rules.conversion(path)
        if own.charset and was_converted([stored], own):
            return stored
        rule = self.rule(path, stored)
        if rules.governs(path) and was_converted([stored], rule):
            return stored
        return b"".join(normalized([stored], rule))

    def rule(self, path: bytes, stored: bytes) -> Conversion:
        """Find the rule that describes a blob which was stored as it was on disk.

        That is the first rule that its file had, unless that was a mistake. A later rule shows
        one by reading more of the words that the adopted files have.
        """
        if not any(side.rules.governs(path) for side in self._sides):
            return NO_CONVERSION
        rules = [each.conversion(path) for each in self._rules if each.governs(path)]
        charsets = [rule.charset for rule in rules if rule.charset]
        first = next((rule for rule in rules if rule.charset), rules[0])
        if len(set(charsets)) < 2 or was_converted([stored], first):
            return first
        return closest_reading([stored], first, charsets, self._sample(path))

    @functools.cached_property
    def _rules(self) -> list[TreeRules]:
        earlier = (rules for side in self._sides for rules in side.earlier() if not rules.errors)
        return [*earlier, *(side.rules for side in self._sides)]

    def _sample(self, path: bytes) -> Iterator[list[bytes]]:
        for side in self._sides:
            rule = side.rules.conversion(path)
            alike = (each for each in side.paths if side.rules.conversion(each) == rule)
            for each in (path, *itertools.islice(alike, _MOST_SAMPLED)):
                yield [side.read(each) or b""]


def commit_problems(
    parent: CommittedTree, new: CommittedTree, changed: Collection[bytes], files: WorkingFiles
) -> list[Problem]:
    """Check the files whose content or rule is new; older faults do not hold up other work."""
    problems: list[Problem] = []
    remedies, retired = files.host.remedies, files.record.charsets - new.rules.charsets
    for path in changed if new.rules.same_as(parent.rules) else new.paths:
        rule = new.rules.conversion(path)
        is_new = path in changed or not same_external_form(parent.rules.conversion(path), rule)
        if not (is_new and new.rules.governs(path)):
            continue
        if not is_internal(blob := [new.read(path) or b""], rule):
            # One that was added on a branch without rules may be in what they were at adoption.
            suspects = Readings(blob).rivals(rule.charset, retired)
            found = [unsure(suspects, rule, remedies)] if suspects else []
            problems += located(
                found or stored_problems(blob, rule, remedies), new.rules.name(path)
            )
    return problems + new.rules.errors


def new_name_problems(
    paths: Iterable[bytes], parents: Sequence[Iterable[bytes]], targets: Targets
) -> list[Problem]:
    """Leave out what a parent already had, so that old names do not block all work."""
    problems = check_paths(paths, targets)
    known = [with_directories(parent) for parent in parents] if problems else []
    return [p for p in problems if not any(names.issuperset(p.paths) for names in known)]


def with_directories(paths: Iterable[bytes]) -> set[str]:
    names: set[str] = set()
    for path in paths:
        name = path.decode(errors="surrogateescape")
        while name and name not in names:
            names.add(name)
            name = name.rpartition("/")[0]
    return names
