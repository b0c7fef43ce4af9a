"""From a directory to its manifest.

`_scanner` runs the survey and adds the results up. `_hashing` and `_declined` share the files out
among the workers. `_cache` knows the files that have not changed, `_cache_file` keeps it on disk,
and `_lookahead` lists directories for it.
"""
