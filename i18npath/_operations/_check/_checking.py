"""One check, from its source to the findings that are left."""

import os
from collections.abc import Collection, Iterable, Sequence

import attrs

from i18npath import vcs
from i18npath._operations._check._baselines import stale_entries
from i18npath._operations._check._names import check_names, from_git, from_list
from i18npath._operations._check._policy import Policy, is_allowed
from i18npath._operations._entry_sources import StagedSource
from i18npath._operations._inputs import prerequisite
from i18npath._operations._rules_above import RulesAbove
from i18npath._operations._settings import Options, resolve
from i18npath._operations._sources import (
    DirectorySource,
    ReadableSource,
    open_readable,
    revision_of,
)
from i18npath.attributes import near_misses
from i18npath.paths import AnyPath, composed, join, raw_bytes
from i18npath.pipeline import Chosen, OnProgress
from i18npath.problems import Problem, Severity, in_order, strings


@attrs.frozen
class CheckResult:
    """`problems` are sorted by place. `paths` are those that were checked, as they are spelled."""

    problems: tuple[Problem, ...]
    paths: Sequence[str | bytes] = attrs.field(repr=False)


def check(
    source: AnyPath | None = None,
    options: Options | None = None,
    policy: Policy | None = None,
    *,
    progress: OnProgress | None = None,
) -> CheckResult:
    """Check a directory, an archive or `git:REV`, or what each commit of `git:A..B` brings in.

    No configuration file is read: `options` and `policy` are all that counts.
    """
    name, options, policy = os.fsdecode(source or ""), options or Options(), policy or Policy()
    if (span := revision_of(name)) and vcs.is_range(span):
        from i18npath._operations._check._commits import check_commits

        paths, problems, added = check_commits(span, resolve(options), policy, options.jobs)
        return _result(problems, paths, policy, is_whole=False, always_new=added)
    with open_readable(name, options) as opened:
        with prerequisite(opened.name):
            listed = opened.paths(for_widget=any(each.name == "widget" for each in policy.target))
        problems = check_names([listed], opened.settings, policy)
        if policy.contents or _has_rules(listed.paths):
            problems += _files(opened, policy, options, progress)
    return _result(problems, listed.paths, policy, is_whole=options.only is None)


def check_staged(
    options: Options | None = None, policy: Policy | None = None, *, paths: Iterable[str] = ()
) -> CheckResult:
    """Check git's index. With `paths`, which start at its root, only what concerns them counts."""
    options, policy = options or Options(), policy or Policy()
    named = [composed(path).strip("/") for path in strings(paths, "paths")]
    chosen = Chosen(named) if named else None
    settings = resolve(options)
    listed = from_git(vcs.staged_paths(), settings)
    problems = check_names([listed], settings, policy)
    if policy.contents or _has_rules(listed.paths):
        with StagedSource(settings) as source:
            problems += _files(source, policy, options, chosen=chosen)
    if chosen is not None:
        problems = [
            each for each in problems if any(chosen.reaches(composed(path)) for path in each.paths)
        ]
    return _result(problems, listed.paths, policy, is_whole=chosen is None)


def check_list(
    paths: Iterable[str | bytes], options: Options | None = None, policy: Policy | None = None
) -> CheckResult:
    """Check a list that `find` or `git ls-files` has made. It may be long, so it is not kept."""
    settings, policy = resolve(options or Options()), policy or Policy()
    problems = check_names(from_list(paths, settings), settings, policy, is_bare=True)
    return _result(problems, (), policy, is_whole=False)


def _has_rules(paths: Iterable[str | bytes]) -> bool:
    """Spare a second walk to a tree in which no name even resembles a rule file's."""
    return b"attr" in b"/".join(map(raw_bytes, paths)).lower()


def _files(
    source: ReadableSource,
    policy: Policy,
    options: Options,
    progress: OnProgress | None = None,
    chosen: Chosen | None = None,
) -> list[Problem]:
    """Find the rules that miss their files and, if asked to, the faults in the contents."""
    of_rules: list[Problem] = []
    files = list(source.files(of_rules.append))
    is_all = not (source.settings.exclude or source.settings.gitignore or source.settings.only)
    problems = near_misses(source.survey.attributes, [file.path for file in files], unused=is_all)
    if policy.contents:
        from i18npath._operations._check._contents import ContentCheck, Job
        from i18npath._operations._check._earlier import earlier_versions

        above = None
        if isinstance(source, DirectorySource):
            above = RulesAbove.of(source.name, source.settings)
        if above:
            files = [file._replace(conversion=above.conversion(file.path)) for file in files]
            of_rules += above.problems()
        wanted = [file for file in files if chosen is None or composed(file.path) in chosen]
        with earlier_versions(source) as earlier:
            job = Job(earlier, policy.charsets, jobs=options.jobs, progress=progress)
            problems += ContentCheck(source, files, job, above).problems(wanted)
        problems += (each for each in of_rules if each.severity is Severity.ERROR)
    return problems


def _result(
    found: Iterable[Problem],
    paths: Sequence[str | bytes],
    policy: Policy,
    *,
    is_whole: bool,
    always_new: Collection[Problem] = (),
) -> CheckResult:
    """Only a check of the whole tree shows that a baseline's entry no longer applies."""
    placed = {_from_above(problem, policy.within): problem for problem in found}
    kept = [each for each in placed if not is_allowed(policy, each.code, each.paths)]
    stale: Iterable[Problem] = ()
    if policy.baseline is not None:
        if is_whole and not policy.within:
            stale = stale_entries(policy.baseline, kept, policy)
        new = set(policy.baseline.new_problems(kept))
        kept = [each for each in kept if each in new or placed[each] in always_new]
    return CheckResult(in_order([*map(placed.__getitem__, kept), *stale]), paths)


def _from_above(problem: Problem, within: str) -> Problem:
    paths = tuple(join(within, path) for path in problem.paths)
    return attrs.evolve(problem, paths=paths) if within else problem
