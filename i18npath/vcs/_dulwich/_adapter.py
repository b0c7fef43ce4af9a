"""Stands between one dulwich repository object and its work tree."""

import functools
import os
import stat
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import attrs
from dulwich.index import Index, IndexEntry
from dulwich.object_store import iter_tree_contents, peel_sha
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.repo import Repo

from i18npath.charsets import Environment
from i18npath.contents import NO_CONVERSION
from i18npath.portability import Profile
from i18npath.problems import InputError, Problem, Report, as_warning, discard
from i18npath.vcs._disk import read_regular
from i18npath.vcs._host_checks import affected, unwritable
from i18npath.vcs._host_files import Choice, WorkingFiles
from i18npath.vcs._host_ledger import Ledger
from i18npath.vcs._host_rules import Rules
from i18npath.vcs._remedies import DULWICH

Passed: TypeAlias = Any
"""An argument or a result of dulwich's that we hand on; these differ between its versions."""
Listing: TypeAlias = Mapping[bytes, tuple[int, ObjectID]]
"""The mode and the id of each path in a tree or the index."""


class DulwichAdapter:
    def __init__(
        self, repo: Repo, environment: Environment, targets: tuple[Profile, ...], report: Report
    ) -> None:
        self.repo, self.environment, self.targets, self.report = repo, environment, targets, report
        self.root = os.fsencode(repo.path)
        self.is_suspended = False
        self.converted: set[bytes] = set()
        """The paths that went through a normalizer since the index was last written."""
        self.open_index, self._normalizer = repo.open_index, repo.get_blob_normalizer
        vars(repo).update(open_index=self._watched_index, get_blob_normalizer=self._converting)

    def listing(self, id: bytes | None) -> Listing:
        """List a tree, or the tree of a commit or a tag."""
        if id is None:
            return {}
        store = self.repo.object_store
        found = peel_sha(store, ObjectID(id))[1]
        if isinstance(found, Blob):
            return {}
        entries: Passed = iter_tree_contents(
            store, found.tree if isinstance(found, Commit) else found.id
        )
        return {entry.path: (entry.mode, entry.sha) for entry in entries}

    def head(self) -> Listing:
        return self.listing(self.repo.head() if b"HEAD" in self.repo else None)

    def content(self, listing: Listing, path: bytes) -> bytes | None:
        mode, id = listing.get(path, (0, None))
        return self.repo.object_store[id].as_raw_string() if id and stat.S_ISREG(mode) else None

    def rules_of(self, listing: Listing) -> Rules:
        read = functools.partial(self.content, listing)
        return Rules(read, self.environment, git_host=True).pinned(listing)

    def disk_rules(self, paths: Iterable[bytes]) -> Rules:
        if self.is_suspended:
            return self.rules_of({})
        read = functools.partial(read_regular, self.root)
        return Rules(read, self.environment, git_host=True).pinned(paths)

    def unwritable(self, old: Listing, new: Listing, rules: Rules) -> list[Problem]:
        changed = {path for path in old.keys() | new.keys() if old.get(path) != new.get(path)}
        paths = affected(self.rules_of(old), rules, new, changed)
        return unwritable(rules, paths, functools.partial(self.content, new))

    def warn(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.report(as_warning(problem))

    def settle(
        self,
        paths: Iterable[bytes] | None = None,
        choice: Choice | None = None,
        *,
        before: Rules | None = None,
    ) -> list[Problem]:
        index = self.open_index()
        files = self._files(staged(index), self.disk_rules(index), before)
        outcome = files.settle(list(index) if paths is None else paths, choice)
        if _distrust(index, outcome.changed):
            index.write()
        return files.rules.problems + [p for each in outcome.problems.values() for p in each]

    def _files(self, listing: Listing, rules: Rules, before: Rules | None) -> WorkingFiles:
        ledger = Ledger(os.fsencode(self.repo.controldir()))
        stored = functools.partial(self.content, listing)
        return WorkingFiles(self.root, ledger, rules, stored, DULWICH, before)

    def _converting(self, *arguments: Passed, **named: Passed) -> Passed:
        """Dulwich names a tree when it is about to check that tree out."""
        inner = self._normalizer(*arguments, **named)
        if not self.repo.has_index():
            return inner
        listing = staged(self.open_index())
        rules = self.disk_rules(listing)
        tree = named.get("tree", arguments[1] if len(arguments) > 1 else None)
        if tree is None:
            return _Normalizer(self, inner, self._files(listing, rules, None), listing, False)
        incoming = self.listing(tree)
        files = self._files(listing, self.rules_of({} if self.is_suspended else incoming), rules)
        # A fast-forward has moved HEAD by now, and to stop would leave the index behind it.
        if incoming != self.head() and (found := self.unwritable(listing, incoming, files.rules)):
            raise InputError(*found)
        return _Normalizer(self, inner, files, incoming, True)

    def _watched_index(self, *arguments: Passed, **named: Passed) -> Index:
        """Dulwich has no hook after a checkout, but each one ends by writing the index."""
        index = self.open_index(*arguments, **named)
        write, before = index.write, self.disk_rules(index)
        known = _stamps(index)

        def settle_and_write() -> None:
            try:
                self._follow(index, known, before)
            finally:
                write()

        vars(index)["write"] = settle_and_write
        return index

    def _follow(self, index: Index, known: dict[bytes, Passed], before: Rules) -> None:
        files = self._files(staged(index), self.disk_rules(index), before)
        now, converted, self.converted = _stamps(index), self.converted, set()
        gone = {known[path][0]: path for path in known.keys() - now.keys()}
        touched = [p for p in now if now[p] != known.get(p) and p not in converted]
        for path in touched:
            if files.wanted(path) == NO_CONVERSION and not files.ledger.records:
                continue
            data = read_regular(self.root, path)
            if data is not None and data == files.stored(path):  # Written past the normalizer.
                files.record(path, NO_CONVERSION)
            elif path not in known and now[path][0] in gone:
                files.carry(gone[now[path][0]], path)
                _distrust(index, [path])
        _distrust(index, files.settle(list(index)).changed)
        files.note_untracked(set(index))
        files.tidy(set(index))
        known.clear()
        known.update(_stamps(index))


@attrs.frozen
class _Normalizer:
    """Dulwich's own normalizer still serves the paths that `.mt-attrs` says nothing about."""

    adapter: DulwichAdapter
    inner: Passed
    files: WorkingFiles
    listing: Listing
    is_checkout: bool

    def __getattr__(self, name: str) -> Passed:
        return getattr(self.inner, name)

    def checkin_normalize(self, blob: Blob, path: bytes) -> Passed:
        # Dulwich passes a path of the file system, of the tree, or (when sparse) an absolute one.
        path = path.removeprefix(self.adapter.root + os.sep.encode()).replace(os.sep.encode(), b"/")
        if os.path.islink(os.path.join(self.adapter.root, path)):
            return blob
        self.adapter.converted.add(path)
        try:
            report = discard if self.is_checkout else self.adapter.report
            blob = _with_data(blob, self.files.to_internal(path, blob.data, report))
        except InputError:
            if not self.is_checkout:
                raise
            return blob  # A checkout only compares, and a forced one must get past such a file.
        is_ours = self.files.rules.overrides_git(path)
        return blob if is_ours else self.inner.checkin_normalize(blob, path)

    def checkout_normalize(self, blob: Blob, path: bytes) -> Passed:
        if stat.S_ISLNK(self.listing.get(path, (0, None))[0]):
            return blob
        self.adapter.converted.add(path)
        if not self.files.rules.overrides_git(path):
            blob = self.inner.checkout_normalize(blob, path)
        return _with_data(blob, self.files.to_external(path, blob.data, self.adapter.report))


def staged(index: Index) -> Listing:
    sides = ((p, e if isinstance(e, IndexEntry) else e.this or e.other) for p, e in index.items())
    return {path: (entry.mode, entry.sha) for path, entry in sides if entry}


def _stamps(index: Index) -> dict[bytes, Passed]:
    return {p: (e.sha, e.mtime, e.size) for p, e in index.items() if isinstance(e, IndexEntry)}


def _distrust(index: Index, paths: Iterable[bytes]) -> bool:
    """Make the next status read these files. To git, a size of 0 means the same."""
    entries = [index[path] for path in paths if path in index]
    for entry in entries:
        if isinstance(entry, IndexEntry):
            entry.size, entry.mtime = 0, (0, 0)
    return bool(entries)


def _with_data(blob: Blob, data: bytes) -> Blob:
    return blob if data == blob.data else Blob.from_string(data)
