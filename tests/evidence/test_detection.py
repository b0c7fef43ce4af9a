import hashlib
import struct

import pytest

from i18npath._evidence._detection._hints import content_hint, excerpt, names_hint, width
from i18npath._evidence._detection._lines import charset_of_line
from i18npath._evidence._detection._sample import ContentKind, take_sample
from i18npath._evidence._detection._tree import detect, detect_tree
from i18npath.charsets import lookup_charset
from tests.evidence import texts
from tests.trees import bytewise


def found(data, path="", charsets=()):
    return detect(take_sample([data], path), [lookup_charset(name) for name in charsets])


def in_tree(files):
    samples = [(path, take_sample([data], path)) for path, data in files.items()]
    return dict(zip(files, detect_tree(samples), strict=True))


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (texts.JAPANESE, "cp932"),
        (texts.JAPANESE, "euc_jp"),
        (texts.JAPANESE, "iso2022_jp"),
        (texts.CHINESE, "gbk"),
        (texts.TRADITIONAL, "cp950"),
        (texts.KOREAN, "cp949"),
        (texts.KOREAN, "iso2022_kr"),
        (texts.RUSSIAN, "cp1251"),
        (texts.RUSSIAN, "koi8_r"),
        (texts.RUSSIAN, "cp866"),
        (texts.GREEK, "cp1253"),
        (texts.POLISH, "cp1250"),
        (texts.POLISH, "iso8859_2"),
        (texts.TURKISH, "cp1254"),
        (texts.FRENCH, "cp1252"),
        (texts.JAPANESE, "utf_16_le"),
        (texts.RUSSIAN, "utf_16_be"),
        (texts.FRENCH, "utf_32_le"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_a_comment_in_much_code_is_read_as_it_was_written(text, codec):
    text = "int a;\n" * 50 + text
    result = found(text.encode(codec))
    assert result.charset.decode(text.encode(codec)) == text
    assert (result.sure, result.others, result.is_damaged) == (True, (), False)
    assert result.readings[0].line in text


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"", "US-ASCII"),
        (b"\x1b[1mbold\x1b[0m\x0c\x1a", "US-ASCII"),
        ("é".encode(), "UTF-8"),
        (b"\xef\xbb\xbfa", "UTF-8-BOM"),
        (b"\xff\xfea\0", "UTF-16LE-BOM"),
        (b"\xfe\xff\0a", "UTF-16BE-BOM"),
        (b"\xff\xfe\0\0a\0\0\0", "UTF-32LE-BOM"),
        (("語" * 100_000).encode(), "UTF-8"),
    ],
    ids=range(8),
)
def test_what_the_bytes_prove(data, name):
    chunks = [data[at : at + 50_000] for at in range(0, len(data), 50_000)]
    assert take_sample(chunks).charset.name == name


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n",
        struct.pack("<200H", *range(1, 201)),
        b"text\n" * 5000 + b"\0",
        bytes(range(1, 256)),
        b"\xff\xfe\0\0\0\0\0\0",
    ],
    ids=range(6),
)
def test_binaries_have_no_charset(data):
    assert (found(data).kind, found(data).charset) == (ContentKind.BINARY, None)


def test_short_random_bytes_are_seldom_sure_to_be_text():
    keys = (hashlib.sha256(bytes([n])).digest()[: 8 + n % 24] for n in range(100))
    assert sum(each.sure and each.kind is ContentKind.LEGACY for each in map(found, keys)) <= 5


def test_a_sample_does_not_depend_on_the_cuts():
    data = (texts.JAPANESE * 3).replace("\n", "\r\n").encode("cp932")
    assert take_sample(bytewise(data)) == take_sample([data])


def test_a_huge_file_gives_a_small_sample_and_is_not_read_to_its_end():
    chunks = (f"{number} {texts.RUSSIAN}".encode("cp1251") for number in range(10**9))
    sample = take_sample(chunks)
    assert len(sample.lines) < 4000
    assert detect(sample).charset.name == "CP1251"


def test_text_far_into_a_file_is_found():
    sample = take_sample([*[b"int a;\n" * 10_000] * 30, texts.RUSSIAN.encode("koi8_r")])
    assert detect(sample).charset.name == "KOI8-R"


def test_a_line_that_the_sample_cuts_is_not_damaged():
    result = found(("x" + texts.CHINESE[3:20] * 200).encode("gbk"))
    assert (result.charset.name, result.is_damaged) == ("GBK", False)


def test_one_letter_is_unsure_until_something_else_speaks():
    data = "x = 'я'\n".encode("cp1251")
    assert not found(data).sure
    assert len({each.line for each in found(data).readings}) == 3
    assert found(data, charsets=["CP1251", "CP932"]).charset.name == "CP1251"
    assert found(b"# coding: cp1251\n" + data).charset.name == "CP1251"


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("Copyright © 1996", "cp1252"),
        ("I don’t know… it’s what we’d do, isn’t it? You’ll see.", "cp1252"),
        ("//" + "¯" * 60, "cp1252"),
        ("; ОСНОВНЫЕ ТЕМЫ И НАСТРОЙКИ", "cp1251"),
        ("; ОСНОВНЫЕ ТЕМЫ И НАСТРОЙКИ", "koi8_r"),
    ],
    ids=range(5),
)
def test_signs_ruled_lines_and_capitals_are_not_taken_for_another_script(text, codec):
    assert found(text.encode(codec)).readings[0].line == text


def test_a_declaration_that_lies_is_outweighed():
    data = b'<meta charset="iso-8859-1">\n' + texts.JAPANESE.encode("cp932")
    assert found(data, "a.html").charset.name == "CP932"


