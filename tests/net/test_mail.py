import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import Idna, decode_group, decode_mail, encode_group, encode_mail
from tests.net.refusals import refused

DELIMITERS = "".join(map(chr, range(0x21))) + ".@+%=/,;:!()[]<>"
LABEL = st.text("abzäöüéж日本", min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("address", "encoded"),
    [
        ("jürgen.müller@bücher.example", "xn--jrgen-kva.xn--mller-kva@xn--bcher-kva.example"),
        ("jürgen+bücher@example.com", "xn--jrgen-kva+xn--bcher-kva@example.com"),
        ("<jürgen@[192.0.2.1]>", "<xn--jrgen-kva@[192.0.2.1]>"),
        ("a@bücher.example,b@maß.example", "a@xn--bcher-kva.example,b@xn--ma-hia.example"),
        ('"a@b"@example.com', '"a@b"@example.com'),
        ("postmaster", "postmaster"),
    ],
)
def test_an_address_goes_both_ways(address, encoded):
    assert encode_mail(address) == encoded
    assert decode_mail(encoded) == address


@pytest.mark.parametrize("delimiter", DELIMITERS)
def test_each_specified_delimiter_splits(delimiter):
    assert encode_group(f"ü{delimiter}ü") == f"xn--tda{delimiter}xn--tda"
    assert encode_mail(f"ü{delimiter}ü@a.example") == f"xn--tda{delimiter}xn--tda@a.example"


@pytest.mark.parametrize("char", sorted(set(string.punctuation + "\x7f") - set(DELIMITERS)))
def test_no_other_character_splits(char):
    assert encode_group(f"ü{char}ü").count("xn--") == 1


def test_the_mailbox_follows_nameprep_and_the_domain_follows_idna():
    assert encode_mail("maß@maß.example") == "mass@xn--ma-hia.example"
    assert encode_mail("maß@maß.example", idna=Idna.V2003) == "mass@mass.example"


def test_folding_a_mailbox_that_was_valid_already_draws_a_warning():
    warnings = []
    assert encode_mail("Info@Example.com", report=warnings.append) == "info@example.com"
    assert [warning.code for warning in warnings] == ["mailbox-folded"]


def test_a_long_ascii_label_is_no_concern_of_punycode():
    assert encode_mail("a" * 64 + "@example.com") == "a" * 64 + "@example.com"


def test_the_direction_rules_apply_to_each_label():
    assert decode_group(encode_group("alt.עברית")) == "alt.עברית"


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("", ("empty-label", 0)),
        ("a\uff20b@example.com", ("disguised-delimiter", 1)),
        ("a.xn--ü@example.com", ("invalid-punycode", 2)),
        ("a." + "ü" * 60 + "@example.com", ("label-too-long", 2)),
        ("abc@a.☃", ("invalid-host", 6)),
    ],
)
def test_a_bad_address_is_refused_with_its_position(address, expected):
    assert refused(encode_mail, address) == expected


@pytest.mark.parametrize("label", ["xn--wca", "xn--abc-", "xn--", "xn--a"])
def test_punycode_of_anything_but_a_prepared_name_is_refused(label):
    assert refused(decode_group, f"de.{label}") == ("invalid-punycode", 3)


@given(st.lists(st.tuples(LABEL, st.sampled_from(DELIMITERS)).map("".join), min_size=1, max_size=5))
def test_group_round_trip(pieces):
    group = "".join(pieces)
    assert decode_group(encode_group(group)) == group


@given(LABEL, st.sampled_from(".+=%!"), LABEL, LABEL)
def test_address_round_trip(first, delimiter, second, domain):
    address = f"{first}{delimiter}{second}@{domain}.example"
    assert encode_mail(address).isascii()
    assert decode_mail(encode_mail(address)) == address
