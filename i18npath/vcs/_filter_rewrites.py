"""Keep our git filter in step when `convert` rewrites files and their rules behind its back."""

from collections.abc import Iterable

from i18npath.charsets import Environment
from i18npath.paths import raw_text
from i18npath.problems import OperationError, Problem, _, error
from i18npath.vcs._applied import load_applied
from i18npath.vcs._disk import regular_file
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._syncing import sync_work_tree
from i18npath.vcs._git._work_tree import GitWorkTree


def applied_environment(repository: Repository) -> Environment:
    """Return the filter's settings. Raise unless the files are known to be as `.mt-attrs` says."""
    environment, record = repository.environment(), load_applied(repository.directory)
    with GitWorkTree(repository) as tree:
        is_applied = tree.rules(record.files, record.environment).same_as(tree.wanted(environment))
        ignored = (
            tree.listed("--others", "--ignored", "--exclude-standard") if record.doubts else ()
        )
    doubtful = sorted(map(raw_text, record.doubts.keys() - ignored))
    if doubtful or not is_applied:
        message = _("the files may not yet be as .mt-attrs says")
        hint = _("run `i18npath git sync`")
        raise OperationError(error("rules-not-applied", message, hint, *doubtful[:3]))
    return environment


def accept_rewritten(repository: Repository, paths: Iterable[bytes]) -> list[Problem]:
    """Apply the new rules, and state that these files follow them already."""
    stated = dict.fromkeys(path for path in paths if regular_file(repository.root, path))
    return sync_work_tree(repository, repository.environment(), stated=stated).problems
