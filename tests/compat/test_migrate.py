"""`git migrate`, judged by what real git says of the new repository."""

import json
import os
import sys
from importlib.util import find_spec

import pytest

from i18npath import migrate_history
from tests.awkward import command
from tests.cli.test_convert import CHINESE, INSTALLER, JAPANESE, KOI8, RULE, RUSSIAN, SJIS
from tests.compat.test_fix import git, outside_git
from tests.guides import follow_guide
from tests.programs import needs
from tests.trees import Executable, Link, codes, posix_only, read_tree, refusal, write_tree
from tests.worktree.test_fix_faults import files_of

has_library = pytest.mark.skipif(not find_spec("git_filter_repo"), reason="needs git-filter-repo")
pytestmark = [posix_only, needs("git"), has_library]

MESSAGE = "設定ファイルの読み込みに失敗する問題を修正しました"
MORE = "// ウィンドウの大きさが変更されたときに呼び出されます。\r\n"


@pytest.fixture
def old(tmp_path):
    git(tmp_path, "init", "-q", "--template=", "-b", "main", "old")
    return tmp_path / "old"


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new"


def commit(root, files, message=b"m", *options):
    git(write_tree(root, files), "add", "-A")
    git(root, *options, "commit", "-q", "--allow-empty", "-F", "-", input=message)
    return git(root, "rev-parse", "HEAD").strip()


def test_contents_names_and_messages_become_utf8_and_blame_is_kept(old, new, monkeypatch):
    name = "資料/読んでください.txt"
    image = b"\x89PNG\0" + SJIS
    files = {name.encode("cp932"): SJIS, "image": image, "run": Executable(SJIS)}
    monkeypatch.setenv("GIT_AUTHOR_NAME", os.fsdecode("山田 太郎と申します".encode("cp932")))
    first = commit(old, files, MESSAGE.encode("cp932"), "-c", "i18n.commitEncoding=Shift_JIS")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "test")
    os.symlink(name.encode("cp932"), old / "link")
    git(old, "tag", "-a", "-F", "-", "v1", input=MESSAGE.encode("euc-jp"))
    second = commit(old, {name.encode("cp932"): (JAPANESE + MORE).encode("euc-jp")})
    git(old, "branch", "作業中のブランチ".encode("cp932"), first)
    (old / os.fsdecode(name.encode("cp932"))).unlink()
    third = commit(old, {name: JAPANESE + MORE}, f"This reverts {second[:9]}.".encode())
    before = read_tree(old / ".git"), files_of(old)

    done = migrate_history(old, new)
    assert (read_tree(old / ".git"), files_of(old)) == before
    assert (done.doubts, done.problems, done.converted) == ((), (), 3)
    assert outside_git(new) == {
        name: (JAPANESE + MORE).encode(),
        "image": image,
        "run": JAPANESE.encode(),
        "link": Link(name),
    }
    assert os.access(new / "run", os.X_OK)
    assert git(new, "status", "--porcelain") == git(new, "fsck", "--strict", "--no-dangling") == ""
    assert git(new, "branch").split() == ["*", "main", "作業中のブランチ"]
    assert MESSAGE in git(new, "cat-file", "tag", "v1")
    root = git(new, "cat-file", "commit", "v1^{}")
    assert (MESSAGE in root, "山田 太郎" in root, "encoding" in root) == (True, True, False)
    ids = [done.commits[each] for each in (first, second, third)]
    assert git(new, "rev-list", "--reverse", "main").split() == ids
    assert git(new, "log", "-1", "--format=%s") == f"This reverts {ids[1][:9]}.\n"
    blamed = git(new, "blame", "--root", "-ls", name).splitlines()
    assert [line[:40] for line in blamed] == [ids[0], ids[0], ids[1]]


