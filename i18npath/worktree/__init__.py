"""A directory on disk: scan it, commit it, check a manifest out into it.

`Worktree` resolves its arguments into a `Setup`, and hands that to `_scan/`, `_commit/` or
`_checkout/`. `_state/` is what the directory keeps in `.i18npath/`, and `_edits/` is the journal
of the commands that rewrite it in place.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath.worktree._directory import (
    SEPARATOR,
    Directory,
    own_errors,
    read_plain_file,
    remove_tree,
)
from i18npath.worktree._scan._scanner import require_name_charset
from i18npath.worktree._state._probe import Behaviour, probe
from i18npath.worktree._state._record import STATE, has_moved_on, load_state, unfinished_checkout
from i18npath.worktree._state._workspace import STORE, make_home, provisional, workspace
from i18npath.worktree._worktree import Worktree, resolved_worktree

if TYPE_CHECKING:
    from i18npath.worktree._batches import PARCEL_WINDOW, parcels, run_batches
    from i18npath.worktree._checkout._applying import CheckoutPlan
    from i18npath.worktree._commit._committing import commit_contents, rules_left_out
    from i18npath.worktree._edits._contents import digest_of
    from i18npath.worktree._edits._fixing import journal_of_renames
    from i18npath.worktree._edits._history import EditHistory, unfinished_fix
    from i18npath.worktree._edits._journal import Edit, Journal
    from i18npath.worktree._edits._steps import RealDirectories
    from i18npath.worktree._status import Status
else:
    __getattr__ = lazily(__name__)

__all__ = ["Behaviour", "CheckoutPlan", "Status", "Worktree", "probe"]
