"""The files that `init` looks at, and the paths by which rules will know them."""

import contextlib
import os
import re
from collections.abc import Sequence

import attrs

from i18npath._evidence import CharsetReading, Detection
from i18npath._operations._local_tree import LocalTree
from i18npath.charsets import UTF_8, Charset, Utf8Probe
from i18npath.paths import composed
from i18npath.pipeline import Children, Survey, beneath, files_in
from i18npath.problems import InputError, OperationError, Problem

_UNDECODED = re.compile("[\udc80-\udcff]")


@attrs.frozen
class LegacyNames:
    """The names that the name charset cannot read, and their best `readings`.

    `are_all` says that no other name is UTF-8, so that one name charset reads the whole tree.
    """

    count: int
    readings: tuple[CharsetReading, ...]
    sure: bool
    are_all: bool


class TreeFiles:
    """A directory's files, less those that git ignores unless the options speak of that."""

    def __init__(self, tree: LocalTree) -> None:
        self._directory = tree.directory
        self._is_utf8 = tree.settings.environment.name_charset == UTF_8
        is_unsaid = tree.options.gitignore is None and tree.state is None
        self.ignored = _ignored_by_git(tree) if is_unsaid else frozenset()
        self._survey = Survey(self, tree.settings)
        self.attributes = self._survey.attributes
        self.paths = {
            location: path
            for folder in self._survey.folders()
            for path, location, _conversion in files_in(folder)
        }
        self._names = {
            raw: name
            for location, path in self.paths.items()
            if not location.isascii()
            for raw, name in zip(location.split(b"/"), path.split("/"), strict=True)
        }
        self.unread = sorted(raw for raw, name in self._names.items() if _UNDECODED.search(name))

    def children(self, location: bytes) -> Children:
        return Children(
            *(
                [raw for raw in kind if beneath(location, raw) not in self.ignored]
                for kind in self._directory.children(location)
            )
        )

    def read(self, location: bytes, limit: int) -> bytes:
        return self._directory.read(location, limit)

    @property
    def problems(self) -> list[Problem]:
        """All but the names that could not be read, which `read_names` deals with."""
        return [
            each for each in self._survey.problems if not _UNDECODED.search("".join(each.paths))
        ]

    def read_names(self, found: Detection) -> LegacyNames | None:
        """Give the files the paths that `--name-charset` or `fix` will, so that rules match."""
        if not self.unread:
            return None
        if (charset := found.charset) is None:
            return LegacyNames(len(self.unread), found.readings, found.sure, are_all=False)
        are_all = self._is_utf8 and not any(
            Utf8Probe(raw).rules_out(charset) for raw in self._names
        )
        raws: Sequence[bytes] = list(self._names) if are_all else self.unread
        names = self._names | {raw: text for raw in raws if (text := _decoded(raw, charset))}
        for location in self.paths:
            if not location.isascii():
                self.paths[location] = "/".join(names[raw] for raw in location.split(b"/"))
        return LegacyNames(len(self.unread), found.readings, found.sure, are_all)


def _decoded(raw: bytes, charset: Charset) -> str | None:
    with contextlib.suppress(InputError):
        return composed(charset.decode(raw))
    return None


def _ignored_by_git(tree: LocalTree) -> frozenset[bytes]:
    """Ask git, which alone knows the user's own patterns and the files that it tracks anyway."""
    if not os.path.lexists(tree.directory.path(b".git")):
        return frozenset()
    from i18npath.vcs import listed, run_git

    query = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    try:
        output = run_git(*query, repository=tree.root)
    except OperationError:  # Without git, every file counts, as it does in a scan.
        return frozenset()
    return frozenset(path.rstrip(b"/") for path in listed(output))
