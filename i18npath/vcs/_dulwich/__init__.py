"""Dulwich's plumbing. `_adapter` serves one repository object, and reads it through `_objects`.
`_wrappers` covers the two places where dulwich passes its filters by, and `_hooks` checks commits.
"""

from i18npath.vcs._dulwich._adapter import DulwichAdapter
from i18npath.vcs._dulwich._hooks import PreCommit, Update
from i18npath.vcs._dulwich._wrappers import wrap_dulwich
