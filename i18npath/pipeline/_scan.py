"""A scan's result, and how hashed directories add up to it."""

from collections.abc import Iterable, Sequence

import attrs

from i18npath._ids import SHA1, Hash
from i18npath.attributes import Glob, may_name_rules, near_misses
from i18npath.manifest import EXECUTE, LINK, Entries, FileLines, Manifest, from_entries, runs_of
from i18npath.paths import NameConverter, join
from i18npath.pipeline._content import link_to_internal
from i18npath.pipeline._survey import Survey
from i18npath.problems import InputError, Problem, _, has_errors, in_order, warning


@attrs.frozen
class Scan:
    """All that was wrong with a tree and, if none of it is an error, its manifest."""

    _manifest: Manifest | None
    problems: tuple[Problem, ...]

    @property
    def ok(self) -> bool:
        return self._manifest is not None

    @property
    def manifest(self) -> Manifest:
        """Raises `InputError` with the problems unless `ok`: a partial tree has no identity."""
        if self._manifest is None:
            raise InputError(*self.problems)
        return self._manifest


class ManifestBuilder:
    """Gathers what a survey and the hashing found.

    With `keeps_lines`, the files go into runs, which suits a manifest that is only written out.
    Then no attributes can be passed in.
    """

    def __init__(self, names: NameConverter, hash: Hash = SHA1) -> None:
        self._hash = hash
        self._names = names
        self.entries = Entries()
        self.entries.hash = hash
        self.problems: list[Problem] = []
        self.keeps_lines = False
        self._like_rule_files: list[str] = []
        self.link_contents: dict[str, bytes] = {}

    def add_files(
        self, directory: str, names: Sequence[str], ids: Sequence[str], others: Iterable[str] = ()
    ) -> None:
        """With `keeps_lines`, `others` must name the rest of the directory, as for `runs_of`."""
        self.entries.directories.add(directory)
        if self.keeps_lines and (runs := runs_of(directory, names, ids, others)):
            self.entries.runs += runs
            if may_name_rules(names):
                self._like_rule_files += (join(directory, name) for name in names)
            return
        prefix = f"{directory}/" if directory else ""
        self.entries.files.update(zip([prefix + name for name in names], ids, strict=True))

    def add_file(self, path: str, id: str, *, executable: bool) -> None:
        self.entries.files[path] = id
        self.mark_executable([path] if executable else [])

    def add_link(self, directory: str, name: str, target: bytes) -> None:
        path = join(directory, name)
        try:
            content = link_to_internal(self._names, target, path, self.problems.append)
        except InputError as cause:
            self.problems += cause.problems
            return
        self.link_contents[path] = content
        self.add_files(directory, [name], [self._hash.id_of(content)])
        self.entries.attributes[path] = {LINK: "true"}

    def mark_executable(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.entries.attributes.setdefault(path, {EXECUTE: "true"})

    def conclude(self, survey: Survey, *, inherited: bool = False, narrowed: bool = False) -> Scan:
        """Add what the survey found, what only the whole tree shows about its rules, and the
        caller's attributes. Those `inherited` from a base may outlive their file.
        """
        entries, given = self.entries, survey.settings.attributes or {}
        self.problems += survey.problems
        if survey.settings.only is None and not narrowed:
            files = FileLines(entries.runs, entries.files)
            likely = [*self._like_rule_files, *entries.files]
            self.problems += near_misses(survey.attributes, files, likely=likely)
        if any(isinstance(key, Glob) for key in given):
            matched = {path: survey.attributes.passed_in(path) for path in entries.files}
            given = {key: given[key] for key in given if not isinstance(key, Glob)} | matched
        for path, values in given.items():
            if path in entries.files or path in entries.directories:
                entries.set(path, values)
            elif not inherited:
                message = _("attributes were passed in for a path that is not in the tree")
                hint = _("give the path from the tree's root, with single slashes")
                self.problems.append(warning("unused-attributes", message, hint, path))
        try:
            entries.finish()
        except InputError as cause:
            self.problems += cause.problems
        manifest = None if has_errors(self.problems) else from_entries(entries)
        return Scan(manifest, in_order(self.problems))
