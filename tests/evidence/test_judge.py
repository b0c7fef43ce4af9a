"""The judge's table, row by row. Python's codecs give the bytes."""

import sys

import pytest

from i18npath._evidence._judge._history import History, Readings, likeness, telling, text_of, words
from i18npath._evidence._judge._scan import judged_internal, verdict_on
from i18npath._evidence._judge._stored import normalized, written
from i18npath._evidence._judge._table import Finding, judge
from i18npath.charsets import LineEnd, lookup_charset
from i18npath.contents import Conversion, LineRule
from tests.programs import run
from tests.trees import bytewise, codes, refusal

CHINESE = "// 设置文件的名称\n".encode("gbk")


def scanned(chunks, rule):
    warnings = []
    return b"".join(judged_internal(chunks, rule, warnings.append)), warnings


@pytest.mark.parametrize(
    ("data", "charset", "finding", "suspect"),
    [
        (b"\xef\xbb\xbfcaf\xc3\xa9", "CP1252", Finding.OTHER_MARK, "UTF-8-BOM"),
        (b"\xff\xfea\0", "latin1", Finding.OTHER_MARK, "UTF-16"),
        (b"\xfe\xff\0a", "UTF-16LE", Finding.OTHER_MARK, "UTF-16BE-BOM"),
        (b"\xfe\xff\0a", "UTF-16", Finding.FITS, None),
        (b"\xef\xbb\xbfa", "UTF-8", Finding.FITS, None),
        ("设置".encode(), "GBK", Finding.UTF8, "UTF-8"),
        ("café".encode(), "GBK", Finding.UTF8, "UTF-8"),
        ("目录".encode("gbk"), "GBK", Finding.FITS, None),
        ("мир\n".encode(), "KOI8-R", Finding.UTF8, "UTF-8"),
        ("мир\n".encode("koi8-r"), "KOI8-R", Finding.FITS, None),
        ("мир".encode()[:-1], "KOI8-R", Finding.FITS, None),
        ("мир\n".encode(), "UTF-8", Finding.FITS, None),
        ("мир\n".encode(), None, Finding.FITS, None),
        ("резюме".encode("cp866"), "CP866", Finding.FITS, None),
        ("мир\n'5 секунд'\n".encode("cp866"), "CP866", Finding.FITS, None),
        ("её\n".encode("koi8-r"), "KOI8-R", Finding.FITS, None),
        ("мир\n".encode(), "CP1251", Finding.UTF8, "UTF-8"),
        (b"plain\n", "KOI8-R", Finding.FITS, None),
        (b'"ok" = "Yes";\n', "UTF-16LE", Finding.PLAIN_TEXT, "UTF-8"),
        (b"plain\n", "IBM037", Finding.PLAIN_TEXT, "UTF-8"),
        ("мир\n".encode("utf-16-le"), "UTF-16LE", Finding.FITS, None),
        ("上海".encode("utf-16-le"), "UTF-16LE", Finding.FITS, None),
        ("“5 €”".encode("cp1252"), "latin1", Finding.CONTROLS, "CP1252"),
        (CHINESE + "// 设置\n".encode() + CHINESE, "GBK", Finding.UTF8_LINE, "UTF-8"),
        (b"d\xe9j\xe0\ncaf\xc3\xa9", "latin1", Finding.UTF8_LINE, "UTF-8"),
        (CHINESE + "目录\n".encode("gbk"), "GBK", Finding.FITS, None),
    ],
)
def test_verdict_on_bytes_alone_however_they_are_cut(data, charset, finding, suspect):
    for chunks in ([data], bytewise(data)):
        verdict = verdict_on(chunks, Conversion(charset))
        assert verdict.finding is finding
        assert list(verdict.suspects) == ([lookup_charset(suspect)] if suspect else [])


@pytest.mark.parametrize("rule", LineRule)
@pytest.mark.parametrize("once", [list, iter])
def test_scan_keeps_the_id_and_names_the_true_charset(rule, once):
    text, [problem] = scanned(once(["设置".encode()]), Conversion("GBK", LineEnd.LF, rule))
    assert text == "设置".encode().decode("gbk").encode()
    assert (problem.code, 'charset "UTF-8"' in problem.hint) == ("wrong-charset", True)


def test_utf8_line_is_named_whether_or_not_it_decodes():
    _text, [warning] = scanned([CHINESE + "设置\n".encode()], Conversion("GBK"))
    [error] = refusal(scanned, [CHINESE + "设置的\n".encode()], Conversion("GBK"))
    assert codes([warning, error]) == ["utf8-line", "undecodable-content"]
    for problem in (warning, error):
        assert (problem.line, "line 2 is UTF-8" in problem.message) == (2, True)


@pytest.mark.parametrize("once", [list, iter])
@pytest.mark.parametrize(
    ("data", "named", "true"),
    [
        (b"1,\x87\x40", "Shift_JIS", "CP932"),
        ("똠방각하".encode("cp949"), "EUC-KR", "CP949"),
        ("朱镕基".encode("gbk"), "GB2312", "GBK"),
    ],
)
def test_hint_names_the_superset(data, named, true, once):
    [problem] = refusal(scanned, once([data]), Conversion(named))
    assert f'charset "{lookup_charset(true).name}"' in problem.hint


