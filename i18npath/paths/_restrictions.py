"""What an internal path may be."""

import functools
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NewType

from i18npath.problems import InputError, Problem, _, describe, error

InternalPath = NewType("InternalPath", str)

MAX_PATH_LENGTH = 32_767
MAX_DEPTH = 2_048

_FORBIDDEN_ASCII = bytes(range(0x20)) + b'"*:<>?\\|\x7f'
_NO_NAMES = frozenset(("", ".", ".."))


def internal_path(text: str) -> InternalPath:
    """Return `text`, unchanged, if it obeys the restrictions; otherwise raise `InputError`."""
    if problems := path_problems(text):
        raise InputError(*problems)
    return InternalPath(text)


def path_problems(path: str) -> list[Problem]:
    if problem := limit_problem(path):
        return [problem]
    if not _forbidden().search(path) and _NO_NAMES.isdisjoint(path.split("/")):
        return []
    if path.startswith("/"):
        return [absolute_path(path)]
    names = dict.fromkeys(path.split("/"))
    return [problem for name in names for problem in component_problems(name, path)]


def component_problems(name: str, path: str) -> list[Problem]:
    """List what is wrong with one component; `path` is the place to report."""
    if name in _NO_NAMES:
        message = _("a path may not have an empty, '.' or '..' component")
        hint = _("give the path from the tree's root, with single slashes")
        return [error("bad-component", message, hint, path)]
    found = dict.fromkeys(_forbidden().findall(name) + (["/"] if "/" in name else []))
    if not found:
        return []
    message = _("a name may not contain {characters}")
    hint = _("rename it; `i18npath fix` proposes a name")
    message = message.format(characters=", ".join(map(describe, found)))
    return [error("forbidden-character", message, hint, path)]


@functools.cache
def _forbidden() -> re.Pattern[str]:
    """The range is slow to compile, and a scan that finds nothing wrong never needs it."""
    return re.compile(f"[{re.escape(_FORBIDDEN_ASCII.decode())}\ud800-\udfff]")


def all_allowed(names: Collection[str]) -> bool:
    """Say at once whether `component_problems` would find nothing in any of these."""
    # A surrogate becomes `?`. Deleting bytes is several times as fast as searching the text.
    joined = "".join(names).encode("utf-8", "replace")
    is_clean = len(joined.translate(None, _FORBIDDEN_ASCII + b"/")) == len(joined)
    return is_clean and _NO_NAMES.isdisjoint(names)


def limit_problem(path: str) -> Problem | None:
    if len(path) <= MAX_DEPTH or (len(path) <= MAX_PATH_LENGTH and path.count("/") < MAX_DEPTH):
        return None
    message = _("a path may have at most {length} characters and {depth} components")
    message = message.format(length=MAX_PATH_LENGTH, depth=MAX_DEPTH)
    return error("limit-exceeded", message, _("shorten the path"), path)


def absolute_path(path: str) -> Problem:
    message = _("an absolute, drive or network path has no internal form")
    hint = _("give the path from the tree's root, with single slashes")
    return error("absolute-path", message, hint, path)


def same_internal_name(spellings: Iterable[str], *paths: str) -> Problem:
    message = _("these names have one internal form: {spellings}")
    hint = _("rename or remove all but one of them")
    return error(
        "same-internal-name", message.format(spellings=" / ".join(spellings)), hint, *paths
    )


def join(directory: str, name: str) -> str:
    return f"{directory}/{name}" if directory else name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def ancestors(path: str) -> Iterator[str]:
    """Yield the directories that hold a path, from the nearest to the root."""
    while path:
        yield (path := parent(path))


def basename(path: str) -> str:
    return path.rpartition("/")[2]
