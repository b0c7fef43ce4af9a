"""Conflicts in a file that git has merged in its external form, on a branch without rules."""

import codecs
import re

_MARK = codecs.BOM_UTF8
_MARKER = re.compile(rb"(?m)^(?:[<|>]{7,} [^\r\n]*|={7,})(?=\n)")
_AT_THE_START = re.compile(
    rb"(?ms)(<{7,} [^\n]*\n)(.*?^)((?:\|{7,} .*?^)?={7,}\r?\n)(.*?^)(>{7,} .*)"
)


def tidied(merged: bytes) -> bytes:
    """Give the markers the file's line ends, and move its byte order mark out of a conflict."""
    # Git ends a marker with LF if the ancestor is empty, as when both sides added the file.
    alike = _MARKER.sub(rb"\g<0>\r", merged)
    if b"\r\n" in merged and alike.count(b"\n") == alike.count(b"\r\n"):
        merged = alike
    found = _AT_THE_START.fullmatch(merged)
    if not (found and _MARK in merged[: found.end(4)]):
        return merged
    start, ours, middle, theirs, rest = found.groups()
    first, second = (side.removeprefix(_MARK).splitlines(keepends=True) for side in (ours, theirs))
    # The mark made the first line of one side differ from the same line lower down in the other.
    shared: list[bytes] = []
    while first and first[-1:] == second[-1:]:
        shared.insert(0, first.pop())
        second.pop()
    end, newline, rest = rest.partition(b"\n")
    middle = middle.replace(b"\n" + _MARK, b"\n")
    return b"".join([_MARK, start, *first, middle, *second, end, newline, *shared, rest])
