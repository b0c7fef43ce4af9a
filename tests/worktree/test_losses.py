"""A checkout destroys nothing that cannot be had again, and says truly why it stops."""

import contextlib
import errno
import mmap
import os
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from i18npath import Manifest, SQLiteStore, Worktree
from i18npath._kernel import _reading
from tests.trees import (
    UNIX,
    Link,
    MemoryStore,
    check_out,
    codes,
    commit_tree,
    posix_only,
    read_tree,
    refusal,
    write_tree,
)
from tests.worktree.checkouts import interrupted, places

OLD = {"kept": b"same", "edited": b"old"}
NEW = {"kept": b"same", "edited": b"new", "small": b"added", "large": b"x" * 600_000}


def commit(path, root, files):
    with SQLiteStore(path) as store:
        return commit_tree(store, root, files, remember=True)


@pytest.mark.parametrize("loss", ["restored", "deleted", "overwritten", "damaged"])
def test_files_whose_stored_copies_are_lost_are_kept_until_committed_again(tmp_path, loss):
    path, work = tmp_path / "store.db", tmp_path / "work"
    old = commit(path, work, OLD)
    backup = shutil.copy(path, tmp_path / "backup.db")
    with contextlib.closing(sqlite3.connect(path)) as connection:
        [(intact,)] = connection.execute("SELECT max(key) FROM blocks")
    commit(path, work, NEW)
    if loss == "restored":
        shutil.copy(backup, path)
    elif loss in ("deleted", "overwritten"):
        path.unlink() if loss == "deleted" else path.write_bytes(b"junk")
        path = backup
    else:
        with contextlib.closing(sqlite3.connect(path)) as connection, connection:
            connection.execute("UPDATE blocks SET frame = x'00' WHERE key > ?", [intact])
    with SQLiteStore(path) as store:
        problems = refusal(check_out, store, work, old)
        assert places(problems) == [("only-copy", name) for name in ("edited", "large", "small")]
        assert read_tree(work) == NEW
        assert Worktree(work).plan_checkout(old, store, force=True).ok
        new = commit_tree(store, work, NEW)
        check_out(store, work, old)
        assert read_tree(work) == OLD
        check_out(store, work, new)
        assert read_tree(work) == NEW


def test_a_base_that_is_safe_in_another_store_does_not_hold_a_checkout_up(tmp_path):
    commit(tmp_path / "a.db", tmp_path / "work", NEW)
    with SQLiteStore(tmp_path / "b.db") as store:
        check_out(store, tmp_path / "work", commit_tree(store, tmp_path / "other", OLD))
    assert read_tree(tmp_path / "work") == OLD


def test_a_write_through_a_memory_map_is_a_local_change_whatever_the_cache_says(tmp_path, store):
    old, work = commit_tree(store, tmp_path / "old", OLD), write_tree(tmp_path / "work", OLD)
    with open(work / "edited", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[:] = b"one"
        time.sleep(0.05)  # The cache distrusts a file that is as new as itself.
        Worktree(work, UNIX, remember=True).commit(store)
        mapped[:] = b"two"
    assert places(refusal(check_out, store, work, old)) == [("local-change", "edited")]


def test_checkouts_at_the_same_time_beneath_one_new_directory_all_succeed(tmp_path):
    store = MemoryStore()
    manifest = Manifest({"a": store.put([b"1"])})
    roots = [tmp_path / f"{n // 4}/new/{n % 4}" for n in range(200)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda root: check_out(store, root, manifest), roots))
    assert all(read_tree(root) == {"a": b"1"} for root in roots)


@posix_only
def test_a_lock_that_cannot_be_made_is_an_error(tmp_path):
    write_tree(tmp_path, {".i18npath/lock": Link("gone/lock")})
    assert codes(refusal(check_out, MemoryStore(), tmp_path, Manifest())) == ["io-error"]


def test_an_unreadable_file_is_not_called_a_local_change(tmp_path, store, monkeypatch):
    old = commit_tree(store, tmp_path / "old", OLD)
    commit_tree(store, tmp_path / "work", OLD | {"edited": b"new"}, remember=True)
    (tmp_path / "work/.i18npath/cache").unlink()

    def denied(*_arguments):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    monkeypatch.setattr(_reading, "_hash_file", denied)
    monkeypatch.setattr("i18npath._kernel._quick.QUICK_LIMIT", 0)
    plan = Worktree(tmp_path / "work").plan_checkout(old, store)
    assert places(plan.problems) == [("io-error", "edited"), ("io-error", "kept")]


def test_an_edit_after_an_interrupted_checkout_can_be_saved_as_the_hint_says(tmp_path, store):
    work = tmp_path / "work"
    old = commit_tree(store, tmp_path / "old", OLD)
    commit_tree(store, work, NEW, remember=True)
    interrupted(store, work, old, after=0)
    write_tree(work, {"edited": b"mine"})
    [problem] = refusal(check_out, store, work, old)
    assert (problem.code, problem.hint[:12]) == ("local-change", "move it away")
    os.rename(work / "edited", tmp_path / "mine")
    check_out(store, work, old)
    assert read_tree(work) == OLD


@posix_only
def test_a_link_that_a_classic_manifest_turns_into_a_file_draws_a_warning(tmp_path, store):
    old = commit_tree(store, tmp_path / "old", {"link": Link("a"), "same": Link("c")})
    commit_tree(store, tmp_path / "work", {"link": Link("b"), "same": Link("c")}, remember=True)
    plan = check_out(store, tmp_path / "work", Manifest.parse(old.dump("classic")))
    assert places(plan.problems) == [("link-becomes-file", "link")]
    assert read_tree(tmp_path / "work") == {"link": b"a", "same": Link("c")}


def test_the_name_that_a_checkout_renames_by_cannot_be_committed(tmp_path):
    tree = Worktree(write_tree(tmp_path, {"a.i18npath-rename": "1"}), UNIX)
    assert codes(refusal(tree.commit, MemoryStore())) == ["bookkeeping-name"]


def test_a_plan_leaves_no_directory_behind(tmp_path):
    store = MemoryStore()
    manifest = Manifest({"a": store.put([b"1"])})
    assert Worktree(tmp_path / "not/yet/there").plan_checkout(manifest, store).ok
    assert os.listdir(tmp_path) == []
