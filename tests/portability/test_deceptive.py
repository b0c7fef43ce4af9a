import sys

import pytest

from i18npath.portability import can_find_lookalikes, check_paths
from i18npath.problems import Severity

needs_icu = pytest.mark.skipif(not can_find_lookalikes(), reason="not installed: PyICU")

ORDINARY = [
    *(
        "データー一覧.txt",
        "ロゴ.png",
        "入口.png",
        "会議\u3000メモ",
        "葛\U000e0100城市",
        "カタログ",
        "入力",
    ),
    *("می\u200cخواهم.txt", "PDF\u200cها", "گزارش\u200f 2.doc", "فصل۱", "فصل۲", "ה\u200e(1)"),
    *("отчёт.doc", "отчет.doc", "сор", "файл1", "файлl", "Москва-2020", "ශ්\u200dරී", "ไทย\u200bดี"),
    *(
        "👩\u200d💻",
        "❤\ufe0f\u200d🔥",
        "1\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e0073\U000e007f",
    ),
    *("modern", "modem", "rn", "m", "l", "1", "O", "0", "9.41\u202fAM.png"),
]


def test_ordinary_names_in_many_scripts_draw_no_warning():
    assert check_paths(ORDINARY) == ()


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *((f"a{char}b", "invisible-character") for char in "\u200b\u200c\u200d\xad\ufeff\u3164"),
        *((f"a{char}b", "invisible-character") for char in "\x85\u2028\ufe0f\U000e0041"),
        ("a\u202egpj.exe", "bidi-character"),
        ("سلام\u202e", "bidi-character"),
        ("a\u200e", "bidi-character"),
        ("\u2066a\u2069", "bidi-character"),
    ],
)
def test_hidden_characters_draw_a_warning(name, code):
    (problem,) = check_paths([f"{name}/a", f"{name}/b"])
    assert (problem.code, problem.severity, problem.paths) == (code, Severity.WARNING, (name,))


@needs_icu
@pytest.mark.parametrize(
    "pair", [("paypal", "pаypal"), ("scope", "ѕсоре"), ("ロ", "口"), ("ي", "ی")]
)
def test_lookalike_siblings_draw_a_warning(pair):
    (problem,) = check_paths(["other", *pair])
    assert (problem.code, problem.paths) == ("lookalike-names", pair)
    assert check_paths([f"a/{pair[0]}", f"b/{pair[1]}"]) == ()
    assert check_paths(pair, lookalikes=False) == ()


@needs_icu
def test_names_that_collide_are_not_called_lookalikes_too():
    def codes(target):
        return {problem.code for problem in check_paths(["ab", "a\u200cb"], target)}

    assert codes("hfs+") == {"invisible-character", "name-collision"}
    assert codes("ext4") == {"invisible-character", "lookalike-names"}


def test_without_icu_only_lookalikes_are_missed(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu", None)
    assert not can_find_lookalikes()
    assert [p.code for p in check_paths(["paypal", "pаypal", "É", "é"])] == ["name-collision"]
