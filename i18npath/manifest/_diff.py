"""What changed between two manifests."""

import collections
from collections.abc import Callable

import attrs

from i18npath._ids import HASHES
from i18npath.manifest._manifest import Manifest, empty_directories
from i18npath.paths import basename
from i18npath.problems import InputError, _, error


@attrs.frozen
class ManifestDiff:
    """Sorted paths, with `/` after a directory's; true if there is any difference.

    A file is `renamed`, as `(old, new)`, when its content is the same under another path.
    """

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed or self.renamed)


def diff(old: Manifest, new: Manifest) -> ManifestDiff:
    """Compare contents and, unless one side is classic, attributes and empty directories."""
    before, after = old.files, new.files
    if before and after and old.hash != new.hash:
        message = _("one manifest has SHA-1 ids and the other SHA-256, so no content compares")
        raise InputError(error("different-hashes", message, _("make both with the same --hash")))
    removed, added = set(before.keys() - after.keys()), set(after.keys() - before.keys())
    renamed = _pair(old, new, removed, added, basename)
    # All empty files are alike, so their content alone shows no rename.
    empty = HASHES[old.hash].id_of(b"")
    nonempty = {path for path in removed if before[path] != empty}
    renamed += _pair(old, new, nonempty, added, lambda _path: "")
    removed.difference_update(source for source, _target in renamed)

    kept = [(path, path) for path in before.keys() & after.keys()]
    changed = {path for _same, path in kept if before[path] != after[path]}
    if old.has_metadata and new.has_metadata:
        changed.update(b for a, b in kept + renamed if old.attributes(a) != new.attributes(b))
        shared = old.directories & new.directories
        changed.update(f"{d}/" for d in shared if old.attributes(d) != new.attributes(d))
        removed.update(f"{path}/" for path in empty_directories(old) - shared)
        added.update(f"{path}/" for path in empty_directories(new) - shared)
    return ManifestDiff(
        tuple(sorted(added)), tuple(sorted(removed)), tuple(sorted(changed)), tuple(sorted(renamed))
    )


def _pair(
    old: Manifest, new: Manifest, removed: set[str], added: set[str], key: Callable[[str], str]
) -> list[tuple[str, str]]:
    """Take out of both sets, in sorted order, the files that have one content and one `key`."""
    sources = collections.defaultdict(list)
    for path in sorted(removed, reverse=True):
        sources[old.files[path], key(path)].append(path)
    pairs = []
    for path in sorted(added):
        if candidates := sources.get((new.files[path], key(path))):
            pairs.append((candidates.pop(), path))
            removed.remove(pairs[-1][0])
            added.remove(path)
    return pairs
