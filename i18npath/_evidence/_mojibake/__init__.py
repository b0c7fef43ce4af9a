"""Text that was read in the wrong charset and then saved: `cafÃ©` for `café`.

`_utf_8` and `_legacy` undo each known misreading. `_cost` says in bits how unlikely a text is, and
`_verdict` believes a misreading when undoing it makes the text much likelier.
"""
