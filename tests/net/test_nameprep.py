import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import nameprep
from tests.net.refusals import accepted, refused


@pytest.mark.parametrize(
    ("text", "prepared"),
    [
        ("CAFE", "cafe"),
        ("Straße", "strasse"),
        ("\u0130", "i\u0307"),
        ("cafe\u0301", "café"),
        ("a\u00adb\u200bc\ufe0f", "abc"),
        ("\u2121", "tel"),
        ("a\u00a0b", "a b"),
        ("\u05d01\u05d1", "\u05d01\u05d1"),
    ],
)
def test_folds_maps_and_normalizes(text, prepared):
    assert nameprep(text) == prepared


@pytest.mark.parametrize("char", ["\u10a0", "\u13a0", "\u04c0", "\u2132", "\u2183"])
def test_a_capital_whose_small_letter_came_after_unicode_3_2_is_kept(char):
    assert nameprep(char) == char


def test_a_decomposition_that_was_corrected_after_3_2_has_its_old_value():
    assert nameprep("\U0002f868") == "\U0002136a"


def test_a_newer_character_is_refused_when_stored_and_untouched_in_a_query():
    assert refused(nameprep, "ab\u1e9e") == ("newer-than-nameprep", 2)
    assert nameprep("AB\u1e9e", query=True) == "ab\u1e9e"


@pytest.mark.parametrize("text", ["a\u0350\u0334", "\u1b05\u1b35"])
def test_a_query_neither_reorders_nor_composes_newer_marks(text):
    assert nameprep(text, query=True) == text


@pytest.mark.parametrize("char", "\u1680\x85\ue000\ufdd0\ud800\ufffd\u2ff0\u202e\U000e0001")
def test_each_prohibited_table_is_applied(char):
    assert refused(nameprep, f"ß{char}") == ("prohibited-character", 1)


@pytest.mark.parametrize(("text", "offset"), [("\u05d0a\u05d0", 1), ("1\u05d0", 0), ("\u06271", 1)])
def test_the_bidirectional_rules_name_the_place(text, offset):
    assert refused(nameprep, text) == ("mixed-direction", offset)


def test_a_million_marks_are_refused_before_normalization():
    assert refused(nameprep, "a" + "\u0301\u0316" * 500_000) == ("limit-exceeded", 1024)


@given(st.text(st.characters(max_codepoint=0x24F), max_size=12))
def test_a_prepared_name_is_stable(text):
    if (prepared := accepted(nameprep, text)) is not None:
        assert nameprep(prepared) == prepared
