"""A commit to an empty store keeps small contents as the scan reads them."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from i18npath import Worktree
from i18npath.store import Upkeep
from i18npath.worktree._commit import _intake
from i18npath.worktree._scan import _hashing
from tests.trees import UNIX, check_out, codes, commit_tree, read_tree, refusal, sha1, write_tree


def test_what_was_hashed_is_what_is_stored_though_the_file_then_changes(store, tmp_path, work):
    root = write_tree(tmp_path / "tree", {"log": "1"})
    tree = Worktree(root, UNIX, progress=lambda _size: write_tree(root, {"log": "2"}))
    check_out(store, work, store.manifest(tree.commit(store)))
    assert read_tree(work) == {"log": b"1"}


def test_a_refused_tree_leaves_the_store_as_it_was(store, tmp_path):
    before = os.path.getsize(store.path)
    files = {"a": random.Random(1).randbytes(100_000), "b": b"\xe9"}
    given = {"b": {"charconv": "true", "charset": "UTF-8"}}
    problems = refusal(commit_tree, store, tmp_path / "tree", files, attributes=given)
    assert codes(problems) == ["undecodable-content"]
    assert (store.has(sha1(files["a"])), os.path.getsize(store.path)) == (False, before)


@pytest.mark.parametrize("most_waiting", [0, 1, 12])
def test_copies_are_stored_once_however_far_the_disk_is_behind(
    store, tmp_path, work, monkeypatch, most_waiting
):
    monkeypatch.setattr(_intake, "_MOST_WAITING", most_waiting)
    monkeypatch.setattr(_hashing, "_BATCH_FILES", 9)
    noise = [random.Random(n).randbytes(20_000) for n in range(30)]
    files = {f"d{n % 7}/{n}": noise[n % 30] for n in range(120)} | {"empty": b""}
    with ThreadPoolExecutor(3) as threads:
        manifest = commit_tree(store, tmp_path / "tree", files, executor=threads)
    assert os.path.getsize(store.path) < 30 * 20_000 + 80_000
    assert Upkeep(store).verify().problems == ()
    check_out(store, work, manifest)
    assert read_tree(work) == files
