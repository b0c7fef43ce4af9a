"""Choose the renames that repair a tree's names.

`_renames` works on a `_tree`. `_names` repairs one name, `_siblings` keeps those of a directory
apart, and `_lengths` shortens paths. `_moves` says where the result takes any path.
"""
