"""Write a manifest into a directory: plan, write aside, and then move into place."""
