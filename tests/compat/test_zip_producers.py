"""Archives from real producers give the ids of the trees that they were made from."""

import json
import os

import pytest

from tests.programs import i18npath, needs, run

FILES = {
    ".mt-attrs": b'glob "*.txt"\nlineconv "true"\n',
    "doc/読む.txt": b"one\r\ntwo\r\n" * 99,
    "Привет/café": bytes(range(256)),
    "run": b"#!/bin/sh\n",
    "nothing": b"",
}


@pytest.fixture
def tree(tmp_path):
    for name, content in FILES.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "tree" / name).write_bytes(content)
    (tmp_path / "tree/run").chmod(0o755)
    return tmp_path / "tree"


def snapshot(*arguments, **options):
    return i18npath("manifest", "--format", "basic_io", *arguments, **options).stdout


@needs("zip")
@pytest.mark.parametrize("options", [[], ["-0"], ["-fz"], ["-fd"], ["-Z", "bzip2"], ["-X"]])
def test_info_zip_keeps_modes_links_and_empty_directories(tree, options):
    (tree / "empty").mkdir()
    # Debian's zip 3.0-13 refuses to store a link together with data descriptors.
    if "-fd" not in options:
        (tree / "link").symlink_to("doc/読む.txt")
    run("zip", "-ry", *options, "../a.zip", ".", cwd=tree)
    assert snapshot(tree.parent / "a.zip") == snapshot(tree)


@needs("zip")
def test_info_zip_writing_to_a_pipe(tree):
    (tree.parent / "a.zip").write_bytes(run("zip", "-r", "-", ".", cwd=tree).stdout)
    assert snapshot(tree.parent / "a.zip") == snapshot(tree)


@needs("zip")
def test_info_zip_with_cp932_names(tmp_path):
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree" / os.fsdecode("表示.txt".encode("cp932"))).write_bytes(b"abc")
    run("zip", "-r", "../a.zip", ".", cwd=tmp_path / "tree", env={"LC_ALL": "C"})
    refused = i18npath("manifest", tmp_path / "a.zip", check=False)
    assert (refused.returncode, refused.stdout) == (1, b"")
    assert b"--name-charset" in refused.stderr
    done = i18npath("manifest", "--name-charset", "CP932", tmp_path / "a.zip")
    assert done.stdout.decode() == "a9993e364706816aba3e25717850c26c9cd0d89d  表示.txt\n"


@needs("zip")
def test_an_encrypted_zip_can_be_checked_but_has_no_manifest(tree):
    (tree / "aux.c").touch()
    run("zip", "-r", "-P", "word", "../a.zip", ".", cwd=tree)
    done = i18npath("check", "--json", "--charset", "UTF-8", tree.parent / "a.zip", check=False)
    assert [p["paths"] for p in json.loads(done.stdout)["problems"]] == [["aux.c"]]
    done = i18npath("manifest", tree.parent / "a.zip", check=False)
    assert (done.returncode, done.stderr.count(b"unsupported-zip")) == (2, 1)


@needs("zip")
def test_a_split_zip_is_refused(tree):
    (tree / "large").write_bytes(bytes(200_000))
    run("zip", "-r0", "-s", "64k", "../a.zip", ".", cwd=tree)
    done = i18npath("check", tree.parent / "a.zip", check=False)
    assert (done.returncode, b"split" in done.stderr) == (2, True)


@needs("git")
def test_git_archive_has_the_id_of_its_revision(tree):
    (tree / ".mt-attrs").unlink()
    (tree / "link").symlink_to("run")
    for command in ("init", "add .", "commit -m one", "archive -o ../a.zip HEAD"):
        run("git", *command.split(), cwd=tree)
    expected = snapshot("--git", "HEAD", cwd=tree)
    assert snapshot("--strict", tree.parent / "a.zip") == expected == snapshot(tree)


@needs("jar")
def test_jar_has_the_manifest_of_its_tree(tree):
    run("jar", "cfM", "../a.jar", ".", cwd=tree)
    expected = i18npath("manifest", tree).stdout
    assert i18npath("manifest", "--strict", tree.parent / "a.jar").stdout == expected
    assert i18npath("check", "--target", "widget", tree.parent / "a.jar").stdout == b""
