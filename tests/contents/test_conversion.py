"""The rows of the conformance vectors are in tests/test_vectors.py; these are the properties."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import InputError, LineEnd
from i18npath.contents import Conversion, LineRule
from i18npath.contents._conversion import quick_external, quick_internal
from tests.trees import bytewise, codes, cuts, refusal

ALPHABETS = {
    "UTF-8": "aé日😀\ufeff\x85\u2028",
    "UTF-7": "a+-é日😀 ",
    "UTF-16": "aé日😀\u0a0d\ufeff",
    "UTF-16BE-BOM": "aé😀",
    "UTF-32": "aé😀",
    "UTF-8-BOM": "aé\ufeff",
    "ISO-8859-1": "aé\x85\f",
    "CP932": "a\\ソ髙①",
    "EUC-JIS-2004": "aか日",
    "ISO-2022-JP": "aあ日¥",
    "ISO-2022-KR": "a한",
    "HZ": "a~中",
    "GB18030": "a中😀",
    "IBM1047": "a[é",
    "ISO646-DE": "aäß",
}
LINE_SOUP = st.lists(st.sampled_from([b"a", b"\r", b"\n", b"\r\n", b"\xc3\xa9", b"\x01"])).map(
    b"".join
)
CONVERSIONS = st.builds(
    Conversion,
    st.sampled_from([None, "UTF-8", "CP1252", "CP932"]),
    st.sampled_from([None, LineEnd.LF, LineEnd.CRLF, LineEnd.CR]),
    st.sampled_from(LineRule),
    pinned=st.booleans(),
    from_locale=st.booleans(),
)


def inward(conversion, chunks):
    warnings = []
    return b"".join(conversion.to_internal(chunks, warnings.append)), warnings


def outward(conversion, chunks):
    return b"".join(conversion.to_external(chunks))


@pytest.mark.parametrize("charset", ALPHABETS)
@given(data=st.data(), lineend=st.sampled_from([LineEnd.LF, LineEnd.CRLF, LineEnd.CR]))
def test_text_comes_back_under_every_chunking(charset, data, lineend):
    internal = data.draw(st.text(ALPHABETS[charset] + "\n")).encode()
    conversion = Conversion(charset, lineend, pinned=True)
    external = outward(conversion, [internal])
    assert outward(conversion, data.draw(cuts(internal))) == external
    assert inward(conversion, data.draw(cuts(external))) == (internal, [])
    assert inward(conversion, bytewise(external)) == (internal, [])


@given(st.data(), LINE_SOUP)
def test_every_line_end_becomes_lf_and_stays_so(data, content):
    conversion = Conversion(lineend=LineEnd.CRLF)
    internal, _warnings = inward(conversion, data.draw(cuts(content)))
    assert internal == re.sub(rb"\r\n|\r", b"\n", content)
    assert inward(conversion, [internal]) == (internal, [])


@given(st.data(), LINE_SOUP, CONVERSIONS)
def test_result_and_warnings_do_not_depend_on_the_cuts(data, content, conversion):
    whole, warnings = inward(conversion, [content])
    for chunks in (data.draw(cuts(content)), bytewise(content)):
        assert inward(conversion, chunks) == (whole, warnings)


@given(LINE_SOUP, CONVERSIONS)
def test_a_checked_out_file_never_looks_modified(content, conversion):
    internal, _warnings = inward(conversion, [content])
    assert inward(conversion, [outward(conversion, [internal])])[0] == internal


@given(LINE_SOUP, st.sampled_from([LineEnd.LF, LineEnd.CRLF]), st.sampled_from(LineRule))
def test_bytes_come_back_or_there_is_a_warning(content, lineend, rule):
    conversion = Conversion("UTF-8", lineend, rule, pinned=True)
    internal, warnings = inward(conversion, [content])
    assert warnings or outward(conversion, [internal]) == content


@given(st.binary(max_size=30) | LINE_SOUP, CONVERSIONS)
def test_the_quick_path_agrees_with_the_streaming_one(content, conversion):
    quick = quick_internal(conversion, content)
    assert quick is None or inward(conversion, bytewise(content)) == (quick, [])


@pytest.mark.parametrize("charset", ALPHABETS)
@given(
    content=st.lists(
        st.binary(max_size=3) | st.sampled_from([b"\x1b$B", b"\x1b(B", b"\xff\xfe", b"+", b"~{"])
    ).map(b"".join)
)
def test_any_bytes_are_restored_warned_of_or_refused(charset, content):
    conversion = Conversion(charset)
    try:
        internal, warnings = inward(conversion, [content])
    except InputError:
        refusal(inward, conversion, bytewise(content))
    else:
        assert inward(conversion, bytewise(content))[0] == internal
        assert (outward(conversion, [internal]) == content) == (not warnings)


@pytest.mark.parametrize("cut", [lambda data: [data], bytewise])
@pytest.mark.parametrize(
    ("charset", "content", "line", "offset"),
    [
        ("UTF-8", b"one\r\ntwo\rcaf\xe9\n", 3, 12),
        ("CP932", b"\x83\x5c\r\n\x83", 2, 4),
        ("UTF-16", b"\xfe\xff\0a\0\n\xdc\0", 2, 6),
        ("UTF-16", b"a\0b\0", 1, 0),
    ],
)
def test_undecodable_text_is_refused_with_its_place(charset, content, line, offset, cut):
    [problem] = refusal(inward, Conversion(charset), cut(content))
    assert (problem.code, problem.line, problem.offset) == ("undecodable-content", line, offset)


def test_the_hint_names_a_charset_that_fits():
    [problem] = refusal(inward, Conversion("UTF-8"), [b"caf\xe9 au lait\n"])
    assert 'charset "CP1252"' in problem.hint


@pytest.mark.parametrize("cut", [lambda data: [data], bytewise])
def test_an_unencodable_character_is_refused_with_its_line(cut):
    [problem] = refusal(outward, Conversion("latin1", LineEnd.CRLF), cut("a\nb\n5 €\n".encode()))
    assert (problem.code, problem.line) == ("unencodable-content", 3)
    assert "'€' (U+20AC)" in problem.message


@pytest.mark.parametrize(
    ("encoding", "suggested"),
    [("utf-16", "UTF-16"), ("utf-16-be", "UTF-16BE"), ("utf-32", "UTF-32")],
)
def test_utf16_with_line_conversion_alone_suggests_its_charset(encoding, suggested):
    [problem] = refusal(inward, Conversion(lineend=LineEnd.LF), ["ab\r\n".encode(encoding)])
    assert problem.code == "nul-in-text"
    assert f'charset "{suggested}"' in problem.hint


def test_a_duplicate_code_warns_of_the_bytes_that_checkout_will_write():
    internal, [problem] = inward(Conversion("CP932"), [b"ab\x87\x90"])
    assert (internal.decode(), problem.offset) == ("ab≒", 2)
    assert "81 E0" in problem.message


def test_mixed_line_ends_are_reported_at_the_first_odd_line():
    _internal, [problem] = inward(Conversion(lineend=LineEnd.LF), [b"a\r\nb\r\nc\nd\r\n"])
    assert (problem.code, problem.line) == ("mixed-line-ends", 3)


@pytest.mark.parametrize(("from_locale", "expected"), [(True, ["looks-like-utf8"]), (False, [])])
def test_utf8_under_a_legacy_locale_draws_a_warning(from_locale, expected):
    conversion = Conversion("latin1", LineEnd.LF, from_locale=from_locale)
    assert codes(inward(conversion, bytewise("größe\n".encode()))[1]) == expected
    assert inward(conversion, ["größe\n".encode("latin1")])[1] == []


def test_a_mark_that_the_charset_does_not_expect_draws_a_warning():
    internal, warnings = inward(Conversion("UTF-16LE"), [b"\xff\xfea\0"])
    assert (internal.decode(), codes(warnings)) == ("\ufeffa", ["mark-as-text"])


def test_stored_text_that_was_never_converted_is_not_damaged_further():
    warnings = []
    external = Conversion(lineend=LineEnd.CRLF).to_external([b"a\r\n"], warnings.append)
    assert (b"".join(external), codes(warnings)) == (b"a\r\n", ["stored-line-ends"])
    assert codes(refusal(outward, Conversion("CP932"), [b"\x83\x5c"])) == ["stored-not-utf8"]


@given(CONVERSIONS, LINE_SOUP | st.binary())
def test_the_quick_way_out_agrees_with_the_streaming_one(conversion, data):
    if (quick := quick_external(conversion, data)) is not None:
        warnings = []
        assert (b"".join(conversion.to_external([data], warnings.append)), warnings) == (quick, [])


@pytest.mark.parametrize(("charset", "data"), [("BIG5", b"\xa1\x45"), ("CP950", b"\xc6\xa1")])
def test_text_that_git_would_read_otherwise_draws_a_warning(charset, data):
    text, warnings = inward(Conversion(charset, from_git=True), bytewise(data))
    assert codes(warnings) == ["git-stores-other-text"]
    assert inward(Conversion(charset), [data]) == (text, [])
