import pytest

from i18npath._evidence._mojibake._verdict import find_mojibake, meant_name


def garbled(text, written_in, read_as):
    return text.encode(written_in).decode(read_as)


@pytest.mark.parametrize(
    ("meant", "written_in", "read_as"),
    [
        ("un café noir", "utf-8", "cp1252"),
        ("it’s", "utf-8", "cp1252"),
        ("voilà tout", "utf-8", "latin-1"),
        ("“quoted”", "utf-8", "latin-1"),
        ("© 2020", "utf-8", "cp1252"),
        ("done 😀", "utf-8", "cp1252"),
        ("// 設定を保存", "utf-8", "latin-1"),
        ("Привет, мир", "utf-8", "cp1251"),
        ("Größe", "utf-8", "cp1251"),
        ("Größe", "utf-8", "mac_roman"),
        ("příliš dlouhý", "utf-8", "cp1250"),
        ("użycia łącza", "utf-8", "iso8859-2"),
        ("Привет, мир", "utf-8", "koi8-r"),
        ("// 文件名称", "utf-8", "gbk"),
        ("Привет", "utf-8", "gbk"),
        ("un café noir", "utf-8", "gbk"),
        ("こんにちは世界", "utf-8", "cp932"),
        ("Größe", "utf-8", "cp932"),
        ("// Привет, мир", "cp1251", "cp1252"),
        ("// 打开文件", "gbk", "latin-1"),
        ("// 設定を保存する", "cp932", "latin-1"),
        ("파일을 열 수 없습니다", "cp949", "latin-1"),
    ],
)
def test_a_misreading_is_undone(meant, written_in, read_as):
    line = garbled(meant, written_in, read_as)
    found = find_mojibake(line)
    assert line[: found.start] + found.meant + line[found.end :] == meant
    assert not line[found.start].isascii()


def test_text_garbled_twice_is_undone_twice():
    assert find_mojibake("cafÃƒÂ©").meant == "é"


def test_what_a_misreading_lost_is_marked():
    line = "文件名 x".encode().decode("gbk", "replace")
    assert find_mojibake(line).meant == "文件\ufffd"


@pytest.mark.parametrize("stand_in", ["?", "・", ""])
@pytest.mark.parametrize("meant", ["przeglądamy", "親ディレクトリのファイルをインポート"])
def test_a_misreading_is_found_though_it_lost_many_bytes(meant, stand_in):
    line = meant.encode().decode("cp932", "replace").replace("\ufffd", stand_in)
    assert find_mojibake(line).read_as == "CP932"


def test_hangul_is_found_though_cp932_lost_every_first_byte():
    assert find_mojibake(
        "# 그래프 그리기".encode().decode("cp932", "replace").replace("\ufffd", "?")
    )


@pytest.mark.parametrize("meant", ["# 마지막 계층", "— none — or all", "June 14–16"])
def test_cp932_is_found_though_it_dropped_a_byte_of_each_character(meant):
    assert find_mojibake(meant.encode().decode("cp932", "ignore")).read_as == "CP932"


def test_garbled_text_is_found_beside_sound_text():
    assert find_mojibake("Größe: cafÃ© crÃ¨me").meant == "é crè"


@pytest.mark.parametrize(
    "line",
    [
        "«\xa0café\xa0»",
        "„groß“",
        "“É”",
        "Úžasný",
        "2×½",
        "Ні",
        "Её",
        "дії",
        "目录",
        "小写",
        "站点",
        "'纬'",
        "echo " + "Ｘ" * 40,
        "站点 a 是目标站点",
        "abcâîûÂÎÛ",
        "id为name",
        "ﾂｰﾙ",
        "ｷｬｯｼｭ削除",
        "ｺｰﾋｰｶｯﾌﾟ用",
        "身を窶す",
        "'窶': 1",
        "?あ?い ﾃｽﾄ?",
        "htmlﾃﾞｰﾀ",
        "àáâãäåæçèé",
        "[éàèùâêîôûç]",
        "# ––––––––––––",
        "│   └── x",
        "¯\\_(ツ)_/¯",
    ],
)
def test_sound_text_whose_bytes_happen_to_read_otherwise_is_left_alone(line):
    assert find_mojibake(line) is None
    assert meant_name(line) is None


@pytest.mark.parametrize(
    ("meant", "written_in", "read_as"),
    [
        ("größe.txt", "utf-8", "cp1252"),
        ("größe.txt", "utf-8", "cp437"),
        ("größe.txt", "utf-8", "cp850"),
        ("読む.txt", "cp932", "cp437"),
        ("目录", "gbk", "cp437"),
        ("新建文本文档.txt", "gbk", "cp1252"),
        ("Отчет.doc", "cp866", "cp437"),
        ("한국어 문서", "cp949", "cp437"),
    ],
)
def test_a_name_is_repaired(meant, written_in, read_as):
    assert meant_name(garbled(meant, written_in, read_as)) == meant


@pytest.mark.parametrize("name", ["鏂囦欢鍚?.txt", "Größe cafÃ© crÃ¨me", "ï»¿a.txt"])
def test_no_repair_is_offered_that_loses_or_hides_anything(name):
    assert meant_name(name) is None
