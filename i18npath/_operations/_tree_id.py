"""`manifest --format git-tree --id`"""

from i18npath._ids import HASHES
from i18npath._operations._sources import ReadableSource
from i18npath.manifest import Manifest, blob_id, tree_id
from i18npath.pipeline import CHUNK_SIZE, head


def git_tree_id(source: ReadableSource, manifest: Manifest) -> str:
    """Return the id that `git write-tree` would give the internal form of a scanned source."""
    blobs, hash = {}, HASHES[manifest.hash]
    for path, chunks in source.contents(manifest):
        # Git hashes the size first, so a large file is read twice.
        if len(start := head(chunks, CHUNK_SIZE)) <= CHUNK_SIZE:
            chunks = [start]
        blobs[path] = blob_id(sum(map(len, chunks)), chunks, hash)
    return tree_id(manifest, blobs)
