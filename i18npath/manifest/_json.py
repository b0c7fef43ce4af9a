"""The JSON format: what basic_io holds, with both ids, for programs in any language."""

import json
import re
from collections.abc import Iterator
from typing import Any

from i18npath.manifest._entries import Entries, depth_first, malformed
from i18npath.manifest._manifest import Manifest, all_attributes
from i18npath.problems import InputError, _, unknown_version


def dump(manifest: Manifest) -> bytes:
    files, attributes, rows = manifest.files, all_attributes(manifest), []
    directories = manifest.directories if manifest.has_metadata else ()
    for path in sorted([*files, *directories], key=depth_first):
        row: dict[str, object] = {"path": path, "kind": "file" if path in files else "directory"}
        if path in files:
            row["content"] = files[path]
        if path in attributes:
            row["attributes"] = dict(sorted(attributes[path].items()))
        rows.append(json.dumps(row, ensure_ascii=False))
    keys = ("id", "snapshot_id") if manifest.has_metadata else ("id",)
    head = "".join(f'  "{key}": "{getattr(manifest, key)}",\n' for key in keys)
    body = ",".join(f"\n    {row}" for row in rows)
    return f'{{\n  "format_version": 1,\n{head}  "entries": [{body}\n  ]\n}}\n'.encode()


def parse(text: str) -> tuple[Entries, dict[str, Any]]:
    """Return the entries, and the ids that the text claims."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as cause:
        message = _("this is not valid JSON: {reason}").format(reason=getattr(cause, "msg", cause))
        raise InputError(malformed(message, getattr(cause, "lineno", 1))) from None
    if not isinstance(document.get("entries"), list) or "format_version" not in document:
        raise InputError(malformed(_("expected 'format_version' and a list of 'entries'"), 1))
    if document["format_version"] != 1:
        raise InputError(unknown_version(document["format_version"], line=1))
    entries = Entries()
    lines = _entry_lines(text)
    for row in document["entries"]:
        line = next(lines, 1)
        if _is_entry(row):
            entries.add(row["path"], row.get("content"), line)
            entries.set(row["path"], row.get("attributes", {}), line)
        else:
            entries.refuse(_("expected a 'path', a 'kind' and, for a file, its 'content'"), line)
    entries.has_metadata = "snapshot_id" in document or any(
        row["kind"] == "directory" or "attributes" in row
        for row in filter(_is_entry, document["entries"])
    )
    return entries.finish(), {key: document[key] for key in document.keys() & {"id", "snapshot_id"}}


def _is_entry(row: object) -> bool:
    return (
        isinstance(row, dict)
        and isinstance(row.get("path"), str)
        and isinstance(row.get("attributes", {}), dict)
        and (row.get("kind"), type(row.get("content")))
        in (("file", str), ("directory", type(None)))
    )


def _entry_lines(text: str) -> Iterator[int]:
    """Yield the line of each object two levels down, since `json` keeps no positions."""
    depth, line = 0, 1
    for token in re.finditer(r'"(?:[^"\\]++|\\.)*+"|[][{}\n]', text):
        if token[0] == "{" and depth == 2:
            yield line
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        line += token[0] == "\n"
