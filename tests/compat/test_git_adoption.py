"""A legacy repository gets its first rules, and meets its own past."""

import os
import re

import pytest

from i18npath.cli import main
from tests.compat.git_work import Work, stanza
from tests.guides import follow_guide
from tests.programs import needs

pytestmark = needs("git")

BODY = "".join(f"// 日本語 {number}\r\n" for number in range(8))
RULES = stanza("*.txt", "CP932", lineend="CRLF")
LEGACY = {
    "UTF-8-BOM": ("int a;\n", "utf-8-sig"),
    "UTF-16BE-BOM": ("\ufeffé\n", "utf-16-be"),
    "UTF-16LE": ("int a;\n", "utf-16-le"),
    "CP1252": ("café\n", "cp1252"),
    "GBK": ("路\n", "gbk"),  # These bytes are valid UTF-8 too, for a character that GBK has.
    "ISO-2022-JP": ("日本語\n", "iso2022_jp"),
    "IBM037": ("[é]", "cp037"),
}


def sjis(text):
    return text.encode("cp932")


def internal(text):
    return text.replace("\r\n", "\n").encode()


def test_adoption_changes_no_byte_in_any_charset_and_neither_does_a_clone(tmp_path):
    files = {name: text.encode(codec) for name, (text, codec) in LEGACY.items()}
    work = Work.plain(tmp_path / "one", files)
    work.write({".mt-attrs": "".join(stanza(name, name) for name in files)})
    said = work.ours("install").stderr.decode()
    assert said.startswith("warning[stored-unconverted]: 7 files")
    assert said.count("\n") == 2
    assert work.status().count(" M ") == len(files)
    work.commit({})
    work.git("clone", ".", tmp_path / "two")
    clone = Work(tmp_path / "two")
    clone.ours("install")
    for name, (text, _codec) in LEGACY.items():
        assert work.blob(name) == text.removeprefix("\ufeff").encode()
        assert work.read(name) == clone.read(name) == files[name]
    assert work.status() == clone.status() == ""


def test_guide_s_example_runs_as_shown(tmp_path):
    follow_guide("docs/reference/git.md", tmp_path)


def test_install_cuts_a_long_list_short_and_sync_gives_it_whole(tmp_path, monkeypatch, capsys):
    work = Work.plain(tmp_path, {".mt-attrs": RULES} | {f"{n}.txt": b"\x81" for n in range(20)})
    monkeypatch.chdir(work.root)
    for command, count in (("install", 4), ("sync", 20)):
        assert main(["git", command]) == 0
        assert capsys.readouterr().err.count("[undecodable-content]") == count
    assert work.status() == ""


@pytest.fixture(scope="module")
def adopted(tmp_path_factory):
    """`old` forks before adoption, and edits the end of the file. `main` later edits its start."""
    work = Work.plain(tmp_path_factory.mktemp("adopted"), {"a.txt": sjis(BODY)})
    work.branch("old", {"a.txt": sjis(BODY + "終り\r\n"), "new.txt": sjis("新\r\n")})
    work.branch("older", {"new.txt": sjis("新\r\n続\r\n")}, "old")
    work.write({".mt-attrs": RULES})
    work.ours("install")
    work.commit({})
    work.commit({"a.txt": sjis("始め\r\n" + BODY)})
    return work


@pytest.fixture
def work(adopted, tmp_path):
    return adopted.copy(tmp_path / "work")


@pytest.mark.parametrize(
    "commands",
    [
        ["merge old"],
        ["cherry-pick old"],
        ["rebase main old"],
        ["switch old", "merge main"],
        ["rebase old"],
        ["rebase --apply main old"],
    ],
    ids=", ".join,
)
def test_branch_from_before_adoption_joins_in(work, commands):
    for command in commands:
        work.git(*command.split())
    merged = "始め\r\n" + BODY + "終り\r\n"
    assert (work.blob("a.txt"), work.read("a.txt")) == (internal(merged), sjis(merged))
    assert (work.blob("new.txt"), work.read("new.txt")) == ("新\n".encode(), sjis("新\r\n"))
    assert work.status() == ""


