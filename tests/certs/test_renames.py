import gzip
import hashlib
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.certs import RenameCert
from i18npath.certs._renames import MAX_INFLATED
from i18npath.manifest import Manifest
from tests.net.refusals import problem_of, refused
from tests.net.test_url_paths import PATHS

ID = "095e136cd6e47e3519869fb0f07dcce183780b6e"


def value(body):
    return gzip.compress(f"{ID}\n{body}".encode(errors="surrogateescape"))


def test_the_value_is_gzipped_lines_sorted_by_the_old_path():
    cert = RenameCert(ID, [("ä", "a b"), ("a/b", "c"), ("Z", "d")])
    assert gzip.decompress(cert.to_value()) == f"{ID}\nZ\nd\na/b\nc\nä\na b\n".encode()


@pytest.mark.parametrize(
    ("body", "renames"),
    [
        ("", ()),
        ("a\nb\n", (("a", "b"),)),
        ("a b\nc\n", (("a b", "c"),)),
        ("a b c\nd e\n", (("a b c", "d e"),)),
        ("a b\n", (("a", "b"),)),
        ("a b\nc d\ne f\n", (("a", "b"), ("c", "d"), ("e", "f"))),
        ("e\u0301\né\n", (("e\u0301", "é"),)),
    ],
)
def test_either_form_is_read(body, renames):
    assert RenameCert.from_value(value(body)) == RenameCert(ID, renames)


def test_the_old_form_is_upgraded():
    upgraded = RenameCert.from_value(value("a b\n")).to_value()
    assert gzip.decompress(upgraded) == f"{ID}\na\nb\n".encode()


def test_a_value_that_fits_both_forms_needs_its_delimiter():
    both = value("a b\nc d\n")
    assert refused(RenameCert.from_value, both)[0] == "ambiguous-rename"
    assert RenameCert.from_value(both, delimiter="\n").renames == (("a b", "c d"),)
    assert RenameCert.from_value(both, delimiter=" ").renames == (("a", "b"), ("c", "d"))


def test_our_own_values_are_never_ambiguous():
    cert = RenameCert(ID, [("a b", "c d")])
    assert RenameCert.from_value(cert.to_value()) == cert


def test_a_value_of_version_1_is_read_and_a_newer_one_refused():
    stored = b"\x1f\x8b\x08\x10\0\0\0\0\0\xffi18npath rename 1\0" + value("a b\nc d\n")[10:]
    assert RenameCert.from_value(stored).renames == (("a b", "c d"),)
    newer = stored.replace(b"rename 1", b"rename 2")
    problem = problem_of(RenameCert.from_value, newer)
    assert problem.code == "unknown-version"
    assert "version 2 " in problem.message


def test_renames_may_be_a_mapping_but_never_bare_paths():
    assert RenameCert(ID, {"ab": "cd"}).renames == (("ab", "cd"),)
    with pytest.raises(TypeError, match="pairs"):
        RenameCert(ID, ("ab", "cd"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a b c\n", ("ambiguous-rename", 2)),
        ("a\nb\nc\n", ("incomplete-rename", 5)),
        ("a\nb", ("incomplete-rename", 3)),
        ("a\nb\nc\n../d\n", ("bad-component", 5)),
        ("a\r\nb\r\n", ("forbidden-character", 2)),
        ("a\nb\na\nc\n", ("duplicate-rename", 4)),
        ("a b\nc d\ne b\n", ("duplicate-rename", 4)),
        ("a\ncaf\udce9\n", ("undecodable-text", 3)),
    ],
)
def test_a_bad_value_is_refused_with_its_line(body, expected):
    problem = problem_of(RenameCert.from_value, value(body))
    assert (problem.code, problem.line) == expected


def test_gzip_data_must_be_whole():
    whole = value("a\nb\n")
    assert refused(RenameCert.from_value, whole[:-3]) == ("damaged-value", len(whole) - 3)
    assert refused(RenameCert.from_value, whole + b"x") == ("damaged-value", len(whole))
    assert refused(RenameCert.from_value, b"plain text")[0] == "damaged-value"


def test_inflating_stops_at_the_limit():
    large = gzip.compress(bytes(4 * MAX_INFLATED), 1)
    tracemalloc.start()
    try:
        code, offset = refused(RenameCert.from_value, large)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert code == "limit-exceeded"
    assert offset < len(large) / 3
    assert peak < 3 * MAX_INFLATED


def test_too_many_lines_are_refused_before_they_are_split():
    assert refused(RenameCert.from_value, value("\n" * 3_000_000))[0] == "limit-exceeded"


def test_a_manifest_diff_gives_the_cert():
    blah = hashlib.sha1(b"blah\n").hexdigest()
    cert = RenameCert.between(Manifest({"foo": blah}), Manifest({"a b/bär": blah}))
    assert cert == RenameCert(ID, [("foo", "a b/bär")])


@given(st.lists(st.tuples(PATHS, PATHS), unique_by=(lambda r: r[0], lambda r: r[1]), max_size=5))
def test_round_trip(renames):
    assert RenameCert.from_value(RenameCert(ID, renames).to_value()).renames == (*sorted(renames),)
