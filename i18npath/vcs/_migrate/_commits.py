"""Two walks over the commits and tags: one gathers what is to be converted, one rewrites them."""

import collections
import re
from collections.abc import Iterator, Mapping, Sequence

from i18npath.paths import raw_text
from i18npath.problems import OperationError
from i18npath.vcs._git_revision import LINK, SUBMODULE
from i18npath.vcs._migrate._history import Element
from i18npath.vcs._migrate._target import Import
from i18npath.vcs._migrate._versions import Read, Version
from i18npath.vcs._migrate._words import Doubt, Words

_TEXTS = {
    "commit": ("message", "author_name", "author_email", "committer_name", "committer_email"),
    "tag": ("message", "tagger_name", "tagger_email"),
    "reset": (),
}
_SHORTEST_ID = 7
_ID = re.compile(rb"(?<![0-9A-Za-z])[0-9a-f]{%d,40}(?![0-9A-Za-z])" % _SHORTEST_ID)
_DETACHED = b"refs/i18npath/detached"


class Inventory:
    """`paths` has the ids of each file's versions, oldest first, and `links` each link's target."""

    def __init__(self) -> None:
        self.words = Words()
        self.paths: dict[bytes, dict[bytes, None]] = {}
        self.links: dict[bytes, bytes] = {}

    def visit(self, element: Element) -> None:
        id = getattr(element, "original_id", None) or b"-"
        for field in _TEXTS[element.type]:
            text = getattr(element, field) or b""
            self.words.note_message(text, id, getattr(element, "encoding", None))
        self.words.note_path(element.branch if element.type == "commit" else element.ref, id)
        for change in getattr(element, "file_changes", ()):
            if change.filename not in self.paths:
                self.paths[change.filename] = {}
                self.words.note_path(change.filename, id)
            if change.mode == LINK:
                self.links[change.blob_id] = b""
            elif change.mode not in (None, SUBMODULE):
                self.paths[change.filename][change.blob_id] = None

    def note_links(self, read: Read) -> None:
        for id in list(self.links):
            try:
                self.links[id] = b"".join(read(id))
                self.words.note_path(self.links[id], id)
            except OperationError:
                del self.links[id]
                self.words.doubts.append(Doubt("missing", id.decode(), ""))

    def versions(self) -> Iterator[Version]:
        """Git stores a blob as its difference from the one before, so this order packs well."""
        for path, ids in sorted(self.paths.items()):
            yield from (Version(raw_text(path), id) for id in ids)


class Rewriter:
    def __init__(
        self,
        inventory: Inventory,
        refs: Sequence[bytes],
        paths: Mapping[bytes, bytes],
        ids: Mapping[Version, bytes],
        importing: Import,
    ) -> None:
        self._words, self._paths, self._ids, self._import = inventory.words, paths, ids, importing
        self._links = {
            id: importing.store([self._words.path(to)]) for id, to in inventory.links.items()
        }
        self._marks: dict[bytes, int] = {}
        self._by_start: dict[bytes, list[bytes]] = collections.defaultdict(list)
        self._refs = {ref: ref for ref in refs if self._words.path(ref) == ref}
        for ref in refs:
            if ref not in self._refs:
                new = self._words.path(ref)
                while new in self._refs.values():
                    new += b"-2"
                self._refs[ref] = new

    def ref(self, old: bytes) -> bytes:
        return _DETACHED if old == b"HEAD" else self._refs.get(old) or self._words.path(old)

    def visit(self, element: Element) -> None:
        for field in _TEXTS[element.type]:
            if text := getattr(element, field):
                encoding = getattr(element, "encoding", None)
                setattr(element, field, self._words.message(text, encoding))
        if element.type == "reset":
            element.ref = self.ref(element.ref)
            return
        element.message = _ID.sub(self._new_id, element.message)
        if element.type == "tag":
            element.ref = self.ref(b"refs/tags/" + element.ref).removeprefix(b"refs/tags/")
            return
        element.branch, element.encoding = self.ref(element.branch), None
        for change in element.file_changes:
            self._rewrite(change)
        # A file that was renamed to its UTF-8 spelling is now deleted and written under one name.
        element.file_changes.sort(key=lambda change: change.type != b"D")
        self._marks[element.original_id] = element.id
        self._by_start[element.original_id[:_SHORTEST_ID]].append(element.original_id)

    def commit_map(self) -> dict[str, str]:
        return {
            old.decode(): self._import.id_of(mark).decode() for old, mark in self._marks.items()
        }

    def _rewrite(self, change: Element) -> None:
        if change.mode == LINK:
            change.blob_id = self._links.get(change.blob_id)
        elif change.mode not in (None, SUBMODULE):
            change.blob_id = self._ids.get(Version(raw_text(change.filename), change.blob_id))
        if change.blob_id is None:
            change.type = b"D"  # An earlier version must not stand in for one that is missing.
        change.filename = self._paths[change.filename]

    def _new_id(self, found: re.Match[bytes]) -> bytes:
        """A message that names an earlier commit, as that of a revert does, goes on naming it."""
        known = self._by_start.get(found[0][:_SHORTEST_ID], ())
        meant = [id for id in known if id.startswith(found[0])]
        if len(meant) != 1:
            return found[0]
        return self._import.id_of(self._marks[meant[0]])[: len(found[0])]
