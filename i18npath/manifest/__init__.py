"""Manifests: the text that names a tree, its three formats, and differences."""

from i18npath.manifest._diff import ManifestDiff, diff
from i18npath.manifest._manifest import Manifest

__all__ = ["Manifest", "ManifestDiff", "diff"]
