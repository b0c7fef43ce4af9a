import hashlib
from pathlib import Path

import pytest

from i18npath import Environment, LineEnd, SQLiteStore, Worktree
from tests.trees import UNIX, MemoryStore, codes, commit_tree, read_tree, refusal, sha1, write_tree


@pytest.fixture
def root(tmp_path):
    environment = Environment("KOI8-R", "UTF-8", LineEnd.CR, windows=UNIX.windows)
    files = {".mt-attrs": 'file "a"\ntext "true"\n', "a": b"\xd1\r", "b.o": ""}
    commit_tree(MemoryStore(), tmp_path, files, environment, exclude=["*.o"], remember=True)
    return tmp_path


def test_settings_are_the_defaults_of_later_calls(root):
    manifest = Worktree(root).scan().manifest
    assert manifest == Worktree(root).base
    assert manifest.files["a"] == sha1("я\n".encode())
    assert "b.o" in Worktree(root, exclude=[]).scan().manifest.files


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (b'"version": 1', b'"version": 3', "unknown-version"),
        (b"{", b"", "damaged-state"),
        (b"KOI8-R", b"KOI9", "damaged-state"),
        (b'["*.o"]', b"[1]", "damaged-state"),
        (b'file "a"', b'file "b"', "damaged-state"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_refused(root, old, new, code):
    write_tree(root, {".i18npath/state": (root / ".i18npath/state").read_bytes().replace(old, new)})
    assert codes(refusal(Worktree, root)) == [code]


def test_release_1_can_read_the_record_unless_it_would_misread_the_tree(root):
    assert (root / ".i18npath/state").read_bytes().startswith(b'{"version": 1,')
    with SQLiteStore(root / ".i18npath/store.db") as store:
        Worktree(root, hash="sha256").commit(store)
    assert (root / ".i18npath/state").read_bytes().startswith(b'{"version": 2,')


def test_a_version_2_record_keeps_every_setting(tmp_path):
    state = (Path(__file__).parents[1] / "fixtures/state-2").read_bytes()
    files = {"a.txt": b"\xe9", "b": b"1\r\n", "c.o": b"", "new.o": b"", ".tv/HEAD": b""}
    tree = Worktree(write_tree(tmp_path, files | {".i18npath/state": state}))
    internal = {"a.txt": "é".encode(), "b": b"1\n", "c.o": b""}
    expected = {name: hashlib.sha256(data).hexdigest() for name, data in internal.items()}
    assert tree.scan().manifest.files == tree.base.files == expected
    with SQLiteStore(tmp_path / ".i18npath/store.db") as store:
        tree.commit(store)
        (tmp_path / "a.txt").unlink()
        Worktree(tmp_path).plan_checkout(tree.base, store).apply()
    assert read_tree(tmp_path) == files
