"""Git's plumbing: how `_applied` is wired into a repository.

`_install` writes the `_settings`, the `_hooks` and the `_routing` of files to the `_filter`, which
speaks git's `_protocol`, tells the `_sides` of a merge, and helps with `_merging` and its
`_conflicts`. `_work_tree` is the host that the applied rules ask. Before a commit a hook checks
what is `_staged`. After a command one runs `_syncing`, `_carrying` and `_finishing`, unless the
`_shortcuts` show that there is no need. `_stored` checks the blobs of a revision,
or of the `_commits` of a range.
"""
