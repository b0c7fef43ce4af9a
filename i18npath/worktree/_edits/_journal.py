"""The record of one `fix` or `convert`: all that it changes, to be run in either direction."""

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import attrs

from i18npath._disk import read_record
from i18npath._ids import SHA256
from i18npath.attributes import rename_paths
from i18npath.paths import BOOKKEEPING, limit_problem, raw_bytes, raw_text
from i18npath.portability import Moves
from i18npath.problems import Problem, _, error, limit_size

MAX_JOURNAL_BYTES = 512 << 20
_FORMAT = "i18npath-journal"
_NO_NAMES = frozenset(("", ".", "..", *BOOKKEEPING))


class Edit(NamedTuple):
    before: bytes
    after: bytes

    def applied(self, data: bytes) -> bytes:
        return self.after if data == self.before else data


class NameCharset(NamedTuple):
    """The charset that a work tree remembers for its names."""

    name: str
    from_locale: bool


@attrs.frozen
class Journal:
    """`links` has the targets of links, by their paths before the renames. `attributes` is the
    content of `.mt-attrs`, and `paths` the renames as that file spells them. `contents` has the
    SHA-256 of each rewritten file, in hexadecimal; the bytes are kept beside the journal.
    """

    names: Mapping[bytes, bytes]
    links: Mapping[bytes, Edit] = attrs.Factory(dict)
    paths: Mapping[str, str] = attrs.Factory(dict)
    attributes: Edit | None = None
    charsets: tuple[NameCharset, NameCharset] | None = None
    contents: Mapping[bytes, Edit] = attrs.Factory(dict)
    is_reversed: bool = False

    @property
    def moves(self) -> Moves:
        return Moves(self.names)

    def reversed(self) -> "Journal":
        moves = self.moves
        return Journal(
            moves.inverse.names,
            {moves.moved(path): Edit(*edit[::-1]) for path, edit in self.links.items()},
            {new: old for old, new in self.paths.items()},
            self.attributes and Edit(*self.attributes[::-1]),
            self.charsets and (self.charsets[1], self.charsets[0]),
            {path: Edit(*edit[::-1]) for path, edit in self.contents.items()},
            not self.is_reversed,
        )

    def rewritten_attributes(self, data: bytes) -> bytes:
        """Bring a copy of `.mt-attrs` in step, and keep whatever else was changed in it."""
        if self.attributes and data in self.attributes:
            return self.attributes.after
        return rename_paths(data, self.paths) if self.paths else data


def format_journal(journal: Journal) -> bytes:
    """Return ASCII JSON, in which a byte that is not UTF-8 is a surrogate escape."""
    document: dict[str, object] = {
        "format": _FORMAT,
        # Version 1 has no contents. A release that knows no other can still undo a fix.
        "version": 2 if journal.contents else 1,
        "names": {raw_text(path): raw_text(name) for path, name in journal.names.items()},
        "links": {
            raw_text(path): list(map(raw_text, edit)) for path, edit in journal.links.items()
        },
        "paths": dict(journal.paths),
        "attributes": journal.attributes and list(map(raw_text, journal.attributes)),
        "charsets": journal.charsets,
    }
    if journal.contents:
        edits = journal.contents.items()
        document["contents"] = [list(map(raw_text, (path, *edit))) for path, edit in edits]
    data = json.dumps(document, indent=1).encode() + b"\n"
    limit_size(data, MAX_JOURNAL_BYTES)
    return data


def parse_journal(data: bytes) -> Journal:
    """Raise `InputError` unless this is a journal, and one that names nothing outside a tree."""
    limit_size(data, MAX_JOURNAL_BYTES)
    return read_record(data, {1: _parse_renames, 2: _parse_contents}, _damaged, kind=_FORMAT)


def _damaged(_reason: str, _line: int | None) -> Problem:
    hint = _("delete this file; its changes can then be undone only by hand")
    return error("damaged-journal", _("the journal of `fix` or `convert` is damaged"), hint)


def _parse_renames(document: dict[str, Any]) -> Journal:
    links = {_path(path): _edit(edit) for path, edit in document["links"].items()}
    names = {_path(path): _path(name) for path, name in document["names"].items()}
    paths = dict(document["paths"].items())
    is_sound = (
        not any(b"/" in name for name in names.values())
        and all(target and b"\0" not in target for edit in links.values() for target in edit)
        and all(isinstance(path, str) for path in paths.values())
        and _can_be_reversed(names)
    )
    if not is_sound:
        raise ValueError
    charsets = None
    if document["charsets"] is not None:
        before, after = (NameCharset(name.strip(), bool(by)) for name, by in document["charsets"])
        charsets = before, after
    attributes = None if document["attributes"] is None else _edit(document["attributes"])
    return Journal(names, links, paths, attributes, charsets)


def _parse_contents(document: dict[str, Any]) -> Journal:
    contents = {_path(path): _edit(ids) for path, *ids in document["contents"]}
    are_ids = all(SHA256.is_id(raw_text(id)) for edit in contents.values() for id in edit)
    # A file's place in the list names its kept bytes, so none may come twice.
    if not are_ids or len(contents) != len(document["contents"]):
        raise ValueError
    return attrs.evolve(_parse_renames(document), contents=contents)


def _can_be_reversed(names: Mapping[bytes, bytes]) -> bool:
    """No name may be given twice, nor be one that another step gives up."""
    given = {b"/".join([*path.split(b"/")[:-1], name]) for path, name in names.items()}
    return len(given) == len(names) and given.isdisjoint(names)


def _path(text: str) -> bytes:
    raw = raw_bytes(text)
    text = raw_text(raw)
    forbidden = "\0\\:" if os.name == "nt" else "\0"
    if limit_problem(text) or not _NO_NAMES.isdisjoint(text.split("/")):
        raise ValueError
    if any(char in text for char in forbidden):
        raise ValueError
    return raw


def _edit(pair: list[str]) -> Edit:
    return Edit(*map(raw_bytes, pair))