def test_each_rebased_commit_is_converted_and_keeps_its_author_message_and_notes(work):
    described = ("log", "-2", "--format=%an %ad %s")
    before = work.git(*described, "older").stdout
    work.git("notes", "add", "-m", "reviewed", "older")
    work.git("-c", "notes.rewriteRef=refs/notes/commits", "rebase", "main", "older")
    assert work.git("notes", "show").stdout == b"reviewed\n"
    assert work.git(*described).stdout == before
    assert [work.blob("new.txt", rev).decode() for rev in ("HEAD^", "HEAD")] == ["新\n", "新\n続\n"]
    assert (work.git("branch", "--show-current").stdout, work.status()) == (b"older\n", "")


def test_branch_below_the_rebased_one_follows_it(work):
    work.git("rebase", "--update-refs", "main", "older")
    assert work.git("rev-parse", "old").stdout == work.git("rev-parse", "older^").stdout
    assert work.blob("new.txt", "old") == "新\n".encode()


def test_patches_in_the_old_charset_do_not_leave_a_file_in_two(tmp_path):
    lines = ["привет\n", *"1\n2\n3\n4\n", "мир\n", "окно\n"]
    first, second, last = ("".join(lines[:end]) for end in (-2, -1, None))
    work = Work.plain(tmp_path, {"a.txt": first.encode("cp1251")})
    work.branch("old", {"a.txt": second.encode("cp1251")})
    work.branch("older", {"a.txt": last.encode("cp1251")}, "old")
    work.write({".mt-attrs": stanza("*.txt", "CP1251")})
    work.ours("install")
    work.commit({})
    work.git("apply", input=work.git("diff", "main...older").stdout)
    assert work.read("a.txt") == last.encode("cp1251")
    work.git("restore", "a.txt")
    work.git("am", input=work.git("format-patch", "--stdout", "main..older").stdout)
    assert [work.blob("a.txt", rev).decode() for rev in ("HEAD^", "HEAD")] == [second, last]
    assert (work.read("a.txt"), work.status()) == (last.encode("cp1251"), "")


def test_aborted_merge_does_not_have_other_people_s_commits_written_again(work, tmp_path):
    work.git("merge", "--no-commit", "old")
    assert work.git("commit", "-m", "", check=False).returncode
    work.git("merge", "--abort")
    work.git("clone", ".", tmp_path / "theirs")
    theirs = Work(tmp_path / "theirs")
    theirs.commit({"raw.txt": sjis("生\r\n")})
    work.git("pull", theirs.root)
    assert work.git("rev-parse", "HEAD").stdout == theirs.git("rev-parse", "HEAD").stdout


@pytest.mark.parametrize(
    "commands",
    [
        ["add -A", "rebase --autostash old"],
        ["add -A", "merge --autostash old"],
        ["stash -u", "merge old", "stash pop"],
    ],
    ids=", ".join,
)
def test_stashed_adoption_comes_back_onto_newer_legacy_text(tmp_path, commands):
    work = Work.plain(tmp_path, {"a.txt": "привет\n1\n2\n".encode("cp1251")})
    text = "привет\n1\n2\nмир\n"
    work.branch("old", {"a.txt": text.encode("cp1251")})
    work.write({".mt-attrs": stanza("*.txt", "CP1251")})
    work.ours("install")
    for command in commands:
        work.git(*command.split())
    assert work.read("a.txt") == text.encode("cp1251")
    work.ours("sync")
    work.commit({})
    assert (work.blob("a.txt"), work.status()) == (text.encode(), "")


@pytest.mark.parametrize("command", ["merge --no-ff old", "switch -m old"])
def test_edit_outlasts_a_merge_before_the_adoption_is_committed(tmp_path, command):
    texts = {"a.txt": "привет\n1\n2\n", "b.txt": "окно\n1\n2\n"}
    work = Work.plain(tmp_path, {name: text.encode("cp1251") for name, text in texts.items()})
    work.branch("old", {name: f"{text}мир\n".encode("cp1251") for name, text in texts.items()})
    work.write({".mt-attrs": stanza("*.txt", "CP1251")})
    work.ours("install")
    work.write({"a.txt": f"меню\n{texts['a.txt']}".encode("cp1251")})
    work.git(*command.split(), check=False)
    assert work.read("a.txt").decode("cp1251").startswith(f"меню\n{texts['a.txt']}")
    assert work.read("b.txt").decode("cp1251").startswith(texts["b.txt"])


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script")
def test_signed_merge_is_left_as_it_is_with_a_warning(work):
    lines = (
        "cat >/dev/null; echo '\n[GNUPG:] SIG_CREATED ' >&2; echo '-----BEGIN PGP SIGNATURE-----'"
    )
    work.write({".git/sign": f"#!/bin/sh\n{lines}\n"})
    (work.root / ".git/sign").chmod(0o755)
    said = work.git("-c", "gpg.program=.git/sign", "merge", "-S", "--no-edit", "old").stderr
    assert b"warning[stored-not-utf8]: new.txt" in said
    assert b"\ngpgsig " in work.git("cat-file", "commit", "HEAD").stdout
    assert (work.blob("new.txt"), work.status()) == (sjis("新\r\n"), "")


