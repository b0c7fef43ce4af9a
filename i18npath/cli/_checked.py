"""From the arguments of `check` to the paths that they name, and to their problems."""

import argparse
import os
from collections.abc import Sequence
from typing import NamedTuple

from i18npath.attributes import Ignores
from i18npath.cli._options import prerequisite, read_file, settings_from
from i18npath.paths import MAX_LIST_BYTES, decode_name, parse_path_list, reserved_for_bookkeeping
from i18npath.pipeline import Settings, legacy_doubts, not_ignored
from i18npath.portability import Profile, check_paths
from i18npath.problems import InputError, Problem

Paths = Sequence[str | bytes]


class Checked(NamedTuple):
    paths: Paths
    problems: list[Problem]


def check_source(
    args: argparse.Namespace, profiles: Sequence[Profile], *, lookalikes: bool
) -> Checked:
    if args.stdin or args.staged or args.git is not None:
        settings = settings_from(args)
        paths = _listed(args.z, settings) if args.stdin else _tracked(args.git)
        found: list[Problem] = []
        if settings.exclude:
            ignores = Ignores(lambda _path: None, exclude=settings.exclude, gitignore=False)
            paths = not_ignored(paths, settings.names, ignores)
            found += ignores.problems
        if not args.stdin:
            found += _inner_repositories(paths)
    else:
        from i18npath.cli._trees import root_or_default, settings_of
        from i18npath.worktree import list_tree, require_name_charset

        root = root_or_default(args.tree)
        if os.path.isfile(root):
            return _check_zip(args, profiles, lookalikes)
        settings = settings_of(args, root)
        require_name_charset(settings)
        paths, found = list_tree(root, settings)
    found += legacy_doubts(paths, settings.names)
    found += check_paths(
        paths,
        profiles,
        name_charset=settings.environment.name_charset,
        root_length=args.root_length,
        lookalikes=lookalikes,
        bare_directories=args.stdin,
    )
    return Checked(paths, found)


def _check_zip(args: argparse.Namespace, profiles: Sequence[Profile], lookalikes: bool) -> Checked:
    from i18npath.archives import check_zip
    from i18npath.cli._trees import open_zip

    source, settings = open_zip(args, args.tree)
    with source, prerequisite(args.tree):
        return Checked(
            *check_zip(
                source, settings, profiles, root_length=args.root_length, lookalikes=lookalikes
            )
        )


def _tracked(revision: str | None) -> Paths:
    from i18npath.vcs import revision_paths, staged_paths

    return staged_paths() if revision is None else revision_paths(revision)


def _inner_repositories(paths: Paths) -> list[Problem]:
    """Elsewhere `.git` is bookkeeping, but git refuses to check out a tree that holds one."""
    marked = (b"/%s/" % path for path in paths if isinstance(path, bytes) and b".git" in path)
    places = {path[1 : path.find(b"/.git/") + 5] for path in marked if b"/.git/" in path}
    texts = (place.decode("utf-8", "surrogateescape") for place in places)
    return [reserved_for_bookkeeping(".git", text) for text in texts]


def _listed(nul: bool, settings: Settings) -> Paths:
    with prerequisite():
        paths: Paths = parse_path_list(read_file("-", MAX_LIST_BYTES + 1), nul=nul)
    # `find .` names the root itself: first, or with -depth last.
    roots = ("", ".") if paths and isinstance(paths[0], str) else (b"", b".")
    if paths and (paths[0] in roots or paths[-1] in roots):
        paths = [path for path in paths if path not in roots]
    if settings.environment.windows:
        return [_slashed(path, settings) for path in paths]
    return paths


def _slashed(path: str | bytes, settings: Settings) -> str | bytes:
    try:
        text = path if isinstance(path, str) else decode_name(settings.names, path)
    except InputError:
        return path
    return text.replace("\\", "/").removeprefix("./")
