"""What only Windows can show. `scripts/test-windows` runs these under wine."""

import locale
import os
import pathlib
import stat

import pytest

from i18npath import Environment, LineEnd, Manifest, SQLiteStore, Worktree
from i18npath.paths import NameConverter
from i18npath.paths._local import long_path
from tests.programs import i18npath
from tests.trees import (
    MemoryStore,
    check_out,
    codes,
    commit_tree,
    read_tree,
    refusal,
    sha1,
    write_tree,
)

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows: see scripts/test-windows")

TEXT = b'glob "*.txt"\ntext "true"\n'
DEEP = "/".join(["a-long-directory-name"] * 15)


def output(*arguments, **options):
    return i18npath(*arguments, **options).stdout.decode().strip()


def test_the_example_has_the_id_that_it_has_on_linux():
    example = pathlib.Path(__file__).parent.parent / "examples/mixed"
    assert output("manifest", "--id", example) == "e8e54397e697af4bb4d1539ca4f3e1288f3506ef"


def test_the_defaults_are_crlf_the_ansi_code_page_and_unicode_names():
    current = Environment.current()
    assert (current.lineend, current.windows) == (LineEnd.CRLF, True)
    assert current.name_charset.name == "UTF-8"
    assert current.charset == Environment(locale.getencoding()).charset


def test_text_is_stored_with_lf_and_checked_out_with_crlf(tmp_path):
    files = {".mt-attrs": TEXT, "a.txt": b"1\r\n2\r\n", "raw": b"1\n"}
    root = write_tree(tmp_path / "a", files | {"a.txt": b"1\n2\n"})
    i18npath("checkout", output("commit", root), tmp_path / "b", cwd=root)
    assert read_tree(tmp_path / "b") == files
    assert Worktree(tmp_path / "b").scan().manifest.files["a.txt"] == sha1(b"1\n2\n")


def test_a_backslash_separates_outside_and_a_slash_inside(tmp_path):
    names = NameConverter(Environment.current())
    assert names.to_internal("表\\ソ.txt") == "表/ソ.txt"
    assert names.to_external("表/ソ.txt") == "表\\ソ.txt".encode()
    root = write_tree(tmp_path, {"表/ソ.txt": "", "other": ""})
    listed = output("manifest", "--files-from", "-", input=".\\表\\ソ.txt\r\n".encode(), cwd=root)
    assert listed == f"{sha1(b'')}  表/ソ.txt"
    assert "internal path: 表/ソ.txt" in output("explain", "表\\ソ.txt", cwd=root)


def test_a_tree_and_its_store_may_lie_beyond_260_characters(tmp_path):
    files = {f"{DEEP}/é": b"deep"}
    first, second = tmp_path / DEEP / "a", tmp_path / DEEP / "b"
    with SQLiteStore(tmp_path / "store.db") as store:
        manifest = Manifest({f"{DEEP}/é": store.put([b"deep"])})
        check_out(store, first, manifest)
    id = output("commit", first, "--store", first / ".i18npath/store.db")
    i18npath("checkout", id, second, "--store", first / ".i18npath/store.db")
    assert (id, read_tree(long_path(second))) == (manifest.snapshot_id, files)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("C:/a/../b", rb"\\?\C:\b"),
        (r"\\server\share\a", rb"\\?\UNC\server\share\a"),
        (r"\\?\C:\a", rb"\\?\C:\a"),
    ],
)
def test_the_system_gets_paths_in_the_form_that_has_no_limit(path, expected):
    assert long_path(path) == expected


def test_a_message_shows_a_path_as_the_user_would_write_it(tmp_path):
    (tmp_path / ".i18npath/state").mkdir(parents=True)
    [problem] = refusal(Worktree, tmp_path)
    assert problem.paths == (str(tmp_path / ".i18npath/state"),)


@pytest.mark.parametrize("environment", [None, Environment()], ids=["current", "posix"])
@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("aux.c", "reserved-name"),
        ("src/NUL", "reserved-name"),
        ("COM¹.txt", "reserved-name"),
        ("CONIN$", "reserved-name"),
        ("notes.", "trailing-character"),
        ("notes ", "trailing-character"),
    ],
)
def test_a_name_that_other_programs_could_not_open_is_refused(tmp_path, environment, path, code):
    manifest = Manifest({"fine": sha1(b""), path: sha1(b"")})
    assert codes(refusal(check_out, MemoryStore(b""), tmp_path, manifest, environment)) == [code]
    assert os.listdir(tmp_path) == []


def test_names_that_differ_in_case_are_refused(tmp_path):
    manifest = Manifest({"README": sha1(b""), "readme": sha1(b"")})
    assert codes(refusal(check_out, MemoryStore(b""), tmp_path, manifest)) == ["name-collision"]


def test_names_are_unicode_whatever_the_environment_says(tmp_path):
    latin1, manifest = Environment("latin1"), Manifest(dict.fromkeys("éソ", sha1(b"")))
    check_out(MemoryStore(b""), tmp_path, manifest, latin1)
    assert read_tree(tmp_path) == {"é": b"", "ソ": b""}
    assert Worktree(tmp_path, latin1).scan().manifest == manifest
    done = i18npath("fix", "--name-charset", "latin1", tmp_path, check=False)
    assert done.stderr.startswith(b"error[unusable-name-charset]")


def test_modes_and_links_survive_a_commit_made_here(tmp_path):
    store = MemoryStore(b"", b"run")
    attributes = {"run": {"mtn:execute": "true"}, "link": {"i18npath:link": "true"}}
    files = {"run": sha1(b""), "plain.exe": sha1(b""), "link": sha1(b"run")}
    manifest = Manifest(files, [], attributes)
    assert manifest.is_executable("run")
    check_out(store, tmp_path, manifest)
    assert Worktree(tmp_path).commit(store) == manifest.snapshot_id


def test_a_read_only_file_is_replaced_and_deleted_as_on_posix(tmp_path):
    store, work = MemoryStore(), tmp_path / "work"
    commit_tree(store, work, {"edit": "1", "gone": "1"}, remember=True)
    for name in ("edit", "gone"):
        os.chmod(work / name, stat.S_IREAD)
    check_out(store, work, commit_tree(store, tmp_path / "new", {"edit": "2"}))
    assert read_tree(work) == {"edit": b"2"}


def test_a_file_that_another_program_holds_open_stops_a_checkout_for_now(tmp_path):
    store, work = MemoryStore(), tmp_path / "work"
    commit_tree(store, work, {"a": "1"}, remember=True)
    manifest = commit_tree(store, tmp_path / "new", {"a": "2"})
    with open(work / "a", "rb"):
        [problem] = refusal(check_out, store, work, manifest)
    assert (problem.code, problem.paths, read_tree(work)) == ("io-error", ("a",), {"a": b"1"})
    check_out(store, work, manifest)
    assert read_tree(work) == {"a": b"2"}


def test_a_pipe_gets_its_own_charset_with_escapes_for_the_rest():
    done = i18npath("url", "--decode", "/%C3%A9%E3%82%BD", env={"PYTHONIOENCODING": "cp1252"})
    assert done.stdout == b"/\xe9\\u30bd\n"


def test_fix_renames_what_other_programs_cannot_open_and_undoes_it(tmp_path):
    files = {"aux.c": b"1", "notes.": b"2", "fine": b"3"}
    root = write_tree(long_path(tmp_path), files)
    i18npath("fix", "--apply", tmp_path)
    i18npath("check", tmp_path)
    assert sorted(read_tree(tmp_path).values()) == [b"1", b"2", b"3"]
    i18npath("fix", "--undo", tmp_path)
    assert read_tree(root) == files
