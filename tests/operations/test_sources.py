"""Every kind of source gets one verdict from every command."""

import hashlib
import os

import pytest

from i18npath import Manifest, Options, build_manifest, open_source
from i18npath.archives import ZipSource
from tests.archives.tars import member, tar
from tests.archives.zips import assemble, item
from tests.awkward import command
from tests.programs import i18npath, needs, run
from tests.trees import codes, posix_only, read_tree, sha1, write_tree

RULES = 'glob "*.txt"\ntext "true"\ncharset "CP932"\n'

pytestmark = pytest.mark.usefixtures("in_a_new_directory")


def save(name, data):
    return write_tree(".", {name: data}) and name


@posix_only
def test_bookkeeping_is_left_out_of_every_source():
    write_tree("tree", {".svn/aux.c": "", "a": ""})
    save("a.zip", assemble(b".svn/aux.c", b"a"))
    save("a.tar", tar(member(".svn/aux.c", b""), member("a", b"")))
    for source in ("tree", "a.zip", "a.tar"):
        assert command("check", "--strict", source).out == ""
    i18npath("check", "--strict", "--stdin", input=b".svn\n.svn/aux.c\na\n")


@pytest.mark.parametrize(
    ("data", "exclude"),
    [
        (b"#!/bin/sh\nexit\n" + assemble(b"a"), []),
        (assemble(b"junk/../x", b"a"), ["junk"]),
        (assemble(b"/", b"a"), []),
    ],
    ids=["after a stub", "an excluded escape", "the root listed"],
)
def test_the_commands_and_the_library_agree_on_an_odd_zip(data, exclude):
    options = [f"--exclude={each}" for each in exclude]
    assert command("manifest", save("a.zip", data), *options).out == f"{sha1(b'')}  a\n"
    command("diff", "a.zip", write_tree("tree", {"a": ""}), *options)
    command("check", "a.zip", *options)
    with ZipSource("a.zip") as source:
        assert list(build_manifest(source, exclude=exclude).manifest.files) == ["a"]


def test_macos_metadata_keeps_its_id_and_draws_a_warning():
    found = command("manifest", save("a.zip", assemble(b"a", b"__MACOSX/._a")))
    assert "__MACOSX/._a" in found.out
    assert found.err.startswith("warning[macos-metadata]")
    assert command("manifest", "a.zip", *found.err.split()[-2:]) == (0, f"{sha1(b'')}  a\n", "")


def test_an_archive_in_a_manifests_place_is_not_called_text():
    save("a.tar", tar(member("a", b"1")))
    command("verify", "a.tar", write_tree("tree", {"a": "1"}))
    assert "is a tree" in command("commit", "tree", "--base", "a.tar", status=2).err


@posix_only
def test_a_path_that_exists_wins_over_a_revision():
    assert command("manifest", write_tree("git:HEAD", {"a": ""})).out.endswith("  a\n")


def test_an_id_wins_over_the_directory_that_was_named_after_it():
    id = command("commit", write_tree("tree", {"a": "1"}), "--store", "s.db").out[:8]
    command("checkout", id, id, "--store", "s.db")
    os.unlink(f"{id}/a")
    command("checkout", id, id)
    assert read_tree(id) == {"a": b"1"}


@needs("git")
def test_outside_rules_win_and_leave_no_trace_in_any_source(monkeypatch):
    save("rules", RULES)
    expected = command("manifest", "--format=basic_io", write_tree("new", {"a.txt": "ソ\n"})).out
    monkeypatch.chdir(write_tree("old", {"a.txt": b"\x83\x5c\r\n"}))
    for line in ("init", "add .", "commit -m one", "archive -o ../a.zip HEAD"):
        run("git", *line.split())
    for source in (".", "git:HEAD", "../a.zip"):
        assert (
            command("manifest", "--format=basic_io", "--attributes=../rules", source).out
            == expected
        )


def test_a_work_tree_remembers_outside_rules_and_the_hash():
    write_tree("tree", {"a.txt": b"\x83\x5c\r\n"})
    command("commit", "tree", "--attributes", save("rules", RULES), "--hash", "sha256")
    assert (
        command("manifest", "tree").out == hashlib.sha256("ソ\n".encode()).hexdigest() + "  a.txt\n"
    )
    command("verify", "tree")
    command("verify", "tree", "--attributes=", status=1)


@posix_only
def test_unpacking_converts_names_and_keeps_local_work():
    save("a.zip", assemble(item("表.txt".encode("cp932"), b"1"), item(b"b", b"1")))
    command("checkout", "a.zip", "copy", "--name-charset", "CP932")
    assert read_tree("copy") == {"表.txt": b"1", "b": b"1"}
    write_tree("copy", {"b": "mine"})
    refused = command("checkout", save("b.tar", tar(member("b", b"2"))), "copy", status=1)
    assert refused.err.startswith("error[local-change]: b")
    assert read_tree("copy") == {"表.txt": b"1", "b": b"mine"}


def test_only_commits_and_restores_some_paths():
    command("commit", write_tree("tree", {"a": "1", "b": "1"}))
    id = command("commit", write_tree("tree", {"a": "2", "b": "2"}), "--only", "a").out.strip()
    assert command("verify", "tree", status=1).out == "changed  b\n"
    command("checkout", id, write_tree("tree", {"a": "3"}), "--only", "./a", "--force")
    assert read_tree("tree") == {"a": b"2", "b": b"2"}


def test_manifests_with_different_hashes_are_not_compared():
    write_tree("tree", {"a": ""})
    for hash in ("sha1", "sha256"):
        save(hash, command("manifest", "tree", "--hash", hash).out)
        command("diff", hash, "tree")
    assert "different-hashes" in command("diff", "sha1", "sha256", status=1).err


def test_the_library_opens_a_source():
    with open_source(save("a.tar", tar(member("top/a", b"abc"))), Options(hash="sha256")) as source:
        scan = source.scan()
    assert (scan.manifest.hash, codes(scan.problems)) == ("sha256", [])
    assert Manifest.parse(scan.manifest.dump("json")) == scan.manifest
