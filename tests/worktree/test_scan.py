import os
import sys

import pytest

from i18npath import Environment, Form, SQLiteStore, Worktree
from i18npath._kernel import _reading
from tests.trees import (
    UNIX,
    Executable,
    Link,
    MemoryStore,
    codes,
    posix_only,
    read_tree,
    refusal,
    sha1,
    write_tree,
)


def scan(root, files, environment=UNIX, **options):
    return Worktree(write_tree(root, files), environment, **options).scan()


def test_a_decomposed_name_is_composed_and_the_disk_is_untouched(tmp_path):
    assert list(scan(tmp_path, {"cafe\u0301": ""}).manifest.files) == ["café"]
    assert os.listdir(os.fsencode(tmp_path)) == ["cafe\u0301".encode()]
    assert list(scan(tmp_path, {}, form=Form.PRESERVE).manifest.files) == ["cafe\u0301"]


def test_two_spellings_of_one_name_show_their_code_points(tmp_path):
    [problem] = scan(tmp_path, {"cafe\u0301": "", "café": ""}).problems
    assert problem.code == "same-internal-name"
    assert "U+0065 U+0301" in problem.message
    assert "U+00E9" in problem.message


@posix_only
def test_all_problems_come_in_one_run(tmp_path):
    files = {
        "Icon\r": "",
        "a:b": "",
        "what?.md": "",
        b"caf\xe9": "",
        "bad|dir/x": "",
        "bad|dir/y": "",
    }
    files |= {".mt-attrs": 'glob "*.txt"\ntext "true"\n', "d/latin.txt": b"\xe9", "nul.txt": b"\0"}
    assert {(p.paths[0], p.code) for p in scan(tmp_path, files).problems} == {
        ("Icon\r", "forbidden-character"),
        ("a:b", "forbidden-character"),
        ("what?.md", "forbidden-character"),
        ("bad|dir", "forbidden-character"),
        ("caf\udce9", "undecodable-name"),
        ("d/latin.txt", "undecodable-content"),
        ("nul.txt", "nul-in-text"),
    }


def test_only_bookkeeping_so_spelled_is_skipped(tmp_path):
    skipped = [".git/x", "sub/.git", "sub/.hg/x", ".svn/x", ".bzr/x", "_MTN/x", "sub/.i18npath/x"]
    kept = [".gitignore", ".github/x", "MT/notes", "sub/MT/options", "sub/_mtn/x", "CVS/x"]
    assert set(scan(tmp_path, dict.fromkeys(skipped + kept, "")).manifest.files) == set(kept)
    assert "MT/notes" not in scan(tmp_path, {"MT/options": ""}).manifest.files


