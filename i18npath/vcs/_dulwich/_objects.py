"""Dulwich's trees and index as plain listings."""

import stat
from collections.abc import Mapping
from typing import Any, TypeAlias

from dulwich.index import Index, IndexEntry
from dulwich.object_store import BaseObjectStore, iter_tree_contents, peel_sha
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.refs import HEADREF
from dulwich.repo import Repo

Passed: TypeAlias = Any
"""An argument or a result of dulwich's that we hand on; these differ between its versions."""
Listing: TypeAlias = Mapping[bytes, tuple[int, ObjectID]]
"""The mode and the id of each path in a tree or the index."""


def listing(store: BaseObjectStore, id: bytes | None) -> Listing:
    """List a tree, or the tree of a commit or a tag."""
    found = peel_sha(store, ObjectID(id))[1] if id else None
    if found is None or isinstance(found, Blob):
        return {}
    tree = found.tree if isinstance(found, Commit) else found.id
    entries: Passed = iter_tree_contents(store, tree)
    return {entry.path: (entry.mode, entry.sha) for entry in entries}


def head(repo: Repo) -> Listing:
    return listing(repo.object_store, repo.refs.follow(HEADREF)[1])


def staged(index: Index) -> Listing:
    sides = ((p, e if isinstance(e, IndexEntry) else e.this or e.other) for p, e in index.items())
    return {path: (entry.mode, entry.sha) for path, entry in sides if entry}


def content(store: BaseObjectStore, files: Listing, path: bytes) -> bytes | None:
    mode, id = files.get(path, (0, None))
    return store[id].as_raw_string() if id and stat.S_ISREG(mode) else None
