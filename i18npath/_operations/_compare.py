"""`diff` and `verify`: compare two trees, each a source, a manifest file or an id."""

import os

from i18npath._operations._local_tree import LocalTree, Progress
from i18npath._operations._settings import Options
from i18npath._operations._snapshots import find_manifest
from i18npath._operations._sources import DirectorySource, is_source, open_source
from i18npath.manifest import Manifest, ManifestDiff, diff
from i18npath.problems import OperationError, Report, _, error, send


def compare(
    old: str, new: str, options: Options, report: Report, progress: Progress
) -> ManifestDiff | None:
    """There is no result if a source has errors."""
    root = next(filter(os.path.isdir, (old, new)), None)
    saved = {
        name: find_manifest(name, LocalTree(root, options), report)
        for name in (old, new)
        if not is_source(name)
    }
    base = next((each for each in saved.values() if each.has_metadata), None)
    before, after = (
        saved.get(name) or _scanned(name, options, base, report, progress) for name in (old, new)
    )
    return None if before is None or after is None else diff(before, after)


def verify(
    expected: str | None, name: str | None, options: Options, report: Report, progress: Progress
) -> ManifestDiff | None:
    """Compare a source with a manifest, by default with its base."""
    with open_source(name, options) as source:
        tree = source.tree if isinstance(source, DirectorySource) else LocalTree(None, options)
        if expected:
            manifest = find_manifest(expected, tree, report)
        elif tree.state is not None and tree.state.base is not None:
            manifest = tree.state.base
        else:
            message = _("nothing has been committed or checked out here")
            hint = _("name a manifest file or an id")
            raise OperationError(error("no-base", message, hint, tree.root))
        scan = source.scan(progress, base=manifest if manifest.has_metadata else None)
    send(scan.problems, report)
    return diff(manifest, scan.manifest) if scan.ok else None


def _scanned(
    name: str, options: Options, base: Manifest | None, report: Report, progress: Progress
) -> Manifest | None:
    with open_source(name, options) as source:
        scan = source.scan(progress, base=base)
    send(scan.problems, report)
    return scan.manifest if scan.ok else None
