"""Probing, commit and checkout on real file systems that are unlike ext4."""

import os
import tempfile
from pathlib import Path

import pytest

from i18npath import Form, Manifest, Worktree
from i18npath.worktree import Behaviour, probe
from tests import mounts
from tests.trees import (
    Executable,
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

STORE = MemoryStore(b"1", b"2")
ONE, TWO = STORE.contents


@pytest.fixture(scope="module")
def exfat_root():
    with mounts.mounted(mounts.exfat()) as root:
        yield root


@pytest.fixture
def exfat(exfat_root):
    return Path(tempfile.mkdtemp(dir=exfat_root))


@posix_only
def test_probing_an_ordinary_directory_leaves_nothing_behind(tmp_path):
    assert probe(tmp_path) == Behaviour(True, True, False, links=True, executable=True)
    assert os.listdir(tmp_path) == []


def test_probing_exfat(exfat):
    assert probe(exfat) == Behaviour(False, True, False, links=False, executable=False)
    assert os.listdir(exfat) == []


@pytest.mark.parametrize(
    "paths", [("Readme", "README"), ("Lib/a", "lib/b"), ("É", "é/x"), ("ς", "σ")]
)
def test_a_collision_is_refused_before_anything_is_written(exfat, paths):
    problems = refusal(check_out, STORE, exfat / "work", Manifest(dict.fromkeys(paths, ONE)))
    assert codes(problems) == ["name-collision"]
    assert os.listdir(exfat) == []


def test_names_that_collide_only_elsewhere_are_written(exfat):
    paths = ["straße", "strasse", "i", "ı"]
    check_out(STORE, exfat, Manifest(dict.fromkeys(paths, ONE)))
    assert read_tree(exfat).keys() == set(paths)


@pytest.mark.parametrize(("id", "content"), [(ONE, b"1"), (TWO, b"2")])
def test_a_case_only_rename_gives_one_file_with_the_new_spelling(exfat, id, content):
    check_out(STORE, exfat, Manifest({"Readme.md": ONE, "Lib/Sub/a": ONE}))
    write_tree(exfat, {"Lib/mine": "!"})
    check_out(STORE, exfat, Manifest({"README.md": id, "lib/sub/A": id}))
    assert read_tree(exfat) == {"README.md": content, "lib/sub/A": content, "lib/mine": b"!"}


def test_a_rename_that_was_interrupted_halfway_is_finished(exfat):
    check_out(STORE, exfat, Manifest({"Lib/a": ONE}))
    os.rename(exfat / "Lib", exfat / "lib.i18npath-rename")
    check_out(STORE, exfat, Manifest({"lib/a": ONE}))
    assert read_tree(exfat) == {"lib/a": b"1"}


@pytest.mark.parametrize(("mine", "incoming"), [("notes", "NOTES"), ("doc/x", "DOC/x")])
def test_an_untracked_twin_is_not_overwritten(exfat, mine, incoming):
    write_tree(exfat, {mine: "mine"})
    problems = refusal(check_out, STORE, exfat, Manifest({incoming: ONE}))
    assert set(codes(problems)) == {"untracked-in-the-way"}
    assert read_tree(exfat) == {mine: b"mine"}


def test_the_base_supplies_links_and_modes(exfat, tmp_path):
    store = MemoryStore()
    manifest = commit_tree(
        store, tmp_path, {"run": Executable(b"1"), "link": Link("run"), "a": "2"}
    )
    check_out(store, exfat, manifest)
    assert read_tree(exfat)["link"] == b"run"
    assert Worktree(exfat).scan().manifest == manifest
    assert Worktree(exfat).commit(store) == manifest.snapshot_id
    assert check_out(store, exfat, manifest).writes == ()


def test_form_insensitive_zfs_gets_form_only_renames_and_refuses_twins():
    composed, decomposed = "é", "e\u0301"
    with mounts.mounted(mounts.zfs(normalization="formD")) as root:
        behaviour = probe(root)
        assert (behaviour.case_sensitive, behaviour.form_sensitive) == (True, False)
        for name in (decomposed, composed):
            check_out(STORE, root, Manifest({name: ONE}), form=Form.PRESERVE)
            assert read_tree(root) == {name: b"1"}
        twins = Manifest({composed: ONE, decomposed: TWO})
        assert "name-collision" in codes(refusal(check_out, STORE, root, twins, form=Form.PRESERVE))


def test_names_that_windows_reserves_are_refused_by_ntfs():
    with mounts.mounted(mounts.ntfs()) as root:
        problems = refusal(check_out, STORE, root, Manifest({"aux.c": ONE, "notes./a": ONE}))
        assert codes(problems) == ["name-refused"] * 2
        assert read_tree(root) == {}


def test_a_name_too_long_for_ext4_fits_exfat(exfat):
    check_out(STORE, exfat, Manifest({"日" * 86: ONE}))
    assert read_tree(exfat) == {"日" * 86: b"1"}


def test_a_mount_point_inside_the_tree_is_written_to(exfat_root):
    name = Path(exfat_root).name
    manifest = Manifest({f"{name}/across/file": ONE, f"{name}/beside": TWO})
    Worktree(Path(exfat_root).parent).plan_checkout(manifest, STORE).apply()
    assert read_tree(Path(exfat_root, "across")) == {"file": b"1"}
    assert Path(exfat_root, "beside").read_bytes() == b"2"
    assert not Path(exfat_root, ".i18npath").exists()
