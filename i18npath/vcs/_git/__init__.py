"""Git's plumbing: how `_applied` is wired into a repository.

`_install` writes the settings, the `_hooks` and the `_routing` of files to the `_filter`, which
speaks git's `_protocol` and helps with `_merging`. `_work_tree` is the host that the applied rules
ask. `_stored` checks blobs, in a revision or in the `_commits` of a range.
"""
