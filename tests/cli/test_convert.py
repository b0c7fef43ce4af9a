"""`convert`. The legacy bytes come from Python's own codecs."""

import errno
import json
import os
import random
import shutil
import tracemalloc
from pathlib import Path

import pytest

from i18npath import plan_convert
from tests.awkward import command
from tests.trees import Executable, Link, codes, posix_only, read_tree, refusal, write_tree

JAPANESE = "// 設定ファイルを読み込みます。失敗した場合は、既定の値を使用します。\r\nint a;\r\n"
RUSSIAN = "Это файл настроек программы. Прочитайте его внимательно перед началом работы.\n"
CHINESE = "// 读取配置文件，如果失败则使用默认的设置，并且记录错误信息。\n"
SJIS, KOI8 = JAPANESE.encode("cp932"), RUSSIAN.encode("koi8-r")
INSTALLER = b"".join(b"# %d %s" % (n, KOI8) for n in range(15000)) + b"\x1f\x8b\x08\0\xe9"
RULE = 'glob "*.txt"\ntext "true"\ncharset "{}"\n'
FIXTURE = Path(__file__).parents[1] / "fixtures" / "journal-2"


def converted(root, files, *options, status=0):
    """Return the tree after `--apply` and what was printed; make sure that it can be undone."""
    before = read_tree(write_tree(root, files))
    planned = command("convert", root, *options, status=status)
    assert read_tree(root) == before
    assert not (root / ".i18npath").exists()
    done = command("convert", root, "--apply", *options, status=status)
    assert done.out == planned.out
    after = read_tree(root)
    assert command("convert", root, *options, status=None).out == ""
    command("convert", root, "--undo", status=0 if done.out else 2)
    assert read_tree(root) == before
    assert not (root / ".i18npath").exists()
    return after, done


def file_ids(root, files, *options):
    """The manifest's lines, less those of rule files. There may be no warning."""
    lines = command("manifest", write_tree(root, files), "--strict", *options).out.splitlines()
    return [line for line in lines if not line.endswith((".mt-attrs", ".gitattributes"))]


def test_files_without_rules_are_converted_by_detection_and_the_rest_stay(tmp_path):
    same = {"plain": b"a\r\n", "new": RUSSIAN.encode(), "image": b"\x89PNG\0\xe9", "empty": b""}
    same["marked"] = JAPANESE.encode("utf-8-sig")
    old = {"a.c": SJIS, "ru/b": KOI8, "wide": JAPANESE.encode("utf-16")}
    old["mail"] = JAPANESE.encode("iso2022_jp")
    after, done = converted(tmp_path, same | old)
    assert after == same | dict.fromkeys(old, JAPANESE.encode()) | {"ru/b": RUSSIAN.encode()}
    assert "convert  a.c: CP932 -> UTF-8" in done.out.splitlines()


def test_naming_utf8_drops_the_mark_and_naming_the_mark_spares_ascii_and_scripts(tmp_path):
    files = {"marked": JAPANESE.encode("utf-8-sig"), "plain": b"a\n", "run": b"#!/bin/sh\n" + SJIS}
    script = b"#!/bin/sh\n" + JAPANESE.encode()
    after, _ = converted(tmp_path / "1", files, "--to", "UTF-8")
    assert after == {"marked": JAPANESE.encode(), "plain": b"a\n", "run": script}
    after, _ = converted(tmp_path / "2", files | {"old": SJIS}, "--to", "UTF-8-BOM")
    assert after == files | {"old": files["marked"], "run": script}


@posix_only
def test_modes_and_legacy_names_are_kept_and_links_are_not_followed(tmp_path):
    outside = write_tree(tmp_path / "outside", {"a": KOI8})
    files = {"run": Executable(KOI8), b"\xe9": KOI8, "link": Link("../outside/a")}
    root = write_tree(tmp_path / "tree", files)
    os.chmod(os.fsencode(root) + b"/\xe9", 0o440)
    for action, content in (("--apply", RUSSIAN.encode()), ("--undo", KOI8)):
        command("convert", root, action)
        assert read_tree(root) == {"run": content, "\udce9": content, "link": files["link"]}
        assert [os.stat(root / name).st_mode & 0o777 for name in ("run", "\udce9")] == [
            0o755,
            0o440,
        ]
    assert read_tree(outside) == {"a": KOI8}


