name: i18npath check
description: Find names that fail on other systems, and text that is garbled or in the wrong charset.

inputs:
  revision:
    description: A commit, or a range A..B. A range needs a checkout that has its history.
    default: HEAD
  options:
    description: Options of `i18npath check`, separated by spaces. They win over .i18npath.toml.
    default: --contents --strict
  sarif:
    description: A file to write the findings to as well, as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false
    - shell: bash
      # An input that was written into the script could end it and start a command.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        REVISION: ${{ inputs.revision }}
        OPTIONS: ${{ inputs.options }}
        SARIF: ${{ inputs.sarif }}
      run: |
        tool="$RUNNER_TEMP/i18npath"
        "$PYTHON" -I -m venv "$tool"
        bin="$tool/bin"
        [ -d "$bin" ] || bin="$tool/Scripts"
        "$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        set -f
        check() { "$bin/i18npath" check --git="$REVISION" --name-charset UTF-8 $OPTIONS "$@"; }
        [ -z "$SARIF" ] || check --format sarif > "$SARIF" || [ $? = 1 ]
        check --format github
