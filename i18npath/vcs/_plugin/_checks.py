"""What a revision must satisfy before Mercurial or dulwich stores it."""

from collections.abc import Collection, Iterable, Sequence

from i18npath._evidence import Readings, is_internal
from i18npath.contents import same_external_form
from i18npath.portability import Targets, check_paths
from i18npath.problems import Problem, located
from i18npath.vcs._applied import WorkingFiles, stored_problems
from i18npath.vcs._plugin._history import Snapshot
from i18npath.vcs._remedies import unsure


def commit_problems(
    parent: Snapshot, new: Snapshot, changed: Collection[bytes], files: WorkingFiles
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
