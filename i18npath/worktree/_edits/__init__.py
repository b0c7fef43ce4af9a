"""Commands that rewrite a user's files, and the journal that can take them back.

`_fixing` turns renames into a `_journal`. `_history` keeps journals, and `_steps` carries one out.
"""
