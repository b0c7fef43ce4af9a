"""Find the names that a profile refuses."""
