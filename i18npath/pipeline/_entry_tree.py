"""A source's entries arranged by directory, so that a survey can walk them as it does a disk."""

from collections.abc import Iterable, Iterator

from i18npath.paths import (
    NameConverter,
    component_problems,
    decode_name,
    in_form,
    raw_text,
    slashed,
    warn_of_legacy_name,
)
from i18npath.pipeline._content import Chunks, head
from i18npath.pipeline._folders import Children, Folder, Kind, beneath
from i18npath.pipeline._settings import Settings
from i18npath.pipeline._source import Entry, Member
from i18npath.pipeline._survey import Survey
from i18npath.problems import InputError, Problem, _, error, has_errors, warning


class EntryTree:
    """One walk of a source. Names are decoded first, so its locations are UTF-8.

    After the walk, `kept` has the entries that were not left out, and `problems` what this tree
    found wrong with them. That includes entries which have no place in it, such as `a/../b`.
    `escapes` warns of those that were left out.
    """

    def __init__(
        self, entries: Iterable[Entry], settings: Settings, *, internal: bool, rules: bool = True
    ) -> None:
        self._names = settings.names
        self._children = {b"": Children([], [], [], [])}
        self._directories: dict[bytes, list[Entry]] = {}
        self._doubts: dict[bytes, list[Problem]] = {}
        self._misfits: list[tuple[str, Entry, tuple[Problem, ...]]] = []
        self.entries: dict[bytes, Entry] = {}
        self.kept: list[Entry] = []
        self.problems: list[Problem] = []
        self.escapes: list[Problem] = []
        decoded = NameConverter(form=settings.form)
        self.survey = Survey(self, settings, names=decoded, internal=internal, rules=rules)
        for entry in entries:
            self._add(entry)

    def children(self, location: bytes) -> Children:
        return self._children[location]

    def chunks(self, location: bytes) -> Chunks:
        return Chunks(self.entries[location].open)

    def read(self, location: bytes, limit: int) -> bytes:
        return head(self.chunks(location), limit)

    def folders(self) -> Iterator[Folder]:
        files: set[bytes] = set()
        for folder in self.survey.folders():
            raws = [*folder.raws, *(raw for raw, _name in folder.links)]
            locations = [beneath(folder.location, raw) for raw in raws]
            if folder.location in files:
                self.problems += (
                    duplicate_entry(raw_text(at)) for at in locations or [folder.location]
                )
            files.update(filter(self._children.__contains__, locations))
            self.kept += self._directories.get(folder.location, ())
            self.kept += map(self.entries.__getitem__, locations)
            self.problems += (doubt for at in locations for doubt in self._doubts.get(at, ()))
            yield folder
        for path, entry, problems in self._misfits:
            path = in_form(self._names, path)
            if not self.survey.leaves_out(path, is_directory=entry.kind is Kind.DIRECTORY):
                self.kept.append(entry)
                self.problems += problems
            elif ".." in path.split("/"):
                self.escapes.append(_climbs_out(path))

    def _add(self, entry: Entry) -> None:
        name = entry.name
        text = name if isinstance(name, str) else ""
        if isinstance(entry, Member) and has_errors(entry.notes):
            self._misfits.append((text.removesuffix("/"), entry, ()))
            return
        try:
            text = name if isinstance(name, str) else decode_name(self._names, name)
            text = slashed(self._names, text)
            text = text.removesuffix("/") if entry.kind is Kind.DIRECTORY else text
            self._place(entry, text)
        except InputError as cause:
            self._misfits.append((text or cause.problems[0].paths[0], entry, cause.problems))

    def _place(self, entry: Entry, text: str) -> None:
        for component in {"", ".", ".."}.intersection(text.split("/")):
            raise InputError(*component_problems(component, text))
        location = text.encode("utf-8", "surrogatepass")
        if entry.kind is Kind.DIRECTORY:
            self._directory(location)
            self._directories.setdefault(location, []).append(entry)
            return
        if location in self.entries:
            raise InputError(duplicate_entry(text))
        self.entries[location] = entry
        if isinstance(entry.name, bytes) and not entry.name.isascii():
            report = self._doubts.setdefault(location, []).append
            warn_of_legacy_name(self._names, entry.name, in_form(self._names, text), report)
        above, _slash, raw = location.rpartition(b"/")
        siblings = self._children.get(above) or self._directory(above)
        if entry.kind is Kind.FILE:
            siblings.files.append(raw)
        else:
            (siblings.links if entry.kind is Kind.LINK else siblings.others).append(raw)

    def _directory(self, location: bytes) -> Children:
        missing, above = [], location
        while above not in self._children:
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


def _climbs_out(path: str) -> Problem:
    message = _(
        "this entry is left out, but its '..' could lead a program that unpacks it elsewhere"
    )
    return warning("bad-component", message, _("make the archive again without it"), path)
