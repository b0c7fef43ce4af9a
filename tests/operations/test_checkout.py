"""Unpack a source into a directory that has a past, and commit a part of it."""

import hashlib
import os

import pytest

from i18npath.worktree._state import _record
from tests.archives.tars import member, tar
from tests.awkward import command
from tests.trees import read_tree, write_tree

pytestmark = pytest.mark.usefixtures("in_a_new_directory")


def archive(files):
    write_tree(".", {"a.tar": tar(*(member(name, data) for name, data in files.items()))})
    return "a.tar"


def test_a_source_without_files_empties_a_work_tree_only_by_force():
    command("commit", write_tree("tree", {"a": "1"}))
    assert "error[empty-manifest]" in command("checkout", archive({}), "tree", status=1).err
    assert read_tree("tree") == {"a": b"1"}
    command("checkout", "a.tar", "tree", "--force")
    assert read_tree("tree") == {}


def test_a_work_tree_keeps_its_hash():
    command("commit", write_tree("tree", {"a": "1"}), "--hash", "sha256")
    command("checkout", archive({"a": b"2"}), "tree", "--only", "a")
    assert command("manifest", "tree").out == hashlib.sha256(b"2").hexdigest() + "  a\n"


def test_the_next_archive_is_read_under_the_rules_that_the_directory_remembers():
    write_tree(".", {"rules": 'glob "*.txt"\ncharconv "true"\ncharset "CP1252"\n'})
    command("checkout", archive({"a.txt": b"1"}), "tree", "--attributes=rules", "--text=auto")
    command("checkout", archive({"a.txt": b"caf\xe9", "b": b"1\r\n"}), "tree", "--lineend=LF")
    assert read_tree("tree") == {"a.txt": b"caf\xe9", "b": b"1\n"}
    command("verify", "tree")


def test_a_repository_that_stays_in_the_archive_is_named_once():
    archive({"p/.git/HEAD": b"", "p/.git/config": b"", "p/a": b"1"})
    warned = command("checkout", "a.tar", "one").err
    assert warned.startswith("warning[bookkeeping-not-unpacked]: p/.git: ")
    assert warned.count("warning") == 1
    assert command("checkout", "a.tar", "two", "--exclude=.git").err == ""


@pytest.mark.parametrize("path", ["a", "."])
def test_a_path_from_a_subdirectory_commits_no_other_file(monkeypatch, path):
    command("commit", write_tree("tree", {"a": "1", "doc/a": "1"}))
    write_tree("tree", {"a": "2", "doc/a": "2"})
    monkeypatch.chdir("tree/doc")
    assert "error[ambiguous-path]" in command("commit", "--only", path, status=1).err
    command("commit", "--only", "doc/a")
    assert command("verify", status=1).out == "changed  a\n"


@pytest.mark.parametrize("content", [b"new", b"committed before"])
def test_a_refused_source_leaves_the_list_of_snapshots_as_it_was(content):
    for version in ("committed before", "the base"):
        command("commit", write_tree("tree", {"a": version}))
    write_tree("tree", {"a": "mine"})
    before = command("list", "tree").out
    assert "[local-change]" in command("checkout", archive({"a": content}), "tree", status=1).err
    assert command("list", "tree").out == before
    command("checkout", "a.tar", "tree", "--force")
    assert command("list", "tree").out != before


@pytest.mark.parametrize("source", ["tree", "a.tar"])
def test_a_checkout_says_that_it_lacks_the_outside_rules_of_the_commit(source):
    write_tree(".", {"rules": 'glob "*.txt"\ncharconv "true"\ncharset "CP1252"\n'})
    archive(read_tree(write_tree("tree", {"a.txt": b"caf\xe9"})))
    id = command("commit", source, "--attributes=rules", "--store=s").out.strip()
    warned = command("checkout", id, "bare", "--store=s").err
    assert warned.startswith("warning[rules-not-stored]: ")
    assert "--attributes rules " in warned
    assert command("checkout", id, "meant", "--store=s", "--attributes=").err == ""
    assert read_tree("bare") == read_tree("meant") == {"a.txt": "café".encode()}
    assert command("checkout", id, "bare", "--attributes=rules").err == ""
    assert command("checkout", id, "bare").err == ""
    assert read_tree("bare") == {"a.txt": b"caf\xe9"}


def test_a_commit_reads_the_record_once(monkeypatch):
    command("commit", write_tree("tree", {"a": "1"}))
    reads = []

    def noting(path, mode):
        reads.append(os.path.basename(path))
        return open(path, mode)

    monkeypatch.setattr(_record, "open", noting, raising=False)
    command("commit", write_tree("tree", {"a": "2"}))
    assert reads == [b"state"]


def test_a_file_is_no_place_to_unpack_into():
    assert "error[no-directory]" in command("checkout", archive({"a": b""}), "a.tar", status=2).err
