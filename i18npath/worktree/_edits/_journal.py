"""The record of one `fix`: all that it changes, in a form that can be run in either direction."""

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import attrs

from i18npath._disk import read_record
from i18npath.attributes import rename_paths
from i18npath.paths import BOOKKEEPING, limit_problem, raw_bytes, raw_text
from i18npath.portability import Moves
from i18npath.problems import Problem, _, error, limit_size

JOURNAL_VERSION = 1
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
    content of `.mt-attrs`, and `paths` the renames as that file spells them.
    """

    names: Mapping[bytes, bytes]
    links: Mapping[bytes, Edit] = attrs.Factory(dict)
    paths: Mapping[str, str] = attrs.Factory(dict)
    attributes: Edit | None = None
    charsets: tuple[NameCharset, NameCharset] | None = None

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
        )

    def rewritten_attributes(self, data: bytes) -> bytes:
        """Bring a copy of `.mt-attrs` in step, and keep whatever else was changed in it."""
        if self.attributes and data in self.attributes:
            return self.attributes.after
        return rename_paths(data, self.paths) if self.paths else data


def format_journal(journal: Journal) -> bytes:
    """Return ASCII JSON, in which a byte that is not UTF-8 is a surrogate escape."""
    document = {
        "format": _FORMAT,
        "version": JOURNAL_VERSION,
        "names": {raw_text(path): raw_text(name) for path, name in journal.names.items()},
        "links": {
            raw_text(path): list(map(raw_text, edit)) for path, edit in journal.links.items()
        },
        "paths": dict(journal.paths),
        "attributes": journal.attributes and list(map(raw_text, journal.attributes)),
        "charsets": journal.charsets,
    }
    data = json.dumps(document, indent=1).encode() + b"\n"
    limit_size(data, MAX_JOURNAL_BYTES)
    return data


def parse_journal(data: bytes) -> Journal:
    """Raise `InputError` unless this is a journal, and one that names nothing outside a tree."""
    limit_size(data, MAX_JOURNAL_BYTES)
    return read_record(data, {JOURNAL_VERSION: _parse}, _damaged, kind=_FORMAT)


def _damaged(_reason: str, _line: int | None) -> Problem:
    hint = _("delete this file; its renames can then be undone only by hand")
    return error("damaged-journal", _("the journal of `fix` is damaged"), hint)


def _parse(document: dict[str, Any]) -> Journal:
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
