"""Seeded sequences of edits and commands lose no text in git, Mercurial or dulwich.

Each step goes to two repositories: ours, whose files are in legacy charsets, and a twin without
i18npath, whose files are UTF-8. `steps` chooses the steps, `twins` takes them and compares, with
`editing` for the user's part and `drivers` for the host's. `scripts/fuzz git` is the long form.
"""
