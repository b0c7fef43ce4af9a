"""A sync of a git work tree, with what git needs before and after it."""

import os
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path

from i18npath.charsets import Charset
from i18npath.problems import InputError, OperationError, as_warning
from i18npath.vcs._applied import RULES_PATH, Outcome, Sync, WorkingFiles, load_applied
from i18npath.vcs._disk import regular_file
from i18npath.vcs._git._hooks import may_rewrite
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._routing import refuse_other_conversions, write_attribute_lines
from i18npath.vcs._git._running import listed
from i18npath.vcs._git._settings import catch_up, pass_over_adoptions
from i18npath.vcs._git._shortcuts import CARRIED, noted_texts, settle, take_unfinished, unsettle
from i18npath.vcs._git._work_tree import GitWorkTree
from i18npath.vcs._remedies import not_a_file


def sync_work_tree(
    repository: Repository,
    *,
    also: Collection[bytes] = (),
    thorough: bool = False,
    stated: Mapping[bytes, Charset | None] | None = None,
    after_commit: bool = False,
    without_rules: bool = False,
) -> Outcome:
    unsettle(repository.directory)
    with GitWorkTree(repository) as tree:
        wanted = tree.rules({}, repository.environment()) if without_rules else tree.wanted()
        files = WorkingFiles(tree, wanted)
        is_new = not files.applied.same_as(wanted)
        thorough |= is_new and bool(wanted.stanzas) and not files.committed.stanzas
        if (is_new or thorough) and not wanted.errors:
            refuse_other_conversions(repository, wanted, tree.index)
        carried, noted = None, noted_texts(repository.directory / CARRIED)
        (repository.directory / CARRIED).unlink(missing_ok=True)
        if noted and is_new and not wanted.errors:
            from i18npath.vcs._git._carrying import Carried

            carried = Carried(tree, files, noted)
            stated = {**carried.stated, **(stated or {})}
        sync = Sync(files, on_save=lambda: write_attribute_lines(repository))
        outcome = sync.run(also, thorough=thorough, stated=stated, after_commit=after_commit)
        if carried:
            carried.restage()
            outcome.problems += carried.problems
        if outcome.touched:  # This only saves the next command the work; it stops at a refusal.
            repository.git("update-index", "-q", "--unmerged", "--refresh", allow=[1, 128])
        if outcome.doubtful:
            # An ignored file stays in doubt too, in case it is added one day, but is not listed.
            names = set(map(wanted.name, tree.ignored() & outcome.doubtful))
            outcome.problems = [each for each in outcome.problems if names.isdisjoint(each.paths)]
        has_adopted = after_commit and bool(files.record.accepted)
        if wanted.stanzas and (is_new or thorough or has_adopted):
            pass_over_adoptions(repository)
    if RULES_PATH in wanted.files and not load_applied(repository.directory).doubts:
        settle(repository.directory, wanted.files[RULES_PATH])
    return outcome


def after_command(repository: Repository, hook: str, argument: str) -> Outcome:
    """Do the work of a hook that runs once a git command has changed the work tree."""
    catch_up(repository)
    if not may_rewrite(repository, hook, argument):
        write_attribute_lines(repository)
        return Outcome()
    # A rebase goes on to `post-rewrite`, and only an aborted command is followed by a checkout.
    noted = None if hook == "reference-transaction" else take_unfinished(repository.directory)
    after_commit = hook == "post-commit"
    also = moved(repository, "HEAD^", "HEAD") if after_commit else ()
    try:
        outcome = sync_work_tree(repository, also=also, after_commit=after_commit)
    except InputError as refusal:  # The command is done, perhaps with a conflict in the rules.
        return Outcome(problems=list(map(as_warning, refusal.problems)))
    if noted and hook != "post-checkout":
        from i18npath.vcs._git._finishing import finish_commits
        from i18npath.vcs._git._stored import problems_since

        outcome.rewritten |= finish_commits(repository, noted)
        left = problems_since(repository, noted.sources[0].decode())
        outcome.problems += map(as_warning, left)
    return outcome


def obstacles_to_removal(repository: Repository) -> list[str]:
    """Name the edited files that git alone would store in the wrong charset."""
    with GitWorkTree(repository) as tree:
        files = WorkingFiles(tree, tree.rules({}, repository.environment()))
        return list(map(files.applied.name, Sync(files).obstacles()))


def moved(repository: Repository, *compared: str) -> list[bytes]:
    """List the new names of the files that `git diff` takes for renamed."""
    command = ("diff", "-z", "--name-only", "--no-relative", "-M", "--diff-filter=R")
    return listed(repository.git(*command, *compared, "--", allow=[128]))


def paths_of(repository: Repository, names: Collection[str]) -> list[bytes]:
    """Spell the files that the user named as git does, which may be in another Unicode form."""
    with GitWorkTree(repository) as tree:
        return [_path_of(tree, name) for name in names]


def _path_of(tree: GitWorkTree, name: str) -> bytes:
    place = Path(name).parent.resolve() / Path(name).name
    if place.is_relative_to(tree.root):
        given = place.relative_to(tree.root).as_posix()
        spellings = [given, *(unicodedata.normalize(form, given) for form in ("NFC", "NFD"))]
        found = [path for path in map(os.fsencode, spellings) if regular_file(tree.root, path)]
        if len(set(found)) > 1:  # The file system takes them for one, as on macOS.
            known = {*tree.index, *tree.untracked()}
            found.sort(key=lambda path: path not in known)
        if found:
            return found[0]
    raise OperationError(not_a_file(name))
