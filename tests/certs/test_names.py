import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.certs import decode_name, encode_name
from tests.net.refusals import refused


@pytest.mark.parametrize(
    ("name", "encoded"),
    [
        ("Bücher", "xn--bcher-kva"),
        ("straße", "strasse"),
        ("てすと", "xn--88jzah"),
        ("Ⴀ", "xn--7md"),
        ("jürgen@example.com", "xn--jrgen-kva@example.com"),
        ("a@maß.example", "a@mass.example"),
        ("Branch", "branch"),
        ("xn--bcher-kva", "xn--bcher-kva"),
    ],
)
def test_a_name_is_prepared_and_encoded_label_by_label(name, encoded):
    assert encode_name(name) == encoded


def test_only_dot_and_at_sign_split():
    assert encode_name("ü+ü").count("xn--") == 1


def test_decoding_keeps_an_unfolded_ascii_label():
    assert decode_name("XN--JRGEN-KVA@Example.com") == "jürgen@Example.com"


@pytest.mark.parametrize("space", " \u00a0\u3000\u2003\u1680\t\n\u2028\u00a8")
def test_whitespace_is_refused_also_where_nameprep_makes_it(space):
    assert refused(encode_name, f"my{space}name") == ("whitespace-in-name", 2)


@pytest.mark.parametrize("char", "[]\0\x1b\x7f\uff3d")
def test_what_would_break_a_packet_is_refused(char):
    assert refused(encode_name, f"a{char}") == ("prohibited-character", 1)


def test_a_query_admits_newer_characters():
    assert refused(encode_name, "a.💩") == ("newer-than-nameprep", 2)
    assert encode_name("💩", query=True) == "xn--ls8h"
    assert decode_name("xn--ls8h") == "💩"


@pytest.mark.parametrize(
    ("function", "name", "expected"),
    [
        (encode_name, "", ("empty-label", 0)),
        (encode_name, "\u200b", ("empty-label", 0)),
        (encode_name, "a\uff20b", ("disguised-delimiter", 1)),
        (encode_name, "a@" + "ü" * 58, ("label-too-long", 2)),
        (decode_name, "a@xn--" + "a" * 60, ("label-too-long", 2)),
        (decode_name, "a@xn--bcher-k!a", ("invalid-punycode", 13)),
        (decode_name, "a b", ("whitespace-in-name", 1)),
    ],
)
def test_a_bad_name_is_refused_with_its_position(function, name, expected):
    assert refused(function, name) == expected


@given(st.text("az-_+.@äéж日本", min_size=1, max_size=16))
def test_round_trip(name):
    assert encode_name(name).isascii()
    assert decode_name(encode_name(name)) == name
