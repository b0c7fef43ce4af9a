"""The paths of a tree, found as a scan finds them but with no content read."""

import collections
import contextlib
import itertools
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from i18npath.charsets import is_legacy
from i18npath.paths import (
    BOOKKEEPING,
    OLD_MONOTONE,
    NameConverter,
    decode_name,
    in_form,
    raw_bytes,
    warn_of_legacy_name,
)
from i18npath.pipeline._entry_tree import EntryTree, duplicate_entry
from i18npath.pipeline._folders import Kind, Tree
from i18npath.pipeline._settings import Settings
from i18npath.pipeline._source import Entry, Member
from i18npath.pipeline._survey import Survey
from i18npath.problems import InputError, Problem

Spelled = TypeVar("Spelled", bound=str | bytes)
_SEARCHED_AT_ONCE = 400


class PathList(NamedTuple, Generic[Spelled]):
    """`paths` are as the source spells them, joined with `/`; a directory's ends with one.

    `problems` are those that the paths cannot show, such as why the list may be incomplete.
    """

    paths: Sequence[Spelled]
    problems: list[Problem]


def list_tree(tree: Tree, settings: Settings) -> PathList[bytes]:
    """List files, links and directories, whatever their names, less what a scan leaves out."""
    survey, paths = Survey(tree, settings, rules=False), []
    for folder in survey.folders():
        prefix = folder.location + b"/" if folder.location else b""
        paths += [prefix] if prefix else []
        paths += [prefix + raw for raw in folder.raws]
        paths += [prefix + raw for raw, _name in folder.links]
    return PathList(paths, survey.gaps)


def list_entries(
    entries: Sequence[Entry], settings: Settings, *, for_widget: bool = False
) -> PathList[str | bytes]:
    tree = EntryTree(entries, settings, internal=False, rules=False)
    collections.deque(tree.folders(), 0)
    members = [each for each in tree.kept if isinstance(each, Member)]
    problems = [found for each in members for found in each.findings(for_widget=for_widget)]
    counts = collections.Counter(m.name for m in members if m.kind is not Kind.DIRECTORY)
    problems += [duplicate_entry(str(path)) for path, count in counts.items() if count > 1]
    paths = [_spelled(each) for each in tree.kept if not isinstance(each, Member) or each.has_path]
    return PathList(paths, tree.survey.gaps + tree.escapes + problems)


def _spelled(entry: Entry) -> str | bytes:
    if entry.kind is not Kind.DIRECTORY:
        return entry.name
    name = entry.name
    return name.removesuffix("/") + "/" if isinstance(name, str) else name.removesuffix(b"/") + b"/"


def list_names(paths: Sequence[str | bytes], settings: Settings) -> PathList[str | bytes]:
    """Take a flat list, in which a directory may lack its slash, as a source without contents."""
    raws = list(map(raw_bytes, paths))
    if not (settings.exclude or settings.only is not None or _has_bookkeeping(raws)):
        return PathList(paths, [])
    parents = {raw.rpartition(b"/")[0] for raw in raws}
    kinds = [Kind.DIRECTORY if r in parents or r.endswith(b"/") else Kind.FILE for r in raws]
    entries = [Entry(path, kind=kind) for path, kind in zip(paths, kinds, strict=True)]
    return list_entries(entries, settings._replace(gitignore=False))


def _has_bookkeeping(raws: list[bytes]) -> bool:
    names = [name.encode() for name in (*BOOKKEEPING, OLD_MONOTONE)]
    for start in range(0, len(raws), _SEARCHED_AT_ONCE):
        joined = b"/%b/" % b"/".join(raws[start : start + _SEARCHED_AT_ONCE])
        # A search for the bare name skips ahead much faster than one that ends in a slash.
        if any(name in joined and b"/%b/" % name in joined for name in names):
            return True
    return False


def legacy_doubts(paths: Sequence[str | bytes], names: NameConverter) -> list[Problem]:
    """Warn of names that a legacy charset may have misread, once for a directory."""
    if not is_legacy(names.environment.name_charset):
        return []
    problems: list[Problem] = []
    seen = set[tuple[bytes, ...]]()
    for path in paths:
        if isinstance(path, str) or path.isascii():
            continue
        raws = path.split(b"/")
        depth = len(list(itertools.takewhile(bytes.isascii, raws)))
        if (start := tuple(raws[: depth + 1])) not in seen:
            seen.add(start)
            with contextlib.suppress(InputError):  # The checker reports what cannot be decoded.
                name = in_form(names, decode_name(names, start[-1]))
                place = decode_name(names, b"/".join(start))
                warn_of_legacy_name(names, start[-1], name, problems.append, place)
    return problems
