"""What Mercurial and dulwich share, as the hosts that run us inside their own process.

Unlike git, they tell us of each copy and of the moment when they change the rules. `_base` acts on
that. `_history` reads and checks their revisions, and `_ledger` opens the record that
release 1.0 kept.
"""

from i18npath.vcs._plugin._base import Plugin, refuse
from i18npath.vcs._plugin._history import (
    Adoption,
    CommittedTree,
    commit_problems,
    new_name_problems,
    with_directories,
)
