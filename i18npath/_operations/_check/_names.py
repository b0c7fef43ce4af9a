"""The findings about names, for a source or a plain list."""

import contextlib
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from i18npath import _evidence
from i18npath._operations._check._policy import Policy
from i18npath._operations._inputs import with_slashes
from i18npath._operations._sources import inner_repositories
from i18npath.charsets import Charset, is_legacy, is_utf8
from i18npath.paths import BOOKKEEPING, OLD_MONOTONE, raw_bytes
from i18npath.pipeline import PathList, Settings, legacy_doubts, list_names, undecodable_hint
from i18npath.portability import Advice, Checker
from i18npath.problems import InputError, Problem, _, warning

Listed = PathList[str | bytes]

_AT_ONCE = 1000
_SPECIAL = {name.encode() for name in (*BOOKKEEPING, OLD_MONOTONE)}
_ROOTS = ("", ".", b"", b".")


def from_git(paths: Sequence[bytes], settings: Settings) -> Listed:
    kept, problems = list_names(paths, settings)
    return PathList(kept, problems + inner_repositories(paths))


def from_list(paths: Iterable[str | bytes], settings: Settings) -> Iterator[Listed]:
    """Pass a list on in parts. Only the paths that a scan might leave out are held to the end."""
    paths, held, ends = iter(paths), list[str | bytes](), list[str | bytes]()
    while part := with_slashes(list(itertools.islice(paths, _AT_ONCE)), settings.names):
        ends = [ends[0] if ends else part[0], part[-1]]
        if settings.exclude or settings.only is not None:
            held += part
        elif not all(part) or _has_signs(part):
            held += filter(_is_special, part)
            yield PathList(list(itertools.filterfalse(_is_special, part)), [])
        else:
            yield PathList(part, [])
    if not ends:
        message = _("the list of paths is empty, so nothing was checked")
        hint = _("check the command that made the list")
        yield PathList([], [warning("empty-list", message, hint)])
    # `find .` names the root itself: first, or with -depth last.
    if any(end in _ROOTS for end in ends):
        held = [path for path in held if path not in _ROOTS]
    yield list_names(held, settings)


def _has_signs(paths: Sequence[Any]) -> bool:
    """Each special path has a component that starts with a dot, or holds `MT`."""
    try:
        joined = b"/".join(paths)
    except TypeError:  # Some are text.
        return True
    # A search for one byte is many times faster than one for two.
    return joined.startswith(b".") or b"/." in joined or (b"M" in joined and b"MT" in joined)


def _is_special(path: str | bytes) -> bool:
    raw = raw_bytes(path)
    return raw in _ROOTS or not _SPECIAL.isdisjoint(raw.split(b"/"))


def check_names(
    parts: Iterable[Listed], settings: Settings, policy: Policy, *, is_bare: bool = False
) -> list[Problem]:
    """With `is_bare`, a directory may be listed without its slash, as `find` does."""
    charset, problems = settings.environment.name_charset, list[Problem]()
    advice = Advice(functools.partial(_meant_name, charset), undecodable_hint)
    checker = Checker(policy.target, charset, policy.root_length, advice)

    def paths_of(part: Listed) -> Sequence[str | bytes]:
        problems.extend(part.problems + legacy_doubts(part.paths, settings.names))
        return part.paths

    checker.tree.add(itertools.chain.from_iterable(map(paths_of, parts)))
    lookalikes = "lookalike-names" not in policy.ignore
    problems += checker.problems(lookalikes=lookalikes, bare_directories=is_bare)
    return [problem for problem in problems if problem.code not in policy.ignore]


def _meant_name(charset: Charset, name: str) -> str | None:
    meant = _evidence.meant_name(name)
    if meant and is_legacy(charset):
        # The name is sound if it is we who misread it, and `legacy_doubts` says so.
        with contextlib.suppress(InputError):
            return None if is_utf8(charset.encode(name)) else meant
    return meant