def test_a_short_file_follows_its_own_directory():
    files = {
        f"{codec}/{name}": text.encode(codec)
        for codec in ("cp1251", "koi8_r")
        for name, text in [("a", texts.RUSSIAN), ("b", texts.RUSSIAN * 2), ("short", "// да\n")]
    }
    result = in_tree(files)
    assert result["cp1251/short"].charset.name == "CP1251"
    assert result["koi8_r/short"].charset.name == "KOI8-R"


def test_one_word_in_a_charset_that_no_neighbour_has_is_unsure():
    stray = 'say("สวัสดี")\n'.encode("cp874")
    result = in_tree({"a": texts.FRENCH.encode("cp1252"), "b": stray})["b"]
    assert result.charset.name == "CP874" or not result.sure


def test_words_shared_with_a_unicode_file_decide():
    data = "// 失敗\n".encode("cp950")
    assert not found(data).sure
    result = in_tree({"a": data, "far/b": texts.TRADITIONAL.encode()})["a"]
    assert (result.charset.name, result.sure) == ("CP950", True)


def test_a_stray_file_keeps_its_own_charset():
    files = {f"{n}": f"{n}{texts.RUSSIAN}".encode("cp1251") for n in range(20)}
    assert in_tree(files | {"x": texts.GREEK.encode("cp1253")})["x"].charset.name == "CP1253"


def test_japanese_among_chinese_is_not_read_as_gbk():
    kana = "// これはテストのためのファイルです。それからどうするかをきめます。\n"
    files = {"cn/a": texts.CHINESE.encode("gbk"), "jp/a": kana.encode("cp932")}
    result = in_tree(files | {"cn/b": (kana + texts.JAPANESE).encode("euc_jp")})
    assert result["cn/b"].charset.name == "EUC-JP"


def test_utf8_by_chance_is_doubted_in_a_tree_of_gbk():
    files = {"a": texts.CHINESE.encode("gbk"), "b": "// 目录\n".encode("gbk"), "c": "©".encode()}
    result = in_tree(files)
    assert (result["b"].charset.name, result["b"].sure) == ("GBK", False)
    assert (result["c"].charset.name, result["c"].sure) == ("UTF-8", True)


@pytest.mark.parametrize(
    ("text", "codec"), [("// 新增一行\n", "utf-8"), (texts.TRADITIONAL, "cp950")]
)
def test_lines_in_a_second_charset_are_told_apart(text, codec):
    first = "".join(f"{n} {texts.CHINESE}" for n in range(6))
    data = first.encode("gbk") + text.encode(codec)
    result = found(data)
    assert (result.charset.name, result.others) == ("GBK", (lookup_charset(codec),))
    lines = data.splitlines(keepends=True)
    read = (charset_of_line(line, result.charset, result.others).decode(line) for line in lines)
    assert "".join(read) == first + text


def test_a_mixed_file_does_not_teach_its_misreading():
    header = texts.CHINESE.encode("gbk")
    body = "".join(f"{n} {texts.TRADITIONAL}" for n in range(6)).encode("cp950")
    result = in_tree({"tw/a": header + body, "en/a": header})
    assert [each.name for each in (result["tw/a"].charset, *result["tw/a"].others)] == [
        "CP950",
        "GBK",
    ]
    assert (result["en/a"].charset.name, result["en/a"].others) == ("GBK", ())


def test_a_legacy_word_that_is_utf8_by_chance_is_no_second_charset():
    assert found((texts.RUSSIAN + "тег\n").encode("cp866")).others == ()


@pytest.mark.parametrize("codec", ["gbk", "utf-8"])
def test_a_stray_byte_does_not_change_the_charset(codec):
    data = texts.CHINESE.encode(codec) + "// 设置".encode(codec)[:-1] + b"\n"
    result = found(data)
    assert (result.charset, result.is_damaged) == (lookup_charset(codec), True)


def test_hints_show_a_sample_and_the_rule():
    hint = content_hint(["1,①\n".encode("cp932")], lookup_charset("Shift_JIS"))
    assert "CP932 ('1,①')" in hint
    assert 'charset "CP932"' in hint
    assert "UTF-16BE-BOM" not in content_hint([b"\xfe\xff\0a"], gitattributes=True).split(";")[1]
    assert names_hint(["読む.txt".encode("cp932")]).endswith(
        "('読む.txt'); pass --name-charset CP932"
    )


def test_a_hint_for_several_names_calls_its_sample_an_example():
    hint = names_hint([name.encode("cp932") for name in ("読んでください", "設定ファイル")])
    assert hint.startswith("one such name, for example, reads as CP932 (")


def test_an_excerpt_is_escaped_and_fits():
    shown = excerpt("x" * 100 + "\x1b[2J" + "語" * 100, 40)
    assert "\x1b" not in shown
    assert "語" in shown
    assert width(shown) <= 40


def test_coloured_drawings_are_not_taken_for_an_alphabet():
    drawings = [
        "\x1b[31m◢██◣\x1b[33m◥◤\x1b[m\n\x1b[1;32m▃▄▅▆\x1b[m▇█▇\x1b[m\n",
        "●● ●\x1b[5m◢◣\x1b[m ╲╱\n◢◢◢ ●●\n",
        "▃▄▅▇▇▇▅▄▃\n▕ ╭╮ ▏\n▂▃▄▃▂◢█◣\n",
    ]
    files = {f"art/{n}": each.encode("cp950") for n, each in enumerate(drawings)}
    results = in_tree(files | {"a.c": texts.TRADITIONAL.encode("cp950")})
    assert {each.charset.name for each in results.values()} == {"CP950"}
    assert not any("\x1b" in each.readings[0].line for each in results.values())
