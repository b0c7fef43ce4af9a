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

- id: i18npath-check-contents
  name: check that text is not garbled
  description: Refuses text in the wrong charset, mojibake, stray marks and mixed line ends.
  entry: i18npath check --staged --contents --strict
  language: python
  # A file's name may start with a dash.
  args: ["--"]
  # pre-commit takes UTF-16 for binary, so the hook sorts the files itself, and has its own workers.
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
