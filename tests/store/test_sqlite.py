import contextlib
import hashlib
import os
import random
import sys

import pytest

from i18npath import SQLiteStore, Worktree
from i18npath._ids import Hash
from tests.programs import run
from tests.store.stores import alter, read
from tests.trees import UNIX, codes, commit_tree, read_tree, refusal, sha1, write_tree


@pytest.mark.parametrize("size", [0, 1, 256 << 10, (256 << 10) + 1, 1_000_000])
def test_content_comes_back_however_it_was_cut(store, size):
    data = random.Random(size).randbytes(size)
    assert store.put([data[:7], b"", data[7:]]) == store.put([data]) == sha1(data)
    assert store.has(sha1(data))
    assert read(store, sha1(data)) == data


@pytest.mark.parametrize("id", [sha1(b"absent"), "nonsense"])
def test_what_is_not_there_is_said_to_be_missing(store, id):
    assert not store.has(id)
    assert codes(refusal(store.open, id)) == ["missing-content"]


def test_a_failed_transaction_keeps_nothing(store):
    with contextlib.suppress(KeyError), store.transaction():
        store.put([b"lost"])
        raise KeyError
    assert not store.has(sha1(b"lost"))


def test_a_put_that_fails_halfway_spoils_nothing_after_it(store):
    def failing():
        yield bytes(1_000_000)
        raise KeyError

    with store.transaction():
        with pytest.raises(KeyError):
            store.put(failing())
        store.put([b"next"])
    assert read(store, sha1(b"next")) == b"next"


def test_either_id_or_a_prefix_finds_a_snapshot(store, tmp_path):
    manifest = commit_tree(store, tmp_path / "a", {"file": "1"})
    for id in (
        manifest.id,
        manifest.snapshot_id,
        manifest.id[:4],
        manifest.snapshot_id[:9].upper(),
    ):
        assert store.manifest(id) == manifest
    for id in (manifest.id[:3], "", "f" * 40):
        assert codes(refusal(store.manifest, id)) == ["unknown-id"]


def test_a_prefix_of_two_ids_is_refused(store):
    for ids in (("abcd" + "0" * 36, "1" * 40), ("abcd" + "2" * 36, "3" * 40)):
        alter(store.path, "INSERT INTO snapshots VALUES (NULL, ?, ?, 0, NULL)", *ids)
    assert codes(refusal(store.manifest, "abcd")) == ["ambiguous-id"]


def test_a_shared_manifest_id_means_the_latest_snapshot(store, tmp_path):
    commit_tree(store, tmp_path / "a", {"file": "1"})
    latest = commit_tree(store, tmp_path / "b", {"file": "1", "empty": None})
    warnings = []
    assert store.manifest(latest.id, warnings.append) == latest
    assert codes(warnings) == ["shared-manifest-id"]


def foreign_database(path):
    alter(path, "CREATE TABLE mine (x)")


def newer_store(path):
    SQLiteStore(path).close()
    alter(path, "PRAGMA user_version = 3")


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda path: path.write_bytes(b"my thesis\n" * 100), "not-a-store"),
        (lambda path: path.write_bytes(b"x"), "not-a-store"),
        (foreign_database, "not-a-store"),
        (newer_store, "unknown-version"),
    ],
)
def test_what_is_no_store_of_ours_is_refused_and_untouched(tmp_path, make, code):
    make(tmp_path / "file")
    before = read_tree(tmp_path)
    assert codes(refusal(SQLiteStore, tmp_path / "file")) == [code]
    assert read_tree(tmp_path) == before


def test_a_store_is_not_created_unless_asked(tmp_path):
    assert codes(refusal(SQLiteStore, tmp_path / "absent", create=False)) == ["no-store"]
    assert read_tree(tmp_path) == {}


def test_a_truncated_store_is_called_damaged(tmp_path):
    with SQLiteStore(tmp_path / "s") as store:
        id = store.put([random.Random(1).randbytes(1_000_000)])
    (tmp_path / "s").write_bytes((tmp_path / "s").read_bytes()[:200_000])

    def use():
        with SQLiteStore(tmp_path / "s") as store:
            read(store, id)

    assert "damaged" in refusal(use)[0].hint


