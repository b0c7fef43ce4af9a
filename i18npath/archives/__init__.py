"""Zip archives as sources, read without extracting them."""

from i18npath.archives._zip._source import ZipSource, is_archive, members_of

__all__ = ["ZipSource"]
