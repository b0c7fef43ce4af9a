"""Two spellings of one name become one path. Where a commit holds both, one gets a number."""

import collections
import itertools
from collections.abc import Callable, Collection, Iterator

from i18npath.paths import raw_text
from i18npath.problems import Report, _, visible, warning
from i18npath.vcs._migrate._history import Element, Original


def new_paths(
    history: Original, paths: Collection[bytes], convert: Callable[[bytes], bytes], report: Report
) -> dict[bytes, bytes]:
    """Map each file's path to its new one."""
    new = {path: convert(path) for path in paths}
    spellings = collections.defaultdict(set)
    for path in paths:
        for old, above in zip(_lineage(path), _lineage(new[path]), strict=True):
            spellings[above].add(old)
    shared = {path for path in new.values() if len(spellings[path]) > 1}
    rivals = {path for path in paths if not shared.isdisjoint(_lineage(new[path]))}
    for path in sorted(_clashes(history, rivals, new) if rivals else ()):
        start, slash, name = new[path].rpartition(b"/")
        stem, dot, extension = name.rpartition(b".") if b"." in name[1:] else (name, b"", b"")
        numbered = (
            b"%s%s%s-%d%s%s" % (start, slash, stem, n, dot, extension) for n in itertools.count(2)
        )
        new[path] = next(each for each in numbered if each not in spellings)
        spellings[new[path]].add(path)
        message = _("a commit has this name in two charsets, so one file is now {path}")
        message = message.format(path=visible(new[path]))
        report(
            warning("renamed-twin", message, _("delete the one that is not needed"), raw_text(path))
        )
    return new


def _clashes(history: Original, rivals: set[bytes], new: dict[bytes, bytes]) -> set[bytes]:
    """Find the files that would take the place of another, or of a directory, in some commit."""
    present: dict[int, frozenset[bytes]] = {}
    losers: set[bytes] = set()

    def visit(commit: Element) -> None:
        if commit.type != "commit":
            return
        before = present.get(commit.first_parent(), frozenset())
        changes = {
            each.filename: each.type for each in commit.file_changes if each.filename in rivals
        }
        present[commit.id] = before
        if changes:
            files = present[commit.id] = frozenset(
                path for path in {*before, *changes} if changes.get(path) != b"D"
            )
            taken = {above for path in files for above in list(_lineage(new[path]))[:-1]}
            # A name that is UTF-8 already has the first claim.
            for path in sorted(files - losers, key=lambda path: (new[path] != path, path)):
                if new[path] in taken:
                    losers.add(path)
                taken.add(new[path])

    history.walk(visit)
    return losers


def _lineage(path: bytes) -> Iterator[bytes]:
    return itertools.accumulate(path.split(b"/"), lambda above, name: above + b"/" + name)
