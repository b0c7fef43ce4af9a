- id: i18npath-check
  name: check that file names are portable
  description: Refuses names that collide or fail on Linux, macOS or Windows.
  entry: i18npath check --staged
  language: python
  # A collision involves files that did not change, so the whole index is checked.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
