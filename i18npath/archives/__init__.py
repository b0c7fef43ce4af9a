"""Zip archives as sources, read without extracting them."""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath.archives._zip._source import ZipSource

if TYPE_CHECKING:
    from i18npath.archives._zip._check import check_zip
    from i18npath.archives._zip._scanning import scan_zip
else:
    __getattr__ = lazily(
        __name__,
        {
            "_zip._check": "check_zip",
            "_zip._scanning": "scan_zip",
        },
    )

__all__ = ["ZipSource"]
