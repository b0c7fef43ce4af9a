"""`i18npath store verify`, `forget` and `gc`."""

import os
import random
import shutil
import threading

import pytest

from i18npath import SQLiteStore, Worktree
from i18npath._operations._local_tree import LocalTree
from i18npath._operations._settings import Options
from i18npath._operations._snapshots import git_clean_notice
from i18npath.cli import main
from i18npath.store import Upkeep
from tests.guides import follow_guide
from tests.store.stores import FIXTURES, alter, history, read
from tests.trees import (
    UNIX,
    check_out,
    codes,
    commit_tree,
    posix_only,
    read_tree,
    refusal,
    sha1,
    write_tree,
)

NOISE = random.Random(1).randbytes(400_000)


@pytest.fixture
def command(store, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = main(["store", *map(str, arguments), "--store", store.path])
        return status, "".join(capsys.readouterr())

    return call


class Wrapper:
    def __init__(self, store):
        self.has, self.open, self.put = store.has, store.open, store.put
        self.transaction = store.transaction


def test_verify_names_the_paths_and_snapshots_that_damage_touches(store, tmp_path, command):
    one = commit_tree(store, tmp_path / "1", {"old": "precious"})
    two = commit_tree(store, tmp_path / "2", {"new": "precious", "gone": "2"})
    sound = commit_tree(store, tmp_path / "3", {"other": "3"})
    assert command("verify") == (0, "snapshots: 3; contents: 9; problems: 0\n")
    alter(store.path, "UPDATE blocks SET frame = replace(frame, 'ious', 'iuos')")
    alter(store.path, "DELETE FROM places WHERE id = ?", bytes.fromhex(sha1(b"2")))
    missing, damaged = Upkeep(store).verify().problems
    assert (missing.code, missing.paths) == ("missing-content", ("gone",))
    assert (damaged.code, damaged.paths) == ("damaged-content", ("new", "old"))
    assert damaged.message.endswith(f": {one.snapshot_id[:12]}, {two.snapshot_id[:12]}")
    status, output = command("verify")
    assert (status, sound.snapshot_id[:12] in output) == (1, False)
    commit_tree(store, tmp_path / "2", {})
    assert command("verify")[0] == 0


def test_verify_names_the_file_on_a_page_that_the_disk_has_lost(store, tmp_path, command):
    commit_tree(store, tmp_path / "1", {"large": NOISE, "small": "1"})
    store.close()
    with open(store.path, "r+b") as file:
        file.seek(file.read().index(NOISE[100_000:100_016]) // 4096 * 4096)
        file.write(bytes(4096))
    status, output = command("verify")
    assert (status, "[damaged-content]: large:" in output, "small" in output) == (1, True, False)


def test_gc_frees_a_forgotten_snapshot_and_keeps_what_another_shares(store, tmp_path, command):
    old = commit_tree(store, tmp_path / "1", {"large": NOISE, "small": NOISE[:50_000], "a": "1"})
    new = commit_tree(store, tmp_path / "2", {"a": "1"})
    assert command("forget", old.id[:8]) == (0, f"forgot {old.snapshot_id}\n")
    assert command("gc")[1].startswith("contents deleted: 4; ")
    assert os.path.getsize(store.path) < 30_000
    check_out(store, tmp_path / "work", store.manifest(new.id))
    assert read_tree(tmp_path / "work") == {"a": b"1"}
    assert command("forget", old.id)[0] == 2


def test_forget_does_not_guess_among_snapshots_of_one_manifest_id(store, tmp_path):
    commit_tree(store, tmp_path / "1", {"a": "1"})
    shared = commit_tree(store, tmp_path / "2", {"a": "1", "d": None}).id
    assert codes(refusal(Upkeep(store).forget, shared)) == ["ambiguous-id"]


@pytest.mark.parametrize("seed", range(3))
def test_any_snapshots_can_go_from_under_the_differences_of_the_rest(store, seed):
    manifests = list(history(store, 20, 60))
    random.Random(seed).shuffle(manifests)
    while manifests:
        for manifest in (gone := manifests[:5]):
            Upkeep(store).forget(manifest.snapshot_id)
        del manifests[:5]
        Upkeep(store).collect()
        assert not any(store.has(each.snapshot_id) for each in gone)
        assert [store.manifest(each.snapshot_id) for each in manifests] == manifests
        assert Upkeep(store).verify().problems == ()
    assert store._database.run("SELECT count(*) FROM blocks") == [(0,)]


def test_gc_takes_nothing_while_a_snapshot_cannot_be_read(store, tmp_path):
    manifest = commit_tree(store, tmp_path / "1", {"a": "1"})
    alter(
        store.path, "UPDATE places SET size = 9 WHERE id = ?", bytes.fromhex(manifest.snapshot_id)
    )
    assert codes(refusal(Upkeep(store).collect)) == ["damaged-content"]
    assert read(store, sha1(b"1")) == b"1"


def test_a_work_trees_base_stays_until_the_tree_moves_on_or_is_forgotten(store, tmp_path, command):
    old, new = (commit_tree(store, tmp_path / name, {"a": name}) for name in ("old", "new"))
    for name in ("moved", "updated"):
        check_out(store, tmp_path / name, old)
    command("forget", old.snapshot_id)
    assert command("gc")[0] == 0
    assert store.has(sha1(b"old"))
    assert "work-tree-in-use" in command("forget", "moved")[1]
    check_out(store, tmp_path / "updated", new)
    os.rename(tmp_path / "moved", tmp_path / "elsewhere")
    assert "work-tree-gone" in command("gc")[1]
    assert store.has(sha1(b"old"))
    assert command("forget", "moved")[0] == command("gc")[0] == 0
    assert not store.has(sha1(b"old"))


def test_the_base_of_a_tree_that_release_1_made_stays(tmp_path, monkeypatch):
    write_tree(tmp_path, {".i18npath/state": (FIXTURES / "state-1").read_bytes()})
    path = shutil.copy(FIXTURES / "store-1.db", tmp_path / ".i18npath/store.db")
    base = Worktree(tmp_path).base
    monkeypatch.chdir(tmp_path.parent)
    for action in (["forget", base.snapshot_id], ["gc"]):
        assert main(["store", *action, "--store", str(path)]) == 0
    with SQLiteStore(path) as store:
        assert all(map(store.has, base.files.values()))


def test_what_a_host_stored_is_listed_and_never_collected(store, tmp_path):
    loose = store.put([b"from a host"])
    base = commit_tree(store, tmp_path / "tree", {"a": "1", "b": "1b"})
    tree = Worktree(write_tree(tmp_path / "tree", {"a": "2"}), UNIX)
    id = tree.commit(Wrapper(store), base=base)
    assert [each.snapshot_id for each in store.snapshots()] == [base.snapshot_id, id]
    for each in store.snapshots():
        Upkeep(store).forget(each.snapshot_id)
    Upkeep(store).collect()
    assert read(store, loose) == b"from a host"
    check_out(store, tmp_path / "work", tree.scan().manifest)
    assert read_tree(tmp_path / "work") == {"a": b"2", "b": b"1b"}


def test_gc_beside_a_commit_waits_says_so_and_spares_what_the_commit_reuses(store, tmp_path):
    old = commit_tree(store, tmp_path / "tree", {"reused": "1"})
    Upkeep(store).forget(old.snapshot_id)
    waiting, heard = threading.Event(), []

    def collect():
        with SQLiteStore(store.path, on_progress=lambda s: (heard.append(s), waiting.set())) as own:
            Upkeep(own).collect()

    thread = threading.Thread(target=collect)

    def meanwhile(step):
        if step.phase == "store" and not waiting.is_set():
            thread.start()
            assert waiting.wait(60)

    write_tree(tmp_path / "tree", {"new": "2"})
    id = Worktree(tmp_path / "tree", UNIX, on_progress=meanwhile).commit(store)
    thread.join()
    assert heard[0][:2] == ("wait", store.path)
    assert not store.has(old.snapshot_id)
    check_out(store, tmp_path / "work", store.manifest(id))
    assert read_tree(tmp_path / "work") == {"reused": b"1", "new": b"2"}


def test_only_a_first_commit_to_the_default_store_in_git_hears_of_git_clean(tmp_path):
    def notice(**options):
        return git_clean_notice(LocalTree(str(tmp_path / "sub"), Options(**options)))

    write_tree(tmp_path, {"sub/a": "1", ".git": None})
    assert "git clean -x" in notice()
    assert notice(store="elsewhere.db") is None
    assert main(["commit", str(tmp_path / "sub")]) == 0
    assert notice() is None


@posix_only
def test_the_guide_works_as_shown(tmp_path):
    follow_guide("docs/reference/store.md", tmp_path)
