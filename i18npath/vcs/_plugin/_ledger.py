"""Opens `i18npath-forms`, in which release 1.0 logged the conversion that each file was under.

It has a line of JSON for each change, and the last line for a path counts.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

from i18npath._disk import read_record
from i18npath._evidence import Readings
from i18npath._ids import SHA1
from i18npath.charsets import LineEnd
from i18npath.contents import NO_CONVERSION, Conversion, LineRule, charset_of, same_external_form
from i18npath.problems import Problem, _, error
from i18npath.vcs._applied import AppliedRules, Host, TreeRules
from i18npath.vcs._disk import regular_file

_FILE_NAME = "i18npath-forms"
_MAX_LINE_BYTES = 1 << 20


class LedgerEntry(NamedTuple):
    conversion: Conversion
    vouched: str | None = None
    """The SHA-1 of bytes that are known to be under this conversion, whatever they look like."""


def migrate_ledger(host: Host, wanted: TreeRules) -> None:
    """Replace a ledger by the applied rules. A file that it had under another rule is in doubt."""
    place = host.directory.parent / _FILE_NAME
    if not place.exists():
        return
    # A tracked file with no entry is as its host wrote it.
    entries = dict.fromkeys(host.tracked(), LedgerEntry(NO_CONVERSION)) | read_ledger(place)
    doubts, accepted = {}, {}
    for path, (conversion, vouched) in entries.items():
        if wanted.errors or not same_external_form(conversion, wanted.conversion(path)):
            doubts[path] = frozenset([charset_of(conversion)])
        elif vouched and (file := regular_file(host.root, path)):
            id = Readings([data := file.read_bytes()]).under(conversion).id
            accepted.update({path: id} if id and SHA1.id_of(data) == vouched else {})
    charsets = frozenset(charset_of(entry.conversion) for entry in entries.values())
    files = {} if wanted.errors else wanted.files
    AppliedRules(files, wanted.environment, charsets, doubts, accepted).save(host.directory)
    place.unlink(missing_ok=True)


def read_ledger(place: Path) -> dict[bytes, LedgerEntry]:
    entries = []
    with place.open("rb") as stream:
        while line := stream.readline(_MAX_LINE_BYTES):
            try:
                json.loads(line)
            except (ValueError, RecursionError):
                continue  # A crash cut it short.
            entries.append(read_record(line, {1: _parse}, _damaged, version_at=0, path=str(place)))
    return dict(entries)


def _parse(fields: list[Any]) -> tuple[bytes, LedgerEntry]:
    path, charset, lineend, rule, vouched = fields[1:]
    conversion = Conversion(charset, LineEnd[lineend] if lineend else None, LineRule[rule])
    return path.encode(errors="surrogateescape"), LedgerEntry(conversion, vouched)


def _damaged(_reason: str, _line: int | None) -> Problem:
    hint = _("delete the file; your own files are not affected")
    return error("unreadable-forms", _("this file is damaged"), hint)
