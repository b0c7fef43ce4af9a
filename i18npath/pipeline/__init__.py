"""From any source of files to a manifest, and the store that a host tool may bring."""

from i18npath.pipeline._scan import Scan
from i18npath.pipeline._source import Entry, Kind, Source, build_manifest
from i18npath.pipeline._store import Store

__all__ = ["Entry", "Kind", "Scan", "Source", "Store", "build_manifest"]