@posix_only
def test_links_are_not_followed_and_special_files_are_skipped(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    found = scan(tmp_path, {"loop": Link("."), "out": Link("/no:where"), "run": Executable(b"")})
    assert codes(found.problems) == ["special-file"]
    assert found.manifest.files == {"loop": sha1(b"."), "out": sha1(b"/no:where"), "run": sha1(b"")}
    assert found.manifest.is_link("out")
    assert found.manifest.is_executable("run")


@posix_only
def test_excluded_names_need_not_be_valid(tmp_path):
    files = {"keep": "", "build/a:b": "", b"caf\xe9.tmp": "", ".gitignore": "build/\n"}
    found = scan(tmp_path, files, exclude=["*.tmp"], gitignore=True)
    assert (set(found.manifest.files), found.problems) == ({"keep", ".gitignore"}, ())


def test_only_listed_paths_are_taken_under_the_whole_trees_attributes(tmp_path):
    files = {
        ".mt-attrs": 'glob "*"\ntext "true"\n',
        "a/x": "1\r\n",
        "a/y": "",
        "b/c/z": "",
        "d/z": "",
    }
    manifest = scan(tmp_path, files, only=["a/x", "b"]).manifest
    assert manifest.files == {"a/x": sha1(b"1\n"), "b/c/z": sha1(b"")}
    assert manifest.directories == {"", "a", "b", "b/c"}
    assert codes(scan(tmp_path, {}, only=["a/typo"]).problems) == ["listed-but-missing"]


@posix_only
def test_a_charset_that_cannot_spell_names_is_refused_for_them(tmp_path):
    assert codes(refusal(scan, tmp_path, {}, Environment("UTF-16"))) == ["unusable-name-charset"]


def test_the_library_leaves_no_trace_unless_asked(tmp_path):
    tree = Worktree(write_tree(tmp_path / "a", {"file": "1"}), UNIX)
    store = MemoryStore()
    tree.commit(store)
    Worktree(tmp_path / "b", UNIX).plan_checkout(tree.scan().manifest, store).apply()
    assert os.listdir(tmp_path / "a") == os.listdir(tmp_path / "b") == ["file"]


def test_a_host_store_gets_both_manifests_and_each_content_once(tmp_path):
    class Counting(MemoryStore):
        puts = 0

        def put(self, chunks):
            self.puts += 1
            return super().put(chunks)

    store, tree = Counting(), Worktree(write_tree(tmp_path, {"a": "1", "b": "1"}), UNIX)
    id = tree.commit(store)
    assert tree.commit(store) == id
    assert store.contents.keys() == {id, tree.scan().manifest.id, sha1(b"1")}
    assert store.puts == 3


def test_commit_warns_of_names_that_others_cannot_check_out(store, tmp_path):
    tree, warnings = Worktree(write_tree(tmp_path / "a", {"straße": "", "strasse": ""}), UNIX), []
    assert refusal(tree.commit, store, strict=True)
    assert store.snapshots() == []
    tree.commit(store, warnings.append)
    assert [problem.severity for problem in warnings] == ["warning"]


@pytest.mark.parametrize(
    ("files", "options", "code"),
    [
        ({".GIT/config": ""}, {}, "bookkeeping-name"),
        ({".mt-attrs": ""}, {"exclude": [".*"]}, "attributes-left-out"),
    ],
)
def test_what_could_never_be_checked_out_is_not_committed(store, tmp_path, files, options, code):
    tree = Worktree(write_tree(tmp_path / "a", files), UNIX, **options)
    assert codes(refusal(tree.commit, store)) == [code]


def test_a_store_or_cache_in_the_tree_is_refused(tmp_path):
    tree = Worktree(tmp_path, UNIX)
    assert codes(refusal(tree.scan, cache=tmp_path / "cache")) == ["inside-the-tree"]
    assert read_tree(tmp_path) == {}
    with SQLiteStore(tmp_path / "store.db") as store:
        assert codes(refusal(tree.commit, store)) == ["inside-the-tree"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_undecodable_names_are_judged_together_for_the_hint(tmp_path):
    for name in ("設定ファイル", "読んでください", "説明書の一覧"):
        (tmp_path / os.fsdecode(name.encode("euc_jp"))).touch()
    problems = Worktree(tmp_path, UNIX).scan().problems
    assert codes(problems) == ["undecodable-name"] * 3
    assert all("--name-charset EUC-JP" in problem.hint for problem in problems)


def interfering(monkeypatch, action, times):
    """Run `action` just after a file has been read, the first so many times."""
    real, left = _reading.content_id, iter(range(times))

    def hash_then_act(*arguments):
        result = real(*arguments)
        if next(left, None) is not None:
            action()
        return result

    monkeypatch.setattr("i18npath._kernel._quick.QUICK_LIMIT", 0)
    monkeypatch.setattr(_reading, "content_id", hash_then_act)


def append(path):
    with open(path, "ab") as file:
        file.write(b"+")


def test_a_file_that_changes_during_a_scan_is_read_again(tmp_path, monkeypatch):
    interfering(monkeypatch, lambda: append(tmp_path / "log"), times=1)
    assert scan(tmp_path, {"log": "1"}).manifest.files == {"log": sha1(b"1+")}


def test_a_file_that_never_rests_is_reported(tmp_path, monkeypatch):
    interfering(monkeypatch, lambda: append(tmp_path / "log"), times=99)
    assert codes(scan(tmp_path, {"log": "1"}).problems) == ["file-changed"]


@posix_only
def test_a_file_that_vanishes_during_a_scan_is_reported(tmp_path, monkeypatch):
    interfering(monkeypatch, lambda: [path.unlink() for path in tmp_path.iterdir()], times=1)
    assert "io-error" in codes(scan(tmp_path, {"a": "1", "b": "2"}).problems)


@pytest.mark.parametrize(("action", "code"), [(append, "file-changed"), (os.unlink, "io-error")])
def test_a_change_between_hashing_and_storing_fails_the_commit(store, tmp_path, action, code):
    root, pending = write_tree(tmp_path / "a", {"log": "1"}), [action]
    store.put([b"so that this is no first commit, which reads a small file only once"])

    def once_it_is_hashed(size):
        if size and pending:
            pending.pop()(root / "log")

    [problem] = refusal(Worktree(root, UNIX, progress=once_it_is_hashed).commit, store)
    assert (problem.code, problem.paths) == (code, ("log",))
    assert (store.snapshots(), store.has(sha1(b"1")), store.has(sha1(b"1+"))) == ([], False, False)


@posix_only
def test_links_and_directories_are_printed_in_their_places_among_the_files(tmp_path):
    names = ["a", "b-", "b/a", "b/c/d", "b/e", "b0", "d", "f"]
    write_tree(tmp_path, dict.fromkeys(names, "a"))
    for link in (links := ["b/b", "c", "e", "g"]):
        (tmp_path / link).symlink_to("a")
    text = "".join(f"{sha1(b'a')}  {name}\n" for name in sorted(names + links))
    assert Worktree(tmp_path, UNIX).scan().manifest.dump() == text.encode()
