"""One tree has one id in every container that real programs put it in."""

import os

import pytest

from tests.awkward import command
from tests.git_lines import git
from tests.guides import follow_guide
from tests.programs import needs, run
from tests.trees import Executable, Link, posix_only, read_tree, write_tree

pytestmark = posix_only
FILES = {
    "a.txt": "one\ntwo\n",
    "a-b/読む.txt": "読む\n",
    "a/" + "long name " * 12: "x",
    "a/b/run": Executable(b"#!/bin/sh\n"),
    "big": b"\0\r\n" * 100_000,
    "link": Link("a-b/読む.txt"),
}


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(write_tree(tmp_path / "tree", FILES))
    return tmp_path / "tree"


def snapshot(*arguments):
    return command("manifest", "--format", "basic_io", *arguments).out


@pytest.mark.parametrize(
    "program",
    [
        pytest.param(line, marks=needs(line.split()[0], *others))
        for line, *others in [
            ("tar --format=gnu --sparse -c",),
            ("tar --format=gnu --incremental -c",),
            ("tar --format=gnu --label=volume -cj", "bzip2"),
            ("tar --format=pax --sparse -cJ", "xz"),
            ("tar --format=oldgnu --zstd -c", "zstd"),
            ("bsdtar -cz",),
            ("bsdtar --format=pax --zstd -c",),
        ]
    ],
)
def test_a_tar_has_its_directorys_id(tree, program):
    (tree / "empty").mkdir()
    os.link("a.txt", "a/hard")
    with open("holes", "wb") as file:
        file.write(b"start")
        file.seek(3 << 20)
        file.write(b"end")
    run(*program.split(), "-f", "../a.tar", ".")
    assert snapshot("../a.tar") == snapshot()
    assert snapshot("../a.tar", "--text", "auto") == snapshot()


@needs("tar")
@pytest.mark.parametrize("format", ["v7", "ustar", "gnu", "pax"])
def test_gnu_tar_with_legacy_names(tmp_path, format):
    write_tree(tmp_path / "top", {"表示".encode("cp932"): "abc"})
    run("tar", f"--format={format}", "-cf", "a.tar", "top", cwd=tmp_path, env={"LC_ALL": "C"})
    found = command("manifest", tmp_path / "a.tar", "--name-charset=CP932", "--strip-components=1")
    assert found.out == "a9993e364706816aba3e25717850c26c9cd0d89d  表示\n"


@needs("git")
def test_a_tag_its_archives_and_an_autocrlf_clone_have_one_id(tree):
    write_tree(tree, {"make.bat": "committed with\r\n"})
    for line in ("init", "add .", "commit -m one", "clone -c core.autocrlf=true . ../clone"):
        git(line)
    git("archive --prefix=p-1.0/ -o ../a.tar.gz HEAD")
    git("archive --prefix=p-1.0/ -o ../a.zip HEAD")
    assert (tree.parent / "clone/a.txt").read_bytes() == b"one\r\ntwo\r\n"
    options = "--text", "auto", "--strip-components", "1"
    sources = ".", "git:HEAD", "../a.tar.gz", "../a.zip", "../clone"
    assert len({snapshot(source, *options) for source in sources}) == 1


@needs("git")
@pytest.mark.parametrize("hash", ["sha1", "sha256"])
def test_the_git_tree_id_is_gits(tree, hash):
    write_tree(tree, {".gitattributes": "*.txt text\n", "crlf.txt": "a\r\n", "empty/dir": None})
    git(f"init --object-format={hash}")
    git("add .")
    expected = git("write-tree")
    git(f"archive -o ../a.tar {expected}")
    for source in (".", f"git:{expected.strip()}", "../a.tar"):
        assert (
            command("manifest", source, "--format=git-tree", "--id", "--hash", hash).out == expected
        )


@needs("sha256sum", "sha1sum")
def test_the_sum_programs_and_we_read_each_others_lists(tree):
    os.unlink("link")
    listed = command("manifest", "--hash", "sha256").out.encode()
    run("sha256sum", "--check", "--strict", input=listed)
    id = command("manifest", "--hash", "sha256", "--id").out
    assert id.strip().encode() == run("sha256sum", input=listed).stdout.split()[0]
    for program in ("sha1sum", "sha256sum"):
        names = [f"./{name}" for name in reversed(FILES) if name != "link"]
        (tree.parent / "sums").write_bytes(run(program, "-b", *names).stdout)
        command("verify", "../sums")
    write_tree(tree, {"a.txt": "other"})
    assert command("verify", "../sums", status=1).out == "changed  a.txt\n"


@needs("git", "tar")
@pytest.mark.parametrize("source", ["../a.tar", "git:HEAD", "."])
def test_any_source_is_committed_and_unpacked(tree, source):
    run("tar", "-cf", "../a.tar", ".")
    for line in ("init", "add .", "commit -m one"):
        git(line)
    id = command("manifest", "--id", "--format", "basic_io").out
    command("checkout", source, "../copy")
    assert read_tree("../copy") == {
        k: v.encode() if type(v) is str else v for k, v in FILES.items()
    }
    assert snapshot("../copy") == snapshot()
    assert command("commit", source, "--store", "../other.db").out == id


@needs("git", "sha256sum")
def test_the_guide(tmp_path):
    follow_guide("docs/guides/compare.md", tmp_path)
