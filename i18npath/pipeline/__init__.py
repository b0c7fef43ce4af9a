"""From any source of files to a manifest, and the store that a host tool may bring."""

from i18npath.pipeline._content import (
    CHUNK_SIZE,
    MAX_LINK_TARGET,
    Chunks,
    Opener,
    as_file,
    content_id,
    head,
    link_to_external,
    link_to_internal,
)
from i18npath.pipeline._folders import Children, Folder, beneath
from i18npath.pipeline._listing import PathList, legacy_doubts, list_entries, list_names, list_tree
from i18npath.pipeline._plan import Changes, Write, plan_changes
from i18npath.pipeline._scan import ManifestBuilder, Scan
from i18npath.pipeline._settings import Settings
from i18npath.pipeline._sides import Found, Side
from i18npath.pipeline._source import Entry, Kind, Member, Source
from i18npath.pipeline._source_scan import SourceFile, SourceScanner, build_manifest, files_in
from i18npath.pipeline._spelling import bookkeeping_problems, locations
from i18npath.pipeline._store import (
    Catalog,
    Store,
    Verified,
    contents,
    damage,
    lacking,
    missing_content,
    missing_contents,
    stored,
    stored_attributes,
)
from i18npath.pipeline._survey import RULE_FILES, Survey, twin_names

__all__ = ["Entry", "Kind", "Scan", "Source", "Store", "build_manifest"]
