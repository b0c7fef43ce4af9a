"""The manifest of any list of entries: a zip's, a revision's, or a host's own tree."""

import enum
from collections.abc import Iterable, Mapping, Sequence
from typing import NoReturn, Protocol

import attrs

from i18npath.charsets import Environment
from i18npath.contents import ATTRIBUTES_FILE, NO_CONVERSION
from i18npath.paths import (
    Form,
    NameConverter,
    component_problems,
    decode_name,
    in_form,
    join,
    slashed,
    warn_of_legacy_name,
)
from i18npath.pipeline._content import MAX_LINK_TARGET, Chunks, Opener, content_id, head
from i18npath.pipeline._folders import Children, Folder, beneath
from i18npath.pipeline._scan import ManifestBuilder, Scan
from i18npath.pipeline._settings import Settings
from i18npath.pipeline._survey import Survey
from i18npath.problems import InputError, Problem, _, error, located, os_problem, strings


class Kind(enum.Enum):
    FILE = "file"
    DIRECTORY = "directory"
    LINK = "link"
    OTHER = "other"


def _nothing_to_open() -> NoReturn:
    raise TypeError("the Entry of a file or a link needs `open`")


@attrs.frozen
class Entry:
    """One path of a source. `name` is bytes in the name charset, or text that is already decoded.

    `open` gives a binary file, perhaps more than once; a link's content is its target.
    """

    name: bytes | str = attrs.field(validator=attrs.validators.instance_of((bytes, str)))
    open: Opener = _nothing_to_open
    kind: Kind = attrs.field(default=Kind.FILE, converter=Kind, kw_only=True)
    executable: bool = attrs.field(default=False, kw_only=True)


class Source(Protocol):
    def entries(self) -> Iterable[Entry]:
        """List the entries in any order; only empty directories need one of their own."""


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
    return scan_source(source, settings, internal=internal)


def scan_source(source: Source, settings: Settings, *, internal: bool = False) -> Scan:
    tree = SourceTree(source, settings.names)
    survey = tree.survey(settings, internal=internal)
    builder = ManifestBuilder(settings.names)
    for folder in survey.folders():
        _hash_folder(tree, folder, builder, internal)
    builder.problems += survey.problems + tree.problems
    return builder.finish(settings.attributes)


def _hash_folder(
    tree: "SourceTree", folder: Folder, builder: ManifestBuilder, internal: bool
) -> None:
    ids, executables = [], []
    for raw, name, conversion in zip(folder.raws, folder.names, folder.conversions, strict=True):
        location, path = beneath(folder.location, raw), join(folder.path, name)
        entry = tree.entries[location]
        if internal and conversion != ATTRIBUTES_FILE:
            conversion = NO_CONVERSION
        try:
            found, problems = content_id(Chunks(entry.open), conversion)
        except OSError as cause:
            found, problems = None, [os_problem(cause, path)]
        ids.append(found or "")
        builder.problems += located(problems, path) + tree.doubts.get(location, [])
        executables += [path] if entry.executable else []
    builder.add_files(folder.path, folder.names, ids)
    builder.mark_executable(executables)
    for raw, name in folder.links:
        try:
            target = tree.read(beneath(folder.location, raw), MAX_LINK_TARGET)
        except OSError as cause:
            builder.problems.append(os_problem(cause, join(folder.path, name)))
        except InputError as cause:
            builder.problems += located(cause.problems, join(folder.path, name))
        else:
            builder.add_link(folder.path, name, target)


class SourceTree:
    """A source's entries, decoded and arranged by directory. Its locations are UTF-8."""

    def __init__(self, source: Source, names: NameConverter) -> None:
        self._names = names
        self._children = {b"": Children([], [], [], [])}
        self.entries: dict[bytes, Entry] = {}
        self.doubts: dict[bytes, list[Problem]] = {}
        self.problems: list[Problem] = []
        for entry in source.entries():
            try:
                self._add(entry)
            except InputError as cause:
                self.problems += cause.problems

    def survey(self, settings: Settings, *, internal: bool) -> Survey:
        return Survey(self, settings, names=NameConverter(form=settings.form), internal=internal)

    def children(self, location: bytes) -> Children:
        return self._children[location]

    def read(self, location: bytes, limit: int) -> bytes:
        return head(Chunks(self.entries[location].open), limit)

    def _add(self, entry: Entry) -> None:
        name = entry.name
        text = slashed(
            self._names, name if isinstance(name, str) else decode_name(self._names, name)
        )
        if entry.kind is Kind.DIRECTORY:
            text = text.removesuffix("/")
        for component in {"", ".", ".."}.intersection(text.split("/")):
            raise InputError(*component_problems(component, text))
        location = text.encode("utf-8", "surrogatepass")
        if isinstance(name, bytes):
            doubts: list[Problem] = []
            warn_of_legacy_name(self._names, name, in_form(self._names, text), doubts.append)
            self.doubts |= {location: doubts} if doubts else {}
        if entry.kind is Kind.DIRECTORY:
            self._directory(location, text)
            return
        if location in self.entries or location in self._children:
            raise InputError(duplicate_entry(text))
        self.entries[location] = entry
        above, _slash, raw = location.rpartition(b"/")
        siblings = self._directory(above, text)
        kinds = {Kind.FILE: siblings.files, Kind.LINK: siblings.links}
        kinds.get(entry.kind, siblings.others).append(raw)

    def _directory(self, location: bytes, text: str) -> Children:
        missing, above = [], location
        while above not in self._children:
            if above in self.entries:
                raise InputError(duplicate_entry(text))
            missing.append(above)
            above = above.rpartition(b"/")[0]
        for directory in reversed(missing):
            above, _slash, raw = directory.rpartition(b"/")
            self._children[above].directories.append(raw)
            self._children[directory] = Children([], [], [], [])
        return self._children[location]


def duplicate_entry(path: str) -> Problem:
    message = _("the source has this path twice, or a path beneath a file or a link")
    hint = _("rename or remove all but one of them")
    return error("duplicate-entry", message, hint, path)
