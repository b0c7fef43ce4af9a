"""Sphinx's settings. The site's source is the repository, so links work on a code host too."""

import re
import shutil
from pathlib import Path

from sphinx.application import Sphinx

from i18npath import __version__

project = "i18npath"
release = __version__

extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["*.md", "docs/*/*.md"]
exclude_patterns = [".*", "build"]
myst_heading_anchors = 3
nitpicky = True
# It would turn the `--` of an option into a dash.
smartquotes = False
highlight_language = "text"

html_theme = "furo"
html_title = f"{project} {release}"
html_copy_source = False
html_show_copyright = False
html_use_index = False


def add_navigation(_app: Sphinx, page: str, source: list[str]) -> None:
    """Make the sidebar from the README's tables of pages, so that they are listed only once."""
    if page == root_doc:
        tables = source[0].partition("\n## Documentation\n")[2]
        for caption, rows in re.findall(r"(?m)^\| (\w+) \|.*\n((?:\|.*\n)+)", tables):
            pages = "\n".join(re.findall(r"\]\(([^)#]+)\.md\)", rows))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def add_index(app: Sphinx, failure: Exception | None) -> None:
    if failure is None:
        shutil.copy(Path(app.outdir, f"{root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
    app.connect("build-finished", add_index)
