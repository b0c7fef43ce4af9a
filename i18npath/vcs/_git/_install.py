"""Setting a repository up, undoing that, and keeping it in step with `convert`."""

import shlex
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from i18npath.charsets import Environment
from i18npath.paths import raw_text
from i18npath.problems import InputError, OperationError, Problem, _, error, has_errors
from i18npath.vcs._applied import Outcome, load_applied
from i18npath.vcs._disk import regular_file
from i18npath.vcs._git._hooks import add_hooks, remove_hooks
from i18npath.vcs._git._repository import OUR_DIRECTORY, Repository
from i18npath.vcs._git._routing import write_attribute_lines
from i18npath.vcs._git._settings import exclude_settings, include_settings
from i18npath.vcs._git._syncing import obstacles_to_removal, sync_work_tree
from i18npath.vcs._git._work_tree import GitWorkTree


def install(repository: Repository, environment: Environment) -> list[Outcome]:
    """Set up the filter and the hooks, and convert the files of all work trees."""
    # By its full path, since git may run without the virtual environment on PATH.
    python = Path(sys.executable).as_posix()
    settings = {
        "i18npath.charset": environment.charset.name,
        "i18npath.nameCharset": environment.name_charset.name,
        "i18npath.lineend": environment.lineend.name,
        "i18npath.python": python,
        # Without -P, Python would import modules from the work tree, which anyone may commit.
        "filter.i18npath.process": f"{shlex.quote(python)} -P -m i18npath git filter",
        "filter.i18npath.required": "true",
    }
    trees = repository.work_trees()
    for directory in {tree.hooks_dir for tree in trees}:
        add_hooks(directory)
    for key, value in settings.items():
        repository.git("config", "--local", "--replace-all", key, value)
    include_settings(repository)
    vars(repository).pop("config", None)
    return [sync_work_tree(tree, thorough=True) for tree in trees]


def uninstall(repository: Repository) -> list[Outcome]:
    """Put the files of all work trees back as git writes them; if that fails, stay installed."""
    trees, outcomes = repository.work_trees(), []
    installed = trees if repository.is_installed else []
    message = _("the file has changes, which git alone would store in the wrong charset")
    hint = _("commit, stash or discard them, then run this again")
    if names := [name for tree in installed for name in obstacles_to_removal(tree)]:
        raise InputError(*(error("local-change", message, hint, name) for name in names))
    for tree in installed:
        outcomes.append(sync_work_tree(tree, without_rules=True))
        if has_errors(outcomes[-1].problems):
            return outcomes
        outcomes[-1].problems.clear()  # Doubts about untracked files end with the filter.
    write_attribute_lines(repository, remove=True)
    scope = repository.git("config", "--show-scope", "--get", "core.hooksPath", allow=[1])
    # Other repositories may rely on hooks that they share with this one.
    if not scope.startswith((b"global", b"system")):
        for directory in {tree.hooks_dir for tree in trees}:
            remove_hooks(directory)
    exclude_settings(repository)
    for section in ("filter.i18npath", "i18npath"):
        repository.git("config", "--local", "--remove-section", section, allow=[128])
    for directory in {repository.common_dir / OUR_DIRECTORY, *(tree.directory for tree in trees)}:
        shutil.rmtree(directory, ignore_errors=True)
    return outcomes


def applied_environment(repository: Repository) -> Environment:
    """Return the filter's settings. Raise unless the files are known to be as `.mt-attrs` says."""
    record = load_applied(repository.directory)
    with GitWorkTree(repository) as tree:
        is_applied = tree.rules(record.files, record.environment).same_as(tree.wanted())
        ignored = tree.ignored() if record.doubts else set()
    doubtful = sorted(map(raw_text, record.doubts.keys() - ignored))
    if doubtful or not is_applied:
        message = _("the files may not yet be as .mt-attrs says")
        hint = _("run `i18npath git sync`")
        raise OperationError(error("rules-not-applied", message, hint, *doubtful[:3]))
    return repository.environment()


def accept_rewritten(repository: Repository, paths: Iterable[bytes]) -> list[Problem]:
    """`convert` has rewritten files and their rules: apply those, and say that these follow."""
    stated = dict.fromkeys(path for path in paths if regular_file(repository.root, path))
    return sync_work_tree(repository, stated=stated).problems