def test_fix_picked_back_to_a_branch_without_rules_stays_in_its_charset(work):
    work.git("switch", "old")
    work.git("cherry-pick", "main")
    assert work.blob("a.txt") == work.read("a.txt") == sjis("始め\r\n" + BODY + "終り\r\n")


def test_fix_that_the_old_branch_s_charset_cannot_hold_is_refused_whole(work):
    work.write({"a.txt": "—\r\n" + BODY})
    work.ours("sync", "--from", "UTF-8", "a.txt")
    work.commit({})
    work.git("switch", "old")
    assert "error[unencodable-content]: a.txt:1" in work.refused("cherry-pick", "main")
    assert (work.read("a.txt"), work.status()) == (sjis(BODY + "終り\r\n"), "")


def test_edit_carried_to_a_branch_without_rules_is_merged_as_text(work):
    work.write({"a.txt": sjis("始め\r\n" + BODY.replace("4", "四"))})
    work.git("switch", "-m", "old")
    assert work.read("a.txt") == sjis(BODY.replace("4", "四") + "終り\r\n")


def test_pull_of_the_first_rules_merges_with_local_commits(work, tmp_path):
    work.git("branch", "shared", "main~2")
    work.git("clone", "--single-branch", "-b", "shared", ".", tmp_path / "clone")
    clone = Work(tmp_path / "clone")
    clone.ours("install")
    clone.commit({"a.txt": sjis(BODY + "終り\r\n")})
    work.git("branch", "-f", "shared", "main")
    clone.git("pull", "--no-rebase", "--no-edit")
    assert clone.blob("a.txt") == internal("始め\r\n" + BODY + "終り\r\n")


def test_blame_reaches_past_the_adopting_commit(adopted, work):
    first, last = adopted.git("rev-parse", "main~2", "main").stdout.split()
    lines = adopted.git("blame", "-l", "--root", "a.txt").stdout.splitlines()
    assert [line.split()[0] for line in lines] == [last] + [first] * 8
    unaided = ("-c", "diff.default.textconv=cat", "blame", "--ignore-revs-file=")
    exact = adopted.git(*unaided, "-l", "--root", "HEAD", "--", "a.txt").stdout
    assert [line.split()[0] for line in exact.splitlines()] == [last] + [first] * 8
    os.rename(work.root, work.root.with_name("moved"))
    Work(work.root.with_name("moved")).git("blame", "a.txt")


def test_old_file_that_a_merge_moves_is_read_in_the_charset_of_its_old_place(tmp_path):
    rules = stanza("koi/*", "KOI8-R") + stanza("win/*", "CP1251")
    work = Work.plain(tmp_path, {"koi/a": "a\n"})
    work.branch("old", {"koi/b": "мир\n".encode("koi8-r")})
    work.git("mv", "koi", "win")
    work.commit({".mt-attrs": rules})
    work.ours("install")
    work.git("-c", "merge.directoryRenames=true", "merge", "--no-edit", "old")
    assert (work.blob("win/b").decode(), work.read("win/b").decode("cp1251")) == ("мир\n",) * 2


def test_move_picked_back_reads_the_old_file_in_the_charset_of_its_old_place(tmp_path):
    text = "привет мир\n" + "".join(f"call({n}, argument);\n" for n in range(20))
    work = Work.plain(tmp_path, {"a.koi": text.encode("koi8-r")})
    work.branch("old", {"a.koi": (text + "окно\n").encode("koi8-r")})
    work.write({".mt-attrs": stanza("*.koi", "KOI8-R") + stanza("*.win", "CP1251")})
    work.ours("install")
    work.commit({})
    work.git("rm", "a.koi")
    work.commit({"a.win": text.replace("(9", "(девять").encode("cp1251")})
    work.git("switch", "old")
    work.git("cherry-pick", "main")
    assert work.blob("a.win").decode() == text.replace("(9", "(девять") + "окно\n"


