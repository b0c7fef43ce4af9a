"""Zips and tars as sources, read without extracting them.

Each format lists its `Member`s, with notes on what is wrong with their names. `_archive.py` tells
the formats apart; `_names.py`, `_pieces.py` and `_limits.py` are what they share.
"""

from i18npath.archives._archive import is_archive, open_archive, stripped, wrapping
from i18npath.archives._zip._source import ZipSource

__all__ = ["ZipSource"]
