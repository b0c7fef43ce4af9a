"""The manifest of a source: survey its entries, then read each one in the source's own order."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from i18npath import _evidence
from i18npath._ids import hash_named
from i18npath.charsets import Environment
from i18npath.contents import ATTRIBUTES_FILE, NO_CONVERSION, Conversion
from i18npath.paths import Form, basename, join, parent
from i18npath.pipeline._content import MAX_LINK_TARGET, Chunks, content_id, head
from i18npath.pipeline._entry_tree import EntryTree
from i18npath.pipeline._folders import Folder, beneath
from i18npath.pipeline._progress import Meter, OnProgress
from i18npath.pipeline._scan import ManifestBuilder, Scan
from i18npath.pipeline._settings import Settings
from i18npath.pipeline._source import Entry, Member, MemberSource, Source
from i18npath.problems import (
    InputError,
    Problem,
    has_errors,
    in_order,
    located,
    os_problem,
    strings,
)


class _Repeatable:
    """Chunks that are made anew each time they are read."""

    def __init__(self, make: Callable[[], Iterable[bytes]]) -> None:
        self._make = make

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._make())


class SourceFile(NamedTuple):
    """`conversion` is what the rules say. With `is_internal`, the chunks are converted already,
    unless `is_overruled` says that they may have been stored under other rules.
    """

    path: str
    location: bytes
    conversion: Conversion
    chunks: Iterable[bytes]
    is_internal: bool = False
    is_overruled: bool = False

    @property
    def pending(self) -> Conversion:
        """What is left to do. `.mt-attrs` may have been stored as it was saved."""
        if not self.is_internal or self.conversion == ATTRIBUTES_FILE:
            return self.conversion
        if not self.is_overruled:
            return NO_CONVERSION
        if not _evidence.was_converted(self.chunks, self.conversion):
            return self.conversion
        return attrs.evolve(_evidence.as_utf8(self.conversion), pinned=False)

    @property
    def internal(self) -> Iterable[bytes]:
        return _Repeatable(lambda: self.pending.to_internal(self.chunks))


def build_manifest(
    source: Source,
    environment: Environment | None = None,
    *,
    form: Form = Form.COMPOSED,
    attributes: Mapping[str, Mapping[str, str]] | None = None,
    exclude: Sequence[str] = (),
    gitignore: bool = False,
    internal: bool = False,
    hash: str = "sha1",
) -> Scan:
    """Convert and hash a source. With `internal`, its contents are already in the internal form."""
    strings(attributes or (), "attributes")
    environment, exclude = environment or Environment.current(), strings(exclude, "exclude")
    settings = Settings(environment, form, exclude, gitignore, attributes, hash=hash_named(hash))
    try:
        entries = source.entries()
    except InputError as refusal:
        if not (isinstance(source, MemberSource) and (exclude or gitignore)):
            raise
        scan = SourceScanner(source._members, settings, internal=internal).scan()
        if has_errors(kept := in_order(set(refusal.problems) & set(scan.problems))):
            raise InputError(*kept) from None
        return scan
    return SourceScanner(entries, settings, internal=internal).scan()


class SourceScanner:
    """One scan of a source."""

    def __init__(
        self,
        entries: Iterable[Entry],
        settings: Settings,
        *,
        internal: bool,
        progress: OnProgress | None = None,
    ) -> None:
        self._meter = Meter(progress)
        self._settings = settings
        self._internal = internal
        self._tree = EntryTree(entries, settings, internal=internal)
        self._folders = list(self._tree.folders())
        self.survey = self._tree.survey
        self._is_overruled = bool(settings.outside or settings.text_auto)
        self.builder = ManifestBuilder(settings.names, settings.hash)

    def files(self) -> Iterator[SourceFile]:
        """Yield the files in the order in which the source can read them."""
        tree = self._tree
        found = [file for folder in self._folders for file in files_in(folder)]
        found.sort(key=lambda file: getattr(tree.entries[file[1]], "position", 0))
        for path, location, conversion in found:
            chunks = _Repeatable(
                functools.partial(self._meter.counted, tree.chunks(location), path)
            )
            yield SourceFile(path, location, conversion, chunks, self._internal, self._is_overruled)

    def links(self) -> Iterator[tuple[str, Chunks]]:
        for folder in self._folders:
            for raw, name in folder.links:
                yield join(folder.path, name), self._tree.chunks(beneath(folder.location, raw))

    def scan(self) -> Scan:
        builder, tree = self.builder, self._tree
        for folder in self._folders:
            builder.add_files(folder.path, [], [])
        for path, chunks in self.links():
            try:
                builder.add_link(parent(path), basename(path), head(chunks, MAX_LINK_TARGET))
            except OSError as cause:
                builder.problems.append(os_problem(cause, path))
            except InputError as cause:
                builder.problems += located(cause.problems, path)
        for file in self.files():
            entry = tree.entries[file.location]
            id, problems = self._id(file, entry)
            builder.add_file(file.path, id or "", executable=entry.executable)
            builder.problems += located(problems, file.path)
        builder.problems += tree.problems + tree.escapes
        builder.problems += (
            n for each in tree.kept if isinstance(each, Member) for n in each.notes
        )
        return builder.conclude(self.survey)

    def _id(self, file: SourceFile, entry: Entry) -> tuple[str | None, list[Problem]]:
        if isinstance(entry, Member) and entry.known_id and file.pending == NO_CONVERSION:
            return entry.known_id, []
        try:
            return content_id(file.chunks, file.pending, self._settings.hash)
        except OSError as cause:
            return None, [os_problem(cause, file.path)]


def files_in(folder: Folder) -> Iterator[tuple[str, bytes, Conversion]]:
    for raw, name, conversion in zip(folder.raws, folder.names, folder.conversions, strict=True):
        yield join(folder.path, name), beneath(folder.location, raw), conversion
