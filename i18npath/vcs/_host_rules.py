"""A tree's attributes as Mercurial and dulwich see them."""

import functools
from collections.abc import Callable, Iterable, Iterator

from i18npath.attributes import GITATTRIBUTES, MT_ATTRS, Attributes, MtRules
from i18npath.charsets import Environment
from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.paths import composed
from i18npath.problems import InputError, Problem, Report, has_errors, located

Read = Callable[[bytes], bytes | None]
"""Gives a regular file's bytes, or None if the path is anything else."""


class Rules:
    """Each path's `Conversion`. An attribute file is read once, when it is first needed.

    `git_host` says that the host applies the line ends and filters of `.gitattributes` itself.
    """

    def __init__(self, read: Read, environment: Environment, *, git_host: bool = False) -> None:
        self.read = functools.cache(read)
        self._environment = environment
        self._git_host = git_host
        self._attributes = Attributes(self._read_named, environment)
        self._spellings: dict[str, bytes] = {}

    @property
    def problems(self) -> list[Problem]:
        found = self._attributes.problems
        return [p for p in found if not (self._git_host and p.code == "filter-not-run")]

    def pinned(self, paths: Iterable[bytes]) -> "Rules":
        """Read now the attribute files among `paths`, which are about to change."""
        for path in (MT_ATTRS.encode(), *filter(is_attribute_file, paths)):
            self.read(path)
            self._spellings[internal_name(path)] = path
        return self

    def has_files_of(self, other: "Rules") -> bool:
        """Say whether the attribute files that either has pinned are the same in both."""
        paths = {*self._spellings.values(), *other._spellings.values()}
        return all(self.read(path) == other.read(path) for path in paths)

    def conversion(self, path: bytes) -> Conversion | None:
        """Return None while the attribute files have errors."""
        name = internal_name(path)
        found = self._attributes.conversion(name)
        if name == MT_ATTRS:
            return found
        if has_errors(self._attributes.problems):
            return None
        if self._git_host and found.charset is None and not self.overrides_git(path):
            return NO_CONVERSION
        return found

    def overrides_git(self, path: bytes) -> bool:
        name = internal_name(path)
        return name == MT_ATTRS or self._mt.conversion(name) is not None

    @functools.cached_property
    def _mt(self) -> MtRules:
        return MtRules(self._read_named(MT_ATTRS), self._environment)

    def _read_named(self, name: str) -> bytes | None:
        return self.read(self._spellings.get(name) or name.encode(errors="surrogateescape"))


def is_attribute_file(path: bytes) -> bool:
    return path == MT_ATTRS.encode() or path.rpartition(b"/")[2] == GITATTRIBUTES.encode()


def internal_name(path: bytes) -> str:
    return composed(path.decode(errors="surrogateescape"))


def convert(
    direction: Callable[[list[bytes], Report], Iterator[bytes]],
    path: bytes,
    data: bytes,
    report: Report,
) -> bytes:
    """Run a conversion's `to_internal` or `to_external`, naming the file in its problems."""
    name = internal_name(path)
    try:
        return b"".join(direction([data], lambda found: report(located([found], name)[0])))
    except InputError as refusal:
        raise InputError(*located(refusal.problems, name)) from None
