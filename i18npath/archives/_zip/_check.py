"""Will this zip unpack everywhere? The checker's findings, and those that only a zip can have."""

import collections
from collections.abc import Iterator, Sequence

import attrs

from i18npath.archives._zip._members import Member, up_to
from i18npath.archives._zip._scanning import kept_members
from i18npath.archives._zip._source import ZipSource
from i18npath.pipeline import Kind, Settings, duplicate_entry
from i18npath.portability import Profile, check_paths
from i18npath.problems import Problem, Severity, _, error


def check_zip(
    source: ZipSource,
    settings: Settings,
    profiles: Sequence[Profile],
    *,
    root_length: int = 0,
    lookalikes: bool = True,
) -> tuple[list[str], list[Problem]]:
    """Return the paths that were checked, and their problems."""
    members, problems = kept_members(source, settings)
    for_widget = any(profile.name == "widget" for profile in profiles)
    paths = []
    for each in members:
        codes = [problem.code for problem in each.problems]
        paths += [] if "absolute-path" in codes else [each.path]
        is_refused = for_widget and _breaks_widget_encoding(each)
        problems += [_unmarked_in_widget(each.path)] if is_refused else []
        for problem in each.problems:
            if problem.code == "backslash-separator":
                # We can read such a zip, but not everyone can.
                problems.append(attrs.evolve(problem, severity=Severity.ERROR))
            elif not (is_refused and problem.code == "unmarked-name"):
                problems.append(problem)
    # In ASCII every escaped byte is undecodable, and the members have already said why.
    found = check_paths(
        paths, profiles, name_charset="US-ASCII", root_length=root_length, lookalikes=lookalikes
    )
    problems += [problem for problem in found if problem.code != "undecodable-name"]
    return paths, [*problems, *_repeated(members)]


def _breaks_widget_encoding(member: Member) -> bool:
    """The draft reads the local header alone, and knows neither legacy charsets nor 0x7075."""
    local = member.record.local
    return not (local.is_utf8 or (local.raw.isascii() and member.path.isascii()))


def _unmarked_in_widget(path: str) -> Problem:
    message = _("a widget's names must be ASCII, or UTF-8 with bit 11 set")
    hint = _("make the zip again with a program that marks names as UTF-8")
    return error("unmarked-name", message, hint, up_to("[^\0-\x7f]", path), targets=("widget",))


def _repeated(members: Sequence[Member]) -> Iterator[Problem]:
    counts = collections.Counter(each.path for each in members if each.kind is not Kind.DIRECTORY)
    return (duplicate_entry(path) for path, count in counts.items() if count > 1)
