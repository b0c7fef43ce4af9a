"""What a work tree remembers: the rules that its files were written under, and the exceptions."""

import contextlib
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from i18npath._disk import read_record
from i18npath.charsets import Charset, Environment, LineEnd, lookup_charset
from i18npath.paths import raw_bytes, raw_text
from i18npath.problems import Problem, _, error
from i18npath.vcs._applied._rules import RULES_PATH
from i18npath.vcs._disk import replace_file

FORMAT_VERSION = 1
RECORD_FILE = "state.json"
UTF8_DIRECTORY = "utf8"


@attrs.frozen
class AppliedRules:
    """The default describes a fresh clone, whose files are as its host writes them.

    `charsets` are all that were ever applied here. `doubts` gives, for each file that could not
    be rewritten, the charsets that it may still be in. `accepted` holds the ids of texts that are
    vouched for, and `converted` those of them that a `--from` made.
    """

    files: Mapping[bytes, bytes] = attrs.field(factory=dict)
    environment: Environment = attrs.field(factory=Environment)
    charsets: frozenset[Charset] = frozenset()
    doubts: Mapping[bytes, frozenset[Charset]] = attrs.field(factory=dict)
    accepted: Mapping[bytes, bytes] = attrs.field(factory=dict)
    converted: frozenset[bytes] = frozenset()

    def save(self, directory: Path) -> None:
        replace_file(directory / RECORD_FILE, [dump_applied(self)])


def load_applied(directory: Path) -> AppliedRules:
    place = directory / RECORD_FILE
    try:
        return parse_applied(place.read_bytes(), str(place))
    except FileNotFoundError:
        return AppliedRules()


def dump_applied(record: AppliedRules) -> bytes:
    others = {raw_text(path): raw_text(data) for path, data in record.files.items()}
    document = {
        "format_version": FORMAT_VERSION,
        "rules": others.pop(raw_text(RULES_PATH), ""),
        **({"other_rules": others} if others else {}),
        "charset": record.environment.charset.name,
        "name_charset": record.environment.name_charset.name,
        "lineend": record.environment.lineend.name,
        "charsets": _names(record.charsets),
        "doubts": {raw_text(path): _names(found) for path, found in record.doubts.items()},
        "accepted": {raw_text(path): raw_text(id) for path, id in record.accepted.items()},
        "converted": sorted(map(raw_text, record.converted)),
    }
    return json.dumps(document, indent=1, sort_keys=True).encode() + b"\n"


def parse_applied(data: bytes, path: str) -> AppliedRules:
    readers = {FORMAT_VERSION: _parse}
    return read_record(data, readers, _damaged, version_at="format_version", path=path)


class Utf8Files:
    """The files that were written as UTF-8, since their charset could not hold them.

    Each has a small file of its own, because a host may write from several processes at once.
    """

    def __init__(self, directory: Path) -> None:
        self._directory = directory / UTF8_DIRECTORY

    def __contains__(self, path: bytes) -> bool:
        return os.path.exists(self._note(path))

    def paths(self) -> list[bytes]:
        return [path for note in self._directory.glob("[!.]*") if (path := note.read_bytes())]

    def add(self, path: bytes) -> None:
        # To fail here would lose the file. Without the note, an edit of it needs `--from UTF-8`.
        with contextlib.suppress(OSError):
            if path not in self:
                replace_file(self._note(path), [path])

    def discard(self, path: bytes) -> None:
        self._note(path).unlink(missing_ok=True)

    def _note(self, path: bytes) -> Path:
        return self._directory / hashlib.sha256(path).hexdigest()[:32]


def _damaged(_reason: str, _line: int | None) -> Problem:
    hint = _("delete the file, then install again")
    return error("bad-git-state", _("this record of the applied rules is damaged"), hint)


def _parse(found: dict[str, Any]) -> AppliedRules:
    if not isinstance(found["converted"], list):
        raise TypeError
    files = {raw_text(RULES_PATH): found["rules"], **found.get("other_rules", {})}
    return AppliedRules(
        {raw_bytes(name): raw_bytes(text) for name, text in files.items() if text != ""},
        Environment(found["charset"], found["name_charset"], LineEnd[found["lineend"]]),
        _charsets(found["charsets"]),
        {raw_bytes(name): _charsets(names) for name, names in found["doubts"].items()},
        {raw_bytes(name): raw_bytes(id) for name, id in found["accepted"].items()},
        frozenset(map(raw_bytes, found["converted"])),
    )


def _names(charsets: frozenset[Charset]) -> list[str]:
    return sorted(charset.name for charset in charsets)


def _charsets(names: list[str]) -> frozenset[Charset]:
    return frozenset(map(lookup_charset, names))
