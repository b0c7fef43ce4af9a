"""What each file system allows, as data."""
