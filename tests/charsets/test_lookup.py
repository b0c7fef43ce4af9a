import encodings
import pkgutil

import pytest

from i18npath.charsets import lookup_charset
from tests.trees import refusal

NOT_CHARSETS = """aliases base64_codec bz2_codec charmap hex_codec idna mbcs oem punycode
quopri_codec raw_unicode_escape rot_13 undefined unicode_escape uu_codec zlib_codec""".split()


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("ISO-8859-1", "latin1 ISO_8859-1 ISO_8859-1:1987 iso88591 L1 csISOLatin1 28591"),
        ("CP932", "windows-31j cp932 MS932 csWindows31J SJIS-WIN"),
        ("Shift_JIS", "SJIS shift-jis MS_Kanji"),
        ("CP1252", "Windows-1252 1252 MS-ANSI"),
        ("EUC-JP", "eucJP ujis csEUCPkdFmtJapanese"),
        ("EUC-JP-MS", "eucJP-ms eucJP-win"),
        ("CP1251", "win1251 win-1251 x-cp1251"),
        ("UTF-16", "UCS-2 ISO-10646-UCS-2"),
        ("KOI8-R", "koi8r cp20866"),
        ("UTF-8", "utf8 cp65001"),
        ("US-ASCII", "ANSI_X3.4-1968 ascii 646"),
        ("IBM037", "cp037 ebcdic-cp-us IBM-037"),
        ("IBM1047", "IBM-1047 cp1047"),
        ("ISO646-DE", "DIN_66003 iso-ir-21"),
        ("CP949", "ks_c_5601-1987 UHC"),
    ],
)
def test_every_spelling_finds_the_charset(name, spellings):
    assert {lookup_charset(spelling).name for spelling in spellings.split()} == {name}


def test_every_real_charset_that_python_has_is_known():
    modules = {module.name for module in pkgutil.iter_modules(encodings.__path__)}
    for name in modules - {*NOT_CHARSETS, "_win_cp_codecs"}:
        assert lookup_charset(name).decode(b"") == ""


@pytest.mark.parametrize("name", [*NOT_CHARSETS, "rot13", "zlib", "", "\0"])
def test_what_is_no_charset_is_refused(name):
    assert refusal(lookup_charset, name)[0].code == "unknown-charset"


@pytest.mark.parametrize(
    ("typo", "meant"), [("shiftjs", "Shift_JIS"), ("uft-8", "UTF-8"), ("Unicode", "is UTF-16")]
)
def test_an_unknown_name_gets_the_nearest_known_ones(typo, meant):
    assert meant in refusal(lookup_charset, typo)[0].hint