@pytest.fixture
def weak_hash(monkeypatch):
    """Make `twin 1` and `twin 2` collide, as two real files do under SHA-1."""
    real = hashlib.sha1

    class Weak:
        def __init__(self, data=b"", **_options):
            self._hash = real()
            self.update(data)
            self.digest, self.hexdigest = self._hash.digest, self._hash.hexdigest

        def update(self, data):
            self._hash.update(bytes(data).replace(b"twin 2", b"twin 1"))

    monkeypatch.setattr(Hash, "start", lambda _hash, data=b"": Weak(data))
    monkeypatch.setattr(Hash, "id_of", lambda _hash, data: Weak(data).hexdigest())
    monkeypatch.setattr("i18npath._kernel._quick.QUICK_LIMIT", 0)


@pytest.mark.usefixtures("weak_hash")
def test_other_content_under_a_known_id_is_refused_and_neither_is_lost(store, tmp_path):
    first = commit_tree(store, tmp_path / "tree", {"one": "twin 1"}, remember=True)
    write_tree(tmp_path / "tree", {"two": "twin 2"})
    [problem] = refusal(Worktree(tmp_path / "tree", UNIX).commit, store)
    assert (problem.code, problem.paths) == ("hash-collision", ("two",))
    assert read(store, first.files["one"]) == b"twin 1"
    assert read_tree(tmp_path / "tree") == {"one": b"twin 1", "two": b"twin 2"}
    assert len(store.snapshots()) == 1


@pytest.mark.usefixtures("weak_hash")
@pytest.mark.parametrize("kernel", ["takes them", "declines them"])
def test_two_contents_of_one_id_in_a_first_commit_are_refused(store, tmp_path, monkeypatch, kernel):
    if kernel == "takes them":
        monkeypatch.setattr("i18npath._kernel._quick.QUICK_LIMIT", 100)
        monkeypatch.setattr("i18npath._kernel._quick._lanes", lambda *_arguments: 0)
    [problem] = refusal(commit_tree, store, tmp_path / "tree", {"a": "twin 1", "b": "twin 2"})
    assert (problem.code, problem.paths) == ("hash-collision", ("b",))
    assert not store.has(sha1(b"twin 1"))


def test_putting_an_intact_copy_mends_damaged_content(store):
    id = store.put([b"precious"])
    alter(store.path, "UPDATE blocks SET frame = replace(frame, 'ious', 'iuos')")
    assert read(store, id) == b"preciuos"
    store.put([b"precious"])
    assert read(store, id) == b"precious"


LEFT_OPEN = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.executescript(f"PRAGMA journal_mode = {sys.argv[2]}; CREATE TABLE t (x)")
database.executescript("PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (zeroblob(1000000))")
os._exit(0)
"""


@pytest.mark.parametrize("mode", ["wal", "delete"])
def test_another_programs_database_is_untouched_even_with_a_log_to_replay(tmp_path, mode):
    run(sys.executable, "-c", LEFT_OPEN, tmp_path / "a b%#.db", mode)
    before = read_tree(tmp_path)
    assert len(before) > 1
    assert codes(refusal(SQLiteStore, tmp_path / "a b%#.db")) == ["not-a-store"]
    if os.name != "nt":
        (tmp_path / "link").symlink_to("a b%#.db")
        assert codes(refusal(SQLiteStore, tmp_path / "link")) == ["not-a-store"]
        (tmp_path / "link").unlink()
    assert read_tree(tmp_path) == before


@pytest.mark.parametrize("change", ["committed = 'x'", "committed = 1e300", "manifest_id = x'1b'"])
def test_a_damaged_list_of_snapshots_is_refused(tmp_path, store, change):
    commit_tree(store, tmp_path / "tree", {"a": "1"})
    alter(store.path, f"UPDATE snapshots SET {change}")
    assert codes(refusal(store.snapshots)) == ["store-error"]
