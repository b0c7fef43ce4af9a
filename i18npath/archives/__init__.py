"""Zip archives as sources, read without extracting them."""

from i18npath.archives._zip import ZipSource

__all__ = ["ZipSource"]
