"""`.mt-attrs` changes under the files. Any bytes read as KOI8-R or CP1251, so no error helps."""

import re

import pytest

from tests.compat.git_work import JAPANESE, RUSSIAN, Work, stanza
from tests.programs import needs

pytestmark = needs("git")

OLD, NEW = stanza("*.txt", "KOI8-R"), stanza("*.txt", "CP1251")
EDITED = RUSSIAN + "ещё одна\n"


@pytest.fixture
def work(tmp_path):
    """On `main`, in KOI8-R. The branch `new` changes only the rules, and then another file."""
    work = Work.plain(tmp_path / "work", {".mt-attrs": OLD, "a.txt": RUSSIAN, "b.txt": "бэ\n"})
    work.branch("new", {".mt-attrs": NEW})
    work.branch("newer", {"b.txt": "вэ\n"}, "new")
    work.branch("topic", {"c.txt": "цэ\n"})
    work.ours("install")
    return work


@pytest.mark.parametrize(
    "commands",
    [
        ["switch new"],
        ["checkout --detach new"],
        ["checkout new -- .mt-attrs"],
        ["merge new"],
        ["switch topic", "merge new"],
        ["rebase newer"],
        ["switch topic", "rebase newer"],
        ["switch topic", "rebase --apply newer"],
        ["switch topic", "cherry-pick new newer"],
    ],
    ids=", ".join,
)
def test_hooks_reconvert_the_files(work, commands):
    for command in commands:
        work.git(*command.split())
    assert work.read("a.txt") == RUSSIAN.encode("cp1251")
    assert work.status() == ("M  .mt-attrs\n" if "-- " in commands[0] else "")
    work.git("add", "--renormalize", ".")
    assert work.blob("a.txt", "") == RUSSIAN.encode()


def test_rebase_replays_commits_on_both_sides_of_a_change(work):
    work.git("rebase", "topic", "newer")
    assert (work.read("b.txt"), work.read("c.txt")) == tuple(
        text.encode("cp1251") for text in ("вэ\n", "цэ\n")
    )
    assert work.status() == ""


@pytest.mark.parametrize("how", ["reset", "hand edit"])
def test_change_without_a_hook_refuses_edits_until_it_is_applied(work, how):
    work.git("reset", "--hard", "newer") if how == "reset" else work.write({".mt-attrs": NEW})
    work.git("add", "--renormalize", ".")
    assert work.blob("a.txt", "") == RUSSIAN.encode()

    work.write({"a.txt": EDITED.encode("koi8-r")})
    assert "error[rules-not-applied]: a.txt" in work.refused("add", "a.txt")
    assert b"warning[written-under-other-rules]: a.txt" in work.ours("sync").stderr
    assert work.read("a.txt") == EDITED.encode("koi8-r")
    assert work.read("b.txt") == work.blob("b.txt", "").decode().encode("cp1251")
    assert "sync --from KOI8-R" in work.refused("commit", "-am", "edit")

    work.ours("sync", "--from", "KOI8-R", "a.txt")
    work.git("add", "a.txt")
    assert (work.read("a.txt"), work.blob("a.txt", "")) == (
        EDITED.encode("cp1251"),
        EDITED.encode(),
    )


def test_untracked_and_ignored_files_carried_through_a_switch_are_refused(work):
    work.write({".gitignore": "i.txt\n"} | dict.fromkeys(["u.txt", "i.txt"], "да".encode("koi8-r")))
    said = work.git("switch", "new").stderr
    assert (b"u.txt" in said, b"i.txt" in said) == (True, False)
    for name in ("u.txt", "i.txt"):
        assert "written-under-other-rules" in work.refused("add", "-f", name)
    work.git("add", "--intent-to-add", "u.txt")
    work.git("mv", "u.txt", "v.txt")
    assert "written-under-other-rules" in work.refused("add", "v.txt")


def test_accept_corrects_a_wrong_charset_and_keeps_the_bytes(work):
    work.write({".mt-attrs": NEW})
    work.ours("sync", "--accept", "a.txt")
    work.git("add", "a.txt")
    assert work.read("a.txt") == RUSSIAN.encode("koi8-r")
    assert work.blob("a.txt", "") == RUSSIAN.encode("koi8-r").decode("cp1251").encode()


def test_from_never_converts_a_file_twice(work):
    work.write({"a.txt": EDITED.encode("koi8-r")})
    work.git("switch", "new")
    for left in ([b"b.txt"], [b"a.txt", b"b.txt"]):
        said = work.ours("sync", "--from", "KOI8-R", "a.txt", "b.txt").stderr
        assert re.findall(rb"warning\[already-converted\]: (.*?):", said) == left
    work.commit({})
    assert (work.blob("a.txt"), work.blob("b.txt")) == (EDITED.encode(), "бэ\n".encode())


def test_from_corrects_a_mistaken_accept(work):
    work.write({".mt-attrs": NEW})
    work.ours("sync", "--accept", "a.txt")
    work.git("add", "a.txt")
    work.ours("sync", "--from", "KOI8-R", "a.txt")
    work.git("add", "a.txt")
    assert (work.read("a.txt"), work.blob("a.txt", "")) == (
        RUSSIAN.encode("cp1251"),
        RUSSIAN.encode(),
    )