@pytest.mark.parametrize(
    ("name", "line", "old", "new"),
    [
        ("a.py", "# -*- coding: {} -*-", "cp932", "utf-8"),
        ("a.xml", '<?xml version="1.0" encoding="{}"?>', "Shift_JIS", "UTF-8"),
        ("a.html", '<meta content="text/html; charset={}">', "Shift_JIS", "UTF-8"),
        ("a.css", '@charset "{}";', "Shift_JIS", "UTF-8"),
        ("a.rc", "#pragma code_page({})", "932", "65001"),
    ],
)
@pytest.mark.parametrize("body", [JAPANESE, "plain\n"], ids=["japanese", "ascii"])
def test_a_declaration_is_mended(tmp_path, name, line, old, new, body):
    text = line + "\r\n" + body
    after, done = converted(tmp_path, {name: text.format(old).encode("cp932")})
    assert after == {name: text.format(new).encode()}
    assert f"declare  {name}:1: {old} -> {new}" in done.out


def test_a_declaration_far_into_a_large_file_is_mended_and_a_lookalike_is_not(tmp_path):
    text = "# coding: {}\n" + "# coding: cp932\n" * 50_000 + JAPANESE + "#pragma code_page({})\n"
    text = text.replace("\n", "\n\n", 1)
    after, done = converted(tmp_path, {"a": text.format("cp932", 932).encode("cp932")})
    assert after == {"a": text.format("utf-8", 65001).encode()}
    assert "declare  a:50005: 932 -> 65001" in done.out


def test_what_cannot_be_mended_draws_a_warning(tmp_path):
    files = {"a.c": SJIS, "go.bat": SJIS, "a.vcxproj": b"<Project/>"}
    files["Makefile"] = b"CC = gcc\nCFLAGS = -finput-charset=Shift_JIS -fexec-charset=KOI8-R\n"
    write_tree(tmp_path, files)
    found = {each.paths[0]: each for each in plan_convert(tmp_path).problems}
    assert found.keys() == {"a.c", "go.bat", "Makefile"}
    assert set(codes(found.values())) == {"untrue-setting"}
    assert (found["Makefile"].line, "Shift_JIS" in found["Makefile"].message) == (2, True)
    command("convert", tmp_path, "--apply", "--strict", status=1)
    assert read_tree(tmp_path) == files


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.php", '<?php header("Content-Type: text/html; charset=Shift_JIS");'),
        ("a.php", "<?php $config['charset'] = 'Shift_JIS';"),
        ("a.sql", "SET NAMES sjis;"),
        ("a.rtf", r"{\rtf1\ansi\ansicpg932"),
        ("a.pl", r'print "表\示";'),
    ],
)
def test_a_script_that_counts_on_the_old_charset_draws_a_warning(tmp_path, name, line):
    harmless = SJIS + r'"表示 あ\\ あ\n"'.encode("cp932")
    write_tree(tmp_path, {name: SJIS + line.encode("cp932"), "b.pl": harmless})
    (found,) = plan_convert(tmp_path).problems
    assert (found.code, found.paths, found.line) == ("untrue-setting", (name,), 3)


def test_a_long_script_with_an_archive_at_its_end_is_binary(tmp_path):
    files = {"setup.sh": INSTALLER}
    assert converted(tmp_path, files)[0] == files


def test_a_stray_cr_becomes_a_line_end_only_with_a_warning(tmp_path):
    files = {"script": b"tr -d '\r'\n", "mac": b"a\rb\r", "dos": b"a\r\nb\n"}
    _, done = converted(tmp_path, files, "--lineend", "LF")
    assert done.err.count("warning[") == done.err.count("warning[mixed-line-ends]: script") == 1


