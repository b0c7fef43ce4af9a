"""From a name to the tree that it stands for. The kind of a source is decided here alone."""

import abc
import contextlib
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Self

import attrs

from i18npath._operations._inputs import prerequisite
from i18npath._operations._local_tree import LocalTree, Progress
from i18npath._operations._settings import Options, resolve
from i18npath.manifest import Manifest
from i18npath.paths import AnyPath, raw_text, reserved_for_bookkeeping
from i18npath.pipeline import (
    Entry,
    PathList,
    Scan,
    Settings,
    SourceFile,
    SourceScanner,
    Survey,
    files_in,
    list_entries,
    list_tree,
)
from i18npath.problems import OperationError, Problem, Report, discard, send
from i18npath.worktree import require_name_charset

if TYPE_CHECKING:
    pass

REVISION = "git:"


class OpenSource(abc.ABC):
    """A tree of any kind, with the settings under which it is read. Use it in a `with`."""

    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self.settings = settings
        self._opened = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._opened.close()

    @abc.abstractmethod
    def scan(self, progress: Progress | None = None, *, base: Manifest | None = None) -> Scan:
        """Convert and hash the tree. `base` supplies what a file system cannot hold."""

    @abc.abstractmethod
    def paths(self, *, for_widget: bool = False) -> PathList[str | bytes]:
        """List the paths that a scan would take, and read no content."""

    @abc.abstractmethod
    def files(self, report: Report = discard) -> Iterator[SourceFile]:
        """Yield the files in the order to read them in. Problems with rules go to `report`."""


def open_source(source: AnyPath | None = None, options: Options | None = None) -> OpenSource:
    """Open a directory, an archive or `git:REV`; by default, the work tree that we are in."""
    name, options = os.fsdecode(source or ""), options or Options()
    if os.path.isfile(name):
        return ArchiveSource(name, options)
    if _is_revision(name):
        return RevisionSource(name.removeprefix(REVISION), options)
    return DirectorySource(LocalTree(name, options))


def is_source(name: str) -> bool:
    """Tell a source from a manifest file or an id."""
    if not os.path.isfile(name):
        return os.path.isdir(name) or _is_revision(name)
    from i18npath.archives import is_archive

    return is_archive(name)


def _is_revision(name: str) -> bool:
    return name.startswith(REVISION) and not os.path.lexists(name)


class DirectorySource(OpenSource):
    def __init__(self, tree: LocalTree) -> None:
        super().__init__(tree.root, tree.settings)
        tree.directory.require()
        require_name_charset(tree.settings)
        self.tree = tree

    def scan(self, progress: Progress | None = None, *, base: Manifest | None = None) -> Scan:
        with self.tree.worktree(progress) as worktree:
            return worktree.scan(base=base, cache=self.tree.options.cache)

    def paths(self, *, for_widget: bool = False) -> PathList[str | bytes]:
        return PathList(*list_tree(self.tree.directory, self.settings))

    def files(self, report: Report = discard) -> Iterator[SourceFile]:
        directory = self.tree.directory
        survey = Survey(directory, self.settings)
        for folder in survey.folders():
            for path, location, conversion in files_in(folder):
                yield SourceFile(path, location, conversion, directory.chunks(location))
        send(survey.attributes.problems, report)


class EntrySource(OpenSource):
    """Any list of entries. With `internal`, their contents are already in the internal form."""

    def __init__(
        self, name: str, settings: Settings, entries: Iterable[Entry], *, internal: bool = False
    ) -> None:
        super().__init__(name, settings)
        self.entries = list(entries)
        self._internal = internal

    def scanner(self) -> SourceScanner:
        return SourceScanner(self.entries, self.settings, internal=self._internal)

    def scan(self, progress: Progress | None = None, *, base: Manifest | None = None) -> Scan:
        return self.scanner().scan()

    def paths(self, *, for_widget: bool = False) -> PathList[str | bytes]:
        return list_entries(self.entries, self.settings, for_widget=for_widget)

    def files(self, report: Report = discard) -> Iterator[SourceFile]:
        scanner = self.scanner()
        yield from scanner.files()
        send(scanner.survey.attributes.problems, report)


class RevisionSource(EntrySource):
    def __init__(self, rev: str, options: Options) -> None:
        from i18npath.vcs import GitRevision

        settings, revision = resolve(options), GitRevision(rev)
        super().__init__(REVISION + rev, settings, revision.entries(), internal=True)
        self._opened.enter_context(revision)

    def paths(self, *, for_widget: bool = False) -> PathList[str | bytes]:
        paths, problems = super().paths()
        listed = (os.fsencode(entry.name) for entry in self.entries)
        return PathList(paths, problems + inner_repositories(listed))


class ArchiveSource(EntrySource):
    """An archive was made elsewhere, so the locale and the platform have no say in its names."""

    def __init__(self, name: str, options: Options) -> None:
        from i18npath.archives import open_archive, stripped

        settings, charset = resolve(options), options.name_charset or options.charset
        environment = attrs.evolve(
            settings.environment,
            name_charset=charset or "UTF-8",
            names_from_locale=False,
            windows=False,
        )
        with prerequisite(name):
            archive = open_archive(name, charset, settings.hash)
        self.members, self._failures = archive.members, archive.failures
        count = options.strip_components
        entries = stripped(self.members, count) if count else self.members
        super().__init__(name, settings._replace(environment=environment), entries)
        self._opened.callback(archive.close)

    def scan(self, progress: Progress | None = None, *, base: Manifest | None = None) -> Scan:
        scan = super().scan(progress)
        # A content that cannot be unpacked says nothing about the tree.
        if self._failures:
            raise OperationError(self._failures[0])
        return scan


def inner_repositories(paths: Iterable[bytes]) -> list[Problem]:
    """Elsewhere `.git` is bookkeeping, but git refuses to check out a tree that holds one."""
    marked = (b"/%s/" % path for path in paths if b".git" in path)
    places = {path[1 : path.find(b"/.git/") + 5] for path in marked if b"/.git/" in path}
    return [reserved_for_bookkeeping(".git", raw_text(place)) for place in places]