def test_old_file_s_mark_is_not_text_in_the_place_that_it_has_moved_to(tmp_path):
    text = "".join(f"строка {number}\n" for number in range(20))
    work = Work.plain(tmp_path, {"a.bom": text.encode("utf-8-sig")})
    work.branch("old", {"a.bom": (text + "конец\n").encode("utf-8-sig")})
    work.write({".mt-attrs": stanza("*.bom", "UTF-8-BOM") + stanza("*.win", "CP1251")})
    work.ours("install")
    work.commit({})
    work.git("rm", "a.bom")
    work.commit({"a.win": ("начало\n" + text).encode("cp1251")})
    work.git("merge", "old")
    assert work.read("a.win") == f"начало\n{text}конец\n".encode("cp1251")


def test_old_file_s_mark_is_not_doubled_by_a_later_rule_that_writes_its_own(tmp_path):
    work = Work.plain(tmp_path, {"a.txt": "один\n".encode("utf-8-sig")})
    work.branch("old", {"new.txt": "два\n".encode("utf-8-sig")})
    for charset in ("UTF-8-BOM", "UTF-16LE-BOM"):
        work.write({".mt-attrs": stanza("*.txt", charset)})
        work.ours("install")
        work.commit({})
    work.git("merge", "old")
    assert work.blob("new.txt").decode() == "два\n"
    assert (work.read("new.txt"), work.status()) == ("\ufeffдва\n".encode("utf-16-le"), "")


def test_old_file_s_mark_is_not_text_under_a_later_rule_that_has_none(tmp_path):
    work = Work.plain(tmp_path, {"a.txt": "один\n\n".encode("utf-8-sig")})
    texts = {"a.txt": "один\n\nдва\n", "new.txt": "три\n"}
    work.branch("old", {name: text.encode("utf-8-sig") for name, text in texts.items()})
    for charset in ("UTF-8-BOM", "CP1251"):
        work.write({".mt-attrs": stanza("*.txt", charset)})
        work.ours("install")
        work.commit({})
    work.commit({"a.txt": "ноль\nодин\n\n".encode("cp1251")})
    work.git("switch", "old")
    work.git("merge", "main")
    assert work.blob("a.txt").decode() == "ноль\nодин\n\nдва\n"
    assert work.read("new.txt") == "три\n".encode("cp1251")


def test_old_file_s_mark_is_not_written_as_text_of_utf16(tmp_path):
    work = Work.plain(tmp_path, {"a.txt": "один\n".encode("utf-8-sig")})
    work.branch("old", {"new.txt": "два\n".encode("utf-8-sig")})
    for charset in ("UTF-8-BOM", "UTF-16LE"):
        work.write({".mt-attrs": stanza("*.txt", charset)})
        work.ours("install")
        work.commit({})
    work.git("merge", "old")
    assert (work.read("new.txt"), work.status()) == ("два\n".encode("utf-16-le"), "")
    work.git("reset", "--hard", "old")
    assert work.read("a.txt") == "один\n".encode("utf-8-sig")


@pytest.fixture
def recoded(tmp_path):
    """The rule has changed from CP866 to CP1251 since adoption, and `old` is from before both."""
    work = Work.plain(tmp_path, {"a.txt": "привет мир\n".encode("cp866")})
    work.git("branch", "old")
    work.write({".mt-attrs": stanza("*.txt", "CP866")})
    work.ours("install")
    work.commit({})
    work.write({".mt-attrs": stanza("*.txt", "CP1251")})
    work.ours("sync")
    work.commit({})
    return work


def test_new_file_from_an_old_branch_may_be_in_the_charset_of_that_time(recoded):
    recoded.git("switch", "old")
    recoded.write({"new.txt": "строка меню\n".encode("cp866")})
    recoded.git("switch", "main")
    assert "866" in recoded.refused("add", "new.txt")


