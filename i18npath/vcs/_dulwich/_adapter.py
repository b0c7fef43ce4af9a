"""One dulwich repository object as a host of the applied rules."""

import contextlib
import functools
import os
import stat
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

import attrs
from dulwich.index import Index, IndexEntry
from dulwich.objects import Blob
from dulwich.repo import Repo

from i18npath._evidence import text_of
from i18npath.charsets import Environment
from i18npath.portability import Profile
from i18npath.problems import InputError, Problem, Report, discard, send
from i18npath.vcs._applied import RULES_PATH, TreeRules, is_attribute_file
from i18npath.vcs._dulwich._objects import Listing, Passed, content, head, listing, staged
from i18npath.vcs._plugin import CommittedTree, Plugin, refuse
from i18npath.vcs._remedies import DULWICH


class DulwichAdapter(Plugin):
    remedies = DULWICH

    def __init__(
        self, repo: Repo, environment: Environment, targets: tuple[Profile, ...], report: Report
    ) -> None:
        # `i18npath` itself is the directory of git's filter.
        directory = os.path.join(repo.controldir(), "i18npath-dulwich")
        super().__init__(os.fsencode(repo.path), os.fsencode(directory))
        self.repo, self.environment, self.targets, self.report = repo, environment, targets, report
        self.is_suspended = self._has_distrusted = False
        self._arriving: TreeRules | None = None
        self.index: Index
        """The index that dulwich is working on."""
        self.converted: dict[bytes, bool] = {}
        """The paths that passed us since the index was opened, and whether on their way in."""
        self._open_index, self._normalizer = repo.open_index, repo.get_blob_normalizer
        vars(repo).update(open_index=self._watched_index, get_blob_normalizer=self._converting)
        vars(repo.object_store)["_i18npath"] = self

    def current_environment(self) -> Environment:
        return self.environment

    def rules(self, files: Mapping[bytes, bytes], environment: Environment) -> TreeRules:
        return TreeRules(files, environment, git_host=True)

    def wanted(self) -> TreeRules:
        return self.rules({}, self.environment) if self.is_suspended else super().wanted()

    def committed_rules(self) -> TreeRules:
        """A checkout moves `HEAD` only after it has written the index."""
        return self._arriving or self.snapshot(head(self.repo)).rules

    def tracked(self) -> Collection[bytes]:
        return set(self.index)

    def origins(self) -> Iterable[tuple[bytes, bytes]]:
        entries = (*staged(self.index).items(), *head(self.repo).items())
        return [(path, id) for path, (_mode, id) in entries]

    def contents(self, path: bytes) -> Iterable[bytes | None]:
        if path not in self.index:
            return
        entry = self.index[path]
        for side in [entry] if isinstance(entry, IndexEntry) else [entry.this, entry.other]:
            if side and stat.S_ISREG(side.mode):
                yield self.repo.object_store[side.sha].as_raw_string()

    def distrust(self, paths: Iterable[bytes]) -> None:
        """To git, a size of 0 means the same."""
        for entry in (self.index[path] for path in paths if path in self.index):
            if isinstance(entry, IndexEntry):
                entry.size, entry.mtime, self._has_distrusted = 0, (0, 0), True

    def say(self, problem: Problem) -> None:
        self.report(problem)

    def snapshot(
        self, files: Listing, earlier: Callable[[], Iterable[TreeRules]] = tuple
    ) -> CommittedTree:
        read = functools.partial(content, self.repo.object_store, files)
        found = {path: read(path) or b"" for path in files if is_attribute_file(path)}
        return CommittedTree(files, read, self.rules(found, self.environment), earlier)

    def use(self, index: Index) -> None:
        self.index = index
        self.forget()

    @contextlib.contextmanager
    def editing_index(self) -> Iterator[None]:
        self.use(index := self._open_index())
        self._arriving, self._has_distrusted = None, False
        try:
            yield
        finally:
            if self._has_distrusted:
                index.write()

    def settle(self, **options: bool) -> None:
        """Apply the rules, and refuse while a tracked file is in doubt."""
        with self.editing_index():
            refuse(self.questions(self.sync((), None, **options), self.tracked()), self.warn)

    def _converting(self, *arguments: Passed, **named: Passed) -> Passed:
        """Dulwich names a tree when it is about to check that tree out."""
        inner = self._normalizer(*arguments, **named)
        if not self.repo.has_index():
            return inner
        tree = named.get("tree", arguments[1] if len(arguments) > 1 else None)
        self.use(self._open_index())
        if tree is None:
            return _Normalizer(self, inner, staged(self.index), self.files.wanted, False)
        incoming = listing(self.repo.object_store, tree)
        self._arriving = self.snapshot(incoming).rules
        return _Normalizer(self, inner, incoming, self._arriving, True)

    def _watched_index(self, *arguments: Passed, **named: Passed) -> Index:
        """Dulwich has no hook after a checkout, but each one ends by writing the index."""
        index = self._open_index(*arguments, **named)
        self.index = index
        self.converted.clear()
        write, before, known = index.write, self.wanted(), _stamps(index)

        def follow_and_write() -> None:
            try:
                self.use(index)
                self._follow(known, edits_follow=not before.same_as(self.files.wanted))
            finally:
                self.converted.clear()
                self.given.clear()
                self._arriving = None
                known.clear()
                known.update(_stamps(index))
                write()

        vars(index)["write"] = follow_and_write
        return index

    def _follow(self, known: dict[bytes, Passed], *, edits_follow: bool) -> None:
        now = _stamps(self.index)
        gone = {known[path]: path for path in known.keys() - now.keys()}
        for path in now.keys() - self.converted:
            if now[path] in gone and path not in known:  # `mv` keeps the entry as it is.
                self.carry(gone[now[path]], path)
            elif now[path] != known.get(path) and self.files.applied.governs(path):
                data = self.read(path)
                if data is not None and data in self.contents(path):  # Written past the normalizer.
                    self.write(path, data)
        # A file that was moved by hand may still be in the charset of its old place.
        added = [path for path, is_read in self.converted.items() if is_read and path not in known]
        send(self.sync(added, edits_follow=edits_follow).problems, self.warn)


