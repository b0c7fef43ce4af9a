import codecs
import json
import os
import shutil
import sys

import pytest

from i18npath import Policy, check
from tests.awkward import command
from tests.programs import needs, run
from tests.trees import write_tree

JAPANESE = "// 設定ファイルを読み込みます\n// 表示する文字列を変換します\n"
TREE = {
    ".mt-attrs": 'glob "*.gbk"\ntext "true"\ncharset "GBK"\n\nglob "kept.*"\ncharconv "false"\n',
    ".gitattributes": "*.dat binary\n*.txt -text\n",
    ".editorconfig": "root = true\n[*.{c,h}]\nend_of_line = lf\n",
    "sub/.editorconfig": "[win.c]\nend_of_line = crlf\n",
    "a.gbk": JAPANESE.encode("cp932"),
    "good.gbk": "// 打开配置文件并读取内容\n".encode("gbk"),
    "b.txt": "ok\ncafÃ©\n",
    "c.txt": "锟斤拷\ncaf\ufffd\n",
    "latin.txt": b"caf\xe9\n",
    "kept.txt": b"caf\xe9\n",
    "raw.dat": b"caf\xe9\n",
    "run.sh": codecs.BOM_UTF8 + b"#!/bin/sh\n",
    "sub/dos.c": "a\r\n",
    "sub/win.c": "a\r\n",
}
FOUND = [
    ("wrong-charset", "a.gbk", 1, 4),
    ("mojibake", "b.txt", 2, 4),
    ("replacement-character", "c.txt", 1, 1),
    ("replacement-character", "c.txt", 2, 4),
    ("undeclared-charset", "latin.txt", 1, 4),
    ("broken-shebang", "run.sh", 1, 1),
    ("editorconfig-mismatch", "sub/dos.c", 1, 2),
]

pytestmark = pytest.mark.usefixtures("in_a_new_directory")


def findings(*arguments):
    done = command("check", "--contents", "--json", *arguments, status=None)
    problems = json.loads(done.out)["problems"]
    return [(p["code"], *p["paths"], p.get("line"), p.get("column")) for p in problems]


def commit(files, *removed):
    if not os.path.exists(".git"):
        run("git", "init", "-b", "main")
        run("git", "config", "core.protectNTFS", "false")
    for path in removed:
        os.remove(path)
    write_tree(".", files)
    run("git", "add", "--all")
    run("git", "commit", "--allow-empty", "-m", "change")
    return run("git", "rev-parse", "HEAD").stdout.decode().strip()


@needs("git")
def test_every_source_gives_the_same_findings():
    write_tree(".", TREE)
    archives = [shutil.make_archive("../a", format) for format in ("zip", "gztar")]
    commit({})
    for source in ([], *([each] for each in archives), ["git:HEAD"], ["--staged"]):
        assert findings(*source) == FOUND
    assert findings("--git", f"{'0' * 40}..HEAD") == FOUND
    assert command("check", "--strict").out == ""


@needs("git")
def test_a_stored_text_is_judged_as_checkout_would_write_it():
    rules = "*.txt working-tree-encoding=GBK\n*.sh text eol=crlf\n"
    commit({".gitattributes": rules, "a.txt": JAPANESE.encode("cp932"), "b.sh": "#!/bin/sh\r\n"})
    expected = [("wrong-charset", "a.txt", 1, 4), ("broken-shebang", "b.sh", 1, 10)]
    assert findings() == findings("--staged") == expected


@needs("git")
def test_text_that_became_question_marks_is_found_wherever_there_is_a_last_commit():
    commit({"sub/a.c": JAPANESE})
    write_tree(".", {"sub/a.c": JAPANESE.encode("ascii", "replace")})
    expected = [("lost-characters", "sub/a.c", line, 4) for line in (1, 2)]
    assert findings() == expected
    assert [found[1] for found in findings("sub")] == ["a.c", "a.c"]
    run("git", "add", ".")
    assert findings("--staged") == expected
    commit({})
    assert findings("--git", "HEAD") == findings("--git", "HEAD~..HEAD") == expected
    assert findings() == []


