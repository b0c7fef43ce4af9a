"""Lists of paths, as `find`, `git ls-files` and editors write them."""

import re

from i18npath.charsets import MARKS, decode_text
from i18npath.problems import InputError, _, error, limit_size

MAX_LIST_BYTES = 512 << 20

GIT_QUOTED = rb'"(?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7]{2})*+"'


def parse_path_list(data: bytes, *, nul: bool) -> list[bytes] | list[str]:
    """Split at NUL or at line ends, less a leading `./`. A byte order mark makes the paths text."""
    limit_size(data, MAX_LIST_BYTES)
    if data.startswith(MARKS) and not nul:
        return [line.removeprefix("./") for line in decode_text(data).split("\n") if line.strip()]
    if nul:
        paths = list(filter(None, data.split(b"\0")))
    elif b"\0" in data:
        message = _("the list of paths holds NUL bytes")
        hint = _("pass -z if NUL separates the paths; if the list is UTF-16, save it as UTF-8")
        raise InputError(error("malformed-list", message, hint))
    else:
        paths = [line for line in data.splitlines() if line.strip()]
        if b'"' in data:
            paths = list(map(_unquoted, paths))
    return [path.removeprefix(b"./") for path in paths] if b"./" in data else paths


def git_unquoted(quoted: bytes) -> bytes:
    return quoted[1:-1].decode("unicode_escape").encode("latin-1")


def _unquoted(line: bytes) -> bytes:
    """Git quotes a name only to escape something in it."""
    return git_unquoted(line) if b"\\" in line and re.fullmatch(GIT_QUOTED, line) else line