def test_editorconfig_follows(tmp_path):
    text = "[*]\ncharset = {}\nend_of_line = {}\n"
    files = {".editorconfig": text.format("latin1", "crlf")}
    after, _ = converted(tmp_path, files, "--lineend", "LF")
    assert after == {".editorconfig": text.format("utf-8", "lf").encode()}


@pytest.mark.parametrize(
    "rules", [{}, {".mt-attrs": RULE.format("GBK")}], ids=["detected", "ruled"]
)
def test_a_file_in_two_charsets_is_converted_line_by_line(tmp_path, rules):
    mixed = CHINESE.encode("gbk") + "// 这一行是后来添加的\n".encode() + CHINESE.encode("gbk")
    after, done = converted(tmp_path, {"a.txt": mixed} | rules)
    assert after["a.txt"].decode() == CHINESE + "// 这一行是后来添加的\n" + CHINESE
    assert "GBK+UTF-8 -> UTF-8" in done.out


def test_a_short_line_goes_with_its_neighbours_and_two_legacy_charsets_draw_a_warning(tmp_path):
    header = CHINESE * 3 + "// 开发组\n"
    body = "".join(f"s{n} = '無法寫入記憶體數據，請檢查網絡連線與檔案權限';\n" for n in range(9))
    after, done = converted(tmp_path, {"a": header.encode("gbk") + body.encode("cp950")})
    assert after["a"].decode() == header + body
    assert "warning[mixed-charsets]" in done.err


def test_short_lines_at_the_start_of_a_second_charset_belong_to_it(tmp_path):
    first = CHINESE * 3
    second = "a = '錯誤提示組件';\nb = 'Hint組件';\n"
    second += "c = '無法讀取設定檔，請檢查檔案是否存在，然後重新啟動程式。';\n"
    second += "d = '這個功能目前還不能使用，請聯絡系統管理員取得協助。';\n"
    second += "e = '文件目錄監視組件';\n"
    after, _ = converted(tmp_path, {"a.txt": first.encode("gbk") + second.encode("cp950")})
    assert after["a.txt"].decode() == first + second


def test_a_tree_that_init_adopted_keeps_its_ids(tmp_path):
    files = {f"{n}.c": SJIS * n for n in (1, 2, 3)} | {"a.txt": KOI8, "b.c": b"plain\r\n"}
    command("init", write_tree(tmp_path, files), "--apply")
    before = file_ids(tmp_path, {})
    command("convert", tmp_path, "--apply", "--strict")
    assert (tmp_path / "2.c").read_bytes() == JAPANESE.encode() * 2
    assert file_ids(tmp_path, {}) == before


@pytest.mark.parametrize("syntax", ["mt-attrs", "gitattributes"])
@pytest.mark.parametrize("name", ["short.ini", "short.c"], ids=["by a pattern", "in a list"])
def test_a_guess_stays_unsure_after_init_has_written_it(tmp_path, syntax, name):
    files = {"a.c": b"a\n", "b.c": "語\n".encode(), "c.c": "語\n".encode(), name: b"key = \xe4\n"}
    command("init", write_tree(tmp_path, files), "--apply", "--format", syntax)
    again = json.loads(command("init", tmp_path, "--json", "--format", syntax).out)
    assert [file["path"] for file in again["files"] if not file["sure"]] == [name]
    after, done = converted(tmp_path, {})
    assert (after[name], "`init` guessed that rule" in done.err) == (files[name], True)
    assert converted(tmp_path, {}, "--accept", name)[0][name].decode() == "key = ä\n"


def test_a_new_file_waits_under_a_pattern_of_init_until_it_has_its_own_rule(tmp_path):
    command("init", write_tree(tmp_path, {"a.txt": RUSSIAN.encode("cp1251")}), "--apply")
    assert converted(tmp_path, {"b.txt": KOI8})[0]["b.txt"] == KOI8
    with (tmp_path / ".mt-attrs").open("a") as rules:
        rules.write('\nfile "b.txt"\ncharset "KOI8-R"\n')
    assert converted(tmp_path, {}, "--strict")[0]["b.txt"].decode() == RUSSIAN


