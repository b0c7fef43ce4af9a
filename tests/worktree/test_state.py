import pytest

from i18npath import Environment, LineEnd, Worktree
from tests.trees import UNIX, MemoryStore, codes, commit_tree, refusal, sha1, write_tree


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
        (b'"version": 1', b'"version": 2', "unknown-version"),
        (b"{", b"", "damaged-state"),
        (b"KOI8-R", b"KOI9", "damaged-state"),
        (b'["*.o"]', b"[1]", "damaged-state"),
        (b'file "a"', b'file "b"', "damaged-state"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_refused(root, old, new, code):
    write_tree(root, {".i18npath/state": (root / ".i18npath/state").read_bytes().replace(old, new)})
    assert codes(refusal(Worktree, root)) == [code]
