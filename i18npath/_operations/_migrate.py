"""`git migrate`: write a new repository in which a whole history is UTF-8."""

import os
from collections.abc import Sequence
from pathlib import Path

from i18npath.charsets import Charset, lookup_charset
from i18npath.paths import AnyPath
from i18npath.pipeline import OnProgress
from i18npath.vcs import Migration, migrate
from i18npath.worktree import own_errors


def migrate_history(
    repository: AnyPath,
    new: AnyPath,
    *,
    charsets: Sequence[str | Charset] = (),
    progress: OnProgress | None = None,
) -> Migration:
    """Convert the contents, names and messages on all branches and tags into the repository `new`.

    The original is only read. `charsets` narrows the legacy charsets that are considered.
    """
    candidates = [lookup_charset(each) for each in charsets]
    with own_errors():
        return migrate(os.fsdecode(repository), Path(os.fsdecode(new)), candidates, progress)
