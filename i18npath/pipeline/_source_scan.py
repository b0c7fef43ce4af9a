"""The manifest of a source: survey its entries, then read each one in the source's own order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from i18npath.charsets import Environment
from i18npath.contents import ATTRIBUTES_FILE, NO_CONVERSION, Conversion
from i18npath.paths import Form, join
from i18npath.pipeline._content import MAX_LINK_TARGET, Chunks, content_id, head
from i18npath.pipeline._entry_tree import EntryTree
from i18npath.pipeline._folders import Folder, beneath
from i18npath.pipeline._scan import ManifestBuilder, Scan
from i18npath.pipeline._settings import Settings
from i18npath.pipeline._source import Entry, Member, Source
from i18npath.problems import InputError, Problem, located, os_problem, strings


class SourceFile(NamedTuple):
    """`conversion` is what the rules say. With `is_internal`, the chunks are converted already."""

    path: str
    location: bytes
    conversion: Conversion
    chunks: Iterable[bytes]
    is_internal: bool = False

    @property
    def pending(self) -> Conversion:
        """What is left to do. `.mt-attrs` may have been stored as it was saved."""
        is_done = self.is_internal and self.conversion != ATTRIBUTES_FILE
        return NO_CONVERSION if is_done else self.conversion


def build_manifest(
    source: Source,
    environment: Environment | None = None,
    *,
    form: Form = Form.COMPOSED,
    attributes: Mapping[str, Mapping[str, str]] | None = None,
    exclude: Sequence[str] = (),
    gitignore: bool = False,
    internal: bool = False,
) -> Scan:
    """Convert and hash a source. With `internal`, its contents are already in the internal form."""
    strings(attributes or (), "attributes")
    environment, exclude = environment or Environment.current(), strings(exclude, "exclude")
    settings = Settings(environment, form, exclude, gitignore, attributes)
    return SourceScanner(source.entries(), settings, internal=internal).scan()


class SourceScanner:
    """One scan of a source."""

    def __init__(self, entries: Iterable[Entry], settings: Settings, *, internal: bool) -> None:
        self._settings = settings
        self._internal = internal
        self._tree = EntryTree(entries, settings, internal=internal)
        self._folders = list(self._tree.folders())
        self.survey = self._tree.survey
        self.builder = ManifestBuilder(settings.names, settings.hash)

    def files(self) -> list[SourceFile]:
        """List the files in the order in which the source can read them."""
        tree = self._tree
        found = [
            SourceFile(path, location, conversion, tree.chunks(location), self._internal)
            for folder in self._folders
            for path, location, conversion in files_in(folder)
        ]
        return sorted(found, key=lambda file: getattr(tree.entries[file.location], "position", 0))

    def scan(self) -> Scan:
        builder, tree = self.builder, self._tree
        for folder in self._folders:
            builder.add_files(folder.path, [], [])
            for raw, name in folder.links:
                self._add_link(folder.path, name, tree.entries[beneath(folder.location, raw)])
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

    def _add_link(self, directory: str, name: str, entry: Entry) -> None:
        try:
            target = head(Chunks(entry.open), MAX_LINK_TARGET)
        except OSError as cause:
            self.builder.problems.append(os_problem(cause, join(directory, name)))
        except InputError as cause:
            self.builder.problems += located(cause.problems, join(directory, name))
        else:
            self.builder.add_link(directory, name, target)


def files_in(folder: Folder) -> Iterator[tuple[str, bytes, Conversion]]:
    for raw, name, conversion in zip(folder.raws, folder.names, folder.conversions, strict=True):
        yield join(folder.path, name), beneath(folder.location, raw), conversion