def test_edited_file_stays_guarded_when_its_rule_is_dropped(work):
    work.write({"a.txt": EDITED.encode("koi8-r"), ".mt-attrs": ""})
    work.ours("sync")
    assert work.read("b.txt") == "бэ\n".encode()
    assert "written-under-other-rules" in work.refused("add", "a.txt")


def test_broken_mt_attrs_changes_nothing(work):
    work.write({".mt-attrs": f"<<<<<<< HEAD\n{OLD}=======\n{NEW}>>>>>>> new\n"})
    assert b".mt-attrs:" in work.ours("sync", check=False).stderr
    assert work.read("a.txt") == RUSSIAN.encode("koi8-r")
    work.write({"a.txt": EDITED.encode("koi8-r")})
    assert "]: .mt-attrs:" in work.refused("add", "a.txt")


def test_utf8_saved_over_a_legacy_file_is_refused(work):
    work.write({"a.txt": EDITED, "fresh.txt": "новый\n"})
    for name in ("a.txt", "fresh.txt"):
        assert "may have been written in UTF-8" in work.refused("add", name)


def test_linked_work_trees_keep_their_own_rules(work, tmp_path):
    work.git("worktree", "add", tmp_path / "linked", "new")
    linked = Work(tmp_path / "linked")
    for tree, codec in ((linked, "cp1251"), (work, "koi8-r")):
        assert (tree.read("a.txt"), tree.status()) == (RUSSIAN.encode(codec), "")
        tree.write({"a.txt": EDITED.encode(codec)})
        tree.git("add", "a.txt")
        assert tree.blob("a.txt", "") == EDITED.encode()


@pytest.mark.parametrize("name", ["a.txt", "-early.txt"])
def test_switch_brings_text_that_the_old_charset_lacks(tmp_path, name):
    work = Work.plain(tmp_path, {".mt-attrs": OLD, name: RUSSIAN})
    work.branch("new", {".mt-attrs": stanza("*.txt", "CP932"), name: JAPANESE})
    work.ours("install")
    work.git("switch", "new")
    assert (work.read(name), work.status()) == (JAPANESE.encode("cp932"), "")


def test_file_moved_to_other_rules_is_not_misread(tmp_path):
    rules = OLD + stanza("*.win", "CP1251")
    work = Work.installed(tmp_path, {".mt-attrs": rules, "a.txt": RUSSIAN, "b.txt": "старый\n"})
    work.git("mv", "a.txt", "a.win")
    work.git("add", "--renormalize", ".")
    work.git("commit", "-m", "move")
    assert (work.blob("a.win"), work.read("a.win")) == (RUSSIAN.encode(), RUSSIAN.encode("cp1251"))

    work.git("mv", "b.txt", "b.win")
    work.write({"b.win": "старый\nновый\n".encode("koi8-r")})
    assert "may have been written in KOI8-R" in work.refused("add", "b.win")
    work.git("reset")
    assert "may have been written in KOI8-R" in work.refused("add", "-A")


def test_edited_copy_under_other_rules_is_not_misread(tmp_path):
    rules = OLD + stanza("*.win", "CP1251")
    work = Work.installed(tmp_path, {".mt-attrs": rules, "a.txt": RUSSIAN})
    work.write({"copy.win": EDITED.encode("koi8-r"), "right.win": EDITED.encode("cp1251")})
    assert "may have been written in KOI8-R" in work.refused("add", "copy.win")
    work.git("add", "right.win")
    assert work.blob("right.win", "") == EDITED.encode()


@pytest.mark.parametrize("text", [RUSSIAN, EDITED], ids=["unchanged", "edited"])
def test_file_moved_out_of_the_rules_is_not_committed_as_it_is_on_disk(work, text):
    (work.root / "a.txt").unlink()
    work.write({"a.md": text.encode("koi8-r"), "other.md": RUSSIAN, "c.bin": bytes(range(256))})
    work.git("add", "-A")
    said = work.refused("commit", "--no-verify", "-m", "move")
    assert re.findall(r"error\[(.*)\]: (.*?):", said) == [("written-under-other-rules", "a.md")]
    work.ours("sync", "--from", "KOI8-R", "a.md")
    work.commit({})
    assert work.read("a.md") == work.blob("a.md") == text.encode()


def test_file_moved_while_mt_attrs_is_deleted_is_not_committed_as_it_is_on_disk(work):
    (work.root / "a.txt").rename(work.root / "a.md")
    (work.root / ".mt-attrs").unlink()
    work.git("add", "-A")
    assert "error[written-under-other-rules]: a.md" in work.refused("commit", "-m", "move")


def test_file_moved_out_of_the_rules_may_keep_its_bytes_on_request(work):
    work.git("mv", "a.txt", "a.raw")
    work.ours("sync", "--accept", "a.raw")
    work.commit({})
    assert work.read("a.raw") == work.blob("a.raw") == RUSSIAN.encode("koi8-r")


