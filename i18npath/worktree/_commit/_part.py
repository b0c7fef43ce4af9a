"""Commit some paths, while the rest stay as in the base."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterator

from i18npath.attributes import MAX_FILE_BYTES, Glob
from i18npath.contents import external_form
from i18npath.manifest import Manifest
from i18npath.paths import basename, encode_name
from i18npath.pipeline import (
    RULE_FILES,
    BatchStore,
    Chosen,
    choose,
    files_in,
    head,
    stored_attributes,
    stored_conversions,
)
from i18npath.problems import InputError, Problem, _, discard, error, warning
from i18npath.worktree._scan._hashing import Hashed
from i18npath.worktree._setup import Setup


class Part:
    """`setup` scans only the chosen paths. One that the base has and the disk lacks is deleted."""

    def __init__(self, setup: Setup, paths: Collection[str], base: Manifest) -> None:
        self._chosen = chosen = Chosen(paths)
        self._base = base
        given = setup.settings.attributes
        settings = setup.settings._replace(
            only=(choose(paths, setup.settings.only) or chosen).paths,
            tracked=base,
            attributes=given
            and {key: given[key] for key in given if isinstance(key, Glob) or key in chosen},
        )
        self.setup = setup._replace(settings=settings)

    def merged(
        self, scanned: Manifest, folders: list[Hashed], store: BatchStore
    ) -> tuple[Manifest, list[Problem]]:
        """Lay the scan over the base, and find the files that would not come back as they are."""
        manifest, problems = self._chosen.overlay(self._base, scanned), list[Problem]()
        for path in self._chosen.paths:
            if not any(
                path in each.files or path in each.directories for each in (self._base, scanned)
            ):
                message = _("this path is listed, but is left out of the tree")
                hint = _("change the exclusions, or do not list it")
                problems.append(error("listed-but-excluded", message, hint, path))
        places, conversions = {}, {}
        for hashed in folders:
            for path, location, conversion in files_in(hashed.folder):
                places[path], conversions[path] = location, conversion

        def on_disk(path: str) -> Iterator[bytes]:
            if path in places:
                chunks = conversions[path].to_internal(self.setup.directory.chunks(places[path]))
                yield head(chunks, MAX_FILE_BYTES)

        base, settings = self._base, self.setup.settings
        changed = {path for path, _id in base.files.items() ^ manifest.files.items()}
        if not RULE_FILES.isdisjoint(map(basename, changed)):
            rules = stored_attributes(base, store.plain, settings, discard)
            rest = (path for path in manifest.files if path not in self._chosen)
            conversions |= stored_conversions(base, rules, rest)
        rules = stored_attributes(manifest, store.plain, settings, problems.append, on_disk)
        for path, conversion in stored_conversions(manifest, rules, conversions).items():
            if external_form(conversion) != external_form(conversions[path]):
                message = _("this file's rule has changed, and the commit has only one of the two")
                hint = _("list the file together with its attribute file, or commit the whole tree")
                problems.append(error("partial-rules", message, hint, path))
        return manifest, problems


def unlisted_files(
    manifest: Manifest, setup: Setup, before: Callable[[], Manifest | None]
) -> Iterator[Problem]:
    """`only` makes the listed paths the whole tree, which is easily taken for a partial commit."""
    if setup.settings.only is None or (base := before()) is None:
        return
    listed, names = Chosen(setup.settings.only), setup.settings.names
    for path in sorted(base.files.keys() - manifest.files.keys()):
        with contextlib.suppress(InputError):
            location = b"/".join(encode_name(names, name, path) for name in path.split("/"))
            if path not in listed and os.path.lexists(setup.directory.path(location)):
                message = _("the base has files such as this, which the list of paths leaves out")
                hint = _("to commit some files and keep the rest, use --only, or commit(paths=...)")
                yield warning("tracked-but-unlisted", message, hint, path)
                return
