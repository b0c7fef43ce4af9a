"""Dulwich's stash and merge read past its filters, and a repository object has no say in them.

So the two functions are wrapped for the whole process. They change nothing for other repositories.
"""

import contextlib
import functools
import stat
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import dulwich.merge
import dulwich.rebase
import dulwich.stash
from dulwich.errors import NotTreeError
from dulwich.index import commit_tree
from dulwich.objects import Blob, Commit, ObjectID

from i18npath._evidence import written
from i18npath.vcs._applied import TreeRules
from i18npath.vcs._dulwich._adapter import DulwichAdapter
from i18npath.vcs._dulwich._objects import Listing, Passed, listing
from i18npath.vcs._plugin import Adoption, CommittedTree

Original: TypeAlias = Callable[..., Any]


@functools.cache
def wrap_dulwich() -> None:
    for module, name, wrapper in (
        (dulwich.stash, "iter_fresh_objects", _stashed),
        (dulwich.merge, "three_way_merge", _merge),
        (dulwich.rebase, "three_way_merge", _merge),
    ):
        setattr(module, name, functools.partial(wrapper, getattr(module, name)))


def _adapter(store: Passed) -> DulwichAdapter | None:
    return getattr(store, "_i18npath", None)


def _stashed(original: Original, *arguments: Passed, **named: Passed) -> Iterator[Passed]:
    store: Passed = named.get("object_store")
    adapter = _adapter(store)
    normalizer: Passed = adapter and adapter.repo.get_blob_normalizer()
    for path, id, mode in original(*arguments, **named):
        if normalizer and id and stat.S_ISREG(mode):
            id = _added(store, normalizer.checkin_normalize(store[id], path).data)
        yield path, id, mode


def _merge(original: Original, store: Passed, *arguments: Passed, **named: Passed) -> Passed:
    """Merge as if every side had been adopted."""
    adapter, commits = _adapter(store), arguments[:3]
    if adapter is None or len(commits) < 3:
        return original(store, *arguments, **named)
    trees = [listing(store, commit and commit.tree) for commit in commits]
    sides = [
        adapter.snapshot(tree, functools.partial(_earlier_rules, adapter, commit, tree))
        for commit, tree in zip(commits, trees, strict=True)
    ]
    adoption, stand_ins = Adoption(sides), []
    paths = {path for tree in trees for path in tree if any(s.rules.governs(path) for s in sides)}
    if all(side.rules.same_as(sides[0].rules) for side in sides):
        paths = {path for path in paths if len({tree.get(path) for tree in trees}) > 1}
    for commit, tree, side in zip(commits, trees, sides, strict=True):
        texts = {
            path: text
            for path in paths
            if (data := side.read(path))
            and (text := adoption.internal(side.rules, path, data)) != data
        }
        stand_ins.append(commit.copy() if texts else commit)
        if texts:
            stand_ins[-1].tree = _replaced(store, tree, texts)
    merged, conflicts = original(store, *stand_ins, *arguments[3:], **named)
    store.add_object(merged)
    result = adapter.snapshot(tree := listing(store, merged.id))
    legacy = dict(_still_legacy(adoption, sides[1:], result, paths))
    return store[_replaced(store, tree, legacy)] if legacy else merged, conflicts


def _still_legacy(
    adoption: Adoption, sides: list[CommittedTree], result: CommittedTree, paths: set[bytes]
) -> Iterator[tuple[bytes, bytes]]:
    """A file that ends up without a rule keeps the charset of the side that had none."""
    for path in paths:
        if result.rules.governs(path) or not (text := result.read(path)):
            continue
        for side in sides:
            own = side.read(path) or b""
            if (internal := adoption.internal(side.rules, path, own)) != own:
                chunks = [own] if text == internal else written([text], adoption.rule(path, own))[0]
                yield path, b"".join(chunks)
                break


def _earlier_rules(adapter: DulwichAdapter, tip: Commit, files: Listing) -> list[TreeRules]:
    """Walk back to where the attribute files of `tip` begin, and read nothing but those."""
    store: Passed = adapter.repo.object_store
    paths = list(adapter.snapshot(files).rules.files)
    found: dict[object, Listing] = {}
    waiting, seen = [tip], {tip.id}
    for commit in waiting:
        entries = {}
        for path in paths:
            with contextlib.suppress(KeyError, NotTreeError):
                entries[path] = store[commit.tree].lookup_path(store.__getitem__, path)
        if entries:
            key = tuple(entries.items())
            found.pop(key, None)
            found[key] = entries
            parents = [id for id in commit.parents if id not in seen and id in store]
            seen.update(parents)
            waiting += map(store.__getitem__, parents)
    return [adapter.snapshot(entries).rules for entries in reversed(found.values())]


def _replaced(store: Passed, files: Listing, contents: dict[bytes, bytes]) -> ObjectID:
    ids = {path: _added(store, data) for path, data in contents.items()}
    return commit_tree(
        store, [(path, ids.get(path, id), mode) for path, (mode, id) in files.items()]
    )


def _added(store: Passed, data: bytes) -> ObjectID:
    store.add_object(blob := Blob.from_string(data))
    return blob.id
