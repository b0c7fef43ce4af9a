"""Scan a directory: survey it, hash what the cache does not know, and add it all up."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from i18npath._kernel import OnContents, executables
from i18npath.charsets import UTF_8, codec_of
from i18npath.manifest import Manifest, given_attributes
from i18npath.paths import join
from i18npath.pipeline import (
    MAX_LINK_TARGET,
    Folder,
    ManifestBuilder,
    Scan,
    Settings,
    Survey,
    beneath,
)
from i18npath.problems import OperationError, _, error, located, os_problem
from i18npath.worktree._directory import Directory
from i18npath.worktree._scan._hashing import Hashed, hash_folders, unhashed
from i18npath.worktree._state._probe import Behaviour
from i18npath.worktree._workers import Workers

if TYPE_CHECKING:
    from i18npath.worktree._scan._cache import StatCache


class Scanner:
    """One scan. The base supplies what the file system cannot hold, and attributes passed in."""

    def __init__(
        self,
        directory: Directory,
        settings: Settings,
        behaviour: Behaviour,
        base: Manifest | None,
        cache: "StatCache | None" = None,
    ) -> None:
        directory.require()
        require_name_charset(settings)
        self._directory = directory
        self._behaviour = behaviour
        self._base = base
        self._cache = cache
        self._inherits = settings.attributes is None and base is not None
        if base is not None and self._inherits:
            settings = settings._replace(attributes=given_attributes(base))
        self._settings = settings
        self.survey = Survey(cache.tree if cache else directory, settings)
        self.builder = ManifestBuilder(settings.names, settings.hash)

    def scan(
        self,
        workers: Workers,
        keep: Callable[[Hashed], object] | None = None,
        on_contents: OnContents | None = None,
    ) -> Scan:
        """`keep` gets each folder, for a caller that will read the files again."""
        cache, builder, settings = self._cache, self.builder, self._settings

        def add(hashed: Hashed) -> None:
            folder = hashed.folder
            others = [f"{name}/" for _raw, name in folder.directories]
            others += [name for _raw, name in folder.links]
            builder.add_files(folder.path, folder.names, hashed.ids, others)
            self._mark_executables(folder.path, folder.names, hashed.stamps)
            for index, problems in hashed.problems.items():
                builder.problems += located(problems, join(folder.path, folder.names[index]))
            if cache:
                cache.remember(hashed)
            if keep is not None:
                keep(hashed)

        workers.begin("scan")
        # Where the base says which files are links, the names alone do not settle a directory.
        may_narrow = keep is None and (self._behaviour.links or self._base is None)
        narrowed = cache.narrow(settings) if cache and may_narrow else None
        builder.keeps_lines = may_narrow and not (narrowed or settings.attributes)
        if narrowed:
            text, unchanged = narrowed
            builder.entries.runs += filter(None, [text])
            for path, names, stamps in unchanged:
                builder.entries.directories.add(path)
                self._mark_executables(path, names, stamps)
        folders = map(self._take_links, self.survey.folders())
        filled = map(cache.fill if cache else unhashed, folders)
        hash_folders(
            self._directory,
            filled,
            workers,
            add,
            settings.hash,
            is_whole_phase=True,
            on_contents=on_contents,
        )
        of_contents = len(builder.problems)
        scan = builder.conclude(self.survey, inherited=self._inherits, narrowed=bool(narrowed))
        if cache and may_narrow and scan.ok and len(builder.problems) == of_contents:
            cache.remember_scan(settings, scan.manifest)
        return scan

    def _mark_executables(
        self, directory: str, names: Iterable[str], stamps: bytes | bytearray
    ) -> None:
        if self._behaviour.executable:
            if marked := executables(names, stamps):
                self.builder.mark_executable(join(directory, name) for name in marked)
        elif self._base is not None:
            paths = (join(directory, name) for name in names)
            self.builder.mark_executable(filter(self._base.is_executable, paths))

    def _take_links(self, folder: Folder) -> Folder:
        for raw, name in folder.links:
            self._add_link(folder, raw, name, is_real=True)
        if self._base is not None and not self._behaviour.links:
            for index in reversed(range(len(folder.names))):
                if self._base.is_link(join(folder.path, folder.names[index])):
                    del folder.conversions[index]
                    raw, name = folder.raws.pop(index), folder.names.pop(index)
                    self._add_link(folder, raw, name, is_real=False)
        return folder

    def _add_link(self, folder: Folder, raw: bytes, name: str, *, is_real: bool) -> None:
        try:
            target = link_target(self._directory, beneath(folder.location, raw), is_real=is_real)
        except OSError as cause:
            self.builder.problems.append(os_problem(cause, join(folder.path, name)))
        else:
            self.builder.add_link(folder.path, name, target)


def link_target(directory: Directory, location: bytes, *, is_real: bool) -> bytes:
    """Read a link, or the plain file that stands in for one where there are none."""
    if is_real:
        return os.readlink(directory.path(location))
    return directory.read(location, MAX_LINK_TARGET)


def require_name_charset(settings: Settings) -> None:
    charset = settings.environment.name_charset
    if os.name == "nt":  # Names are Unicode there, and Python takes their bytes for UTF-8.
        is_usable = charset == UTF_8
    else:
        is_usable = codec_of(charset).extends_ascii or charset.encode("./a") == b"./a"
    if not is_usable:
        message = _("file names cannot be in {charset} on this system").format(charset=charset.name)
        hint = _("add --name-charset, for example --name-charset UTF-8")
        raise OperationError(error("unusable-name-charset", message, hint))