@pytest.mark.parametrize("syntax", ["mt-attrs", "gitattributes"])
@pytest.mark.parametrize("name", ["new.txt", "listed.txt"])
def test_the_hint_for_a_file_saved_in_another_charset_garbles_nothing(tmp_path, syntax, name):
    files = dict.fromkeys(("a.txt", "b.txt", "c.txt"), RUSSIAN.encode("cp1251"))
    write_tree(tmp_path, files | {"listed.txt": RUSSIAN.encode("cp866")})
    command("init", tmp_path, "--apply", "--format", syntax)
    said = command("convert", write_tree(tmp_path, {name: KOI8})).err
    setting = 'charset "KOI8-R"' if syntax == "mt-attrs" else "working-tree-encoding=KOI8-R"
    assert (f"{setting}  in .{syntax}" in said, "--accept" in said) == (True, False)
    with (tmp_path / f".{syntax}").open("a") as rules:
        rules.write(
            f'\nfile "{name}"\n{setting}\n' if syntax == "mt-attrs" else f"{name} {setting}\n"
        )
    assert converted(tmp_path, {}, "--strict")[0][name].decode() == RUSSIAN


@posix_only
def test_marks_and_legacy_names_that_stay_are_mentioned_with_the_remedy(tmp_path):
    write_tree(tmp_path, {"読む".encode("cp932"): b"a\n", "marked": RUSSIAN.encode("utf-8-sig")})
    said = command("convert", tmp_path, "--name-charset", "CP932").err
    assert "mark: 1; --to UTF-8 removes it" in said
    assert "charset: 1; `i18npath fix` re-encodes them" in said


def test_short_random_files_are_not_taken_for_text_but_short_phrases_are(tmp_path):
    generator = random.Random(1)
    keys = {f"{n}.key": generator.randbytes(16 << n % 3) for n in range(60)}
    write_tree(tmp_path, keys | {"d/a": SJIS, "d/b": "日本語のテキスト".encode("cp932")})
    assert [file.path for file in plan_convert(tmp_path).files] == ["d/a", "d/b"]


def test_an_unreadable_file_is_reported_and_the_rest_is_done(tmp_path, monkeypatch):
    def deny(path, *arguments, real=os.open):
        if os.fsencode(path).endswith(b"secret"):
            raise PermissionError(errno.EACCES, "denied")
        return real(path, *arguments)

    write_tree(tmp_path, {"secret": KOI8, "z": KOI8})
    monkeypatch.setattr(os, "open", deny)
    assert "error[io-error]: secret" in command("convert", tmp_path, "--apply", status=1).err
    assert read_tree(tmp_path) == {"secret": KOI8, "z": RUSSIAN.encode()}


def test_the_configuration_narrows_the_candidates(tmp_path):
    files = {
        ".i18npath.toml": 'charsets = ["CP1253"]\n',
        "a": "Καλημέρα\n".encode("cp1253")[:2] + b"\n",
    }
    assert converted(tmp_path, files)[0]["a"].decode() == "Κα\n"


def test_an_unsure_file_waits_for_accept(tmp_path, monkeypatch):
    files = {"d/short": b"\xe4\xe0\n"}
    after, done = converted(tmp_path, files, "--charsets", "CP1251,KOI8-R,CP1253,CP1255")
    assert after == files
    assert "not-converted" in done.err
    monkeypatch.chdir(tmp_path / "d")
    for name in ("d/short", "d", ".", "short", tmp_path / "d/short"):
        after, _ = converted(
            tmp_path, {}, "--charsets", "CP1251,KOI8-R,CP1253,CP1255", "--accept", name
        )
        assert after["d/short"].decode() in {
            files["d/short"].decode(c) for c in ("cp1251", "koi8-r", "cp1253", "cp1255")
        }
    assert "not-a-file" in command("convert", tmp_path, "--accept", "d/sh", status=2).err