def test_our_own_store_has_a_last_commit_too():
    write_tree(".", {"a.c": "café\n"})
    command("commit")
    write_tree(".", {"a.c": "caf?\n"})
    assert findings() == [("lost-characters", "a.c", 1, 4)]


def test_a_large_file_is_read_to_its_end_and_a_large_binary_is_passed_over():
    plain = b"a line of plain text\n" * 100_000
    write_tree(".", {"a.txt": plain + "cafÃ©".encode(), "b.bin": b"\0" + plain + b"\xe9"})
    assert findings() == [("mojibake", "a.txt", 100_001, 4)]


@needs("git")
def test_a_large_blob_can_be_left_half_read_while_workers_run():
    """Forked workers hold git's pipes too, so git does not end when ours are closed."""
    text = "é\n" + "a line of plain text\n" * 30_000
    commit({f"{number}.txt": text for number in range(12)} | {"z.bin": bytes(4 << 20)})
    arguments = ("check", "--git", "HEAD", "--contents", "--jobs", "2")
    assert run(sys.executable, "-m", "i18npath", *arguments, timeout=120).stdout == b""


def test_a_file_is_exempted_by_path_and_code():
    write_tree(".", {"data/a.txt": "cafÃ©\n\ufffd", "b.txt": "cafÃ©"})
    assert findings("--exempt", "data/:mojibake", "--exempt", "b.*") == [
        ("replacement-character", "data/a.txt", 2, 1)
    ]
    assert "such as mojibake" in command("check", "--exempt", "a:mojibak", status=2).err


@needs("git")
def test_paths_after_staged_narrow_the_report_to_what_concerns_them():
    commit({"README": "cafÃ©", "readme": "", "aux.c": "cafÃ©", "-a": "cafÃ©"})
    assert findings("--staged", "--", "readme", "-a") == [
        ("mojibake", "-a", 1, 4),
        ("name-collision", "README", "readme", None, None),
    ]


def test_a_baseline_entry_that_no_longer_applies_is_reported_only_if_it_was_sought():
    write_tree(".", {"lpt0": "", "a.txt": "cafÃ©"})
    command("check", "--contents", "--write-baseline", "../known.json")
    assert command("check", "--strict", "--baseline", "../known.json").out == ""
    os.remove("lpt0")
    assert findings("--baseline", "../known.json") == [("stale-baseline", "lpt0", None, None)]
    assert findings("--baseline", "../known.json", "--target", "linux") == []


def test_a_rule_that_misses_its_file_draws_a_warning():
    write_tree(".", {".mt-attrs": 'file "Doc/A.txt"\ntext "true"\n', "doc/a.txt": ""})
    assert command("check").out.startswith("warning[unmatched-rule]: .mt-attrs:1")


def test_checking_is_a_function():
    write_tree(".", {"a.txt": "cafÃ©", "lpt0": ""})
    result = check(".", policy=Policy(contents=True, target="linux"))
    assert [problem.code for problem in result.problems] == ["mojibake"]
    assert len(result.paths) == 2


