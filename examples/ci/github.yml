# Save as .github/workflows/i18npath.yml. Put this project's repository and tag in the `uses` line.
name: i18npath
on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: OWNER/i18npath@TAG
        with:
          revision: ${{ github.event.pull_request.base.sha }}..${{ github.event.pull_request.head.sha }}
