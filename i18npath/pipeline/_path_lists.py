"""What a survey does as it walks, done to a flat list of paths: exclusions and doubts."""

import contextlib
import itertools
from collections.abc import Iterable, Sequence
from typing import TypeVar

from i18npath.attributes import Ignores
from i18npath.charsets import is_legacy
from i18npath.paths import (
    NameConverter,
    decode_name,
    in_form,
    join,
    limit_problem,
    warn_of_legacy_name,
)
from i18npath.problems import InputError, Problem

Spelling = TypeVar("Spelling", bound=str | bytes)


def not_ignored(
    paths: Iterable[Spelling], names: NameConverter, ignores: Ignores
) -> list[Spelling]:
    """Drop the paths that are ignored or lie in an ignored directory. The order is not kept."""
    kept: list[Spelling] = []
    folders: dict[str, list[tuple[str, Spelling]]] = {}
    for path in paths:
        text = path if isinstance(path, str) else _readable(names, path)
        if text.startswith("/") or limit_problem(text):
            kept.append(path)
            continue
        directory, _slash, name = in_form(names, text).rpartition("/")
        folders.setdefault(directory, []).append((name, path))
    verdicts = {"": True}
    for directory, members in folders.items():
        if _is_kept(directory, ignores, verdicts):
            wanted = ignores.keep(directory, [name for name, _path in members], False)
            for (name, path), is_wanted in zip(members, wanted, strict=True):
                # `find` names a directory without a slash.
                if not name or join(directory, name) in folders:
                    is_wanted = not name or _is_kept(join(directory, name), ignores, verdicts)
                kept += [path] if is_wanted else []
    return kept


def _is_kept(directory: str, ignores: Ignores, verdicts: dict[str, bool]) -> bool:
    unknown = []
    while directory not in verdicts:
        unknown.append(directory)
        directory = directory.rpartition("/")[0]
    is_kept = verdicts[directory]
    for path in reversed(unknown):
        above, _slash, name = path.rpartition("/")
        is_kept = verdicts[path] = is_kept and all(ignores.keep(above, [name], True))
    return is_kept


def _readable(names: NameConverter, path: bytes) -> str:
    try:
        return decode_name(names, path)
    except InputError as cause:
        if b"/" not in path:
            return cause.problems[0].paths[0]
        return "/".join(_readable(names, raw) for raw in path.split(b"/"))


def legacy_doubts(paths: Sequence[str | bytes], names: NameConverter) -> list[Problem]:
    """Warn of names that a legacy charset may have misread, once for a directory."""
    if not is_legacy(names.environment.name_charset):
        return []
    problems: list[Problem] = []
    seen = set[tuple[bytes, ...]]()
    for path in paths:
        if isinstance(path, str) or path.isascii():
            continue
        raws = path.split(b"/")
        depth = len(list(itertools.takewhile(bytes.isascii, raws)))
        if (start := tuple(raws[: depth + 1])) not in seen:
            seen.add(start)
            with contextlib.suppress(InputError):  # The checker reports what cannot be decoded.
                name = in_form(names, decode_name(names, start[-1]))
                place = decode_name(names, b"/".join(start))
                warn_of_legacy_name(names, start[-1], name, problems.append, place)
    return problems
