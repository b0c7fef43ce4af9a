"""The id that git would give a tree, computed without git."""

import itertools
from collections.abc import Iterable, Mapping

from i18npath._ids import HASHES, Hash
from i18npath.manifest._manifest import Manifest
from i18npath.paths import basename, parent


def blob_id(size: int, chunks: Iterable[bytes], hash: Hash) -> bytes:
    return bytes.fromhex(hash.id_of_chunks(itertools.chain([b"blob %d\0" % size], chunks)))


def tree_id(manifest: Manifest, blobs: Mapping[str, bytes]) -> str:
    """`blobs` has each file's `blob_id`. Git keeps no directory without a file beneath it."""
    hash = HASHES[manifest.hash]
    rows: dict[str, list[tuple[bytes, bytes]]] = {path: [] for path in manifest.directories}
    for path in manifest.files:
        mode = b"100755" if manifest.is_executable(path) else b"100644"
        mode, name = b"120000" if manifest.is_link(path) else mode, basename(path).encode()
        rows[parent(path)].append((name, b"%b %b\0%b" % (mode, name, blobs[path])))
    for path in sorted(rows, reverse=True):  # The root comes last.
        body = b"".join(row for _key, row in sorted(rows[path]))
        id = hash.start(b"tree %d\0%b" % (len(body), body)).digest()
        if path and body:
            name = basename(path).encode()
            # Git sorts a directory as if its name ended with a slash.
            rows[parent(path)].append((name + b"/", b"40000 %b\0%b" % (name, id)))
    return id.hex()
