"""The sources that are a list of entries: a git revision, an archive, or any other."""

import functools
import os
from collections.abc import Iterable, Iterator

import attrs

from i18npath import vcs
from i18npath._operations._inputs import prerequisite
from i18npath._operations._settings import Options, resolve
from i18npath._operations._sources import REVISION, ReadableSource, inner_repositories
from i18npath.manifest import Manifest
from i18npath.pipeline import (
    MAX_LINK_TARGET,
    Entry,
    OnProgress,
    PathList,
    Scan,
    Settings,
    SourceFile,
    SourceScanner,
    head,
    list_entries,
)
from i18npath.problems import OperationError, Report, discard, in_order, send


class EntrySource(ReadableSource):
    """Any list of entries. With `internal`, their contents are already in the internal form."""

    def __init__(
        self, name: str, settings: Settings, entries: Iterable[Entry], *, internal: bool = False
    ) -> None:
        super().__init__(name, settings)
        self.entries = list(entries)
        self._internal = internal

    def scan(self, progress: OnProgress | None = None, *, base: Manifest | None = None) -> Scan:
        return self._scanner(progress).scan()

    def paths(self, *, for_widget: bool = False) -> PathList[str | bytes]:
        return list_entries(self.entries, self.settings, for_widget=for_widget)

    def files(self, report: Report = discard) -> Iterator[SourceFile]:
        scanner = self._scanner()
        yield from scanner.files()
        self.survey = scanner.survey
        send(self.survey.attributes.problems, report)

    def _links(self) -> Iterator[tuple[str, bytes]]:
        return ((path, head(chunks, MAX_LINK_TARGET)) for path, chunks in self._scanner().links())

    def _scanner(self, progress: OnProgress | None = None) -> SourceScanner:
        return SourceScanner(
            self.entries, self.settings, internal=self._internal, progress=progress
        )


class RevisionSource(EntrySource):
    def __init__(self, rev: str, options: Options) -> None:
        settings, revision = resolve(options), vcs.GitRevision(rev)
        super().__init__(REVISION + rev, settings, revision.entries(), internal=True)
        self.rev = rev
        self._opened.enter_context(revision)

    def scan(self, progress: OnProgress | None = None, *, base: Manifest | None = None) -> Scan:
        scan = super().scan(progress)
        if self.settings.outside or self.settings.text_auto:
            return scan
        found = vcs.work_tree_differences(self.rev, self.settings.environment)
        return attrs.evolve(scan, problems=in_order([*scan.problems, *found]))

    def paths(self, *, for_widget: bool = False) -> PathList[str | bytes]:
        paths, problems = super().paths()
        listed = (os.fsencode(entry.name) for entry in self.entries)
        return PathList(paths, problems + inner_repositories(listed))


class StagedSource(EntrySource):
    """The files in git's index. Of a conflict, our side stands for the file."""

    def __init__(self, settings: Settings) -> None:
        blobs = vcs.Blobs(".")
        entries = (
            Entry(path, functools.partial(blobs.open, id))
            for mode, id, stage, path in vcs.index_entries()
            if mode in vcs.FILE_MODES and stage in (b"0", b"2")
        )
        super().__init__("", settings, entries, internal=True)
        self._opened.callback(blobs.close)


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

    def scan(self, progress: OnProgress | None = None, *, base: Manifest | None = None) -> Scan:
        scan = super().scan(progress)
        # A content that cannot be unpacked says nothing about the tree.
        if self._failures:
            raise OperationError(self._failures[0])
        return scan
