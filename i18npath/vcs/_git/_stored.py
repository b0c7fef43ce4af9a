"""Checking that blobs are in the internal form, whoever stored them."""

import os
from collections.abc import Iterable, Iterator, Sequence

import attrs

from i18npath._evidence import is_internal
from i18npath.attributes import MAX_FILE_BYTES
from i18npath.charsets import Environment
from i18npath.contents import NO_CONVERSION, same_external_form
from i18npath.paths import exact_text
from i18npath.pipeline import head
from i18npath.problems import Problem, _, located, warning
from i18npath.vcs._applied import TreeRules, is_attribute_file, stored_problems
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._commits import Change, commits_in, is_range
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._running import FILE_MODES, Location, records
from i18npath.vcs._git_revision import SUBMODULE, tree_entries
from i18npath.vcs._remedies import GIT

Files = dict[bytes, bytes]
"""The id of each regular file's blob."""
Version = tuple[TreeRules, Files]


def revision_problems(repository: Repository, rev: str, environment: Environment) -> list[Problem]:
    """Check a whole revision, or what each commit of a range brings in."""
    with Blobs(repository.root) as blobs:
        checker = RevisionChecker(repository, blobs, environment)
        if is_range(rev):
            return list(checker.in_range(rev))
        return brought_in(blobs, checker.version(rev), [])


def problems_since(repository: Repository, rev: str) -> list[Problem]:
    """Find the faults under `.mt-attrs` that HEAD has and `rev` had not."""
    with Blobs(repository.root) as blobs:
        checker = RevisionChecker(repository, blobs, repository.environment())
        (rules, files), before = checker.version("HEAD"), checker.version(rev)
        named = {path: id for path, id in files.items() if rules.named(path)}
        return brought_in(blobs, (rules, named), [before])


def brought_in(blobs: Blobs, version: Version, parents: Sequence[Version]) -> list[Problem]:
    """Find the faults that no parent had, so that an old one does not hold up other work."""
    (rules, files), problems = version, []
    for path, id in files.items():
        rule = rules.conversion(path)
        earlier = [(old.conversion(path), ids[path]) for old, ids in parents if path in ids]
        if rule == NO_CONVERSION or any(
            before == id and same_external_form(old, rule) for old, before in earlier
        ):
            continue
        if found := stored_problems(blobs.chunks(id), rule, GIT):
            had = (
                p
                for old, before in earlier
                for p in stored_problems(blobs.chunks(before), old, GIT)
            )
            codes = {problem.code for problem in had}
            problems += located((p for p in found if p.code not in codes), rules.name(path))
    is_new = not any(rules.same_as(old) for old, _files in parents)
    return [*(rules.errors if is_new else ()), *problems]


def changed_only(rules: TreeRules, changes: Iterable[Change]) -> tuple[Version, list[Version]]:
    """Stand in for a commit and its parents, where the rules are the same in all."""
    files = [change for change in changes if change.mode in FILE_MODES]
    before = [{change.path: change.before[0] for change in files if change.before}]
    before += ({change.path: id} for change in files for id in change.before[1:])
    return (rules, {change.path: change.id for change in files}), [(rules, ids) for ids in before]


def files_of(rev: str, repository: Repository) -> Files:
    return {path: id for mode, id, path in tree_entries(rev, repository.root) if mode in FILE_MODES}


class RevisionChecker:
    def __init__(self, repository: Repository, blobs: Blobs, environment: Environment) -> None:
        self._repository, self._blobs, self._environment = repository, blobs, environment
        self._by_commit: dict[str, TreeRules] = {}
        self._by_ids: dict[frozenset[tuple[bytes, bytes]], TreeRules] = {}

    def version(self, rev: str) -> Version:
        files = files_of(rev, self._repository)
        ids = frozenset(item for item in files.items() if is_attribute_file(item[0]))
        if ids not in self._by_ids:
            read = {path: head(self._blobs.chunks(id), MAX_FILE_BYTES) for path, id in ids}
            self._by_ids[ids] = TreeRules(read, self._environment, internal=True)
        self._by_commit[rev] = self._by_ids[ids]
        return self._by_ids[ids], files

    def in_range(self, span: str) -> Iterator[Problem]:
        for commit in commits_in(span, self._repository.root):
            inherited = {self._by_commit.get(id) or self.version(id)[0] for id in commit.parents}
            paths = (change.path for change in (*commit.changes, *commit.removed))
            if len(inherited) == 1 and not any(map(is_attribute_file, paths)):
                rules = self._by_commit[commit.id] = inherited.pop()
                version, parents = changed_only(rules, commit.changes)
            else:
                version, *parents = map(self.version, (commit.id, *commit.parents))
            for problem in brought_in(self._blobs, version, parents):
                message = _("in commit {id}: {message}")
                message = message.format(id=commit.id[:12], message=problem.message)
                yield attrs.evolve(problem, message=message)


def work_tree_differences(
    rev: str, environment: Environment, location: Location = "."
) -> list[Problem]:
    """Say why a revision's id may differ from that of a clean work tree on it."""
    repository = Repository(location)
    found = list(_unconverted(repository, rev, environment))
    return found + list(_in_work_tree(repository)) if repository.has_work_tree else found


def _unconverted(repository: Repository, rev: str, environment: Environment) -> Iterator[Problem]:
    message = _("the blob is not in the internal form, so a work tree has another id for the file")
    hint = _("convert it with `git add --renormalize`, or with `i18npath git sync`, and commit")
    with Blobs(repository.root) as blobs:
        rules, files = RevisionChecker(repository, blobs, environment).version(rev)
        for path, id in files.items():
            rule = rules.conversion(path)
            if rule != NO_CONVERSION and not is_internal(blobs.chunks(id), rule):
                yield warning("differs-from-work-tree", message, hint, rules.name(path))


def _in_work_tree(repository: Repository) -> Iterator[Problem]:
    is_sparse = False
    for (tag, mode, *_rest), path in records(repository.git("ls-files", "-z", "--stage", "-t")):
        place = repository.root / exact_text(path)
        is_sparse = is_sparse or (tag == b"S" and not os.path.lexists(place))
        if mode == SUBMODULE and (place / ".git").exists():
            message = _("a revision has none of a submodule's files, but this work tree has them")
            hint = _("exclude the submodule from both, and compare its own revision by itself")
            yield warning("differs-from-work-tree", message, hint, exact_text(path))
    if is_sparse:
        message = _("sparse checkout hides files from this work tree, and perhaps their rules")
        hint = _("run `git sparse-checkout disable` before you compare the two")
        yield warning("differs-from-work-tree", message, hint)
