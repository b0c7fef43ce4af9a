"""Setting a repository up, and undoing that."""

import shlex
import shutil
import sys
from pathlib import Path

from i18npath.charsets import Environment
from i18npath.problems import InputError, OperationError, _, error, has_errors
from i18npath.vcs._git._hooks import add_hooks, remove_hooks
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._routing import write_attribute_lines
from i18npath.vcs._git._running import Location
from i18npath.vcs._git._sync import Sync


def work_tree(start: Location = ".") -> Repository:
    repository = Repository(start)
    if not repository.has_work_tree:
        message = _("there is no work tree here")
        hint = _("run this inside a work tree; a server needs only a pre-receive hook")
        raise OperationError(error("no-work-tree", message, hint))
    return repository


def install(repository: Repository, environment: Environment) -> None:
    """Set up the filter and the hooks. No file is converted until its work tree is synced."""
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
    add_hooks(repository.hooks_dir)
    for key, value in settings.items():
        repository.git("config", "--local", "--replace-all", key, value)
    write_attribute_lines(repository)


def uninstall(repository: Repository) -> list[Sync]:
    """Put the files of all work trees back as git writes them; if that fails, stay installed."""
    trees = repository.work_trees()
    syncs = []
    if repository.settings():
        syncs = [Sync(tree, tree.rules(b"", repository.environment())) for tree in trees]
    message = _("the file has changes, which git alone would store in the wrong charset")
    hint = _("commit, stash or discard them, then run this again")
    if problems := [
        error("local-change", message, hint, name) for sync in syncs for name in sync.obstacles()
    ]:
        raise InputError(*problems)
    for sync in syncs:
        sync.run()
        if has_errors(sync.problems):
            return syncs
        sync.problems.clear()  # Doubts about untracked files end with the filter.
    write_attribute_lines(repository, remove=True)
    scope = repository.git("config", "--show-scope", "--get", "core.hooksPath", allow=[1])
    # Other repositories may rely on hooks that they share with this one.
    if not scope.startswith((b"global", b"system")):
        for directory in {tree.hooks_dir for tree in trees}:
            remove_hooks(directory)
    for section in ("filter.i18npath", "i18npath"):
        repository.git("config", "--local", "--remove-section", section, allow=[128])
    for tree in trees:
        shutil.rmtree(tree.state_file.parent, ignore_errors=True)
    return syncs
