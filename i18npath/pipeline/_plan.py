"""Decide what a checkout changes, given the incoming tree, the base and what is on disk."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

from i18npath.contents._conversion import NO_CONVERSION, Conversion, same_external_form
from i18npath.manifest._manifest import Manifest
from i18npath.paths._bookkeeping import bookkeeping_alias
from i18npath.paths._names import NameConverter
from i18npath.paths._restrictions import join
from i18npath.pipeline._source import Kind
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, error, warning


class Found(NamedTuple):
    """What the disk has for a path. An alias answers to the path but is spelled otherwise."""

    location: bytes
    kind: Kind
    is_alias: bool = False
    is_half_renamed: bool = False


class Side(NamedTuple):
    """A manifest, each of its files' conversion, and those of its paths that are on disk."""

    manifest: Manifest
    names: NameConverter
    conversions: Mapping[str, Conversion]
    found: Mapping[str, Found]


class Disk(Protocol):
    """Entries are told apart by location, as on some systems two paths lead to one."""

    def matching(self, side: Side, paths: Iterable[str]) -> set[str]:
        """Return those of the paths whose file on disk equals the side's entry."""

    def is_executable(self, found: Found) -> bool | None:
        """Answer for a file that `matching` has seen; `None` where there is no such bit."""

    def beneath(self, found: Found) -> Iterator[tuple[str, Found]]:
        """List all that a directory holds, by relative path, parents first."""


class Write(NamedTuple):
    path: str
    executable: bool
    replaces: Found | None


class Changes:
    """The steps of a checkout, in the order in which they are taken."""

    def __init__(self) -> None:
        self.deletes: dict[bytes, str] = {}
        self.old_directories: set[bytes] = set()
        self.new_directories: list[str] = []
        self.writes: list[Write] = []
        self.modes: list[tuple[Found, bool]] = []
        self.renames: list[tuple[Found, str]] = []
        self.problems: list[Problem] = []


def plan_changes(incoming: Side, base: Side, disk: Disk, *, force: bool) -> Changes:
    return _Planner(incoming, base, disk, force).plan()


class _Planner:
    def __init__(self, incoming: Side, base: Side, disk: Disk, force: bool) -> None:
        self._incoming, self._base, self._disk, self._force = incoming, base, disk, force
        self._changes = Changes()
        self._tracked = {found.location: path for path, found in base.found.items()}
        self._clean = disk.matching(base, self._files_on_disk(base))
        doubtful = [
            path
            for path in self._files_on_disk(incoming)
            if self._tracked.get(incoming.found[path].location) not in self._clean
        ]
        self._already_new = disk.matching(incoming, doubtful)

    def plan(self) -> Changes:
        incoming = self._incoming
        wanted = {found.location for found in incoming.found.values()}
        for path, found in self._base.found.items():
            if found.location not in wanted:
                self._retire(path, found)
        for path in sorted(incoming.manifest.directories - {""}):
            self._directory(path, incoming.found.get(path))
        for path in incoming.manifest.files:
            self._file(path, incoming.found.get(path))
        return self._changes

    def _retire(self, path: str, found: Found) -> None:
        was_file = path in self._base.manifest.files
        if found.kind is Kind.DIRECTORY and not was_file:
            self._changes.old_directories.add(found.location)
        elif found.kind is not Kind.DIRECTORY and was_file:
            self._delete(path, found)

    def _directory(self, path: str, found: Found | None) -> None:
        if found is not None and found.kind is Kind.DIRECTORY:
            self._respell(path, found)
            return
        if found is not None:
            self._delete(path, found)
        self._changes.new_directories.append(path)

    def _file(self, path: str, found: Found | None) -> None:
        manifest, changes = self._incoming.manifest, self._changes
        if found is None or found.kind is Kind.DIRECTORY:
            if found is not None:
                self._clear(path, found)
            changes.writes.append(Write(path, manifest.is_executable(path), None))
            return
        old = self._tracked.get(found.location)
        same_form = old is not None and self._same_form(old, path)
        is_unchanged = same_form and self._base.manifest.files[old or ""] == manifest.files[path]
        if path in self._already_new:
            # Under a new conversion the text may be equal while its line ends are not.
            rewrite = not same_form and self._incoming.conversions[path] != NO_CONVERSION
        elif old in self._clean:
            rewrite = not is_unchanged
        elif is_unchanged and not self._force:
            message = _("this file has local changes, which were kept")
            hint = _("commit them, or pass --force to discard them")
            changes.problems.append(warning("local-change-kept", message, hint, path))
            rewrite = False
        elif self._may_discard(path, found):
            rewrite = True
        else:
            return
        executable = self._executable(path, old, found)
        if rewrite:
            changes.writes.append(Write(path, executable, found))
        elif self._disk.is_executable(found) not in (None, executable):
            changes.modes.append((found, executable))
        self._respell(path, found)

    def _same_form(self, old: str, path: str) -> bool:
        base, incoming = self._base, self._incoming
        return (
            old in base.manifest.files
            and base.manifest.is_link(old) == incoming.manifest.is_link(path)
            and same_external_form(base.conversions[old], incoming.conversions[path])
        )

    def _executable(self, path: str, old: str | None, found: Found) -> bool:
        """Keep a local `chmod` unless the incoming tree changes the mode too."""
        wanted, local = self._incoming.manifest.is_executable(path), self._disk.is_executable(found)
        is_as_before = old is not None and self._base.manifest.is_executable(old) == wanted
        has_no_say = not self._incoming.manifest.has_metadata or (is_as_before and not self._force)
        return local if has_no_say and local is not None else wanted

    def _respell(self, path: str, found: Found) -> None:
        old = self._tracked.get(found.location)
        if not found.is_alias or (old == path and not self._force):
            return
        is_ours = old is not None or found.is_half_renamed or path in self._already_new
        if is_ours or self._may_discard(path, found):
            self._changes.renames.append((found, path))

    def _clear(self, path: str, directory: Found) -> None:
        """Empty and remove a directory that stands where a file must go."""
        self._changes.old_directories.add(directory.location)
        for relative, found in self._disk.beneath(directory):
            inner = join(path, relative)
            if bookkeeping_alias(relative.rpartition("/")[2]):
                message = _("this repository stands where the incoming tree has a file")
                hint = _("move it away; even --force does not delete one")
                self._changes.problems.append(error("repository-in-the-way", message, hint, inner))
                return
            if found.kind is not Kind.DIRECTORY:
                self._delete(inner, found)
            elif found.location in self._tracked or self._may_discard(inner, found):
                self._changes.old_directories.add(found.location)

    def _delete(self, path: str, found: Found) -> None:
        if self._tracked.get(found.location) in self._clean or self._may_discard(path, found):
            self._changes.deletes[found.location] = path

    def _may_discard(self, path: str, found: Found) -> bool:
        if self._force:
            return True
        if found.location in self._tracked:
            message = _("this file has local changes, which the checkout would destroy")
            hint = _("commit them, or pass --force to discard them")
            self._changes.problems.append(error("local-change", message, hint, path))
        else:
            message = _("something untracked stands here, perhaps in another spelling")
            hint = _("move it away, or pass --force to replace it")
            self._changes.problems.append(error("untracked-in-the-way", message, hint, path))
        return False

    @staticmethod
    def _files_on_disk(side: Side) -> list[str]:
        files = side.manifest.files
        readable = (Kind.FILE, Kind.LINK)
        return [
            path for path, found in side.found.items() if path in files and found.kind in readable
        ]
