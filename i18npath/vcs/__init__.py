"""Adapters for version-control tools. None of them holds a conversion rule.

`_applied` keeps a work tree under its rules, the same way for every host. `_git`, `_hg` and
`_dulwich` are each host's plumbing around it.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily

if TYPE_CHECKING:
    from i18npath.vcs._applied import Outcome
    from i18npath.vcs._disk import kept
    from i18npath.vcs._git._blobs import Blobs
    from i18npath.vcs._git._commits import Commit, commits_in, is_range
    from i18npath.vcs._git._filter import serve
    from i18npath.vcs._git._hooks import CONTENT_HOOKS, NAME_HOOKS
    from i18npath.vcs._git._install import accept_rewritten, applied_environment, install, uninstall
    from i18npath.vcs._git._repository import Repository
    from i18npath.vcs._git._running import FILE_MODES, listed, run_git
    from i18npath.vcs._git._staged import staged_problems
    from i18npath.vcs._git._stored import revision_problems, work_tree_differences
    from i18npath.vcs._git._syncing import after_command, moved, paths_of, sync_work_tree
    from i18npath.vcs._git_revision import (
        SUBMODULE,
        GitRevision,
        index_entries,
        staged_paths,
        tree_entries,
    )
    from i18npath.vcs._index_renames import Index, find_index
    from i18npath.vcs._migrate._migration import Migration, migrate
    from i18npath.vcs._migrate._words import Doubt
else:
    __getattr__ = lazily(__name__)

__all__ = ["GitRevision"]
