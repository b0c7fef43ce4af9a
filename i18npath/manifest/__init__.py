"""Manifests: the text that names a tree, its three formats, and differences."""

from i18npath.manifest._classic import blocks
from i18npath.manifest._diff import ManifestDiff, diff
from i18npath.manifest._entries import EXECUTE, LINK, Entries
from i18npath.manifest._git_tree import blob_id, tree_id
from i18npath.manifest._manifest import (
    MAX_MANIFEST_SIZE,
    Manifest,
    all_attributes,
    from_entries,
    given_attributes,
    with_attributes,
    with_hash,
)

__all__ = ["Manifest", "ManifestDiff", "diff"]