@pytest.mark.parametrize(
    "rule", [{".mt-attrs": 'file "a"\ntext "false"\n'}, {".gitattributes": "a binary\n"}]
)
def test_a_file_whose_rule_turns_conversion_off_waits_too(tmp_path, rule):
    assert converted(tmp_path, rule | {"a": KOI8})[0]["a"] == KOI8
    assert converted(tmp_path, {}, "--accept", "a")[0]["a"] == RUSSIAN.encode()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mt-attrs", '# charset "KOI8-R"\r\nglob "*.txt"\r\ntext "true"\r\ncharset  "{}"\r\n'),
        (".mt-attrs", "text true *.txt\ncharset {} *.txt\n"),
        (".gitattributes", "\n*.txt text working-tree-encoding={}\n# working-tree-encoding=KOI8-R"),
        (".gitattributes", "[attr]ru working-tree-encoding={}\n*.txt ru\n"),
    ],
)
def test_a_rule_decides_and_is_updated_so_that_ids_stay(tmp_path, name, text):
    files = {name: text.format("koi8-r"), "a.txt": b"\xe4\xe0\n", "b.txt": b"plain\n"}
    after, _ = converted(tmp_path / "tree", files)
    assert after == {
        name: text.format("UTF-8").encode(),
        "a.txt": "ДЮ\n".encode(),
        "b.txt": b"plain\n",
    }
    assert file_ids(tmp_path / "new", after) == file_ids(tmp_path / "old", files)


@pytest.mark.parametrize(
    "rule",
    [
        {".mt-attrs": RULE.format("KOI8-R")},
        {"d/.gitattributes": "*.txt working-tree-encoding=KOI8-R"},
    ],
)
@pytest.mark.parametrize("excluded", ["*1].txt", "*].txt"], ids=["few", "most"])
def test_a_shared_rule_stays_true_for_the_files_that_are_left(tmp_path, rule, excluded):
    files = rule | dict.fromkeys(["d/a [1].txt", "d/a [2].txt", "d/b.txt"], KOI8)
    after, _ = converted(tmp_path / "tree", files, "--exclude", excluded)
    assert (after["d/a [1].txt"], after["d/b.txt"]) == (KOI8, RUSSIAN.encode())
    assert file_ids(tmp_path / "new", after) == file_ids(tmp_path / "old", files)


@pytest.mark.parametrize("rule", ['glob "*.txt"\ntext "true"\n', "text true *.txt\n"])
def test_a_work_tree_that_remembers_its_charset_keeps_its_ids(tmp_path, rule):
    root = write_tree(tmp_path, {".mt-attrs": rule, "a.txt": b"\xe4\xe0\n"})
    command("commit", root, "--charset", "KOI8-R")
    before = file_ids(root, {})
    command("convert", root, "--apply")
    assert (root / "a.txt").read_bytes() == "ДЮ\n".encode()
    assert file_ids(root, {}) == before
    command("commit", root, "--strict")


def test_a_file_that_is_utf8_despite_its_rule_is_not_converted_twice(tmp_path):
    files = {".mt-attrs": RULE.format("CP1251"), "a.txt": RUSSIAN.encode()}
    after, done = converted(tmp_path, files)
    assert after == files | {".mt-attrs": RULE.format("UTF-8").encode()}
    assert "wrong-charset" in done.err


def test_a_rule_that_detection_doubts_is_followed_with_a_warning(tmp_path):
    after, done = converted(tmp_path, {".mt-attrs": RULE.format("CP1251"), "a.txt": KOI8})
    assert after["a.txt"].decode() == KOI8.decode("cp1251")
    assert "KOI8-R" in done.err


def test_a_damaged_or_unwritable_file_is_reported_and_the_rest_is_done(tmp_path):
    files = {".mt-attrs": RULE.format("CP932"), "a.txt": SJIS, "b.txt": SJIS + b"\x82\n"}
    after, done = converted(tmp_path / "1", files, status=1)
    assert (after["a.txt"], after["b.txt"]) == (JAPANESE.encode(), files["b.txt"])
    assert "error[undecodable-content]: b.txt:3" in done.err
    files = {"a": RUSSIAN, "b": RUSSIAN + "日\n"}
    after, done = converted(tmp_path / "2", files, "--to", "KOI8-R", status=1)
    assert after == {"a": KOI8, "b": files["b"].encode()}
    assert "error[unencodable-content]: b:2" in done.err


