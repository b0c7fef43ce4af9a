"""The C function and the Python one that stands in for it give the same answers."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.contents._line_ends import unify_in_python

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
