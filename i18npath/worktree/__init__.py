"""A directory on disk: scan it, commit it, check a manifest out into it."""

from i18npath.worktree._checkout import CheckoutPlan
from i18npath.worktree._probe import Behaviour, probe
from i18npath.worktree._worktree import Worktree

__all__ = ["Behaviour", "CheckoutPlan", "Worktree", "probe"]
