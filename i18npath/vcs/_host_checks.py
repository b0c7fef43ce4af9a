"""What a revision must satisfy before Mercurial or dulwich stores it or checks it out."""

from collections.abc import Collection, Iterable, Sequence

from i18npath.contents import NO_CONVERSION, same_external_form
from i18npath.portability import Targets, check_paths
from i18npath.problems import InputError, Problem, Report, Severity, discard, in_order, send
from i18npath.vcs._host_rules import Read, Rules, convert, is_attribute_file


def refuse(problems: Iterable[Problem], report: Report) -> None:
    """Report the warnings, and raise the errors if there are any."""
    problems = in_order(problems)
    send((each for each in problems if each.severity is Severity.WARNING), report)
    if errors := [each for each in problems if each.severity is Severity.ERROR]:
        raise InputError(*errors)


def unwritable(rules: Rules, paths: Iterable[bytes], stored: Read) -> list[Problem]:
    """Find the stored files that cannot be checked out under `rules`."""
    problems: list[Problem] = []
    for path in paths:
        form = rules.conversion(path)
        if form and form.charset and (data := stored(path)) is not None:
            try:
                convert(form.to_external, path, data, discard)
            except InputError as refusal:
                problems += refusal.problems
    return problems


def affected(
    before: Rules, after: Rules, paths: Iterable[bytes], changed: Collection[bytes]
) -> Iterable[bytes]:
    """Return those of a revision's paths whose content or external form is new."""
    if not any(map(is_attribute_file, changed)):
        return [path for path in paths if path in changed]
    return [
        path
        for path in paths
        if path in changed
        or not same_external_form(
            before.conversion(path) or NO_CONVERSION, after.conversion(path) or NO_CONVERSION
        )
    ]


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