@needs("git")
class TestRanges:
    def test_a_name_that_a_later_commit_removes_is_found(self):
        base, bad = commit({"a": ""}), commit({"lib/x/aux.c": ""})
        commit({}, "lib/x/aux.c")
        commit({"LIB": ""})
        done = command("check", "--git", f"{base}..HEAD", status=1)
        assert done.out.count("error[") == 1
        assert "lib/x/aux.c" in done.out
        assert f"(commit {bad[:12]})" in done.out

    def test_old_faults_are_left_out_though_their_files_are_edited_or_moved(self):
        old = "cafÃ©\n"
        base = commit({"aux/a": "", "Ab": "", "ab": "", "a.txt": old, "b.txt": old, "c.txt": old})
        commit({"aux/b": "", "a.txt": f"crÃ¨me\n{old}", "moved": old}, "b.txt")
        commit({"sub/c.txt": f"new\n{old}"}, "c.txt")
        assert findings("--git", f"{base}..HEAD") == [("mojibake", "a.txt", 1, 3)]

    def test_a_file_that_is_renamed_and_edited_brings_in_only_its_new_faults(self):
        old = f"{JAPANESE}cafÃ©\n"
        base = commit({"a.txt": old})
        commit({"b.txt": f"{old}crÃ¨me\n", "unlike.txt": "cafÃ©\n"}, "a.txt")
        expected = [("mojibake", "b.txt", 4, 3), ("mojibake", "unlike.txt", 1, 4)]
        assert findings("--git", f"{base}..") == expected

    def test_a_file_that_is_moved_under_a_stricter_editorconfig_brings_in_that_fault(self):
        rules = {f"{at}/.editorconfig": "[*]\nend_of_line = lf\n" for at in ("unix", "posix")}
        base = commit(rules | {"dos/a": "a\r\n", "unix/b": "b\r\n"})
        commit({"unix/a": "a\r\n", "posix/b": "b\r\n"}, "dos/a", "unix/b")
        assert findings("--git", f"{base}..") == [("editorconfig-mismatch", "unix/a", 1, 2)]

    def test_three_dots_are_refused_with_the_range_to_write(self):
        commit({})
        assert "write main..HEAD" in command("check", "--git", "main...HEAD", status=2).err

    def test_a_baseline_accepts_a_new_file_but_no_new_place_in_an_old_one(self):
        base = commit({"a.txt": "cafÃ©\n"})
        commit({"a.txt": "cafÃ©\ncrÃ¨me\n", "new/b.txt": "cafÃ©\n"})
        command("check", "--contents", "--write-baseline", "../known.json")
        known = ("--baseline", "../known.json")
        assert findings("--git", f"{base}..", *known) == [("mojibake", "a.txt", 2, 3)]
        assert findings("--git", f"{base}..", *known, "--exempt", "a.txt") == []
        assert findings("--git", f"{'0' * 40}..", *known) == []

    def test_a_new_name_is_compared_with_those_that_did_not_change(self):
        base = commit({"Doc/deep/a": "", "Ab": "", "ab": ""})
        commit({"doc/deep/b": "", "AB": ""})
        assert [found[:-2] for found in findings("--git", f"{base}..")] == [
            ("name-collision", "AB", "Ab", "ab"),
            ("name-collision", "Doc", "doc"),
        ]

    def test_a_merge_brings_in_a_collision_that_neither_parent_has(self):
        base = commit({"aux.c": ""})
        commit({"README": ""})
        run("git", "checkout", "-b", "side", base)
        commit({"readme": ""})
        run("git", "merge", "--no-edit", "main")
        assert findings("--git", f"{base}..HEAD") == [
            ("name-collision", "README", "readme", None, None)
        ]

    def test_a_file_may_become_a_directory(self):
        base = commit({"a": "é"})
        commit({"a/b": "?"}, "a")
        shutil.rmtree("a")
        commit({"a": "?"})
        assert findings("--git", f"{base}..HEAD") == []


@pytest.mark.parametrize("directory", ["src", "src/設定"])
def test_a_subdirectory_is_read_by_the_rules_of_its_tree(tmp_path, monkeypatch, directory):
    rules = f'glob "{directory}/*.c"\ntext "true"\ncharset "CP932"\n'
    files = {
        "good.c": JAPANESE.encode("cp932"),
        "bad.c": JAPANESE.encode(),
        "raw.dat": b"caf\xe9\n",
        "latin.txt": b"caf\xe9\n",
        ".gitattributes": "*.txt working-tree-encoding=CP1252\n",
    }
    top = write_tree(tmp_path / "top", {".mt-attrs": rules, ".gitattributes": "*.dat binary\n"})
    write_tree(top / directory, files)
    assert findings(top / directory) == [("wrong-charset", "bad.c", 1, 4)]
    monkeypatch.chdir(top / directory)
    assert findings() == [("wrong-charset", "bad.c", 1, 4)]


def test_a_bad_rule_above_is_named_by_its_path_from_the_subdirectory(tmp_path):
    rules = 'glob "*.c"\ntext "true"\ncharset "nonsense"\n'
    top = write_tree(tmp_path / "top", {".mt-attrs": rules, "src/a.c": "a\n"})
    assert [each[:2] for each in findings(top / "src")] == [("unknown-charset", "../.mt-attrs")]