@pytest.mark.parametrize(
    "rule", [{".mt-attrs": 'glob "*.c"\nlineconv "true"\n'}, {".gitattributes": "*.c text\n"}]
)
def test_a_text_rule_gains_the_charset_that_it_now_needs(tmp_path, rule):
    files = rule | {"a.c": RUSSIAN}
    after, _ = converted(tmp_path / "tree", files, "--to", "UTF-16LE")
    assert after["a.c"] == RUSSIAN.encode("utf-16-le")
    assert file_ids(tmp_path / "new", after) == file_ids(tmp_path / "old", files)


def test_line_ends_change_with_their_rules_but_not_where_a_rule_keeps_them(tmp_path):
    mt, git = 'file "a"\nlineconv "true"\nlineend "{}"\n', "b text eol={}\nc -text\n"
    files = {".mt-attrs": mt.format("CRLF"), ".gitattributes": git.format("crlf")}
    files |= dict.fromkeys("abcd", b"1\r\n2\r\n")
    after, _ = converted(tmp_path, files, "--lineend", "lf")
    rules = {".mt-attrs": mt.format("LF").encode(), ".gitattributes": git.format("lf").encode()}
    assert after == rules | dict.fromkeys("abd", b"1\n2\n") | {"c": files["c"]}


def test_ebcdic_lines_become_ordinary_lines(tmp_path):
    files = {".mt-attrs": RULE.format("IBM037"), "a.txt": "café\x85b\x85".encode("cp037")}
    assert converted(tmp_path, files)[0]["a.txt"] == "café\nb\n".encode()


def test_one_file_is_mended_in_its_own_charset_and_the_rest_stay(tmp_path):
    line = "// 新しい行をここに追加しました\n"
    mixed = SJIS * 3 + line.encode()
    files = {".mt-attrs": RULE.format("CP932").encode(), "d/a.txt": mixed, "d/b.txt": mixed}
    after, _ = converted(tmp_path, files, "--to", "CP932", "--only", "./d/a.txt")
    assert after == files | {"d/a.txt": SJIS * 3 + line.encode("cp932")}


def test_the_rule_of_the_other_files_stays_true_under_only(tmp_path):
    files = {".mt-attrs": RULE.format("KOI8-R"), "a.txt": KOI8, "b.txt": KOI8, "c.txt": KOI8}
    before = file_ids(write_tree(tmp_path, files), {})
    command("convert", tmp_path, "--apply", "--only", "a.txt")
    assert [(tmp_path / name).read_bytes() for name in ("a.txt", "b.txt")] == [
        RUSSIAN.encode(),
        KOI8,
    ]
    assert file_ids(tmp_path, {}) == before


def test_a_path_of_only_that_is_not_there_is_an_error(tmp_path):
    done = command("convert", write_tree(tmp_path, {"a.txt": KOI8}), "--only", "b.txt", status=1)
    assert (done.out, "b.txt" in done.err) == ("", True)


def test_rules_above_stop_it_and_a_tree_inside_is_left_alone(tmp_path):
    files = {"in/.mt-attrs": RULE.format("KOI8-R").encode(), "in/d/a.txt": KOI8, "z": KOI8}
    after, done = converted(tmp_path, files)
    assert after == files | {"z": RUSSIAN.encode()}
    assert "a tree of its own" in done.err
    assert "rules-above" in command("convert", tmp_path / "in/d", status=2).err


def test_undo_overwrites_no_later_edit_and_refuses_before_it_starts(tmp_path):
    command("convert", write_tree(tmp_path, {"a": KOI8, "b": KOI8}), "--apply")
    edited = read_tree(write_tree(tmp_path, {"b": "edited"}))
    assert "error[edited-since]: b" in command("convert", tmp_path, "--undo", status=2).err
    assert read_tree(tmp_path) == edited
    (tmp_path / "b").rename(tmp_path / "mine")
    command("convert", tmp_path, "--undo")
    assert read_tree(tmp_path) == {"a": KOI8, "b": KOI8, "mine": b"edited"}


