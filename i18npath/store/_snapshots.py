"""The list of snapshots, and how one is found by a part of an id."""

import datetime
import os
import re
import time
from collections.abc import Iterable

import attrs

from i18npath._ids import HASHES, SHA256, hash_of
from i18npath.problems import OperationError, Report, _, error, visible, warning
from i18npath.store._database import Database

SHORTEST_PREFIX = 4

# The start of a manifest's text, and a file's line, in the classic and the basic_io format.
_ID = b"|".join(b"[0-9a-f]{%d}" % each.length for each in HASHES.values())
MANIFEST_START = re.compile(rb'format_version "|(?:%b)  ' % _ID)
_FILE_LINE = re.compile(rb"(?m)^(?:content \[)?(%b)[] ]" % _ID)


@attrs.frozen
class Snapshot:
    snapshot_id: str
    manifest_id: str
    committed: datetime.datetime


def listed(database: Database) -> list[Snapshot]:
    query = "SELECT snapshot_id, manifest_id, committed FROM snapshots ORDER BY number"
    try:
        return [_snapshot(*row) for row in database.run(query)]
    except (TypeError, ValueError, OverflowError, OSError):
        raise OperationError(database.damaged()) from None


def enlist(
    database: Database, snapshot_id: str, manifest_id: str, outside: str | None = None
) -> None:
    """`outside` names the file of rules that applied, though it is no part of the snapshot."""
    statement = "INSERT OR REPLACE INTO snapshots VALUES (NULL, ?, ?, ?, ?)"
    name = os.fsencode(outside) if outside else None
    database.run(statement, snapshot_id, manifest_id, int(time.time()), name)


def find(database: Database, id: str, report: Report | None) -> str:
    """Return a snapshot id. Only with a `report` may a shared manifest id mean the latest."""
    prefix = id.strip().lower()
    matches = [
        (candidate, snapshot.snapshot_id)
        for snapshot in listed(database)
        for candidate in (snapshot.snapshot_id, snapshot.manifest_id)
        if candidate.startswith(prefix)
    ]
    hint = _("`i18npath list` shows the ids; give at least {count} digits of one")
    hint = hint.format(count=SHORTEST_PREFIX)
    if not matches or not is_prefix(prefix):
        message = _("no snapshot has the id '{id}'").format(id=visible(id))
        raise OperationError(error("unknown-id", message, hint, database.path))
    snapshots = list(dict.fromkeys(snapshot_id for _candidate, snapshot_id in matches))
    if len(snapshots) > 1:
        message = _("'{id}' fits several snapshots: {ids}")
        message = message.format(id=prefix, ids=", ".join(each[:12] for each in snapshots))
        if report is None or len(dict(matches)) > 1:
            raise OperationError(error("ambiguous-id", message, hint, database.path))
        hint = _("the latest is used; give a snapshot id to choose another")
        report(warning("shared-manifest-id", message, hint))
    return snapshots[-1]


def is_prefix(text: str) -> bool:
    return re.fullmatch(f"[0-9a-fA-F]{{{SHORTEST_PREFIX},{SHA256.length}}}", text) is not None


def ids_in(texts: Iterable[bytes]) -> set[str]:
    """Find the contents that manifests name, far faster than parsing each would."""
    found, before = set[bytes](), set[bytes]()
    for text in texts:
        lines = set(text.split(b"\n"))
        found.update(_FILE_LINE.findall(b"\n".join(lines - before)))
        before = lines
    return set(map(bytes.decode, found))


def _snapshot(snapshot_id: str, manifest_id: str, when: int) -> Snapshot:
    if not all(hash_of(id).is_id(id) for id in (snapshot_id, manifest_id)):
        raise ValueError
    return Snapshot(snapshot_id, manifest_id, datetime.datetime.fromtimestamp(when, datetime.UTC))
