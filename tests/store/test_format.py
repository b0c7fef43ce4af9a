"""What format 2 costs, and that both formats stay readable."""

import hashlib
import itertools
import os
import random
import shutil
from pathlib import Path

import pytest

from i18npath import SQLiteStore, Worktree
from i18npath.pipeline import ManifestText
from i18npath.store import Upkeep
from tests.programs import needs, run
from tests.store.stores import FIXTURES, alter, history, query, read
from tests.trees import UNIX, check_out, codes, commit_tree, read_tree, refusal, sha1, write_tree

ROOT = Path(__file__).parents[2]


def test_a_one_line_commit_in_2000_files_grows_the_store_by_under_15_kb(store):
    sizes = [os.path.getsize(store.path) for _manifest in history(store, 9, 2000)]
    assert max(after - before for before, after in itertools.pairwise(sizes)) < 15_000


@needs("git")
def test_a_first_commit_is_no_larger_than_gits_loose_objects(store, tmp_path):
    tree = shutil.copytree(
        ROOT / "i18npath", tmp_path / "tree", ignore=shutil.ignore_patterns("__pycache__", "*.so")
    )
    Worktree(tree, UNIX).commit(store)
    run("git", "init", "-q", tree)
    run("git", "-C", tree, "add", "-A")
    loose = sum(path.stat().st_size for path in (tree / ".git/objects").glob("??/*"))
    assert os.path.getsize(store.path) <= loose


def test_every_manifest_of_a_long_history_comes_back_through_a_short_chain(store):
    manifests = list(history(store, 35, 60))
    for manifest in manifests:
        assert store.manifest(manifest.snapshot_id) == manifest
        assert read(store, manifest.id) == manifest.dump()
    lengths = [len(store._contents.blocks.chain(each.snapshot_id)) for each in manifests]
    assert 1 < max(lengths) <= 6


@pytest.mark.parametrize("change", [slice(0, 1500), slice(9000, None), slice(5000, 5001)])
def test_a_text_of_many_blocks_is_a_small_difference_however_it_shifts(store, change):
    lines = [b"%b  file %d\n" % (sha1(b"%d" % n).encode(), n) for n in range(15_000)]
    texts = [b"".join(lines), b"".join(lines[: change.start] + lines[change.stop or 15_000 :])]
    texts.append(texts[0] + b"more\n" * 60_000)
    earlier = None
    with store.transaction():
        for text in texts:
            store._contents.packer.put_text(ManifestText(sha1(text), text), earlier)
            earlier = sha1(text)
    assert [read(store, sha1(text)) for text in texts] == texts
    first = query(store.path, "SELECT min(block) FROM places WHERE base IS NOT NULL")[0][0]
    assert query(store.path, f"SELECT sum(length(frame)) FROM blocks WHERE key >= {first}") < [
        (2000,)
    ]


def test_a_chain_that_damage_has_closed_is_refused_and_mended_by_a_commit(store):
    *_rest, last = history(store, 2, 60)
    alter(store.path, "UPDATE places SET base = id WHERE base IS NOT NULL")
    assert codes(refusal(store.manifest, last.snapshot_id)) == ["damaged-content"]
    list(history(store, 2, 60))
    assert store.manifest(last.snapshot_id) == last


def test_one_store_holds_both_hashes(store, tmp_path):
    files = {"a": b"1", "large": bytes(600_000), "empty": b""}
    old = commit_tree(store, tmp_path / "tree", files)
    new = commit_tree(store, tmp_path / "tree", files, hash="sha256")
    assert new.files == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    for manifest in (old, new, old, new):
        check_out(store, tmp_path / "work", store.manifest(manifest.snapshot_id))
        assert read_tree(tmp_path / "work") == files
        assert Worktree(tmp_path / "work").commit(store) == manifest.snapshot_id
    with SQLiteStore(store.path, hash="sha256") as other:
        assert other.put([b"2"]) == hashlib.sha256(b"2").hexdigest()


def test_a_tree_without_files_keeps_its_hash(store, tmp_path):
    id = Worktree(write_tree(tmp_path / "a", {"d": None}), hash="sha256", remember=True).commit(
        store
    )
    assert store.manifest(id).snapshot_id == Worktree(tmp_path / "a").base.snapshot_id == id


def test_a_small_file_that_grows_past_a_block_when_converted_comes_back(store, tmp_path):
    files = {"a": b"\xe9" * 200_000}
    given = {"a": {"charconv": "true", "charset": "latin1"}}
    check_out(store, tmp_path / "work", commit_tree(store, tmp_path / "a", files, attributes=given))
    assert read_tree(tmp_path / "work") == files


@pytest.fixture
def version_1(tmp_path):
    return shutil.copy(FIXTURES / "store-1.db", tmp_path)


def test_reading_a_version_1_store_leaves_it_as_it_is(version_1, tmp_path):
    with SQLiteStore(version_1) as store:
        check_out(store, tmp_path / "work", store.manifest(store.snapshots()[0].snapshot_id))
        assert Upkeep(store).verify().problems == ()
    assert Path(version_1).read_bytes() == (FIXTURES / "store-1.db").read_bytes()


def test_the_first_write_migrates_all_of_a_version_1_store_even_under_a_reader(version_1):
    large = random.Random(1).randbytes(600_000)
    alter(version_1, "INSERT INTO contents VALUES (900, ?)", bytes.fromhex(sha1(large)))
    for number in range(3):
        piece = large[number << 18 : (number + 1) << 18]
        alter(version_1, "INSERT INTO chunks VALUES (900, ?, ?)", number, piece)
    ids = [id for (id,) in query(version_1, "SELECT lower(hex(id)) FROM contents")]
    with SQLiteStore(version_1) as reader, SQLiteStore(version_1) as writer:
        snapshots, file = reader.snapshots(), reader.open(sha1(large))
        start = file.read(300_000)
        writer.put([b"new"])
        assert query(version_1, "PRAGMA user_version") == [(2,)]
        assert start + file.read() == large
        assert Upkeep(writer).collect().contents == 0
        assert reader.snapshots() == snapshots
        assert [sha1(read(reader, id)) for id in ids] == ids
        Upkeep(writer).forget(snapshots[0].snapshot_id)
        Upkeep(writer).collect()
        assert list(filter(reader.has, ids)) == [sha1(large)]


def test_a_version_2_store_opens_whole_and_takes_new_commits(tmp_path):
    with SQLiteStore(shutil.copy(FIXTURES / "store-2.db", tmp_path), create=False) as store:
        first, second, third = (store.manifest(each.snapshot_id) for each in store.snapshots())
        files = {f"d/{n}": b"%d\n" % n for n in range(40)} | {"large": b"0123456789" * 60_000}
        for manifest, last in ((first, b"0\n"), (second, b"changed\n"), (third, b"changed\n")):
            check_out(store, tmp_path / "work", manifest)
            assert read_tree(tmp_path / "work") == files | {"d/0": last}
        assert third.hash == "sha256"
        commit_tree(store, tmp_path / "new", {"a": "1"})
        assert Upkeep(store).collect().contents == 0
        assert read(store, sha1(b"from a host")) == b"from a host"


def test_a_commit_is_synced_through_to_the_journals_removal(store):
    assert store._database.run("PRAGMA synchronous") == [(3,)]
    assert store._database.run("PRAGMA fullfsync") == [(1,)]
