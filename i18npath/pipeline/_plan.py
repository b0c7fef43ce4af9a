"""Decide what a checkout changes, given the incoming tree, the base and what is on disk."""

from collections.abc import Sequence
from typing import NamedTuple

from i18npath.contents import NO_CONVERSION
from i18npath.paths import basename, bookkeeping_alias, join
from i18npath.pipeline._folders import Kind
from i18npath.pipeline._sides import Disk, Found, Side, Tracked, tracked_entries
from i18npath.problems import Problem, _, error, warning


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

    def doomed(self) -> set[bytes]:
        """Return the locations whose content goes."""
        return {
            *self.deletes,
            *(write.replaces.location for write in self.writes if write.replaces),
        }


def plan_changes(incoming: Side, earlier: Sequence[Side], disk: Disk, *, force: bool) -> Changes:
    """`earlier` is the base, and then each checkout that was interrupted since."""
    return _Planner(incoming, earlier, disk, force).plan()


class _Planner:
    def __init__(self, incoming: Side, earlier: Sequence[Side], disk: Disk, force: bool) -> None:
        self._incoming, self._disk, self._force = incoming, disk, force
        self._tracked = tracked_entries(earlier, disk)
        self._is_interrupted = len(earlier) > 1
        self._changes = Changes()
        doubtful = [
            path for path in incoming.files_on_disk() if not self._is_clean(incoming.found[path])
        ]
        self._already_new = disk.matching(incoming, doubtful)

    def plan(self) -> Changes:
        incoming = self._incoming
        wanted = {found.location for found in incoming.found.values()}
        for location, old in self._tracked.items():
            if location not in wanted:
                self._retire(old)
        for path in sorted(incoming.manifest.directories - {""}):
            self._directory(path, incoming.found.get(path))
        for path in incoming.manifest.files:
            found = incoming.found.get(path)
            if found is not None and found.kind is not Kind.DIRECTORY:
                self._update(path, found, self._tracked.get(found.location))
                continue
            if found is not None:
                self._clear(path, found)
            self._changes.writes.append(Write(path, incoming.manifest.is_executable(path), None))
        return self._changes

    def _retire(self, old: Tracked) -> None:
        if old.found.kind is Kind.DIRECTORY and not old.is_file:
            self._changes.old_directories.add(old.found.location)
        elif old.found.kind is not Kind.DIRECTORY and old.is_file:
            self._delete(old.path, old.found)

    def _directory(self, path: str, found: Found | None) -> None:
        if found is not None and found.kind is Kind.DIRECTORY:
            self._respell(path, found)
            return
        if found is not None:
            self._delete(path, found)
        self._changes.new_directories.append(path)

    def _update(self, path: str, found: Found, old: Tracked | None) -> None:
        incoming, changes = self._incoming, self._changes
        same_way = old is not None and old.way == incoming.way(path)
        is_unchanged = same_way and old is not None and old.id == incoming.manifest.files[path]
        # A converted file may have the right text and yet other bytes, such as its line ends.
        is_converted = incoming.conversions[path] != NO_CONVERSION
        if path in self._already_new:
            rewrite = is_converted and (self._force or not same_way)
        elif self._is_clean(found):
            rewrite = not is_unchanged or (is_converted and self._force)
        elif is_unchanged and not self._force:
            message = _("this file has local changes, which were kept")
            hint = _("commit them, or pass --force to discard them")
            self._object(warning("local-change-kept", message, hint, path))
            rewrite = False
        elif self._may_discard(path, found):
            rewrite = True
        else:
            return
        executable = self._executable(path, found, old)
        if rewrite:
            changes.writes.append(Write(path, executable, found))
        elif self._disk.is_executable(found) not in (None, executable):
            changes.modes.append((found, executable))
        self._respell(path, found)

    def _executable(self, path: str, found: Found, old: Tracked | None) -> bool:
        """Keep a local `chmod` unless the incoming tree changes the mode too."""
        wanted, local = self._incoming.manifest.is_executable(path), self._disk.is_executable(found)
        is_as_before = old is not None and old.executable == wanted
        has_no_say = not self._incoming.manifest.has_metadata or (is_as_before and not self._force)
        return local if has_no_say and local is not None else wanted

    def _respell(self, path: str, found: Found) -> None:
        old = self._tracked.get(found.location)
        if not found.is_alias or (old is not None and old.spelling == path and not self._force):
            return
        is_ours = old is not None or found.is_half_renamed or path in self._already_new
        if is_ours or self._may_discard(path, found):
            self._changes.renames.append((found, path))

    def _clear(self, path: str, directory: Found) -> None:
        """Empty and remove a directory that stands where a file must go."""
        self._changes.old_directories.add(directory.location)
        for relative, found in self._disk.beneath(directory):
            inner = join(path, relative)
            if bookkeeping_alias(basename(relative), self._disk.bookkeeping):
                message = _("this repository stands where the incoming tree has a file")
                hint = _("move it away; even --force does not delete one")
                self._changes.problems.append(error("repository-in-the-way", message, hint, inner))
                return
            if found.kind is not Kind.DIRECTORY:
                self._delete(inner, found)
            elif found.location in self._tracked or self._may_discard(inner, found):
                self._changes.old_directories.add(found.location)

    def _delete(self, path: str, found: Found) -> None:
        if self._is_clean(found) or self._may_discard(path, found):
            self._changes.deletes[found.location] = path

    def _is_clean(self, found: Found) -> bool:
        return found.location in self._tracked and self._tracked[found.location].is_clean

    def _may_discard(self, path: str, found: Found) -> bool:
        if self._force:
            return True
        hint = _("move it away, or pass --force to replace it")
        if found.location in self._tracked:
            message = _("this file has local changes, which the checkout would destroy")
            # Nothing can be committed until a checkout has finished.
            if not self._is_interrupted:
                hint = _("commit them, or pass --force to discard them")
            self._object(error("local-change", message, hint, path))
        else:
            message = _("something untracked stands here, perhaps in another spelling")
            self._object(error("untracked-in-the-way", message, hint, path))
        return False

    def _object(self, difference: Problem) -> None:
        """A file that could not be read is not known to differ."""
        self._changes.problems.append(self._disk.unreadable.get(difference.paths[0], difference))
