"""`init`: find each file's charset and line end, and write the rules that record them.

`_plan` lists the stages. `_listing` finds the files and reads their names, `_forms` proves each
file's form by converting it, `_patterns` covers the forms with few rules, and `_syntax` writes
those for one kind of rule file.
"""

from i18npath._operations._init._forms import FileForm, Omission
from i18npath._operations._init._listing import LegacyNames
from i18npath._operations._init._plan import InitPlan, plan_init
from i18npath._operations._init._syntax import FORMATS, NATIVE

__all__ = ["FORMATS", "NATIVE", "FileForm", "InitPlan", "LegacyNames", "Omission", "plan_init"]
