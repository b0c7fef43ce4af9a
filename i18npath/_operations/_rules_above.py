"""A directory that is only part of a tree, and so has its rules above it."""

import os
import posixpath
from collections.abc import Iterator

import attrs

from i18npath._operations._local_tree import enclosing
from i18npath.attributes import GITATTRIBUTES, MT_ATTRS, Attribute, Attributes
from i18npath.contents import Conversion
from i18npath.paths import composed, join, raw_bytes
from i18npath.pipeline import Settings
from i18npath.portability import Spelling
from i18npath.problems import OperationError, Problem, _, error
from i18npath.worktree import Directory, read_plain_file

TOPS = (b".i18npath", b".mt-attrs", b".git", b".hg")


class RulesAbove:
    """The rules of the tree at `top`, for paths that start at its directory `below`."""

    def __init__(self, top: Directory, below: list[bytes], settings: Settings) -> None:
        spelling = Spelling(settings.environment.name_charset, reencode=False)
        self._top, self._below = top, below
        self._within = "/".join(composed(spelling.read(name)[0]) for name in below)
        self._rules = Attributes(self._read, settings.environment, text_auto=settings.text_auto)

    @classmethod
    def of(cls, root: str, settings: Settings) -> "RulesAbove | None":
        """There are none for the top of a tree, or if the caller gave rules for `root`."""
        here = os.path.realpath(os.fsencode(root))
        top = enclosing(os.fsdecode(here), TOPS)
        if top is None or settings.outside or settings.attributes:
            return None
        below = os.path.relpath(here, os.fsencode(top)).split(os.fsencode(os.sep))
        return None if below == [b"."] else cls(Directory(top), below, settings)

    def conversion(self, path: str) -> Conversion:
        return self._rules.conversion(join(self._within, path))

    def explain(self, path: str) -> tuple[Attribute, ...]:
        return self._rules.explain(join(self._within, path))

    def problems(self) -> Iterator[Problem]:
        for problem in self._rules.problems:
            paths = (posixpath.relpath(f"/{path}", f"/{self._within}") for path in problem.paths)
            yield attrs.evolve(problem, paths=(*paths,))

    def _read(self, path: str) -> bytes | None:
        *directories, name = raw_bytes(path).split(b"/")
        directories[: len(self._below)] = self._below[: len(directories)]  # As spelled on disk.
        return _readable(self._top, b"/".join((*directories, name)))


def refuse_rules_above(directory: Directory, hint: str, *, line_ends: bool = False) -> None:
    """For a command that writes rules. Those above would then lie, and are not ours to edit."""
    here = os.path.realpath(os.fsencode(directory.shown))
    words = [b"working-tree-encoding=", *[b"eol="] * line_ends]
    while here != os.path.dirname(here):
        if any(os.path.lexists(os.path.join(here, name)) for name in (b".git", b".mt-attrs")):
            return
        above = Directory(here := os.path.dirname(here))
        rules = _readable(above, GITATTRIBUTES.encode()) or b""
        if os.path.isfile(above.path(MT_ATTRS.encode())) or any(word in rules for word in words):
            message = _("the rules for the files are in this directory, above them")
            raise OperationError(error("rules-above", message, hint, above.shown))


def _readable(directory: Directory, location: bytes) -> bytes | None:
    try:
        return read_plain_file(directory, location)
    except OSError:  # What lies above need not be ours to read.
        return None
