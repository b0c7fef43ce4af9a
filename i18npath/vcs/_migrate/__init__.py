"""Write a new git repository in which a whole history is UTF-8.

`_migration` takes the steps in order. `_history` parses the original with git-filter-repo, and
`_commits` rewrites what that yields into the `_target`. `_versions` converts the files and `_words`
the messages and names; `_paths` keeps apart two files whose names become one.
"""
