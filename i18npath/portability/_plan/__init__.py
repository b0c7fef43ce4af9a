"""Choose the renames that repair them."""
