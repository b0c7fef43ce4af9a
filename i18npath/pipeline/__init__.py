"""From any source of files to a manifest, and from a manifest to the steps of a checkout.

`_survey` walks a tree and settles names and conversions, `_content` hashes one file, and `_scan`
adds the results up; `_source_scan` does all that for a `Source`. `_spelling`, `_sides` and `_plan`
decide what a checkout changes, and `_partial` confines that to some paths. `_store` is what both
directions need of a store. Each file is imported on first use, as git's filter needs only one.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily

if TYPE_CHECKING:
    from i18npath.pipeline._content import (
        CHUNK_SIZE,
        MAX_LINK_TARGET,
        Chunks,
        as_file,
        content_id,
        head,
        link_to_external,
        link_to_internal,
    )
    from i18npath.pipeline._folders import Children, Folder, Kind, beneath
    from i18npath.pipeline._listing import (
        PathList,
        legacy_doubts,
        list_entries,
        list_names,
        list_tree,
    )
    from i18npath.pipeline._partial import Chosen, choose
    from i18npath.pipeline._plan import Changes, Write, plan_changes
    from i18npath.pipeline._progress import QUIET_SECONDS, Meter, OnProgress, Phase, Progress
    from i18npath.pipeline._recoding import (
        Origin,
        Recoding,
        Restatement,
        is_called_binary,
        origins,
        sample_of_whole,
    )
    from i18npath.pipeline._scan import ManifestBuilder, Scan
    from i18npath.pipeline._settings import Settings
    from i18npath.pipeline._sides import Found, Side
    from i18npath.pipeline._source import Entry, Member, MemberSource, Source
    from i18npath.pipeline._source_scan import SourceFile, SourceScanner, build_manifest, files_in
    from i18npath.pipeline._spelling import bookkeeping_problems, locations
    from i18npath.pipeline._store import (
        BatchStore,
        Content,
        ManifestText,
        Spread,
        Store,
        Verified,
        batched,
        damage,
        damaged_content,
        missing_content,
        stored,
    )
    from i18npath.pipeline._stored_rules import stored_attributes, stored_conversions
    from i18npath.pipeline._survey import RULE_FILES, Survey, twin_names, undecodable_hint
else:
    __getattr__ = lazily(__name__)

__all__ = ["Entry", "Kind", "Progress", "Scan", "Source", "Store", "build_manifest"]
