import codecs
import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import LineEnd
from i18npath._evidence._faults._file import find_faults
from i18npath._evidence._faults._findings import MOST_PLACES
from i18npath._evidence._faults._subject import Style, Subject, is_plain
from i18npath.contents import Conversion, LineRule
from tests.trees import bytewise

JAPANESE = "// 設定ファイルを読み込みます\n// 表示する文字列を変換します\n"
CHINESE = "// 打开配置文件并读取内容\n// 如果文件不存在则创建新的文件\n"
RUSSIAN = "// Открыть файл настроек и прочитать его\n"
BOM = codecs.BOM_UTF8


def subject(data, rule=None, path="a.txt", **style):
    data = data.encode() if isinstance(data, str) else data
    rule = rule if isinstance(rule, Conversion) else Conversion(rule)
    return Subject(path, [data], rule, Style(**style))


def places(problems):
    return sorted((each.code, each.line, each.column) for each in problems)


FAULTS = [
    (subject(b"ok\ncaf\xe9 noir\n"), [("undeclared-charset", 2, 4)]),
    (subject(b"caf\xe9"), [("undeclared-charset", 1, 4)]),
    (subject("こんにちは世界".encode("cp932")), [("undeclared-charset", 1, 1)]),
    (subject("Привет, мир".encode("cp1251")), [("undeclared-charset", 1, 1)]),
    (subject("日本語\n".encode("iso2022_jp")), [("undeclared-charset", 1, 1)]),
    (
        subject(b"\xc3\xa9 \xe9\nok\n\xe8\n", "UTF-8"),
        [("undecodable-content", 1, 3), ("undecodable-content", 3, 1)],
    ),
    (subject(JAPANESE.encode() + b"caf\xe9\n"), [("undecodable-content", 3, 4)]),
    (subject(JAPANESE.encode("cp932"), "GBK"), [("wrong-charset", 1, 4)]),
    (subject(RUSSIAN.encode("koi8_r"), "CP1251"), [("wrong-charset", 1, 4)]),
    (subject(JAPANESE, "CP932"), [("wrong-charset", 1, 4)]),
    (subject(BOM + b"caf\xc3\xa9", "CP1252"), [("wrong-charset", 1, 1)]),
    (subject(b'"ok" = "Yes";\n', "UTF-16LE"), [("wrong-charset", 1, 1)]),
    (subject(CHINESE.encode("gbk") + "x 设置\n".encode(), "GBK"), [("mixed-charsets", 3, 3)]),
    (subject(b"d\xe9j\xe0 vu\ncaf\xc3\xa9\n", "CP1252"), [("mixed-charsets", 2, 4)]),
    (subject("é\n日本 cafÃ© crÃ¨me\n"), [("mojibake", 2, 7)]),
    (subject("x\r\ncafÃ©\r\n".encode("utf-16")), [("mojibake", 2, 4)]),
    (subject("x\ncafÃ©\n".encode("cp037"), "IBM037"), [("mojibake", 2, 4)]),
    (subject("caf\ufffd\n"), [("replacement-character", 1, 4)]),
    (subject("// 锟斤拷锟斤拷\n"), [("replacement-character", 1, 4)]),
    (subject("cafï¿½\n"), [("replacement-character", 1, 4)]),
    (subject("a\nb\r\nc\r\nd\ne\n"), [("mixed-line-ends", 2, 2)]),
    (subject("a\nbb\r\ncc\r\n"), [("mixed-line-ends", 1, 2)]),
    (subject("a\nb\rc\n"), [("mixed-line-ends", 2, 2)]),
    (subject(BOM + BOM + b"a\n"), [("stray-mark", 1, 1)]),
    (subject(BOM + BOM + b"a\n", "UTF-8-BOM"), [("stray-mark", 1, 1)]),
    (subject("\ufeffa\n".encode("utf-16")), [("stray-mark", 1, 1)]),
    (subject(b"a\n" + BOM + b"b\n"), [("stray-mark", 2, 1)]),
    (subject(BOM + b"#!/bin/sh\n"), [("broken-shebang", 1, 1)]),
    (subject(b"#!/bin/sh\r\nls\r\n"), [("broken-shebang", 1, 10)]),
    (subject(BOM + b"# coding: latin-1\n"), [("wrong-declaration", 1, 11)]),
    (subject("a\nb".encode("utf-16") + b"\0\xd8", "UTF-16"), [("undecodable-content", 2, None)]),
    (subject("# coding: latin-1\nx = 'café'\n"), [("wrong-declaration", 1, 11)]),
    (subject('<?xml version="1.0" encoding="UTF-16"?>\n'), [("wrong-declaration", 1, 31)]),
    (
        subject(f'<meta charset="utf-8">\n{JAPANESE}'.encode("cp932"), "CP932", "a.html"),
        [("wrong-declaration", 1, 16)],
    ),
    (subject(BOM + b"a\n", charset="utf-8"), [("editorconfig-mismatch", 1, 1)]),
    (subject("a\n", charset="utf-8-bom"), [("editorconfig-mismatch", 1, 1)]),
    (subject("a\ncafé\n", charset="latin1"), [("editorconfig-mismatch", 2, 4)]),
    (subject("\ufeffa".encode("utf-16-be"), charset="utf-16le"), [("editorconfig-mismatch", 1, 1)]),
    (subject("ab\r\n", lineend=LineEnd.LF), [("editorconfig-mismatch", 1, 3)]),
    (subject("ab\n", lineend=LineEnd.CRLF), [("editorconfig-mismatch", 1, 3)]),
    (subject("/*\u202e } \u2066if (a)\u2069 \u2066 x */\n"), [("unbalanced-bidi", 1, 3)]),
    (subject("\u2067a\nb\u2069\n"), [("unbalanced-bidi", 1, 1), ("unbalanced-bidi", 2, 2)]),
]
SOUND = [
    subject(""),
    subject(BOM + JAPANESE.encode()),
    subject(JAPANESE.encode("utf-16")),
    subject(JAPANESE.encode("utf-16-le"), "UTF-16LE", charset="utf-16le"),
    subject(JAPANESE.encode("cp932"), "CP932"),
    subject(JAPANESE.encode("iso2022_jp"), "ISO-2022-JP"),
    subject(f'<meta charset="Shift_JIS">\n①{JAPANESE}'.encode("cp932"), "CP932", "a.html"),
    subject(CHINESE.encode("gbk") + "目录\n".encode("gbk"), "GBK"),
    subject(b"# coding: latin-1\nx = 'caf\xe9'\n"),
    subject(b"# coding: latin-1\nx = 1\n"),
    subject(BOM + b"#pragma code_page(932)\n"),
    subject(hashlib.sha256(b"a key").digest()),
    subject("[^a-zñáéíóúü]\n".encode("cp1254"), "CP1254"),
    subject(b"name=caf\xe9\n", charset="latin1"),
    subject(b"\x89PNG\r\n\x1a\n\0\0caf\xc3\x83\xc2\xa9"),
    subject("if c == '\ufffd' or c == '\ufeff':\n"),
    subject("\u2067שלום\u202b x\u2069 \u202aa\u202c\n"),
    subject("#![no_std]\r\n"),
    subject("-a\r\n+a\n", path="fix.patch"),
    subject("a\nb\rc\n", Conversion(None, LineEnd.LF, LineRule.GIT)),
    subject("#!/bin/sh\r\n", Conversion(None, LineEnd.CRLF), lineend=LineEnd.LF),
]


