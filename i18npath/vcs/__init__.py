"""Adapters for version-control tools. None of them holds a conversion rule."""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath.vcs._git_revision import GitRevision, revision_paths, staged_paths

if TYPE_CHECKING:
    from i18npath.vcs._git import _hooks
    from i18npath.vcs._git._commits import Change, Commit, commits_in, is_range
    from i18npath.vcs._git._filter import serve
    from i18npath.vcs._git._install import install, uninstall, work_tree
    from i18npath.vcs._git._repository import Repository
    from i18npath.vcs._git._stored import revision_problems, staged_problems
    from i18npath.vcs._git._sync import Sync
    from i18npath.vcs._index_renames import Index, find_index
else:
    __getattr__ = lazily(
        __name__,
        {
            "_git": "_hooks",
            "_git._commits": "Change Commit commits_in is_range",
            "_git._filter": "serve",
            "_git._install": "install uninstall work_tree",
            "_git._repository": "Repository",
            "_git._stored": "revision_problems staged_problems",
            "_git._sync": "Sync",
            "_index_renames": "Index find_index",
        },
    )

__all__ = ["GitRevision"]
