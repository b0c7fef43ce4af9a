import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import Comment, Product, format_generator_id, parse_generator_id
from tests.net.refusals import refused
from tests.net.test_http_text import TEXTS

TOKENS = st.text("aZ09.$_-+", min_size=1, max_size=8)
PARTS = st.builds(Product, TOKENS, st.none() | TOKENS) | st.builds(Comment, TEXTS)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "CERN-LineMode/2.15 libwww/2.17b3",
            (Product("CERN-LineMode", "2.15"), Product("libwww", "2.17b3")),
        ),
        ("Office/7.4$Linux_X86_64", (Product("Office", "7.4$Linux_X86_64"),)),
        ("Office 1.1 (Linux; (x86))", (Product("Office"), Product("1.1"), Comment("Linux; (x86)"))),
    ],
)
def test_products_and_comments_go_both_ways(text, parts):
    assert parse_generator_id(text) == parts
    assert format_generator_id(parts) == text


def test_a_comment_from_xml_may_hold_any_character():
    assert parse_generator_id("a(日本)") == (Product("a"), Comment("日本"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" ", ("malformed-header", 0)),
        ("a/1 (b", ("malformed-header", 6)),
        ("a/", ("prohibited-character", 1)),
        ("a/1/2", ("prohibited-character", 3)),
        ("Büro/1", ("prohibited-character", 1)),
        ("a\nb", ("control-in-header", 1)),
    ],
)
def test_a_bad_id_is_refused_with_its_position(text, expected):
    assert refused(parse_generator_id, text) == expected


def test_what_could_not_be_read_back_is_not_written():
    assert refused(Product, "a", "1 beta") == ("prohibited-character", 1)
    assert refused(format_generator_id, []) == ("malformed-header", 0)


@given(st.lists(PARTS, min_size=1, max_size=4))
def test_round_trip(parts):
    assert list(parse_generator_id(format_generator_id(parts))) == parts
