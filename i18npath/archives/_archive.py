"""A file as an archive of either format, and the tree that lies beneath its top directories."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, NamedTuple

import attrs

from i18npath._ids import Hash
from i18npath.archives._tar._stream import is_tar, not_an_archive
from i18npath.archives._zip._members import MAC_FORKS
from i18npath.archives._zip._records import has_end
from i18npath.archives._zip._source import ZipSource
from i18npath.charsets import Charset
from i18npath.pipeline import Kind, Member
from i18npath.problems import Problem, _, error


class Archive(NamedTuple):
    """`failures` gets the error of each content that turns out to be unreadable."""

    members: Sequence[Member]
    failures: list[Problem]
    close: Callable[[], None]


def open_archive(path: str, name_charset: Charset | None, hash: Hash) -> Archive:
    """A tar is read through once to list it, and so has each content's id taken on the way."""
    with open(path, "rb") as file:
        # A tar comes first: one whose last member is a zip would pass for that zip.
        found_tar, found_zip = is_tar(file), _is_zip(file)
    if found_tar:
        from i18npath.archives._tar._members import TarReader

        reader = TarReader(path, name_charset, hash)
        return Archive(reader.members, reader.failures, reader.close)
    if not found_zip:
        raise not_an_archive()
    source = ZipSource(path, name_charset)
    return Archive(source._members, source._failures, source.close)


def is_archive(path: str) -> bool:
    with open(path, "rb") as file:
        return is_tar(file) or _is_zip(file)


def _is_zip(file: IO[bytes]) -> bool:
    file.seek(0, os.SEEK_SET)
    return file.read(2) == b"PK" or has_end(file)


def stripped(members: Iterable[Member], count: int) -> Iterator[Member]:
    """Drop `count` components from each path. As in tar, a leading `.` is one of them."""
    for member in members:
        path = str(member.name)
        *above, rest = path.split("/", max(count - member.dots, 0))
        if not member.has_path or {"", ".."}.intersection(above) or path.startswith(MAC_FORKS):
            yield member  # What is wrong with it must still show.
        elif rest and len(above) + member.dots >= count:
            yield attrs.evolve(member, name=rest)
        elif member.kind is not Kind.DIRECTORY:
            message = _("--strip-components {count} leaves nothing of this path")
            hint = _("strip fewer components, or leave this file out with --exclude")
            note = error("stripped-away", message.format(count=count), hint, path)
            yield attrs.evolve(member, notes=(*member.notes, note))


def wrapping(members: Iterable[Member]) -> tuple[str, int] | None:
    """Find the one directory that holds every member, and the count that would strip it."""
    tops = {
        (*str(member.name).partition("/")[:2], member.dots)
        for member in members
        if not str(member.name).startswith(MAC_FORKS)
    }
    if len(tops) != 1:
        return None
    name, slash, dots = tops.pop()
    return (name, dots + 1) if slash else None
