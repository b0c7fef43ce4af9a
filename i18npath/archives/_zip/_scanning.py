"""A zip's manifest, with the problems of its names and of its contents in one run."""

from collections.abc import Iterable
from typing import NamedTuple

from i18npath.archives._zip._members import Member
from i18npath.archives._zip._source import ZipSource, entry_of, members_of
from i18npath.attributes import MAX_FILE_BYTES, Ignores
from i18npath.paths import basename, in_form, path_problems
from i18npath.pipeline import (
    RULE_FILES,
    Chunks,
    Entry,
    Kind,
    Scan,
    Settings,
    head,
    not_ignored,
    scan_source,
)
from i18npath.problems import InputError, Problem, has_errors, in_order

_UNREADABLE = ("damaged-zip", "unsupported-zip")


class _Entries(NamedTuple):
    listed: list[Entry]

    def entries(self) -> Iterable[Entry]:
        return self.listed


def scan_zip(source: ZipSource, settings: Settings) -> Scan:
    """Raises `InputError` only for a content that cannot be read."""
    members, _problems = kept_members(source, settings)
    kept = {each.path for each in members}
    # An excluded attribute file still applies, but an excluded path need not be well formed.
    readable = [
        each
        for each in members_of(source)
        if not has_errors(each.problems)
        and (each.path in kept or not path_problems(each.path.removesuffix("/")))
    ]
    scan = _scan(source, readable, settings)
    if any(problem.code == "duplicate-entry" for problem in scan.problems):
        # Nor need it be the only one at its place.
        needed = [m for m in readable if m.path in kept or basename(m.path) in RULE_FILES]
        scan = _scan(source, needed, settings) if len(needed) < len(readable) else scan
    if unreadable := [problem for problem in scan.problems if problem.code in _UNREADABLE]:
        raise InputError(unreadable[0])
    if not source.problems:
        return scan
    problems = in_order([*scan.problems, *(p for each in members for p in each.problems)])
    return Scan(None if has_errors(problems) else scan.manifest, problems)


def _scan(source: ZipSource, members: list[Member], settings: Settings) -> Scan:
    return scan_source(_Entries([entry_of(source, each) for each in members]), settings)


def kept_members(source: ZipSource, settings: Settings) -> tuple[list[Member], list[Problem]]:
    """Apply the exclusions, and say what is wrong with them."""
    members = members_of(source)
    if not settings.exclude and not settings.gitignore:
        return members, []
    files = {in_form(settings.names, m.path): m for m in members if m.kind is Kind.FILE}

    def read(path: str) -> bytes | None:
        if path not in files:
            return None
        return head(Chunks(entry_of(source, files[path]).open), MAX_FILE_BYTES)

    ignores = Ignores(read, exclude=settings.exclude, gitignore=settings.gitignore)
    kept = set(not_ignored((each.path for each in members), settings.names, ignores))
    return [each for each in members if each.path in kept], list(ignores.problems)
