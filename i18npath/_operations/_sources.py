"""From a name to the tree that it stands for. The kind of a source is decided here alone."""

import abc
import contextlib
import os
from collections.abc import Iterable, Iterator
from typing import Self

from i18npath import pipeline
from i18npath._operations._local_tree import LocalTree
from i18npath._operations._settings import Options
from i18npath.manifest import Manifest
from i18npath.paths import AnyPath, join, raw_text, reserved_for_bookkeeping
from i18npath.pipeline import (
    MAX_LINK_TARGET,
    OnProgress,
    Scan,
    Settings,
    Survey,
    beneath,
    head,
    link_to_internal,
)
from i18npath.problems import Problem, Report, changed_while_read, discard, send
from i18npath.worktree import require_name_charset

REVISION = "git:"


class OpenSource(abc.ABC):
    """A tree of any kind, with the settings under which it is read. Use it in a `with`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._opened = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._opened.close()

    @abc.abstractmethod
    def scan(self, progress: OnProgress | None = None, *, base: Manifest | None = None) -> Scan:
        """Convert and hash the tree. `base` supplies what a file system cannot hold."""


class ReadableSource(OpenSource):
    """What our own commands need of a source besides its scan. None of it is public."""

    survey: Survey
    """Knows the tree's rules, once `files` has been read to its end."""

    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(name)
        self.settings = settings

    @abc.abstractmethod
    def paths(self, *, for_widget: bool = False) -> "pipeline.PathList[str | bytes]":
        """List the paths that a scan would take, and read no content."""

    @abc.abstractmethod
    def files(self, report: Report = discard) -> "Iterator[pipeline.SourceFile]":
        """Yield the files in the order to read them in. Problems with rules go to `report`."""

    @abc.abstractmethod
    def _links(self) -> Iterator[tuple[str, bytes]]:
        """Yield each link's path and target."""

    def contents(self, manifest: Manifest) -> Iterator[tuple[str, Iterable[bytes]]]:
        """Read the files and links of a scan again, in the internal form."""
        for path, target in self._links():
            yield path, [link_to_internal(self.settings.names, target, path, discard)]
        for file in self.files():
            if manifest.is_link(file.path):  # It stands in for one, where there are none.
                target = head(file.chunks, MAX_LINK_TARGET)
                yield file.path, [link_to_internal(self.settings.names, target, file.path, discard)]
            elif file.path in manifest.files:
                id, changed = manifest.files[file.path], changed_while_read(file.path)
                yield file.path, pipeline.Verified(file.internal, id, changed)


def open_source(source: AnyPath | None = None, options: Options | None = None) -> OpenSource:
    """Open a directory, an archive or `git:REV`; by default, the work tree that we are in."""
    return open_readable(source, options)


def open_readable(source: AnyPath | None, options: Options | None) -> ReadableSource:
    name, options = os.fsdecode(source or ""), options or Options()
    if (rev := revision_of(name)) is None and not os.path.isfile(name):
        return DirectorySource(LocalTree(name, options))
    from i18npath._operations._entry_sources import ArchiveSource, RevisionSource

    return ArchiveSource(name, options) if rev is None else RevisionSource(rev, options)


def is_source(name: str) -> bool:
    """Tell a source from a manifest file or an id."""
    if not os.path.isfile(name):
        return os.path.isdir(name) or revision_of(name) is not None
    from i18npath.archives import is_archive

    return is_archive(name)


def revision_of(name: str) -> str | None:
    """Return the REV of `git:REV`. A path that exists wins."""
    is_revision = name.startswith(REVISION) and not os.path.lexists(name)
    return name.removeprefix(REVISION) if is_revision else None


class DirectorySource(ReadableSource):
    def __init__(self, tree: LocalTree) -> None:
        super().__init__(tree.root, tree.settings)
        tree.directory.require()
        require_name_charset(tree.settings)
        self.tree = tree

    def scan(self, progress: OnProgress | None = None, *, base: Manifest | None = None) -> Scan:
        with self.tree.worktree(progress) as worktree:
            return worktree.scan(base=base, cache=self.tree.options.cache)

    def paths(self, *, for_widget: bool = False) -> "pipeline.PathList[str | bytes]":
        return pipeline.PathList(*pipeline.list_tree(self.tree.directory, self.settings))

    def files(self, report: Report = discard) -> "Iterator[pipeline.SourceFile]":
        directory = self.tree.directory
        survey = Survey(directory, self.settings)
        for folder in survey.folders():
            for path, location, conversion in pipeline.files_in(folder):
                yield pipeline.SourceFile(path, location, conversion, directory.chunks(location))
        self.survey = survey
        send(survey.attributes.problems, report)

    def _links(self) -> Iterator[tuple[str, bytes]]:
        directory = self.tree.directory
        for folder in Survey(directory, self.settings, rules=False).folders():
            for raw, name in folder.links:
                location = beneath(folder.location, raw)
                yield join(folder.path, name), os.readlink(directory.path(location))


def inner_repositories(paths: Iterable[bytes]) -> list[Problem]:
    """Elsewhere `.git` is bookkeeping, but git refuses to check out a tree that holds one."""
    marked = (b"/%s/" % path for path in paths if b".git" in path)
    places = {path[1 : path.find(b"/.git/") + 5] for path in marked if b"/.git/" in path}
    return [reserved_for_bookkeeping(".git", raw_text(place)) for place in places]
