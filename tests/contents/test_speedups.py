"""The C functions and the Python ones that stand in for them give the same answers."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import InputError
from i18npath.charsets import lookup_charset, plain_codes
from i18npath.charsets._charset import registry
from i18npath.contents import Conversion, _recoding
from i18npath.contents._by_table import encoded_by_table
from i18npath.contents._line_ends import unify_in_python
from i18npath.contents._searches import find_triples_in_python

speedups = pytest.importorskip("i18npath.contents._speedups", reason="built without a C compiler")


def test_every_short_input():
    for length in range(8):
        for data in map(bytes, itertools.product(b"a\r\n\0", repeat=length)):
            assert speedups.unify(data) == unify_in_python(data)


@given(
    st.lists(
        st.tuples(
            st.sampled_from([b"a", b"\r", b"\n", b"\r\n", b"\0", b"\x8d"]), st.integers(1, 1100)
        )
    )
)
def test_runs_across_blocks_and_beyond_a_counters_range(runs):
    data = b"".join(piece * count for piece, count in runs)
    assert speedups.unify(data) == unify_in_python(data)


def test_both_searches_find_two_triples_at_any_place_and_nothing_less():
    pair = "日本".encode()
    flawed = [pair[:at] + byte + pair[at + 1 :] for at in range(6) for byte in (b"a", b"\xf0")]
    for before in range(300):
        data = b"\x82" * before + pair + b"\xe0" * 140
        for find in (speedups.find_triples, find_triples_in_python):
            assert find(data, 0, len(data)) == find(data, before, before + 6) == before
            assert find(data, 0, before + 5) == find(data, before + 1, len(data)) == -1
            assert find(data.replace(pair, b"\n".join(flawed)), 0, len(data)) == -1


def test_every_code_of_cp932_that_skips_the_second_encoding_would_survive_it():
    codes = [*map(bytes, zip(range(256))), *(n.to_bytes(2) for n in range(0x8100, 0xFD00))]
    skipped = [code for code in codes if speedups.walks_to_end(code, _recoding._CP932_WIDTHS)]
    data = b"".join(code for code in skipped if "\ufffd" not in code.decode("cp932", "replace"))
    assert {b"\x82\xed", b"\x83\x87", b"\xfb\xfc"} <= set(skipped)
    assert lookup_charset("CP932").encode(data.decode("cp932")) == data


def test_a_second_spelling_has_its_offset_wherever_the_text_is_cut():
    data = b"a\x82\xed\x83\x87\n\x87\x90b"
    for cut in range(len(data)):
        problems = []
        list(Conversion("CP932").to_internal([data[:cut], data[cut:]], problems.append))
        assert [problem.offset for problem in problems] == [6]


def test_the_table_of_every_charset_writes_what_its_encoder_does():
    names = [name for name, row in registry()["charsets"].items() if row[0] != "icu"]
    tables = {name: plain_codes(lookup_charset(name)) for name in names}
    assert all(tables[name] for name in ("CP932", "EUC-JP", "GBK", "CP1251", "ISO-8859-1"))
    for name, codes in tables.items():
        charset, text = lookup_charset(name), "".join([*codes.values(), *map(chr, range(128))])
        found = encoded_by_table(text.encode(), charset, add_cr=False)
        assert found == (charset.encode(text) if codes else None), name


# Overlong, cut short, a surrogate, four bytes, and two that CP932 writes but does not read back.
DECLINED = [b"\xc0\x80", b"\xe0\x83\x97", b"\xe3\x81", b"\xe3", b"\xd0", b"\x97", b"\xed\xa0\x80"]
DECLINED += [char.encode() for char in "😀é〜¢"]


@given(st.lists(st.sampled_from([*DECLINED, *(char.encode() for char in "a\n\n表ｿ×я髙" * 4)])))
def test_the_table_writes_all_of_a_text_or_declines_it(pieces):
    data, charset = b"".join(pieces), lookup_charset("CP932")
    try:
        expected = charset.encode(data.decode().replace("\n", "\r\n"))
    except (UnicodeDecodeError, InputError):
        expected = None
    assert encoded_by_table(data, charset, add_cr=True) == expected
