"""Adapters for version-control tools. None of them holds a conversion rule.

`_applied` keeps a work tree under its rules, the same way for every host. `_git`, `_hg` and
`_dulwich` are each host's plumbing around it.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily

if TYPE_CHECKING:
    from i18npath.vcs._applied import Outcome
    from i18npath.vcs._disk import kept
    from i18npath.vcs._filter_rewrites import accept_rewritten, applied_environment
    from i18npath.vcs._git._blobs import Blobs
    from i18npath.vcs._git._commits import Commit, commits_in, is_range
    from i18npath.vcs._git._differences import work_tree_differences
    from i18npath.vcs._git._filter import serve
    from i18npath.vcs._git._hooks import CONTENT_HOOKS, NAME_HOOKS
    from i18npath.vcs._git._install import install, uninstall
    from i18npath.vcs._git._repository import Repository
    from i18npath.vcs._git._running import FILE_MODES, listed, run_git
    from i18npath.vcs._git._staged import staged_problems
    from i18npath.vcs._git._stored import revision_problems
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
    __getattr__ = lazily(
        __name__,
        {
            "_applied": "Outcome",
            "_disk": "kept",
            "_filter_rewrites": "accept_rewritten applied_environment",
            "_git._blobs": "Blobs",
            "_git._commits": "Commit commits_in is_range",
            "_git._differences": "work_tree_differences",
            "_git._filter": "serve",
            "_git._hooks": "CONTENT_HOOKS NAME_HOOKS",
            "_git._install": "install uninstall",
            "_git._repository": "Repository",
            "_git._running": "FILE_MODES listed run_git",
            "_git._staged": "staged_problems",
            "_git._stored": "revision_problems",
            "_git._syncing": "after_command moved paths_of sync_work_tree",
            "_git_revision": "GitRevision SUBMODULE index_entries staged_paths tree_entries",
            "_index_renames": "Index find_index",
            "_migrate._migration": "Migration migrate",
            "_migrate._words": "Doubt",
        },
    )

__all__ = ["GitRevision"]