@pytest.mark.parametrize(("file", "expected"), [*FAULTS, *((file, []) for file in SOUND)])
def test_each_fault_is_found_at_its_place_however_the_file_is_cut(file, expected):
    assert places(find_faults(file)) == expected
    assert places(find_faults(file._replace(chunks=bytewise(file.chunks[0])))) == expected


@pytest.mark.parametrize("file", [file for file, _expected in FAULTS])
def test_the_first_glance_clears_no_fault(file):
    assert not is_plain(file.chunks[0], file.rule, file.style)


@given(
    st.lists(st.sampled_from([b"#!/", b"a", b"\r", b"\n", b"\0", b"\xe9", b"\xc3", b"\xa9", BOM])),
    st.sampled_from([None, "UTF-8", "UTF-8-BOM", "UTF-16", "CP932", "ISO-2022-JP", "IBM037"]),
    st.sampled_from([None, *LineEnd][:4]),
)
def test_any_bytes_get_a_verdict_that_agrees_with_the_first_glance(pieces, charset, lineend):
    file = subject(b"".join(pieces), charset, lineend=lineend)
    found = find_faults(file)
    assert not (found and is_plain(file.chunks[0], file.rule, file.style))


def test_a_message_gives_the_word_that_was_meant():
    [problem] = find_faults(subject("un cafÃ© noir"))
    assert problem.message == "'cafÃ©' is 'café' in UTF-8, misread as CP1252"


def test_places_are_reported_up_to_a_cap_that_the_last_one_states():
    found = find_faults(subject("cafÃ©\n" * 500))
    assert [each.line for each in found] == list(range(1, MOST_PLACES + 1))
    assert f"first {MOST_PLACES}" in found[-1].message


def test_a_column_is_counted_through_a_line_of_many_chunks():
    file = subject("")._replace(chunks=["é ".encode() * 50_000] * 3 + ["caf\ufffd".encode()])
    assert places(find_faults(file)) == [("replacement-character", 1, 300_004)]


@pytest.mark.parametrize(
    ("before", "now", "column"),
    [
        ("  // 設定を保存", "  // ?????", 6),
        ("x = 'café'", "x = 'caf??'", 9),
        ("żółw", "?ó?w", 1),
        ("本当ですか？", "本当ですか?", None),
        ("x 你好?", "x 再见?", None),
        ("a = 'é'", "a = b ? c : d", None),
    ],
)
def test_text_that_became_question_marks_is_found(before, now, column):
    found = find_faults(subject(f"new\n{now}\n"), [subject(f"{before}\n")])
    assert places(found) == ([("lost-characters", 2, column)] if column else [])


def test_only_new_faults_are_reported_on_request_even_beyond_the_cap():
    old = "cafÃ©\n" * 100 + "a\r\n"
    found = find_faults(subject(f"moved\n{old}crÃ¨me\nb\r\n"), [subject(old)], only_new=True)
    assert places(found) == [("mojibake", 103, 3)]


def test_a_whole_file_in_a_second_charset_is_one_error_though_its_lines_do_not_decode():
    text = JAPANESE + "// 辞書の検索に失敗したときは、既定の値を返します\n"
    with pytest.raises(UnicodeDecodeError):
        text.encode("euc_jp").decode("cp932")
    [problem] = find_faults(subject(text.encode("euc_jp"), "CP932"))
    assert (problem.code, problem.severity.value) == ("wrong-charset", "error")
    assert "EUC-JP" in problem.hint


def test_the_remedy_for_a_mixed_file_keeps_its_charset_and_spares_other_files():
    [problem] = find_faults(subject(CHINESE.encode("gbk") + "x 设置\n".encode(), "GBK"))
    assert "convert --to GBK --only PATH" in problem.hint


def test_a_rule_is_only_offered_for_an_unsure_file():
    [problem] = find_faults(subject(b"key = \xe4\n"))
    assert "if the first reading is right" in problem.hint
    assert "`i18npath init`" in problem.hint
