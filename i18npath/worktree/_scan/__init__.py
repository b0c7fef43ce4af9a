"""From a directory to its manifest: list it, ask the cache, and hash the rest."""