def test_a_history_that_is_utf8_keeps_its_ids_through_merges_and_tags(old, new):
    commit(
        old,
        {"a": JAPANESE, "marked": JAPANESE.encode("utf-8-sig"), ' "odd\n': ""},
        MESSAGE.encode(),
    )
    git(old, "checkout", "-qb", "side")
    commit(old, {"b": "2"})
    git(old, "checkout", "-q", "main")
    (old / "a").unlink()
    commit(old, {"a/now a directory": "3"})
    git(old, "merge", "-q", "--no-edit", "side")
    git(old, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    git(old, "commit", "-qm", "a submodule")
    git(old, "tag", "light", "side")
    git(old, "tag", "-am", "annotated", "heavy")
    git(old, "checkout", "-q", "--detach")
    commit(old, {"c": "4"})
    migrate_history(old, new)
    assert git(new, "show-ref", "--head") == git(old, "show-ref", "--head")


def test_a_line_in_a_second_charset_is_found_in_a_later_version(old, new):
    usual = "".join(f"{n} {RUSSIAN}" for n in range(40))
    added = "Эту строку добавил коллега на другой машине\n"
    commit(old, {"a": usual.encode("cp1251")})
    commit(old, {"a": usual.encode("cp1251") + added.encode("koi8-r")})
    assert migrate_history(old, new).doubts == ()
    assert (git(new, "show", "HEAD^:a"), git(new, "show", "HEAD:a")) == (usual, usual + added)


def test_other_versions_decide_a_short_one_and_the_rest_are_listed(old, new, monkeypatch):
    commit(old, {"a": "Да\n".encode("koi8-r")})
    commit(old, {"a": "Да\n".encode("koi8-r") + KOI8, "b": SJIS + b"\x82\n"})
    monkeypatch.chdir(old)
    done = json.loads(command("git", "migrate", new, "--json").out)
    assert git(new, "show", "HEAD^:a") == "Да\n"
    assert (new / "b").read_bytes() == JAPANESE.encode() + b"\x82\n"
    id = git(old, "rev-parse", "HEAD:b").strip()
    assert done["unsure"] == [{"reason": "damaged", "id": id, "path": "b", "charset": "CP932"}]
    records = read_tree(new / ".git/i18npath-migrate")
    assert records["unsure"].decode() == f"{id}\tdamaged\tCP932\tb\n"
    assert dict(map(str.split, records["commit-map"].decode().splitlines())) == done["commits"]


def test_a_doubtful_version_takes_the_charset_of_the_others_unless_it_reads_badly(old, new):
    meta, french = "<meta charset={}>\n", "Le café est déjà prêt à être servi.\n"
    quoted = "Fixed even if the “New Password” and “Confirm New Password” did not match.\n"
    # In IBM850 the quotes read as "üg" and "üh", which these files make familiar.
    german = "Zur Verfügung: einfügen, ausführen, früh, Zügel, Gebühr {}\n"
    commit(old, {f"de/{n}": german.format(n).encode("cp1252") for n in range(9)})
    for text in (SJIS, french.encode("cp1252"), quoted.encode("cp932")):
        commit(old, {"a.html": meta.format("iso-8859-1").encode() + text})
    migrate_history(old, new)
    found = [git(new, "show", f"HEAD~{n}:a.html") for n in (0, 1)]
    assert found == [meta.format("UTF-8") + text for text in (quoted, french)]


def test_an_unsure_blob_is_converted_and_listed(old, new):
    commit(old, {"a": b"\xe4\xe0\n"})
    (doubt,) = migrate_history(old, new, charsets=["CP1251", "KOI8-R", "CP1253", "CP1255"]).doubts
    assert (doubt.reason, doubt.path) == ("unsure", "a")
    assert (new / "a").read_text() == b"\xe4\xe0\n".decode(doubt.charset.name)


def test_a_short_binary_file_stays(old, new):
    key = bytes.fromhex("e9a7f0c2d8b1e405c7fae3d0a9b8c6f1")
    commit(old, {"key": key})
    migrate_history(old, new)
    assert (new / "key").read_bytes() == key


def test_a_long_script_with_an_archive_at_its_end_stays(old, new):
    commit(old, {"setup.sh": INSTALLER})
    migrate_history(old, new)
    assert (new / "setup.sh").read_bytes() == INSTALLER


def test_rules_and_declarations_are_true_in_every_commit(old, new):
    page = "<meta charset={}>\n" + RUSSIAN
    rules = "*.html working-tree-encoding={}\n*.dat binary\n"
    files = {"a.html": page.format("koi8-r").encode("koi8-r"), "x.dat": KOI8}
    commit(old, files | {".gitattributes": rules.format("KOI8-R")})
    commit(old, {".mt-attrs": RULE.format("KOI8-R") + 'glob "*.c"\ntext "true"\n', "a.txt": KOI8})
    assert [doubt[::2] for doubt in migrate_history(old, new).doubts] == [("kept", "x.dat")]
    command("convert", new, "--strict", "--exclude", "x.dat", "--charset", "KOI8-R")
    pinned = 'glob "*.c"\ntext "true"\ncharset "UTF-8"\n'
    assert (new / ".mt-attrs").read_text() == RULE.format("UTF-8") + pinned
    git(new, "checkout", "-q", "HEAD^")
    assert outside_git(new) == {
        "a.html": page.format("UTF-8").encode(),
        ".gitattributes": rules.format("UTF-8").encode(),
        "x.dat": KOI8,
    }


def test_a_rule_steers_an_unsure_file_which_is_still_listed(old, new):
    commit(old, {".mt-attrs": RULE.format("KOI8-R"), "a.txt": "key = д\n".encode("koi8-r")})
    assert [doubt[::2] for doubt in migrate_history(old, new).doubts] == [("unsure", "a.txt")]
    assert (new / "a.txt").read_bytes() == "key = д\n".encode()


def test_two_spellings_in_one_commit_stay_two_files(old, new):
    name = "読んでください"
    commit(old, {f"{name}.txt": "1", f"{name}.txt".encode("cp932"): "2", "a": SJIS})
    commit(old, {f"{name}/a": "3", name.encode("cp932"): "4"})
    assert codes(migrate_history(old, new).problems) == ["renamed-twin"] * 2
    assert outside_git(new) == {
        f"{name}.txt": b"1",
        f"{name}-2.txt": b"2",
        f"{name}/a": b"3",
        f"{name}-2": b"4",
        "a": JAPANESE.encode(),
    }


def test_a_gbk_name_that_is_utf8_by_chance_is_converted_with_the_others(old, new):
    commit(old, {"目录/文档.txt".encode("gbk"): CHINESE.encode("gbk"), "café": ""})
    migrate_history(old, new)
    assert outside_git(new) == {"目录/文档.txt": CHINESE.encode(), "café": b""}


def test_a_missing_blob_is_reported_and_a_huge_one_is_streamed(old, new):
    text = RUSSIAN + ("x" * 999 + "\n") * 9000 + RUSSIAN
    commit(old, {"a": "1", "huge": text.encode("koi8-r")})
    commit(old, {"a": "2"})
    id = git(old, "rev-parse", "HEAD:a").strip()
    (old / ".git/objects" / id[:2] / id[2:]).unlink()
    assert codes(migrate_history(old, new).problems) == ["unreadable-blob"]
    assert outside_git(new) == {"huge": text.encode()}


def test_a_clones_branches_are_carried_over_and_what_is_not_is_named(old, new, tmp_path):
    commit(old, {"a": KOI8})
    git(old, "branch", "other")
    git(tmp_path, "clone", "-q", "old", "clone")
    git(tmp_path / "clone", "notes", "add", "-m", "note")
    git(tmp_path / "clone", "tag", "key", "HEAD:a")
    (problem,) = migrate_history(tmp_path / "clone", new).problems
    assert "refs/notes/commits, refs/tags/key" in problem.message
    assert git(new, "branch").split() == ["*", "main", "other"]


def test_gits_variables_do_not_turn_it_on_the_original(old, new, monkeypatch):
    commit(old, {"a": KOI8})
    git(old.parent, "clone", "-q", "--bare", "old", "bare")
    before = read_tree(old.parent / "bare")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(old.parent / "bare"))
        migrate_history(old.parent, new)
    assert read_tree(old.parent / "bare") == before
    assert git(new, "show", "main:a") == RUSSIAN
    assert git(new, "rev-parse", "--is-bare-repository") == "true\n"


def test_what_cannot_be_done_is_refused_and_leaves_nothing(old, new, tmp_path, monkeypatch):
    assert codes(refusal(migrate_history, old, new)) == ["cannot-migrate"]
    commit(old, {"a": KOI8})
    for place in (old, old / "a", old / ".git/new"):
        assert codes(refusal(migrate_history, old, place)) == ["cannot-migrate"]

    def cancel(step):
        if step.phase == "write":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        migrate_history(old, new, progress=cancel)
    monkeypatch.setitem(sys.modules, "git_filter_repo", None)
    assert "i18npath[migrate]" in refusal(migrate_history, old, new)[0].hint
    assert os.listdir(tmp_path) == ["old"]


@needs("iconv")
def test_the_guide_works_as_shown(tmp_path):
    follow_guide("docs/guides/move-to-utf8.md", tmp_path)
