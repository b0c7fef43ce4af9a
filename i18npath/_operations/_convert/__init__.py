"""`convert`: rewrite a tree's text files in one charset for good, with all that describes them.

`_files` lists the files, `_ways` says how each is read, and `_trials` converts each without writing
it. `_rules` keeps the rule files true. `_plan` joins these into a journal, which can be applied.
"""