def test_edit_carried_to_an_old_branch_takes_the_charset_of_that_time(recoded):
    recoded.write({"a.txt": "привет мир\nокно\n".encode("cp1251")})
    recoded.git("switch", "-m", "old")
    recoded.commit({})
    assert recoded.blob("a.txt") == recoded.read("a.txt") == "привет мир\nокно\n".encode("cp866")


def test_edit_carried_from_an_old_branch_takes_the_charset_of_its_rule(recoded):
    recoded.git("switch", "old")
    recoded.write({"a.txt": "привет мир\nокно\n".encode("cp866")})
    recoded.git("switch", "-m", "main")
    recoded.commit({})
    assert recoded.read("a.txt").decode("cp1251") == recoded.blob("a.txt").decode()
    assert recoded.blob("a.txt").decode() == "привет мир\nокно\n"


def test_carried_edit_that_the_old_charset_cannot_hold_stays_whole(recoded):
    recoded.write({"a.txt": "привет мир\n«окно»\n".encode("cp1251")})
    assert b"warning[written-as-utf8]: a.txt:2" in recoded.git("switch", "-m", "old").stderr
    assert recoded.read("a.txt").decode() == "привет мир\n«окно»\n"


def test_file_that_git_has_written_anew_is_no_longer_in_doubt(recoded):
    recoded.git("switch", "--detach", "main^")
    recoded.write({"a.txt": "привет мир\nокно\n".encode("cp866")})
    recoded.git("switch", "main")
    recoded.git("reset", "--hard")
    recoded.commit({"a.txt": "привет мир\nменю\n".encode("cp1251")})
    assert recoded.blob("a.txt").decode() == "привет мир\nменю\n"


@pytest.mark.parametrize("is_committed", [False, True], ids=["switch -m", "cherry-pick"])
def test_conflict_on_an_old_branch_has_one_mark_at_its_start(tmp_path, is_committed):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    work = Work.plain(tmp_path, {"a.c": saved("один\n"), "b.c": saved("три\n")})
    work.git("branch", "old")
    work.write({".mt-attrs": stanza("*.c", "UTF-8-BOM", lineend="CRLF")})
    work.ours("install")
    work.commit({"a.c": saved("ноль\nодин\n")})
    work.write({"a.c": saved("два\nноль\nодин\n"), "b.c": saved("три\nпять\n")})
    if is_committed:
        work.commit({})
        work.git("switch", "old")
    work.git(*(["cherry-pick", "main"] if is_committed else ["switch", "-m", "old"]), check=False)
    unlabelled = re.sub(rb"([<>]{7}) [^\r\n]*", rb"\1", work.read("a.c"))
    assert unlabelled == saved("<<<<<<<\n=======\nдва\nноль\n>>>>>>>\nодин\n")
    assert work.read("b.c") == saved("три\nпять\n")
    assert work.blob("b.c", "") in (saved("три\n"), saved("три\nпять\n"))  # By git's version.


def test_fix_picked_back_to_a_utf16_file_is_merged_as_text_with_a_warning(tmp_path):
    work = Work.plain(tmp_path, {"a.rc": "é\n\n\nend\n".encode("utf-16")})
    work.branch("old", {"a.rc": "é\n\n\nold\n".encode("utf-16")})
    work.commit({".mt-attrs": stanza("*.rc", "UTF-16"), "a.rc": "é\n\n\nend\n"})
    work.commit({"a.rc": "è\n\n\nend\n"})
    work.git("switch", "old")
    work.ours("install")
    assert work.git("cherry-pick", "main").stderr.count(b"[merged-as-utf8]: a.rc") == 1
    assert work.read("a.rc").decode() == "è\n\n\nold\n"


def test_a_side_of_a_merge_does_not_make_an_unconverted_file_look_edited(tmp_path):
    work = Work.plain(tmp_path, {".mt-attrs": RULES})
    work.branch("raw", {"a.txt": sjis(BODY)})
    work.branch("converted", {"a.txt": internal(BODY), "b": "b\n"})
    work.ours("install")
    work.git("switch", "raw")
    # Git reads a file again whenever it is as new as the index.
    later = os.stat(tmp_path / "a.txt").st_mtime + 60
    os.utime(tmp_path / "a.txt", (later, later))
    assert work.status() == ""
    work.git("cherry-pick", "converted")
    assert (work.read("a.txt"), work.blob("a.txt")) == (sjis(BODY), internal(BODY))
