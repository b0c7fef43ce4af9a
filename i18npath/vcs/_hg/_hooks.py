"""Mercurial's hooks: a changeset that fails here is rolled back."""

from collections.abc import Iterator

from i18npath.portability import check_paths
from i18npath.problems import Problem, as_warning
from i18npath.vcs._hg._adapter import HgAdapter, Repo, Revision, Ui, aborting
from i18npath.vcs._plugin import commit_problems, new_name_problems, refuse, with_directories


def add_hooks(ui: Ui) -> None:
    ui.setconfig(b"hooks", b"pretxncommit.i18npath", _commit, b"i18npath")
    ui.setconfig(b"hooks", b"pretxnchangegroup.i18npath", _incoming, b"i18npath")


def _commit(ui: Ui, repo: Repo, node: bytes, **_details: object) -> None:
    adapter: HgAdapter = repo.i18npath
    revision = repo.unfiltered()[node]
    with aborting():
        parent, new = adapter.snapshot(revision.p1()), adapter.snapshot(revision)
        problems = commit_problems(parent, new, set(revision.files()), adapter.files)
        if (targets := adapter.setting(b"targets")) and _added(revision):
            problems += new_name_problems(revision, revision.parents(), targets)
        refuse(problems, adapter.warn)


def _incoming(ui: Ui, repo: Repo, node: bytes, source: bytes, **_details: object) -> None:
    adapter: HgAdapter = repo.i18npath
    targets = adapter.setting(b"targets")
    if not targets or source == b"strip":  # Stripping puts back what was already here.
        return
    repo = repo.unfiltered()
    revisions = [repo[number] for number in range(repo[node].rev(), len(repo))]
    with aborting():
        problems = list(_incoming_problems(revisions, targets))
        if source == b"pull" and revisions[0].rev() == 0:
            # Nobody could repair a repository that cannot be cloned.
            problems = [as_warning(p) for p in problems]
        refuse(problems, adapter.warn)


def _incoming_problems(revisions: list[Revision], targets: str) -> Iterator[Problem]:
    # One check of all the names together clears nearly every changeset.
    first = revisions[0].rev()
    bases = {p.rev(): p for each in revisions for p in each.parents() if p.rev() < first}
    names = {path for each in revisions for path in each.files()}.union(*bases.values())
    suspects = {path for problem in check_paths(names, targets) for path in problem.paths}
    for revision in revisions if suspects else ():
        is_merge = len(revision.parents()) > 1
        if (is_merge or not suspects.isdisjoint(with_directories(revision.files()))) and (
            not suspects.isdisjoint(with_directories(_added(revision)))
        ):
            yield from new_name_problems(revision, revision.parents(), targets)


def _added(revision: Revision) -> list[bytes]:
    # A merge does not list the files that it takes unchanged from the other side.
    candidates = revision if len(revision.parents()) > 1 else revision.files()
    parent = revision.p1().manifest()
    return [path for path in candidates if path not in parent and path in revision]
