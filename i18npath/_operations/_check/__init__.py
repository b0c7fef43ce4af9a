"""`check`: what would go wrong with a tree's names, and with its contents, on another machine.

`_checking` runs it under a `_policy`. `_names` and `_contents` gather the two kinds of finding,
`_commits` does so for each commit of a range, and `_baselines` leaves out those that are known.
"""

from i18npath._operations._check._baselines import read_baseline, write_baseline
from i18npath._operations._check._checking import CheckResult, check, check_list, check_staged
from i18npath._operations._check._policy import Policy
