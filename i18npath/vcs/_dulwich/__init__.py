"""Dulwich's plumbing. `_adapter` serves one repository object, and `_hooks` checks commits."""

from i18npath.vcs._dulwich._adapter import DulwichAdapter
from i18npath.vcs._dulwich._hooks import PreCommit, Update
