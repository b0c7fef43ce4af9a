"""`diff` and `verify`: compare two trees, each a source, a manifest file or an id."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from i18npath._operations._entry_sources import ArchiveSource
from i18npath._operations._local_tree import LocalTree
from i18npath._operations._settings import Options
from i18npath._operations._snapshots import find_manifest, names_source
from i18npath._operations._sources import ReadableSource, is_source, open_readable
from i18npath.manifest import Manifest, ManifestDiff, diff
from i18npath.pipeline import OnProgress
from i18npath.problems import OperationError, Report, _, error, send


class Compared(NamedTuple):
    """One side. A manifest that was saved has no source, but `tree`'s store may have its files."""

    manifest: Manifest
    source: ReadableSource | None
    tree: LocalTree | None = None


class Comparison(NamedTuple):
    old: Compared
    new: Compared
    changes: ManifestDiff

    @property
    def wrapping(self) -> tuple[str, int] | None:
        """An archive's one top directory, which the other tree lacks, and how to strip it."""
        from i18npath.archives import wrapping

        for one, other in ((self.old, self.new), (self.new, self.old)):
            found = isinstance(one.source, ArchiveSource) and wrapping(one.source.members)
            if found and found[0] in one.manifest.directories - other.manifest.directories:
                return found
        return None


def sides_of_diff(old: str, new: str, options: Options, report: Report) -> list[Compared | str]:
    """Load each side that is a manifest, and leave each source as its name."""
    root = next(filter(os.path.isdir, (old, new)), None)
    saved = {
        name: _saved(name, LocalTree(root, options), report)
        for name in dict.fromkeys((old, new))
        if not is_source(name)
    }
    return [saved.get(name, name) for name in (old, new)]


def sides_of_verify(
    expected: str | None, source: str | None, options: Options, report: Report
) -> list[Compared | str]:
    """By default, compare the work tree that we are in with its base."""
    tree = LocalTree(source, options)
    if expected is None:
        return [Compared(_base(tree), None, tree), tree.root]
    return [expected if names_source(expected, tree) else _saved(expected, tree, report), tree.root]


@contextlib.contextmanager
def compare(
    sides: Sequence[Compared | str],
    options: Options,
    report: Report,
    progress: OnProgress | None = None,
) -> Iterator[Comparison | None]:
    """There is no result if a source has errors. The sources stay open meanwhile."""
    saved = [side.manifest for side in sides if isinstance(side, Compared)]
    hash = options.hash or next((each.hash for each in saved if each.files), None)
    base = next((each for each in saved if each.has_metadata), None)
    with contextlib.ExitStack() as stack:
        found = []
        for side in sides:
            if isinstance(side, Compared):
                found.append(side)
                continue
            source = stack.enter_context(open_readable(side, attrs.evolve(options, hash=hash)))
            hash = source.settings.hash.name  # Two work trees may remember different ones.
            scan = source.scan(progress, base=base)
            send(scan.problems, report)
            found += [Compared(scan.manifest, source)] if scan.ok else []
        if len(found) < len(sides):
            yield None
        else:
            old, new = found
            yield Comparison(old, new, diff(old.manifest, new.manifest))


def _saved(name: str, tree: LocalTree, report: Report) -> Compared:
    return Compared(find_manifest(name, tree, report), None, tree)


def _base(tree: LocalTree) -> Manifest:
    if tree.state is None or tree.state.base is None:
        message = _("nothing has been committed or checked out here")
        hint = _("name a manifest file or an id")
        raise OperationError(error("no-base", message, hint, tree.root))
    return tree.state.base
