"""The findings about names, for a source or a plain list."""

import contextlib
import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from i18npath._operations._inputs import prerequisite, with_slashes
from i18npath._operations._sources import ReadableSource, inner_repositories
from i18npath.charsets import Charset, is_legacy, is_utf8
from i18npath.pipeline import PathList, Settings, legacy_doubts, list_names
from i18npath.portability import Advice, Checker, Profile
from i18npath.problems import InputError, Problem, _, in_order, warning


class Listed(NamedTuple):
    """With `is_bare`, a directory may be listed without its slash, as `find` does."""

    found: PathList[str | bytes]
    settings: Settings
    is_bare: bool = False


def from_source(source: ReadableSource, profiles: Sequence[Profile]) -> Listed:
    for_widget = any(profile.name == "widget" for profile in profiles)
    with prerequisite(source.name):
        return Listed(source.paths(for_widget=for_widget), source.settings)


def from_git(paths: Sequence[bytes], settings: Settings) -> Listed:
    kept, problems = list_names(paths, settings)
    return Listed(PathList(kept, problems + inner_repositories(paths)), settings)


def from_list(paths: Sequence[str | bytes], settings: Settings) -> Listed:
    if not paths:
        message = _("the list of paths is empty, so nothing was checked")
        problem = warning("empty-list", message, _("check the command that made the list"))
        return Listed(PathList([], [problem]), settings)
    paths = with_slashes(paths, settings.names)
    # `find .` names the root itself: first, or with -depth last.
    roots = ("", ".") if isinstance(paths[0], str) else (b"", b".")
    if paths[0] in roots or paths[-1] in roots:
        paths = [path for path in paths if path not in roots]
    return Listed(list_names(paths, settings), settings, is_bare=True)


def check_names(
    listed: Listed, profiles: Sequence[Profile], *, root_length: int = 0, ignore: Iterable[str] = ()
) -> tuple[Problem, ...]:
    (paths, problems), ignored = listed.found, frozenset(ignore)
    charset = listed.settings.environment.name_charset
    advice = Advice(
        functools.partial(_meant_name, charset), functools.cache(lambda: _hint(paths, charset))
    )
    found = Checker(profiles, charset, root_length, advice).check(
        paths, lookalikes="lookalike-names" not in ignored, bare_directories=listed.is_bare
    )
    everything = [*problems, *legacy_doubts(paths, listed.settings.names), *found]
    return in_order(problem for problem in everything if problem.code not in ignored)


def _meant_name(charset: Charset, name: str) -> str | None:
    from i18npath._evidence import meant_name

    meant = meant_name(name)
    if meant and is_legacy(charset):
        # The name is sound if it is we who misread it, and `legacy_doubts` says so.
        with contextlib.suppress(InputError):
            return None if is_utf8(charset.encode(name)) else meant
    return meant


def _hint(paths: Sequence[str | bytes], charset: Charset) -> str | None:
    from i18npath._evidence import names_hint

    raws = (path for path in paths if isinstance(path, bytes) and not path.isascii())
    names = sorted({name for raw in raws for name in raw.split(b"/")})
    hint = names_hint([name for name in names if not _decodes(name, charset)])
    return hint and hint + _("; `i18npath fix` can re-encode such names")


def _decodes(name: bytes, charset: Charset) -> bool:
    try:
        charset.decode(name)
    except InputError:
        return False
    return True
