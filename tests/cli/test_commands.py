"""The engine's commands, run as a user runs them."""

import json
import os
import zipfile

import pytest

from tests.programs import i18npath, needs, run
from tests.trees import read_tree, sha1, write_tree

RULES = 'glob "*.txt"\ntext "true"\nlineend "CRLF"\n\nglob "ja.txt"\ncharset "CP932"\n'
FILES = {".mt-attrs": RULES.encode(), "doc/ja.txt": b"\x83\x5c\r\n", "raw": b"1\r\n"}
JA = sha1("ソ\n".encode())
MANIFEST = (
    f"{sha1(RULES.encode())}  .mt-attrs\n{JA}  doc/ja.txt\n{sha1(FILES['raw'])}  raw\n".encode()
)


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(write_tree(tmp_path / "tree", FILES))
    return tmp_path / "tree"


def lines(*arguments, status=0, **options):
    done = i18npath(*arguments, check=False, **options)
    assert done.returncode == status, done.stderr
    return done.stdout.decode().splitlines()


def test_manifest_prints_each_format_and_id_and_writes_nothing(tree):
    assert i18npath("manifest").stdout == MANIFEST
    document = json.loads(i18npath("manifest", "--format", "json").stdout)
    assert lines("manifest", "--id") == [sha1(MANIFEST)] == [document["id"]]
    snapshot = sha1(i18npath("manifest", "--format", "basic_io").stdout)
    assert (
        lines("manifest", "--id", "--format", "basic_io") == [snapshot] == [document["snapshot_id"]]
    )
    assert sorted(os.listdir(tree)) == [".mt-attrs", "doc", "raw"]


def test_warnings_fail_only_under_strict_and_errors_print_no_manifest(tree):
    write_tree(tree, {"mixed.txt": "a\r\nb\n"})
    done = i18npath("manifest")
    assert done.stderr.startswith(b"warning[mixed-line-ends]: mixed.txt:2: ")
    assert b"mixed.txt" in done.stdout
    assert lines("manifest", "--strict", status=1) == lines("commit", "--strict", status=1) == []
    write_tree(tree, {"ja.txt": b"\x81"})
    assert lines("manifest", status=1) == lines("commit", status=1) == lines("list") == []


def test_commit_list_checkout_verify_and_diff(tree):
    [first] = lines("commit")
    assert lines("list")[0].split()[:2] == [first, sha1(MANIFEST)]
    for id in (first[:6], sha1(MANIFEST)):
        lines("checkout", id, f"../{id}")
        assert read_tree(tree.parent / id) == FILES
        assert lines("verify", f"../{id}") == []

    os.rename("raw", "moved")
    write_tree(tree, {"new": "", "doc/ja.txt": "x\r\n"})
    expected = ["changed  doc/ja.txt", "renamed  raw -> moved", "added    new"]
    assert lines("verify", status=1) == lines("verify", status=1, cwd="doc") == expected
    [second] = lines("commit", cwd="doc")
    assert lines("verify") == []
    assert lines("diff", first, second, status=1) == lines("diff", first, ".", status=1) == expected
    assert json.loads(lines("diff", first, second, "--json", status=1)[0])["renamed"] == [
        ["raw", "moved"]
    ]
    lines("checkout", second, ".", cwd=f"../{first[:6]}")
    assert read_tree(tree.parent / first[:6]) == read_tree(tree)


def test_checkout_needs_force_to_discard_work(tree):
    [first] = lines("commit")
    write_tree(tree, {"raw": "2"})
    lines("commit")
    write_tree(tree, {"raw": "mine"})
    lines("checkout", first, ".", status=1)
    assert read_tree(tree)["raw"] == b"mine"
    lines("checkout", first, ".", "--force")
    assert read_tree(tree) == FILES


def test_verify_takes_a_file_or_standard_input(tree):
    (tree.parent / "saved").write_bytes(MANIFEST.replace(b"\n", b"\r\n"))
    assert lines("verify", "../saved", tree) == lines("verify", "-", input=MANIFEST) == []


def test_a_zip_compares_with_a_directory(tree):
    with zipfile.ZipFile("../tree.zip", "w") as archive:
        for name, content in FILES.items():
            archive.writestr(name, content)
    assert lines("diff", "../tree.zip", ".") == []


def test_options_are_remembered_until_others_are_given(tree):
    write_tree(tree, {"latin.txt": b"\xe9\r\n", "a.o": ""})
    lines("commit", "--charset", "latin1", "--exclude", "*.o", "--store", "../store.db")
    assert lines("verify") == []
    assert len(lines("list")) == 1
    assert lines("verify", "--exclude", "", status=1) == ["added    a.o"]
    assert lines("verify", "--charset", "KOI8-R", status=1) == ["changed  latin.txt"]


@pytest.mark.parametrize(("listed", "flags"), [(b"./doc/ja.txt\r\n", []), (b"doc/\0", ["-z"])])
def test_files_from(tree, listed, flags):
    assert lines("manifest", "--files-from", "-", *flags, input=listed) == [f"{JA}  doc/ja.txt"]


