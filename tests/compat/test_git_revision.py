"""Revisions and the index, as real git holds them."""

import hashlib
import os

import pytest

from i18npath.charsets import Environment
from i18npath.pipeline import Kind, build_manifest
from i18npath.vcs import GitRevision, work_tree_differences
from i18npath.vcs._git._running import run_git
from i18npath.vcs._git_revision import staged_paths, tree_entries
from tests.compat.git_work import Work
from tests.programs import needs, run
from tests.trees import codes, refusal

pytestmark = needs("git")

BIG = bytes(range(256)) * 10_000
PATHS = [b"big", b"d/caf\xe9", b"link", b"module/", b"run"]


@pytest.fixture
def work(tmp_path):
    work = Work.plain(tmp_path / "work", {"big": BIG})
    id = work.git("hash-object", "-w", "--stdin", input=b"big").stdout.strip()
    modes = {b"d/caf\xe9": b"100644", b"link": b"120000", b"module": b"160000", b"run": b"100755"}
    entries = b"".join(b"%b %b\t%b\0" % (mode, id, path) for path, mode in modes.items())
    work.git("update-index", "-z", "--index-info", input=entries)
    work.git("commit", "-m", "kinds")
    return work


def test_entries_have_git_s_kinds_and_modes(work):
    with GitRevision("HEAD", work.root) as source:
        found = {entry.name: (entry.kind, entry.executable) for entry in source.entries()}
    assert found == {
        b"big": (Kind.FILE, False),
        b"d": (Kind.DIRECTORY, False),
        b"d/caf\xe9": (Kind.FILE, False),
        b"link": (Kind.LINK, False),
        b"module": (Kind.DIRECTORY, False),
        b"run": (Kind.FILE, True),
    }


def test_blobs_can_be_read_in_part_again_and_side_by_side(work):
    with GitRevision("HEAD", work.root) as source:
        big, *_others, small = source.entries()
        for size in (1, len(BIG) - 20_000, len(BIG)):
            with big.open() as one, small.open() as other:
                assert (one.read(size), other.read()) == (BIG[:size], b"big")


def test_manifest_holds_the_sha1_of_each_blob(work):
    with GitRevision("HEAD^", work.root) as source:
        text = build_manifest(source, internal=True).manifest.dump("classic")
    assert text == f"{hashlib.sha1(BIG).hexdigest()}  big\n".encode()


def test_paths_are_from_the_root_wherever_they_are_asked_for(work, tmp_path, monkeypatch):
    (work.root / "below").mkdir()
    run("git", "clone", "-q", "--bare", work.root, tmp_path / "bare")
    for rev, place in (("HEAD", work.root / "below"), ("main", tmp_path / "bare")):
        paths = [path for _mode, _id, path in tree_entries(rev, place)]
        assert paths == [path.rstrip(b"/") for path in PATHS]
    assert staged_paths(work.root / "below") == PATHS
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "other"))
    work.git("read-tree", "HEAD^")
    assert staged_paths(work.root) == [b"big"]


@pytest.mark.parametrize("rev", ["nope", "--all", "", "HEAD:big", "HEAD^..HEAD", "^HEAD", "a\0"])
def test_what_names_no_tree_is_refused(work, rev):
    assert codes(refusal(GitRevision, rev, work.root)) == ["unknown-revision"]


def test_missing_blob_is_named(work):
    id = work.git("rev-parse", "HEAD:big").stdout.decode().strip()
    place = work.root / ".git/objects" / id[:2] / id[2:]
    place.chmod(0o644)
    place.unlink()
    with GitRevision("HEAD^", work.root) as source:
        (problem,) = refusal(build_manifest, source, internal=True)
    assert (problem.code, id in problem.message) == ("unreadable-blob", True)


def test_git_s_failures_become_ours(work, tmp_path, monkeypatch):
    assert codes(refusal(run_git, "add", "absent", repository=work.root)) == ["git-failed"]
    assert codes(refusal(staged_paths, tmp_path / "absent")) == ["not-a-repository"]
    monkeypatch.setenv("PATH", os.devnull + "-absent")
    assert codes(refusal(staged_paths, work.root)) == ["git-missing"]


def test_each_reason_for_another_id_than_the_work_tree_s_is_named(tmp_path):
    def reasons():
        found = work_tree_differences("HEAD", Environment(), tmp_path)
        return [(problem.code, *problem.paths) for problem in found]

    work = Work.plain(tmp_path, {"crlf.c": "a\r\n", "lf.c": "a\n", "binary": "\0\r\n"})
    assert reasons() == []
    Work.plain(tmp_path / "module", {".mt-attrs": ""})
    work.commit({".gitattributes": "* text=auto\n"})
    work.git("sparse-checkout", "set", "--no-cone", "/*", "!/lf.c")
    code = "differs-from-work-tree"
    assert reasons() == [(code, "crlf.c"), (code, "module"), (code,)]