def test_file_that_bypassed_the_filter_cannot_be_committed(work):
    work.write({".mt-attrs": OLD + stanza("*.jp", "CP932"), "n.jp": JAPANESE.encode("cp932")})
    work.git("add", ".")
    assert "error[stored-not-utf8]: n.jp" in work.refused("commit", "--no-verify", "-m", "new")
    assert b"warning[stored-unconverted]: n.jp" in work.ours("sync").stderr
    work.git("commit", "-am", "new")
    assert (work.blob("n.jp"), work.status()) == (JAPANESE.encode(), "")


def test_iso_2022_that_bypassed_the_filter_is_refused_with_the_remedy(work):
    rules = OLD + stanza("*.jp", "ISO-2022-JP")
    work.write({".mt-attrs": rules, "n.jp": JAPANESE.encode("iso2022_jp")})
    work.git("add", ".")
    assert "sync --accept FILE`, then add it again" in work.refused("commit", "-m", "new")
    work.ours("sync", "--accept", "n.jp")
    work.commit({})
    assert (work.blob("n.jp"), work.status()) == (JAPANESE.encode(), "")


def test_legacy_history_can_be_converted_and_visited(tmp_path):
    legacy = RUSSIAN.encode("koi8-r")
    work = Work.plain(tmp_path, {"a.txt": legacy})
    work.write({".mt-attrs": OLD})
    work.ours("install")
    work.commit({})
    assert (work.blob("a.txt"), work.read("a.txt")) == (RUSSIAN.encode(), legacy)
    for rev in ("HEAD^", "main"):
        work.git("checkout", rev)
        assert (work.read("a.txt"), work.status()) == (legacy, "")


def test_locale_is_that_of_the_installation(tmp_path):
    work = Work.plain(tmp_path, {".mt-attrs": stanza("*.txt", None), "a.txt": RUSSIAN})
    work.ours("install", env={"LC_ALL": "ru_RU.KOI8-R"})
    work.write({"a.txt": EDITED.encode("koi8-r")})
    work.git("add", "a.txt", env={"LC_ALL": "ru_RU.CP1251"})
    assert work.blob("a.txt", "") == EDITED.encode()
    work.ours("install", "--charset", "CP866", "--lineend", "CRLF")
    assert work.read("a.txt") == EDITED.replace("\n", "\r\n").encode("cp866")


def test_interrupted_from_can_be_repeated(work, monkeypatch):
    from i18npath.cli import main
    from i18npath.vcs._applied import _rewriting

    def replace_first(place, *arguments, **options):
        if place.name != "a.txt":
            raise KeyboardInterrupt
        replace(place, *arguments, **options)

    replace = _rewriting.replace_file
    monkeypatch.setattr(_rewriting, "replace_file", replace_first)
    monkeypatch.chdir(work.root)
    work.write({".mt-attrs": NEW} | dict.fromkeys(["a.txt", "b.txt"], EDITED.encode("koi8-r")))
    command = ["sync", "--from", "KOI8-R", "a.txt", "b.txt"]
    assert main(["git", *command]) == 130
    work.ours(*command)
    assert work.read("a.txt") == work.read("b.txt") == EDITED.encode("cp1251")


def test_interrupted_sync_is_safe_and_can_be_repeated(work, monkeypatch):
    from i18npath.cli import main
    from i18npath.vcs._applied import _rewriting

    def replace_one(*arguments, **options):
        replace(*arguments, **options)
        raise KeyboardInterrupt

    replace = _rewriting.replace_file
    monkeypatch.setattr(_rewriting, "replace_file", replace_one)
    monkeypatch.chdir(work.root)
    work.write({".mt-attrs": NEW})
    assert main(["git", "sync"]) == 130
    assert work.read("b.txt") == "бэ\n".encode("koi8-r")
    work.git("add", "--renormalize", ".")
    assert (work.blob("a.txt", ""), work.blob("b.txt", "")) == (RUSSIAN.encode(), "бэ\n".encode())
    work.ours("sync")
    assert (work.read("b.txt"), work.status()) == ("бэ\n".encode("cp1251"), "M  .mt-attrs\n")


def test_the_committed_text_is_never_refused_whatever_the_index_and_the_rules_say(work):
    """This is the tree that git reads when it puts the edits back after a merge that failed."""
    work.write({"a.txt": EDITED.encode("koi8-r")})
    work.git("add", "a.txt")
    work.write({"a.txt": RUSSIAN.encode("koi8-r"), ".mt-attrs": NEW})
    work.git("add", "a.txt")
    assert work.blob("a.txt", "") == RUSSIAN.encode()


def test_an_edited_file_follows_a_change_of_its_line_end_alone(work):
    rules = stanza("*.txt", "KOI8-R", lineend="CRLF")
    work.write({".mt-attrs": rules, "a.txt": EDITED.encode("koi8-r")})
    work.ours("sync")
    assert work.read("a.txt") == EDITED.replace("\n", "\r\n").encode("koi8-r")
    work.git("add", "a.txt")
    assert work.blob("a.txt", "") == EDITED.encode()
