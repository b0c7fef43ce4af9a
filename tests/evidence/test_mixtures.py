"""Lines in a second legacy charset. Every command gives the same answer about them."""

import pytest

from i18npath import plan_convert, plan_init
from i18npath._evidence import detect, proofread, take_sample
from tests.awkward import command
from tests.evidence import texts
from tests.trees import write_tree

RUSSIAN = texts.RUSSIAN, "// Эту строку добавил коллега на другой машине\n"
JAPANESE = texts.JAPANESE, "// この行はあとで追加した\n"
POLISH = texts.POLISH, "// Tę linię dopisał ktoś, kto się śpieszył i źle ją zapisał, sądząc\n"
FRENCH = texts.FRENCH, "// Cette ligne a été ajoutée après, par un collègue pressé\n"
PAIRS = [
    (*RUSSIAN, "cp1251", "koi8-r"),
    (*RUSSIAN, "koi8-r", "cp1251"),
    (*RUSSIAN, "cp1251", "cp866"),
    (*JAPANESE, "cp932", "euc-jp"),
    (texts.CHINESE, "// 這一行是後來才加上的說明\n", "gbk", "cp950"),
    (texts.TRADITIONAL, "// 这一行是后来才加上的说明\n", "cp950", "gbk"),
    (*POLISH, "cp1250", "iso8859-2"),
    (*POLISH, "cp1250", "cp852"),
    (*FRENCH, "cp1252", "cp850"),
]


def mixed(usual, added, main, second, count=1, around=10):
    """Return the bytes, and the text that they stand for."""
    before = "".join(f"{n} {usual}" for n in range(around))
    middle = "".join(f"{n} {added}" for n in range(count))
    data = before.encode(main) + middle.encode(second) + before.encode(main)
    return data, before + middle + before


def rule(charset):
    return {".mt-attrs": f'glob "*.c"\ntext "true"\ncharset "{charset}"\n'.encode()}


@pytest.mark.parametrize("has_rule", [False, True])
@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: f"{pair[3]} in {pair[2]}")
def test_every_command_finds_the_lines(tmp_path, pair, has_rule):
    one, many = mixed(*pair), mixed(*pair, count=15)
    write_tree(tmp_path, {"1.c": one[0], "15.c": many[0]} | (rule(pair[2]) if has_rule else {}))
    if has_rule:
        checked = command("check", tmp_path, "--contents", status=None)
        said = checked.out + checked.err
        assert f"1.c:{pair[0].count(chr(10)) * 10 + 1}:" in said
        assert (said.count("[mixed-charsets]"), said.count("[wrong-charset]")) == (16, 0)
    else:
        assert all("lines in" in file.unconverted["charset"] for file in plan_init(tmp_path).files)
    plan = plan_convert(tmp_path)
    plan.apply()
    assert [(tmp_path / name).read_bytes().decode() for name in ("1.c", "15.c")] == [
        one[1],
        many[1],
    ]
    assert [each.code for each in plan.problems] == ["mixed-charsets"] * 2


def test_a_line_far_beyond_the_sample_is_found():
    data, _text = mixed(*JAPANESE, "cp932", "euc-jp", around=6000)
    chunks = [data[at : at + 50_000] for at in range(0, len(data), 50_000)]
    sampled = detect(take_sample(chunks))
    assert sampled.others == ()
    assert [each.name for each in proofread(sampled, chunks).others] == ["EUC-JP"]


def test_a_drawing_with_a_caption_is_not_surely_in_two_charsets():
    rows = "".join(f"{'▊▊ █▅█ ▍▌'[n % 3 :]} {'█' * (n % 3 + 1)} {n}\n" for n in range(12))
    found = detect(take_sample([f"{rows}體力耗盡 死掉了\n".encode("cp950")]))
    assert found.charset.name == "CP950" or not found.sure


def test_a_line_with_little_evidence_is_shown_and_its_file_waits(tmp_path):
    data, _text = mixed(texts.POLISH, "// coś\n", "cp1250", "iso8859-2")
    write_tree(tmp_path, {"a.c": data} | rule("CP1250"))
    shown = "line 11 may be CP1250 ('0 // co¶') or ISO-8859-2 ('0 // coś')"
    assert shown in command("convert", tmp_path, "--apply").err
    assert (tmp_path / "a.c").read_bytes() == data
    checked = command("check", tmp_path, "--contents", status=None)
    assert shown in checked.out + checked.err
    assert not plan_init(tmp_path).files[0].sure
    command("convert", tmp_path, "--apply", "--accept", "a.c")
    assert (tmp_path / "a.c").read_bytes().decode() == data.decode("cp1250")


@pytest.mark.parametrize(
    ("usual", "odd", "codec"),
    [
        (texts.RUSSIAN, "// ВНИМАНИЕ: НЕ ИЗМЕНЯТЬ ЭТОТ ФАЙЛ ВРУЧНУЮ\n", "cp1251"),
        (texts.RUSSIAN, "s = 'АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ';\n", "koi8-r"),
        (texts.RUSSIAN, "".join(f"'{letter}',\n" for letter in "ЪЫЬЭЮЯФЩъфщэ"), "cp1251"),
        (texts.RUSSIAN, "╔═══╦═══╗\n║ да ║ нет ║\n", "cp866"),
        (texts.RUSSIAN, ' * @copyright © 2013 ООО "ЛС-СОФТ"\n', "cp1251"),
        (texts.JAPANESE, "// ﾌｧｲﾙｦｵｰﾌﾟﾝｽﾙ\n// ﾃﾞｰﾀ\n", "cp932"),
        (texts.FRENCH, "// © José Muñoz, Søren Ångström — « 20 °C », m²…\n", "cp1252"),
    ],
    ids=range(7),
)
def test_capitals_tables_and_names_are_no_second_charset(usual, odd, codec):
    data, _text = mixed(usual, odd, codec, codec)
    found = proofread(detect(take_sample([data])), [data])
    assert (found.others, found.doubt) == ((), None)
