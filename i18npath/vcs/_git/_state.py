"""What a work tree remembers: the rules that its files were written under."""

import json
from collections.abc import Mapping
from typing import Any

import attrs

from i18npath._disk import read_record
from i18npath.charsets import Charset, Environment, LineEnd, lookup_charset
from i18npath.paths import raw_bytes, raw_text
from i18npath.problems import Problem, _, error

FORMAT_VERSION = 1


@attrs.frozen
class State:
    """The default describes a fresh clone, whose files are as git writes them.

    `charsets` are all that were ever applied here. `doubts` gives, for each file that could not
    be rewritten, the charsets that it may still be in. `accepted` holds blob ids that the user
    has vouched for, and `converted` those of them that a `--from` made.
    """

    rules: bytes = b""
    environment: Environment = attrs.field(factory=Environment)
    charsets: frozenset[Charset] = frozenset()
    doubts: Mapping[bytes, frozenset[Charset]] = attrs.field(factory=dict)
    accepted: Mapping[bytes, bytes] = attrs.field(factory=dict)
    converted: frozenset[bytes] = frozenset()


def dump_state(state: State) -> bytes:
    document = {
        "format_version": FORMAT_VERSION,
        "rules": raw_text(state.rules),
        "charset": state.environment.charset.name,
        "name_charset": state.environment.name_charset.name,
        "lineend": state.environment.lineend.name,
        "charsets": _names(state.charsets),
        "doubts": {raw_text(path): _names(found) for path, found in state.doubts.items()},
        "accepted": {raw_text(path): raw_text(id) for path, id in state.accepted.items()},
        "converted": sorted(map(raw_text, state.converted)),
    }
    return json.dumps(document, indent=1, sort_keys=True).encode() + b"\n"


def parse_state(data: bytes, path: str) -> State:
    readers = {FORMAT_VERSION: _parse}
    return read_record(data, readers, _damaged, version_at="format_version", path=path)


def _damaged(_reason: str, _line: int | None) -> Problem:
    hint = _("delete the file and run `i18npath git sync`")
    return error("bad-git-state", _("this record of the applied rules is damaged"), hint)


def _parse(found: dict[str, Any]) -> State:
    if not isinstance(found["converted"], list):
        raise TypeError
    return State(
        raw_bytes(found["rules"]),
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
