"""Mercurial's plumbing. `_adapter` serves one repository; `_wrappers` and `_merging` send
Mercurial's reads and writes through it, and `_hooks` checks changesets.
"""

from i18npath.vcs._hg._adapter import HgAdapter, Passed, Repo, Ui, aborting, host_text, install
from i18npath.vcs._hg._hooks import add_hooks
from i18npath.vcs._hg._wrappers import extend, wrap_mercurial