@attrs.frozen
class _Normalizer:
    """Dulwich's own normalizer still serves the paths that `.mt-attrs` says nothing about."""

    adapter: DulwichAdapter
    inner: Passed
    files: Listing
    rules: TreeRules
    is_checkout: bool

    def __getattr__(self, name: str) -> Passed:
        return getattr(self.inner, name)

    def checkin_normalize(self, blob: Blob, path: bytes) -> Passed:
        # Dulwich passes a path of the file system, of the tree, or (when sparse) an absolute one.
        root = os.fsencode(self.adapter.repo.path)
        path = path.removeprefix(root + os.sep.encode()).replace(os.sep.encode(), b"/")
        if os.path.islink(os.path.join(root, path)):
            return blob
        self.adapter.converted[path] = not self.is_checkout
        try:
            report = discard if self.is_checkout else self.adapter.report
            blob = _with_data(blob, self.adapter.to_internal(path, blob.data, report))
        except InputError:
            if not self.is_checkout:
                raise
            return blob  # A checkout only compares, and a forced one must get past such a file.
        return blob if self._is_ours(path) else self.inner.checkin_normalize(blob, path)

    def checkout_normalize(self, blob: Blob, path: bytes) -> Passed:
        mode, id = self.files.get(path, (0, None))
        if stat.S_ISLNK(mode):
            return blob
        self.adapter.converted[path] = False
        if id != blob.id:  # A stash, which the index will not hold.
            self.adapter.given[path] = text_of([blob.data])
        if not self._is_ours(path):
            blob = self.inner.checkout_normalize(blob, path)
        return _with_data(blob, self.adapter.to_external(path, blob.data))

    def _is_ours(self, path: bytes) -> bool:
        return path == RULES_PATH or self.rules.named(path) is not None


def _stamps(index: Index) -> dict[bytes, Passed]:
    entries = ((path, each) for path, each in index.items() if isinstance(each, IndexEntry))
    return {path: (each.sha, each.mtime, each.size, each.ino) for path, each in entries}


def _with_data(blob: Blob, data: bytes) -> Blob:
    return blob if data == blob.data else Blob.from_string(data)
