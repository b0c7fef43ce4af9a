"""`fix` beside the real git and convmv, and on a real exFAT."""

import os

import pytest

from tests.awkward import command
from tests.mounts import exfat, mounted
from tests.programs import needs, run
from tests.trees import Executable, Link, posix_only, read_tree, write_tree

pytestmark = [posix_only, needs("git")]


def git(root, *arguments, **options):
    return run("git", "-C", root, *arguments, **options).stdout.decode(errors="surrogateescape")


def committed(root, files, *options):
    git(write_tree(root, files), "init", "-q", "--template=", *options)
    git(root, "add", ".")
    git(root, "commit", "-qm", "first")
    return root


def is_all_staged(root):
    return not git(root, "ls-files", "--modified", "--others", "--exclude-standard")


def outside_git(root):
    return {path: data for path, data in read_tree(root).items() if not path.startswith(".git/")}


def index(root):
    return git(root, "ls-files", "--stage", "-v"), git(root, "status", "--porcelain=2")


@pytest.mark.parametrize("options", [(), ("--object-format=sha256",)])
def test_the_index_ends_as_git_mv_leaves_it(tmp_path, options):
    files = {"aux/a": "1", "aux/run": Executable(b"2"), "b?": "3", "aux/gone": "4", "same": "5"}
    ours, theirs = (committed(tmp_path / name, files, *options) for name in ("ours", "theirs"))
    for root in (ours, theirs):
        git(write_tree(root, {"b?": "staged"}), "add", ".")
        write_tree(root, {"b?": "unstaged", "aux/untracked": ""})
    git(theirs, "mv", "aux", "aux_")
    git(theirs, "mv", "b?", "b_")
    (ours / "aux/gone").unlink()
    (theirs / "aux_/gone").unlink()
    before = index(ours)
    command("fix", ours, "--apply")
    assert git(ours, "diff-files", "--name-only").split() == ["aux_/gone", "b_"]
    assert index(ours) == index(theirs)
    assert git(ours, "show", ":b_") == "staged"
    command("check", ours)
    command("fix", ours, "--undo")
    assert index(ours) == before


def test_flags_conflicts_and_intents_to_add_move_with_their_entries(tmp_path):
    root = committed(tmp_path, {"aux/assumed": "1", "aux/skipped": "2", "aux/both": "3"})
    for content in ("theirs", "ours"):
        git(root, "checkout", "-qb", content, *(["HEAD~"] if content == "ours" else []))
        git(write_tree(root, {"aux/both": content}), "commit", "-qam", content)
    git(root, "merge", "theirs", check=False)
    git(write_tree(root, {"aux/intended": "4"}), "add", "-N", "aux/intended")
    git(root, "update-index", "--assume-unchanged", "aux/assumed")
    git(root, "update-index", "--skip-worktree", "aux/skipped")
    git(root, "update-index", "--split-index")
    before = index(root)
    assert before[0].count("aux/both") == 3
    command("fix", root, "--apply")
    assert index(root)[0] == before[0].replace("aux/", "aux_/")
    assert " A aux_/intended" in git(root, "status", "--short")
    command("fix", root, "--undo")
    assert index(root) == before


def test_the_staged_mt_attrs_and_links_follow_without_the_unstaged_edits(tmp_path):
    rules = 'file "aux"\ntext "true"\n'
    root = committed(tmp_path, {".mt-attrs": rules, "aux": "1", "link": Link("aux")})
    before = index(write_tree(root, {".mt-attrs": rules + "# unstaged\n"}))
    command("fix", root, "--apply")
    assert git(root, "show", ":.mt-attrs") == rules.replace("aux", "aux_")
    assert (root / ".mt-attrs").read_text() == rules.replace("aux", "aux_") + "# unstaged\n"
    assert git(root, "show", ":link") == "aux_"
    command("fix", root, "--undo")
    assert index(root) == before


def test_a_name_that_only_the_index_has_is_not_taken(tmp_path):
    root = committed(tmp_path, {"a_": "1", "a?": "2"})
    (root / "a_").unlink()
    command("fix", root, "--apply")
    assert (git(root, "show", ":a_"), git(root, "show", ":a_-2")) == ("1", "2")


def test_undo_does_not_overwrite_staged_content(tmp_path):
    root = committed(tmp_path, {"a?": "1"})
    command("fix", root, "--apply")
    git(write_tree(root, {"a?": "2"}), "add", ".")
    (root / "a?").unlink()
    assert "index-conflict" in command("fix", root, "--undo", status=2).err
    assert (git(root, "show", ":a_"), git(root, "show", ":a?")) == ("1", "2")


