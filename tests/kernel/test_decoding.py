"""What the kernel decodes by a table, the full conversion decodes alike and with no warning."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import LineEnd
from i18npath._ids import SHA1
from i18npath._kernel import internal_forms
from i18npath.charsets import lookup_charset, plain_codes
from i18npath.charsets._additions import data_file
from i18npath.charsets._charset import registry
from i18npath.contents import Conversion, LineRule
from i18npath.pipeline import content_id

pytest.importorskip("i18npath._kernel._native", reason="the native kernel is not built")

SIMPLE = [name for name, row in registry()["charsets"].items() if row[2] and row[0] != "icu"]


@pytest.fixture(scope="module")
def decoded(tmp_path_factory):
    """Give each conversion's result, or None where it is declined, once it has been checked."""
    path = tmp_path_factory.mktemp("decoded") / "file"

    def decode(data, *conversions):
        path.unlink(missing_ok=True)
        path.write_bytes(data)
        forms = internal_forms([os.fsencode(path)] * len(conversions), list(conversions), SHA1)
        for conversion, form in zip(conversions, forms, strict=True):
            assert form is None or content_id([data], conversion) == (form[0], []), conversion
        return [form and form[1].decode() for form in forms]

    return decode


@pytest.mark.parametrize("name", SIMPLE)
def test_every_plain_code_of_every_charset(decoded, name):
    codes = {n: char for n, char in plain_codes(lookup_charset(name)).items() if char >= "\xa0"}
    data = b"".join(code.to_bytes(2).lstrip(b"\0") for code in codes)
    assert decoded(data, Conversion(name)) == ["".join(codes.values())]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CP932", "表示 ｿｰｽ"),
        ("EUC-JP", "変換"),
        ("GBK", "中文"),
        ("CP949", "한글"),
        ("Big5", "許功蓋"),
        ("CP1251", "привет"),
        ("ISO-8859-1", "café"),
    ],
)
def test_everyday_text_is_decoded(decoded, name, text):
    conversion = Conversion(name, LineEnd.CRLF, LineRule.GIT, pinned=True, from_git=True)
    assert decoded(f"a {text}\r\n".encode(name), conversion) == [f"a {text}\n"]


@pytest.mark.parametrize("name", sorted(data_file("iconv").keys() & SIMPLE))
def test_no_code_is_left_of_what_git_reads_otherwise(decoded, name):
    named, others = data_file("iconv")[name]
    codes = {
        char: n.to_bytes(2).lstrip(b"\0") for n, char in plain_codes(lookup_charset(name)).items()
    }
    codes |= {chr(byte): bytes([byte]) for byte in range(128)}
    for text in [*named, *others[:20]]:
        if codes.keys() >= set(text):
            data = b"".join(map(codes.get, text))
            assert decoded(data, Conversion(name, from_git=True)) == [None]


PIECES = [b"a", b"\n", b"\r\n", b"\r", b"\0", b"\1", b"\\", b"\x82\xa0", b"\x87\x90", b"\xed\x40"]
PIECES += [b"\x85", b"\xe9", b"\xa4\xd4", b"\xb0\xa1", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]
PIECES += ["日本語".encode(), "café".encode(), "данные".encode()]
CONVERSIONS = [
    Conversion(name, lineend, rule, pinned=flag, from_locale=not flag, from_git=flag)
    for name in ("CP932", "Shift_JIS", "EUC-KR", "GB18030", "CP1251", "CP1258", "ISO-8859-1")
    for lineend, rule in [(None, LineRule.ALL), *((LineEnd.CRLF, rule) for rule in LineRule)]
    for flag in (False, True)
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6))
def test_nothing_is_decoded_of_which_there_is_something_to_report(decoded, pieces):
    decoded(b"".join(pieces), *CONVERSIONS)
