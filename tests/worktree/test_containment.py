"""No manifest makes a checkout write outside its tree, through a link, or into a repository."""

import contextlib
import os
import tempfile
from pathlib import Path

import pytest

from i18npath import Form, I18nPathError, Manifest, Worktree
from tests import mounts
from tests.trees import (
    UNIX,
    Link,
    MemoryStore,
    check_out,
    codes,
    posix_only,
    read_tree,
    refusal,
    sha1,
    write_tree,
)

STORE = MemoryStore(b"payload", b"../outside", b".git")
PAYLOAD, OUTSIDE, GIT = STORE.contents
LINK = {"i18npath:link": "true"}
# NTFS and ZFS have links and ignore case; this ZFS ignores the Unicode form too.
SYSTEMS = {
    "native": contextlib.nullcontext,
    "exfat": mounts.exfat,
    "ntfs": mounts.ntfs,
    "zfs": lambda: mounts.zfs(casesensitivity="insensitive", normalization="formD"),
}


@pytest.fixture(scope="module", params=SYSTEMS)
def system(request):
    with mounts.mounted(SYSTEMS[request.param]()) as root:
        yield root


@pytest.fixture
def work(system, tmp_path):
    """A work tree with a repository in it and a directory beside it; neither may change."""
    root = Path(tempfile.mkdtemp(dir=system or tmp_path))
    guarded = {"outside/file": b"theirs", "work/.git/config": b"theirs"}
    write_tree(root, guarded)
    yield root / "work"
    after = read_tree(root)
    assert {k: v for k, v in after.items() if k in guarded or not k.startswith("work/")} == guarded
    assert os.listdir(root / "work/.git") == ["config"]


@pytest.mark.parametrize(
    "path",
    ["../outside/file", "a/../../outside/file", "/outside", "C:/x", "..\\outside\\file", ".git:x"],
)
def test_a_path_that_leaves_the_tree_is_no_manifest(path):
    assert refusal(Manifest.parse, f"{PAYLOAD}  {path}\n".encode())
    assert refusal(Manifest, {path: PAYLOAD})


def test_a_path_beneath_a_link_is_no_manifest():
    assert refusal(Manifest, {"link": OUTSIDE, "link/file": PAYLOAD}, [], {"link": LINK})


@pytest.mark.parametrize(
    "name",
    [
        *(".git", ".GIT", ".Git.", ".git ", "git~1", "GIT~1", ".g\u200cit", ".git\ufeff", ".gıt"),
        *(
            ".hg",
            ".HG",
            ".svn",
            ".ſvn",
            ".bzr",
            "_MTN",
            "_mtn",
            ".i18npath",
            ".I18NPATH",
            "i18npa~1",
        ),
        *("sub/.git", "MT", "mt"),
    ],
)
def test_no_spelling_of_a_bookkeeping_directory_is_written(work, name):
    manifest = Manifest({f"{name}/options": PAYLOAD})
    assert "bookkeeping-name" in codes(refusal(check_out, STORE, work, manifest, force=True))
    assert os.listdir(work) == [".git"]


@pytest.mark.parametrize("target", [OUTSIDE, GIT])
@pytest.mark.parametrize(("link", "twin"), [("A", "a"), ("a", "A"), ("é", "e\u0301"), ("a", "a.")])
def test_a_twin_of_a_link_does_not_lead_through_it(work, link, twin, target):
    manifest = Manifest({link: target, f"{twin}/file": PAYLOAD}, [], {link: LINK})
    try:
        check_out(STORE, work, manifest, force=True, form=Form.PRESERVE)
    except I18nPathError:
        assert os.listdir(work) == [".git"]
    else:
        assert not (work / twin).is_symlink()


@pytest.mark.parametrize("target", [OUTSIDE, GIT])
@pytest.mark.parametrize(("link", "twin"), [("a", "a"), ("A", "a"), ("e\u0301", "é")])
def test_a_link_from_an_earlier_checkout_is_replaced_and_not_followed(work, link, twin, target):
    check_out(STORE, work, Manifest({link: target}, [], {link: LINK}), form=Form.PRESERVE)
    check_out(STORE, work, Manifest({f"{twin}/file": PAYLOAD}), form=Form.PRESERVE)
    assert not (work / twin).is_symlink()
    assert (work / twin / "file").read_bytes() == b"payload"


@posix_only
@pytest.mark.parametrize(("path", "target"), [("a/file", "../outside"), ("a", "../outside/file")])
def test_an_untracked_link_is_never_written_through(tmp_path, path, target):
    write_tree(tmp_path, {"outside/file": "theirs", "work/a": Link(target)})
    manifest = Manifest({path: PAYLOAD})
    assert codes(refusal(check_out, STORE, tmp_path / "work", manifest)) == ["untracked-in-the-way"]
    check_out(STORE, tmp_path / "work", manifest, force=True)
    assert read_tree(tmp_path) == {"outside/file": b"theirs", f"work/{path}": b"payload"}


@posix_only
def test_nothing_is_deleted_through_a_link(tmp_path):
    check_out(STORE, tmp_path / "work", Manifest({"a/file": PAYLOAD}))
    os.rename(tmp_path / "work/a", tmp_path / "outside")
    os.symlink("../outside", tmp_path / "work/a")
    check_out(STORE, tmp_path / "work", Manifest(), force=True)
    assert read_tree(tmp_path / "outside") == {"file": b"payload"}


@posix_only
def test_a_directory_that_became_a_link_after_the_plan_stops_it(tmp_path):
    write_tree(tmp_path, {"outside": None, "work/a": None})
    plan = Worktree(tmp_path / "work", UNIX).plan_checkout(Manifest({"a/file": PAYLOAD}), STORE)
    os.rmdir(tmp_path / "work/a")
    os.symlink("../outside", tmp_path / "work/a")
    assert codes(refusal(plan.apply)) == ["file-changed"]
    assert os.listdir(tmp_path / "outside") == []


@posix_only
def test_our_own_directory_may_not_be_a_link(tmp_path):
    write_tree(tmp_path, {"outside/tmp/file": "theirs", "work/.i18npath": Link("../outside")})
    problems = refusal(check_out, STORE, tmp_path / "work", Manifest({"a": PAYLOAD}))
    assert codes(problems) == ["reserved-directory"]
    assert read_tree(tmp_path / "outside") == {"tmp/file": b"theirs"}


@pytest.mark.parametrize("target", [b"", b"a\0b", b"x" * 40_000], ids=len)
def test_an_impossible_link_is_refused(tmp_path, target):
    manifest = Manifest({"a": sha1(target)}, [], {"a": LINK})
    assert codes(refusal(check_out, MemoryStore(target), tmp_path, manifest)) == ["bad-link"]
