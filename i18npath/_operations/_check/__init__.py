"""`check`: what would go wrong with a tree's names, and with its contents, on another machine.

`_checking` runs it under a `_policy`. `_names` and `_contents` gather the two kinds of finding,
`_commits` does so for each commit of a range, and `_baselines` leaves out those that are known.
"""