def test_the_result_is_the_same_for_every_jobs_and_cache_state(tree):
    write_tree(tree, {f"many/{n}.txt": f"{n}\r\n" + "\n" * (n == 7) for n in range(10_500)})
    options = (["--jobs", "1"], ["--jobs", "3"], ["--cache", "../cache"], ["--cache", "../cache"])
    results = {(done.stdout, done.stderr) for done in (i18npath("manifest", *o) for o in options)}
    assert [b"7.txt" in errors for _output, errors in results] == [True]


@needs("git")
def test_our_directory_ignores_itself_in_git(tree):
    run("git", "init", "-q")
    lines("commit")
    assert b".i18npath" not in run("git", "status", "--porcelain", "-uall").stdout


def test_explain_shows_each_stage(tree):
    assert lines("explain", "ja.txt", cwd="doc")[2:] == [
        "internal path: doc/ja.txt",
        'attribute: charset "CP932" (.mt-attrs:6)',
        'attribute: lineend "CRLF" (.mt-attrs:3)',
        'attribute: text "true" (.mt-attrs:2)',
        "charset: CP932 <-> UTF-8",
        "line ends: CRLF <-> LF",
        "charset found: valid CP932",
        "line ends found: 1 CRLF",
        f"content id: {JA}",
    ]
    assert lines("explain", "raw", "--exclude", "r*")[-1] == "skipped: r* (--exclude)"


@pytest.mark.parametrize(
    ("change", "path", "reason"),
    [
        ({}, "raw", "unchanged"),
        ({"new": ""}, "new", "added"),
        ({"raw": "2\r\n"}, "raw", "the content differs"),
        ({"raw": "1\n"}, "raw", "only the line ends differ"),
        ({".mt-attrs": ""}, "doc/ja.txt", "now converted otherwise"),
    ],
)
def test_explain_says_why_a_file_looks_modified(tree, change, path, reason):
    lines("commit")
    write_tree(tree, change)
    assert lines("explain", path)[-1].endswith(reason)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("manifest absent", "no-directory"),
        ("manifest --charset shiftjs", "unknown-charset"),
        ("manifest --files-from absent", "io-error"),
        ("commit raw", "not-a-zip"),
        ("commit --store store.db", "inside-the-tree"),
        ("checkout abcd ../copy", "no-store"),
        ("list --store raw", "not-a-store"),
        ("verify", "no-base"),
        ("verify raw", "malformed-manifest"),
        ("diff . nonsense", "unknown-id"),
        ("explain absent", "no-file"),
    ],
)
def test_what_cannot_run_exits_with_2_says_why_and_changes_nothing(tree, command, code):
    done = i18npath(*command.split(), check=False)
    assert (done.returncode, done.stdout) == (2, b"")
    assert done.stderr.startswith(f"error[{code}]".encode())
    assert b"hint: " in done.stderr
    assert sorted(os.listdir(tree)) == [".mt-attrs", "doc", "raw"]


def test_slips_of_the_shell_destroy_nothing(tree):
    [id] = lines("commit")
    write_tree(tree, {"raw": "mine", "../empty": ""})
    lines("checkout", id, "", "--force", status=2)
    lines("checkout", "../empty", ".", status=1)
    assert read_tree(tree) == FILES | {"raw": b"mine"}


def test_committing_a_part_of_a_work_tree_draws_a_warning(tree):
    lines("commit")
    assert b"[nested-work-tree]" in i18npath("commit", "doc").stderr


def test_a_half_done_fix_stops_commit_and_checkout(tree):
    [id] = lines("commit")
    write_tree(tree, {".i18npath/fix-1.applying": ""})
    for command in (["commit"], ["checkout", id, "."]):
        assert b"error[unfinished-fix]" in i18npath(*command, check=False).stderr


@pytest.mark.parametrize(
    ("line", "found"), [("doc/a  ", "doc/a"), ("DOC/a", "doc"), ("doc/A", "doc/a")]
)
def test_a_listed_path_that_nearly_fits_is_told_how(tmp_path, line, found):
    root = write_tree(tmp_path / "tree", {"doc/a": "1"})
    done = i18npath("manifest", root, "--files-from", "-", input=line.encode(), check=False)
    assert (done.returncode, f"has '{found}', which differs".encode() in done.stderr) == (1, True)


def test_an_empty_list_of_paths_draws_a_warning(tmp_path):
    done = i18npath("commit", write_tree(tmp_path, {"a": "1"}), "--files-from", "-", input=b"")
    assert done.stderr.startswith(b"warning[empty-list]")


def test_a_first_commit_may_name_a_store_in_the_trees_own_directory(tmp_path):
    id = i18npath("commit", tmp_path, "--store", tmp_path / ".i18npath/mine.db").stdout
    assert i18npath("list", tmp_path).stdout.startswith(id.strip())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('file "é"\ntext "true"\n'.encode("utf-16-le"), b"UTF-16 without a byte order mark"),
        (b'GLOB "*.txt"\ntext "true"\n', b"must be in lower case"),
    ],
)
def test_attributes_that_were_saved_oddly_are_told_the_cause(tmp_path, content, cause):
    done = i18npath("manifest", write_tree(tmp_path, {".mt-attrs": content}), check=False)
    assert (done.returncode, cause in done.stderr) == (1, True)
