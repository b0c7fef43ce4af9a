"""`convert`: rewrite a tree's text files in one charset for good, with all that describes them.

`_files` lists the files and says how each is read, and `_trials` converts each without writing it.
`_rules` keeps the rule files true. `_plan` joins these into a journal, which can be applied.
"""

from i18npath._operations._convert._plan import ConvertPlan, plan_convert, undo_convert
from i18npath._operations._convert._trials import ConvertedFile

__all__ = ["ConvertPlan", "ConvertedFile", "plan_convert", "undo_convert"]
