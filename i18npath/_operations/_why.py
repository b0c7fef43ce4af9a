"""`diff --why`: how each path differs."""

import io
import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import IO

from i18npath._evidence import Difference, explain_difference, saved_otherwise
from i18npath._operations._compare import Compared, Comparison
from i18npath.paths import composed
from i18npath.pipeline import head, stored

MAX_EXPLAINED = 64 << 20
MODE, NAME, NAME_FORM, UNKNOWN = "mode", "name", "name form", "unknown"


def explain_changes(comparison: Comparison) -> dict[str, Difference]:
    """Explain each file that both trees have, under its new path."""
    old, new = comparison.old.manifest, comparison.new.manifest
    pairs = _pairs(comparison)
    differing = {a: b for a, b in pairs.items() if old.files[a] != new.files[b]}
    found = {}
    with tempfile.SpooledTemporaryFile(8 << 20) as aside:
        before = _set_aside(comparison.old, differing.keys(), aside)
        after = _set_aside(comparison.new, set(differing.values()), aside)
        for a, b in pairs.items():
            is_same = a not in differing
            reasons, charset = (
                Difference(())
                if is_same
                else _explain(before(a), after(b), old.files[a], new.files[b])
            )
            if old.has_metadata and new.has_metadata and old.attributes(a) != new.attributes(b):
                reasons += (MODE,)
            if a != b:
                reasons += (NAME_FORM if composed(a) == composed(b) else NAME,)
            found[b] = Difference(reasons, charset)
    return found


def _pairs(comparison: Comparison) -> dict[str, str]:
    changes = comparison.changes
    pairs = {path: path for path in changes.changed if path in comparison.old.manifest.files}
    added = {composed(path): path for path in changes.added if not path.endswith("/")}
    pairs |= {path: added[composed(path)] for path in changes.removed if composed(path) in added}
    return pairs | dict(changes.renamed)


def _set_aside(
    side: Compared, paths: Collection[str], aside: IO[bytes]
) -> Callable[[str], bytes | None]:
    """Copy the contents, since two archives may hold theirs in different orders."""
    places = {}
    for path, chunks in _contents(side, paths) if paths else ():
        if len(data := head(chunks, MAX_EXPLAINED)) <= MAX_EXPLAINED:
            places[path] = aside.seek(0, io.SEEK_END), aside.write(data)

    def read(path: str) -> bytes | None:
        if path not in places:
            return None
        aside.seek(places[path][0])
        return aside.read(places[path][1])

    return read


def _contents(side: Compared, paths: Collection[str]) -> Iterator[tuple[str, Iterable[bytes]]]:
    if side.source is not None:
        yield from (each for each in side.source.contents(side.manifest) if each[0] in paths)
    elif side.tree is not None and os.path.exists(side.tree.known_store or ""):
        with side.tree.open_store() as store:
            ids = ((path, side.manifest.files[path]) for path in paths)
            yield from ((path, stored(store, id)) for path, id in ids if store.has(id))


def _explain(old: bytes | None, new: bytes | None, old_id: str, new_id: str) -> Difference:
    if old is None and new is None:
        return Difference((UNKNOWN,))
    old = saved_otherwise(new or b"", old_id) if old is None else old
    new = saved_otherwise(old or b"", new_id) if new is None else new
    return Difference((UNKNOWN,)) if old is None or new is None else explain_difference(old, new)
