"""The paths in a directory, found as a scan finds them but with no content hashed."""

from typing import NamedTuple

from i18npath.paths import AnyPath
from i18npath.pipeline import Settings, Survey
from i18npath.problems import Problem
from i18npath.worktree._directory import Directory

# The survey's other findings are about contents, or follow from the paths themselves.
_UNLISTED = ("io-error", "limit-exceeded")


class TreeListing(NamedTuple):
    """`paths` are as the disk spells them, joined with `/`; a directory's ends with one.

    `problems` say why the list may be incomplete.
    """

    paths: list[bytes]
    problems: list[Problem]


def list_tree(root: AnyPath, settings: Settings) -> TreeListing:
    """List files, links and directories, whatever their names, less what a scan leaves out."""
    directory = Directory(root)
    directory.require()
    survey = Survey(directory, settings)
    paths = []
    for folder in survey.folders():
        prefix = folder.location + b"/" if folder.location else b""
        if prefix:
            paths.append(prefix)
        paths += [prefix + raw for raw in folder.raws]
        paths += [prefix + raw for raw, _name in folder.links]
    of_attributes = set(survey.attributes.problems)
    problems = [p for p in survey.problems if p.code in _UNLISTED and p not in of_attributes]
    return TreeListing(paths, list(dict.fromkeys([*problems, *survey.ignores.problems])))
