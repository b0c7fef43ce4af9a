"""Commands that rewrite a user's files, and the journal that can take them back.

`_fixing` turns renames into a `_journal`, and `_history` keeps journals. `_steps` carries out the
renames of one, and `_contents` its rewritten files.
"""