@pytest.mark.parametrize("charset", ["UTF-16", "UTF-16LE", "UTF-16BE", "CP932", "CP1252", None])
def test_hint_for_gitattributes_names_no_charset_that_git_rejects(charset):
    rule, problems = Conversion(charset, LineEnd.LF, LineRule.GIT, from_git=True), []
    try:
        list(judged_internal(["\ufeffab\n".encode("utf-16-be")], rule, problems.append))
    except ValueError as cause:
        problems += cause.problems
    assert problems
    assert not any("BE-BOM" in problem.hint for problem in problems)


def test_scan_of_sound_text_never_loads_the_detector():
    program = """
import sys
from i18npath._evidence import judged_internal
from i18npath.contents import Conversion
list(judged_internal([b"caf\\xc3\\xa9"], Conversion("latin1"), print))
assert not [name for name in sys.modules if "chardet" in name or "_detection" in name]
"""
    assert b"wrong-charset" in run(sys.executable, "-c", program).stdout


class Alone:
    def charsets(self):
        return [lookup_charset(name) for name in ("UTF-8", "KOI8-R", "CP1251")]

    charsets_in_use = charsets

    def holds(self, id, charset):
        return False

    def words(self, charset):
        return set()


KOI8 = [lookup_charset("KOI8-R")]


@pytest.mark.parametrize(
    ("stored", "data", "known", "finding", "text"),
    [
        ("мир", "мир".encode("cp1251"), {}, Finding.UNCHANGED, "мир"),
        ("мир", "мир".encode(), {}, Finding.UNCHANGED, "мир"),
        ("мир", "мир да".encode("cp1251"), {}, Finding.FITS, "мир да"),
        ("мир", "мир да".encode(), {}, Finding.UTF8, None),
        ("мир", "мир é".encode(), {"given_as_utf8": True}, Finding.GIVEN_AS_UTF8, "мир é"),
        ("мир é", "мир да".encode("utf-8-sig"), {}, Finding.OTHER_MARK, None),
        ("мир é", "мир да".encode(), {}, Finding.GIVEN_AS_UTF8, "мир да"),
        ("мир é", "мир да".encode("cp1251"), {}, Finding.FITS, "мир да"),
        ("мир", "мир".encode("koi8-r"), {}, Finding.STILL_IN_OTHER, "мир"),
        ("мир", "мир да".encode("koi8-r"), {}, Finding.LIKE_OTHER, None),
        ("мир", "да".encode("koi8-r"), {"doubts": KOI8}, Finding.IN_DOUBT, None),
        ("мир", b"plain", {"doubts": KOI8}, Finding.FITS, "plain"),
        ("", b"\xd0\xb4", {"vouched": text_of(["Рґ".encode()]).id}, Finding.VOUCHED, "Рґ"),
        ("Рґ", b"\xd0\xb4 more", {}, Finding.FITS, "Рґ more"),
    ],
)
def test_verdict_with_a_history(stored, data, known, finding, text):
    history = History(Readings([data]), [text_of([stored.encode()])], Alone(), **known)
    verdict = judge(Conversion("CP1251"), history)
    found = verdict.conversion and b"".join(verdict.conversion.to_internal([data])).decode()
    assert (verdict.finding, found) == (finding, text)


@pytest.mark.parametrize(
    ("charset", "stored", "on_disk", "internal"),
    [
        ("latin1", "é\n".encode(), b"\xe9\r\n", "é\n"),
        ("latin1", "€\n".encode(), "€\r\n".encode(), "€\n"),
        ("latin1", b"\xe9\r\n", b"\xe9\r\n", "é\n"),
        ("latin1", "é\r\né\n".encode(), b"\xe9\r\n\xe9\n", "é\né\n"),
        ("latin1", b"\0\n", b"\0\n", "\0\n"),
        ("UTF-8-BOM", b"\xef\xbb\xbfa\r\n", b"\xef\xbb\xbfa\r\n", "a\n"),
        ("UTF-16LE", b"a\0\r\0\n\0", b"a\0\r\0\n\0", "a\n"),
        ("ISO-2022-JP", b'\x1b$B$"\x1b(B', b'\x1b$B$"\x1b(B', "あ"),
    ],
)
def test_any_blob_is_written_and_reads_back_unchanged(charset, stored, on_disk, internal):
    rule = Conversion(charset, LineEnd.CRLF)
    assert b"".join(written([stored], rule)[0]) == on_disk
    verdict = judge(rule, History(Readings([on_disk]), [text_of([stored])], Alone()))
    assert b"".join(verdict.conversion.to_internal([on_disk])) == stored
    assert b"".join(normalized([stored], rule)) == internal.encode()


def test_the_right_reading_keeps_more_words_than_a_wrong_one():
    known, edited = words(["привет мир, hello".encode()]), "привет всем, hello"
    misread = edited.encode("koi8-r").decode("cp1251")
    assert likeness([edited.encode()], known) == (1, True)
    assert likeness([misread.encode()], known) == (0, True)


def test_ascii_and_short_words_tell_nothing():
    assert telling(words(["hello и привет".encode()])) == {"привет".encode()}
