"""Git removes a file before it asks for the new one, so writing must never fail for a text."""

import pytest

from tests.compat.git_work import Work, stanza
from tests.programs import needs

pytestmark = needs("git")


def sjis(text):
    return text.encode("cp932")


@pytest.fixture(scope="module")
def branched(tmp_path_factory):
    """CP932 has neither the `é` of a branch's name and subject, nor the dash of `dash`."""
    files = {".mt-attrs": stanza("*.txt", "CP932"), "a.txt": "元\n"}
    work = Work.plain(tmp_path_factory.mktemp("branched"), files)
    work.git("switch", "-qc", "café")
    work.write({"a.txt": "甲\n"})
    work.git("commit", "-am", "Fix café menu")
    work.git("switch", "main")
    work.commit({"a.txt": "乙\n"})
    work.branch("dash", {"a.txt": "乙\n—\n"})
    work.branch("raw", {"a.txt": sjis("丙\n")})
    work.ours("install")
    return work


@pytest.fixture
def work(branched, tmp_path):
    return branched.copy(tmp_path / "work")


@pytest.mark.parametrize(
    ("command", "codec"),
    [("rebase main café", "utf-8"), ("merge café", "cp932"), ("cherry-pick café", "utf-8")],
)
def test_conflict_with_a_label_that_the_charset_lacks_is_an_ordinary_one(work, command, codec):
    done = work.git(*command.split(), check=False)
    assert (done.returncode, done.stderr.count(b"[written-as-utf8]")) == (1, 1)
    assert "'é' (U+00E9)" in done.stderr.decode()
    assert "乙\n=======\n甲\n" in work.read("a.txt").decode()
    work.write({"a.txt": "甲乙\n".encode(codec)})
    work.git("add", "a.txt")
    work.git("-c", "core.editor=:", command.split()[0], "--continue")
    assert (work.blob("a.txt"), work.read("a.txt")) == ("甲乙\n".encode(), sjis("甲乙\n"))
    assert work.status() == ""


def test_edit_carried_by_a_switch_is_in_the_conflict(work):
    work.write({"a.txt": sjis("丁\n")})
    work.git("switch", "-m", "café", check=False)
    assert "甲\n=======\n丁\n" in work.read("a.txt").decode()


def test_text_that_the_charset_lacks_stays_utf8_until_it_fits(work):
    assert b"(U+2014)" in work.git("pull", ".", "dash").stderr
    assert (work.read("a.txt"), work.status()) == ("乙\n—\n".encode(), "")
    work.commit({"a.txt": "乙\n—\n続\n"})
    assert work.read("a.txt") == work.blob("a.txt") == "乙\n—\n続\n".encode()
    work.commit({"a.txt": "乙\n続\n"})
    assert (work.read("a.txt"), work.status()) == (sjis("乙\n続\n"), "")
    work.write({"a.txt": "乙\n又\n"})
    assert "may have been written in UTF-8" in work.refused("add", "a.txt")


def test_blob_that_is_not_utf8_is_written_as_it_is_and_converted_when_edited(work):
    assert b"[stored-unconverted]: a.txt" in work.git("switch", "raw").stderr
    work.write({"a.txt": sjis("丙\n")})
    assert work.status() == ""
    work.commit({"a.txt": sjis("丙\n続\n")})
    assert work.blob("a.txt") == "丙\n続\n".encode()


def test_utf8_line_in_a_legacy_file_is_refused_by_its_number(work):
    work.write({"a.txt": sjis("乙\n") + "設定\n".encode()})
    assert "a.txt:2: line 2 is UTF-8" in work.refused("add", "a.txt")


def test_file_left_as_utf8_can_be_moved(work):
    work.git("switch", "dash")
    (work.root / "a.txt").rename(work.root / "b.txt")
    work.git("add", "b.txt")
    assert work.blob("b.txt", "") == "乙\n—\n".encode()


def test_file_is_written_even_if_our_record_is_damaged(work):
    work.write({".git/i18npath/state.json": "{"})
    (work.root / "a.txt").unlink()
    assert b"warning[bad-git-state]" in work.git("checkout-index", "a.txt").stderr
    assert work.read("a.txt") == "乙\n".encode()
