import email.header

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import (
    Repertoire,
    check_token,
    decode_comment,
    decode_quoted_string,
    decode_text,
    encode_comment,
    encode_quoted_string,
    encode_text,
)
from tests.net.refusals import refused

TEXTS = st.lists(
    st.sampled_from([*' \t()"\\\x85', "=?", "?=", "=?utf-8?q?a?="])
    | st.characters(codec="utf-8", exclude_categories=["Cc"]),
    max_size=40,
).map("".join)
PAIRS = [
    (encode_text, decode_text),
    (encode_quoted_string, decode_quoted_string),
    (encode_comment, decode_comment),
]


def test_latin_1_goes_as_it_is():
    assert encode_text("Grüße").encode("latin-1") == b"Gr\xfc\xdfe"
    assert decode_text(b"Gr\xfc\xdfe") == "Grüße"


def test_other_text_goes_in_short_words_that_the_email_package_reads():
    text = "日本語の文章😀" * 10
    encoded = encode_text(text)
    assert max(map(len, encoded.split())) <= 75
    assert str(email.header.make_header(email.header.decode_header(encoded))) == text


@pytest.mark.parametrize(
    ("comment", "text"),
    [
        ("(=?ISO-8859-1?Q?a?=)", "a"),
        ("(=?ISO-8859-1?Q?a?= b)", "a b"),
        ("(=?ISO-8859-1?Q?a?= =?ISO-8859-1?Q?b?=)", "ab"),
        ("(=?ISO-8859-1?Q?a?=  =?ISO-8859-1?Q?b?=)", "ab"),
        ("(=?ISO-8859-1?Q?a?=\r\n    =?ISO-8859-1?Q?b?=)", "ab"),
        ("(=?ISO-8859-1?Q?a_b?=)", "a b"),
        ("(=?ISO-8859-1?Q?a?= =?ISO-8859-2?Q?_b?=)", "a b"),
    ],
)
def test_the_comments_in_section_8_of_rfc_2047(comment, text):
    assert decode_comment(comment) == text


def test_a_word_may_name_a_language_and_must_stand_alone():
    assert decode_text("=?koi8-r*ru?b?xME=?= x=?utf-8?q?a?=") == "да x=?utf-8?q?a?="


def test_quotes_and_unpaired_parentheses_are_escaped():
    assert encode_quoted_string('a "b" \\') == r'"a \"b\" \\"'
    assert encode_comment("a (b)") == "(a (b))"
    assert encode_comment(":-) (") == r"(:-\) \()"


def test_a_quoted_string_keeps_to_its_headers_repertoire():
    assert refused(encode_quoted_string, "aü", Repertoire.ASCII) == ("prohibited-character", 1)
    assert refused(decode_quoted_string, '"aü"', Repertoire.ASCII) == ("prohibited-character", 2)
    assert refused(encode_quoted_string, "ü€", Repertoire.LATIN_1) == ("prohibited-character", 1)
    assert decode_quoted_string('"=?utf-8?q?a?="', Repertoire.LATIN_1) == "=?utf-8?q?a?="


@pytest.mark.parametrize("char", '()<>@,;:\\"/[]?={} \tü')
def test_a_token_has_no_separator(char):
    assert check_token(b"x-gzip.1") == "x-gzip.1"
    assert refused(check_token, f"a{char}b") == ("prohibited-character", 1)


@pytest.mark.parametrize("encode", [encode_text, encode_quoted_string, encode_comment])
@pytest.mark.parametrize("text", ["a\r\nSet-Cookie: b", "a\n", "日\r", "a\r\n b", "a\0", "a\x7f"])
def test_text_never_escapes_into_a_header(encode, text):
    assert refused(encode, text) == ("control-in-header", 1)


@pytest.mark.parametrize(
    ("decode", "value", "expected"),
    [
        (decode_text, "a\r\n b\nc", ("control-in-header", 5)),
        (decode_text, "a =?utf-8?q?=0D=0A?=", ("control-in-header", 2)),
        (decode_text, "a =?utf-8?q?=G?=", ("invalid-encoded-word", 2)),
        (decode_text, "a =?utf-8?b?YQ?=", ("invalid-encoded-word", 2)),
        (decode_text, "a =?utf-8?q?=E9?=", ("undecodable-octets", 2)),
        (decode_text, "a =?rot13?q?b?=", ("unknown-charset", 2)),
        (decode_quoted_string, '"a\\\n"', ("control-in-header", 3)),
        (decode_quoted_string, '"a\\"', ("malformed-header", 4)),
        (decode_quoted_string, '"a"b', ("malformed-header", 3)),
        (decode_comment, "(a (b)", ("malformed-header", 6)),
        (decode_comment, "(a))", ("malformed-header", 3)),
        (check_token, "", ("malformed-header", 0)),
        (check_token, "a\r\n", ("control-in-header", 1)),
        pytest.param(decode_text, "a" * 70_000, ("limit-exceeded", 65_536), id="huge"),
    ],
)
def test_a_bad_value_is_refused_with_its_position(decode, value, expected):
    assert refused(decode, value) == expected


def test_comments_nest_without_recursion():
    assert len(decode_comment("(" * 30_000 + ")" * 30_000)) == 59_998


@pytest.mark.parametrize(("encode", "decode"), PAIRS)
@given(text=TEXTS)
def test_round_trip_through_octets(encode, decode, text):
    assert decode(encode(text).encode("latin-1").strip(b" \t")) == text


def test_a_repertoire_given_by_its_value_is_not_taken_for_another():
    assert refused(encode_quoted_string, "ä", "ascii") == ("prohibited-character", 0)
    assert refused(decode_quoted_string, '"ä"', "ascii") == ("prohibited-character", 1)
    assert decode_quoted_string('"=?UTF-8?Q?a?="', "unicode") == "a"
    with pytest.raises(ValueError, match="Repertoire"):
        encode_quoted_string("ä", "US-ASCII")
