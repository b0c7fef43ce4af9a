"""Dulwich's hooks for a commit and for a push that it receives. Each runs the one it replaced."""

import attrs
from dulwich.errors import HookError
from dulwich.hooks import Hook
from dulwich.ignore import IgnoreFilterManager
from dulwich.object_store import peel_sha
from dulwich.objects import Commit, ObjectID

from i18npath.paths import exact_text
from i18npath.problems import InputError, Problem, has_errors, in_order
from i18npath.vcs._dulwich._adapter import DulwichAdapter
from i18npath.vcs._dulwich._objects import Listing, Passed, head, listing, staged
from i18npath.vcs._plugin import commit_problems, new_name_problems, refuse


@attrs.define
class PreCommit(Hook):
    adapter: DulwichAdapter
    earlier: Hook | None

    def execute(self, *arguments: Passed) -> None:
        if self.earlier:
            self.earlier.execute(*arguments)
        adapter = self.adapter
        adapter.settle(after_commit=True)
        _adopt_ignored(adapter)
        old, new = head(adapter.repo), staged(adapter.index)
        changed = {path for path in new if new[path] != old.get(path)}
        sides = adapter.snapshot(old), adapter.snapshot(new)
        problems = commit_problems(*sides, changed, adapter.files)
        refuse(problems + _name_problems(adapter, new, [old]), adapter.warn)


@attrs.define
class Update(Hook):
    adapter: DulwichAdapter
    earlier: Hook | None

    def execute(self, *arguments: Passed) -> Passed:
        _ref, _old, new = arguments
        problems: list[Problem] = []
        store = self.adapter.repo.object_store
        if new.strip(b"0") and self.adapter.targets:
            for commit in self._arriving(new):
                parents = [listing(store, parent) for parent in commit.parents]
                problems += _name_problems(self.adapter, listing(store, commit.id), parents)
        if has_errors(problems):
            # The client reads the reason as one line.
            raise HookError(" ".join(str(InputError(*in_order(problems))).split()))
        return self.earlier.execute(*arguments) if self.earlier else (b"", b"")

    def _arriving(self, new: ObjectID) -> list[Commit]:
        repo = self.adapter.repo
        tips = [peel_sha(repo.object_store, id)[1] for id in (new, *repo.get_refs().values())]
        known = [tip.id for tip in tips[1:] if isinstance(tip, Commit)]
        if not isinstance(tips[0], Commit):
            return []
        return [entry.commit for entry in repo.get_walker([tips[0].id], exclude=known)]


def _adopt_ignored(adapter: DulwichAdapter) -> None:
    """Dulwich never adds an ignored file again, so stage the unedited ones that have a new rule."""
    if not (accepted := adapter.files.record.accepted):
        return
    rules = adapter.snapshot(staged(adapter.index)).rules
    ignores = IgnoreFilterManager.from_repo(adapter.repo)
    names = [
        name
        for path in accepted
        if rules.governs(path)
        and ignores.is_ignored(name := exact_text(path))
        and adapter.read(path) in adapter.contents(path)
    ]
    if names:
        adapter.repo.get_worktree().stage(names)


def _name_problems(
    adapter: DulwichAdapter, files: Listing, parents: list[Listing]
) -> list[Problem]:
    if not adapter.targets or any(files.keys() <= parent.keys() for parent in parents):
        return []
    return new_name_problems(files, parents, adapter.targets)
