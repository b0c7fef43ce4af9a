"""Joins `fix` to git: the repository around a tree, and those inside it."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from i18npath.attributes import MT_ATTRS
from i18npath.cli._trees import enclosing
from i18npath.paths import absolute
from i18npath.pipeline import beneath
from i18npath.worktree import Claims, Directory, Journal, RealDirectories

if TYPE_CHECKING:
    from i18npath.vcs import Index


def git_claims(directory: Directory, paths: Iterable[bytes]) -> Claims:
    """Git's own files record where a submodule or a linked work tree is, so those must stay."""
    directories = [path[:-1] for path in paths if path.endswith(b"/")]
    fixed = {at for at in directories if os.path.isfile(directory.path(at + b"/.git"))}
    names: dict[bytes, set[bytes]] = {}
    for top, index in _indexes(directory, directories):
        for path, is_submodule in index.paths():
            location = beneath(top, path)
            if is_submodule:
                fixed.add(location)
            while location:
                location, _slash, name = location.rpartition(b"/")
                if name in names.setdefault(location, set()):
                    break
                names[location].add(name)
    return Claims(names, fixed)


def follow_in_git(directory: Directory, journal: Journal) -> None:
    moves = journal.moves
    rewrites = {moves.moved(link): edit.applied for link, edit in journal.links.items()}
    rewrites[MT_ATTRS.encode()] = journal.rewritten_attributes
    above, real = set[bytes](), RealDirectories(directory)
    for location in [*moves.inverse.names, *rewrites]:
        while (location := location.rpartition(b"/")[0]) and location not in above:
            above.add(location)
    for top, index in _indexes(directory, [at for at in sorted(above) if at in real]):
        prefix = top + b"/" if top else b""
        inside = {at[len(prefix) :]: how for at, how in rewrites.items() if at.startswith(prefix)}
        index.follow(moves.beneath(moves.inverse.moved(top)), inside)


def _indexes(directory: Directory, inner: Iterable[bytes]) -> Iterator[tuple[bytes, "Index"]]:
    """Git is neither needed nor started where there is no `.git`."""
    is_inside = enclosing(os.path.realpath(directory.shown), (b".git",)) is not None
    tops = [b""] if is_inside else []
    tops += [at for at in inner if os.path.lexists(directory.path(at + b"/.git"))]
    for top in tops:
        from i18npath.vcs import find_index

        # Git cannot work in a directory that is spelled in Windows' form for long paths.
        path = os.path.join(absolute(directory.shown), top)
        if index := find_index(path, nested=bool(top)):
            yield top, index
