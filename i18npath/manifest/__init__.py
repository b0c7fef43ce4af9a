"""Manifests: the text that names a tree, its three formats, and differences."""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath.manifest._entries import EXECUTE, LINK, Entries
from i18npath.manifest._lines import FileLines, runs_of
from i18npath.manifest._manifest import (
    MAX_MANIFEST_SIZE,
    Manifest,
    all_attributes,
    classic_blocks,
    empty_directories,
    from_entries,
    given_attributes,
    with_attributes,
    with_hash,
)

if TYPE_CHECKING:
    from i18npath.manifest._diff import ManifestDiff, diff
    from i18npath.manifest._git_tree import blob_id, tree_id
else:
    __getattr__ = lazily(__name__)

__all__ = ["Manifest", "ManifestDiff", "diff"]
