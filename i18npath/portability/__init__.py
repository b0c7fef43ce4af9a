"""Will these names work on every file system? Profiles, and the checks that read them."""
