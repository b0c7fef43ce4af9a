"""The directories that version-control tools keep for themselves."""

import functools
import re
from collections.abc import Iterable

from i18npath.problems import Problem, _, error

STATE_DIRECTORY = ".i18npath"
BOOKKEEPING = frozenset((".git", ".hg", ".svn", ".bzr", "_MTN", STATE_DIRECTORY))
# A checkout that only changes a name's case or form goes by way of this name.
RENAME_SUFFIX = ".i18npath-rename"

# `MT` is also a plausible name for a real directory, so only these files give it away.
OLD_MONOTONE = "MT"
_OLD_MONOTONE_FILES = frozenset(("options", "manifest", "revision", "work"))

_HFS_IGNORABLE = "\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff"
# ext4's casefold option drops every default-ignorable character, which includes those of HFS+.
_IGNORABLE = (
    f"[{_HFS_IGNORABLE}\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u2060-\u2069"
    "\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff]"
)


def bookkeeping_alias(name: str, bookkeeping: frozenset[str] = BOOKKEEPING) -> str | None:
    """Return the bookkeeping directory that some file system would open under this name."""
    return _spellings(bookkeeping).get(loose_spelling(name))


@functools.lru_cache(maxsize=8)
def _spellings(bookkeeping: frozenset[str]) -> dict[str, str]:
    found = {}
    for name in bookkeeping:
        found[key := loose_spelling(name)] = name
        stem, dot, extension = key.lstrip(".").rpartition(".")
        stem, extension = (stem, dot + extension[:3]) if dot else (extension, "")
        if key != stem + extension or len(stem) > 8 or " " in key or "." in stem:
            # Windows' 8.3 alias: the first letters and a number.
            start = stem.replace(".", "").replace(" ", "")[:6]
            found.update({f"{start}~{number}{extension}": name for number in "1234"})
    return found


def loose_spelling(name: str) -> str:
    """Reduce a name to the lower-case ASCII one that it could stand for, if there is one."""
    if not name.isascii():
        import unicodedata

        bare = re.sub(_IGNORABLE, "", name).rstrip(". ")
        if len(bare) < 32:
            name = unicodedata.normalize("NFKC", bare).replace("İ", "i").upper()
    return name.lower().rstrip(". ")


def holds_old_monotone(names: Iterable[str]) -> bool:
    """Say whether a root `MT` with these entries is Monotone's."""
    return not _OLD_MONOTONE_FILES.isdisjoint(names)


def reserved_for_bookkeeping(directory: str, *paths: str, is_local: bool = False) -> Problem:
    """`is_local` says that the name is on this disk, where `fix` can reach it."""
    message = _("some file systems open {directory} under this name").format(directory=directory)
    hint = _("rename it; no checkout may write there")
    if is_local:
        hint = _("rename it; `i18npath fix` proposes a name")
    return error("bookkeeping-name", message, hint, *paths)
