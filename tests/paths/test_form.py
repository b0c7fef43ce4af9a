import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.paths import composed

FILTER = r"[[:age=14.0:]-[[:NFC_QC=N:]&[\u2000-\u2FFF\uF900-\uFAFF\U0002F800-\U0002FAFF]]]"
TRICKY = "ae<Aか\u3099\u0301\u0323\u0307\u0338\u0344\u0f73\u1112\u1161\u11ab\u212b\u2000\ufa19"
TRICKY += "\U0002f800\U000105d2\U0001e08f"


@pytest.fixture(scope="module")
def by_icu():
    icu = pytest.importorskip("icu", reason="PyICU is not installed")
    members = icu.UnicodeSet(FILTER)
    normalizer = icu.FilteredNormalizer2(icu.Normalizer2.getNFCInstance(), members)
    yield normalizer.normalize  # noqa: PT022 - the normalizer only borrows `members`


def test_every_character_and_its_decomposition_agree_with_icu(by_icu):
    chars = [chr(point) for point in range(0x30000) if not 0xD800 <= point <= 0xDFFF]
    text = "/".join(char + "/" + unicodedata.normalize("NFD", char) for char in chars)
    assert composed(text) == by_icu(text)


@given(text=st.text(TRICKY), times=st.sampled_from([1, 1, 100]))
def test_sequences_agree_with_icu(by_icu, text, times):
    assert composed(text * times) == by_icu(text * times)


@given(st.text(TRICKY) | st.text())
def test_composing_twice_changes_nothing_more(text):
    assert composed(composed(text)) == composed(text)


def test_a_million_unordered_marks_are_sorted():
    """`unicodedata` alone would need hours for this."""
    half = 500_000
    assert composed("x" + "\u0301\u0316" * half) == "x" + "\u0316" * half + "\u0301" * half
