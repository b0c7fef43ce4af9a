"""Zip archives: their records, the members that those stand for, and their contents."""
