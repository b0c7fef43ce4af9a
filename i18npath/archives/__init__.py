"""Zip archives as sources, read without extracting them."""