def test_a_subdirectory_of_a_linked_work_tree_is_fixed_alone(tmp_path):
    main = committed(tmp_path / "main", {"sub/a?": "1", "a?": "2"})
    git(main, "worktree", "add", "-q", tmp_path / "linked")
    command("fix", tmp_path / "linked/sub", "--apply")
    assert git(tmp_path / "linked", "status", "--short") == "R  sub/a? -> sub/a_\n"
    assert git(main, "status", "--short") == ""


@pytest.mark.parametrize("in_hook", [False, True])
def test_a_repository_inside_the_tree_keeps_its_own_index_in_step(tmp_path, monkeypatch, in_hook):
    root = committed(tmp_path, {"a?": "1"})
    committed(root / "aux", {"a?": "2", "b?": "3"})
    with monkeypatch.context() as patch:
        if in_hook:
            patch.setenv("GIT_DIR", str(root / ".git"))
            patch.setenv("GIT_INDEX_FILE", str(root / ".git/index"))
        command("fix", root, "--apply")
    assert (git(root, "ls-files"), git(root / "aux_", "ls-files")) == ("a_\n", "a_\nb_\n")
    command("fix", root, "--undo")
    assert git(root / "aux", "status", "--short") == ""


def test_a_submodule_is_left_to_git_mv(tmp_path):
    library, root = committed(tmp_path / "library", {"a": ""}), tmp_path / "tree"
    committed(root, {"b?": ""})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", library, "aux/library")
    assert "git mv" in command("fix", root, "--apply", status=1).err
    assert git(root / "aux/library", "status", "--short") == ""
    assert "b_" in os.listdir(root)


def test_anothers_lock_on_the_index_is_respected_and_a_second_run_finishes(tmp_path):
    root = write_tree(committed(tmp_path, {"a?": "1"}), {".git/index.lock": ""})
    assert "index-locked" in command("fix", root, "--apply", status=2).err
    assert "unfinished-fix" in command("fix", root, status=1).err
    (root / ".git/index.lock").unlink()
    command("fix", root, "--apply")
    assert git(root, "status", "--short") == "R  a? -> a_\n"


def test_a_git_directory_that_is_no_repository_is_passed_over(tmp_path):
    command("fix", write_tree(tmp_path, {".git/a?": "", "d/.git/a": "", "d/a?": ""}), "--apply")
    assert read_tree(tmp_path).keys() == {".git/a?", "d/.git/a", "d/a_"}


@needs("convmv")
@pytest.mark.parametrize(
    ("charset", "words"),
    [
        ("iso-8859-1", "Größe café ÿ"),
        ("cp1252", "€uro œuvre “x”"),
        ("koi8-r", "документы читай ёж"),
        ("cp932", "ソース 表示① ｶﾅ"),
        ("euc-jp", "てすと 日本語 読む"),
        ("gbk", "文件夹 说明 測試"),
        ("cp950", "許功蓋 說明 測試"),
        ("euc-kr", "문서 한글 읽기"),
    ],
)
def test_names_and_link_targets_are_reencoded_as_convmv_does(tmp_path, charset, words):
    top, one, other = (word.encode(charset) for word in words.split())
    files = {top + b"/" + one + b".txt": "1", other: "2", "déjà 日本/".encode() + one: "3", "a": ""}
    ours, theirs = (write_tree(tmp_path / name, files) for name in ("ours", "theirs"))
    for root in (ours, theirs):
        os.symlink(top + b"/" + one + b".txt", root / "link")
    run("convmv", "-f", charset, "-t", "utf-8", "-r", "--notest", theirs)
    command("fix", ours, "--apply", "--name-charset", charset)
    assert read_tree(ours) == read_tree(theirs)
    assert words.split()[2] in read_tree(ours)


def test_fix_and_undo_work_on_exfat_which_has_no_links_and_ignores_case():
    files = {"aux/nul.txt": b"1", "AUX_": b"2", "notes.": b"3", "é": b"4", "e\u0301": b"5"}
    with mounted(exfat()) as root:
        committed(root, files | {".mt-attrs": 'file "aux/nul.txt"\ntext "true"\n'})
        before = outside_git(root), index(root)
        command("fix", root, "--apply")
        command("check", root)
        assert (root / "aux-2/nul_.txt").read_bytes() == b"1"
        assert is_all_staged(root)
        assert "aux-2/nul_.txt" in git(root, "show", ":.mt-attrs")
        command("fix", root, "--undo")
        assert (outside_git(root), index(root)) == before


def test_a_tracked_name_wins_over_an_untracked_twin(tmp_path):
    root = committed(tmp_path, {"src/BUILD": "1"})
    write_tree(root, {"src/build/main.o": "2"})
    before = git(root, "ls-files", "--stage")
    done = command("fix", root, "--apply")
    assert done.out == "rename  src/build -> src/build-2  [name-collision]\n"
    assert git(root, "ls-files", "--stage") == before