@posix_only
def test_undo_keeps_the_originals_of_a_directory_that_was_renamed(tmp_path):
    command("convert", write_tree(tmp_path, {"old/deep/a": KOI8, "old/b": KOI8}), "--apply")
    (tmp_path / "old").rename(tmp_path / "new")
    moved = read_tree(tmp_path)
    (tmp_path / "old").symlink_to("new")
    assert "error[edited-since]: old/b" in command("convert", tmp_path, "--undo", status=2).err
    (tmp_path / "old").unlink()
    assert "warning[file-gone]: old/b" in command("convert", tmp_path, "--undo").err
    assert read_tree(tmp_path) == moved | {"old/deep/a": KOI8, "old/b": KOI8}


def test_a_file_that_changes_after_the_plan_stops_it(tmp_path):
    plan = plan_convert(write_tree(tmp_path, {"a": KOI8, "b": KOI8}))
    edited = read_tree(write_tree(tmp_path, {"b": KOI8 * 2}))
    assert codes(refusal(plan.apply)) == ["file-changed"]
    assert (read_tree(tmp_path), sorted(os.listdir(tmp_path))) == (edited, ["a", "b"])


@posix_only
def test_fix_and_convert_are_undone_newest_first_each_by_its_own_command(tmp_path):
    command("convert", write_tree(tmp_path, {"a?": KOI8}), "--apply")
    command("fix", tmp_path, "--apply")
    assert "fix --undo" in command("convert", tmp_path, "--undo", status=2).err
    command("fix", tmp_path, "--undo")
    assert "convert --undo" in command("fix", tmp_path, "--undo", status=2).err
    command("convert", tmp_path, "--undo")
    assert read_tree(tmp_path) == {"a?": KOI8}


def test_a_journal_of_format_2_can_be_undone_unless_its_copy_is_damaged(tmp_path):
    shutil.copytree(FIXTURE, write_tree(tmp_path, {"a": RUSSIAN}) / ".i18npath")
    kept = tmp_path / ".i18npath/fix-1.files/1.old"
    kept.write_bytes(KOI8[:-1])
    assert "damaged-journal" in command("convert", tmp_path, "--undo", status=2).err
    assert read_tree(tmp_path) == {"a": RUSSIAN.encode()}
    shutil.copy(FIXTURE / "fix-1.files/1.old", kept)
    command("convert", tmp_path, "--undo")
    assert read_tree(tmp_path) == {"a": KOI8}


def test_json_has_the_files_the_rules_and_the_problems(tmp_path):
    write_tree(
        tmp_path, {".mt-attrs": RULE.format("KOI8-R"), "a.txt": b"# coding: koi8-r\n" + KOI8}
    )
    assert json.loads(command("convert", tmp_path, "--apply", "--json").out) == {
        "files": [
            {
                "path": "a.txt",
                "from": ["KOI8-R"],
                "to": "UTF-8",
                "lineend": None,
                "declarations": [{"line": 1, "old": "koi8-r", "new": "utf-8"}],
            }
        ],
        "rule_files": [".mt-attrs"],
        "applied": True,
        "problems": [],
    }
    undone = json.loads(command("convert", tmp_path, "--undo", "--json").out)
    assert undone == {"restored": ["a.txt", ".mt-attrs"], "problems": []}


def test_a_large_file_is_streamed_and_progress_is_told(tmp_path):
    text = (RUSSIAN + "x" * 4000 + "\r\n") * 6000
    plan_convert(write_tree(tmp_path, {"a": KOI8}))  # The detector's tables are not the file's.
    write_tree(tmp_path, {"a": text.encode("koi8-r")})
    steps = []
    tracemalloc.start()
    try:
        plan_convert(tmp_path, progress=steps.append).apply(progress=steps.append)
        assert tracemalloc.get_traced_memory()[1] < len(text) / 3
    finally:
        tracemalloc.stop()
    assert (tmp_path / "a").read_bytes() == text.encode()
    assert (steps[0].phase, steps[-1].phase, steps[-1].done) == (
        "scan",
        "write",
        len(text.encode()),
    )
