"""The native writer makes the files that the full conversion would, or leaves no trace."""

import hashlib
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from i18npath import LineEnd
from i18npath._kernel import NewFile, _writing, write_quickly
from i18npath.contents import NO_CONVERSION, Conversion, LineRule
from tests.trees import read_tree, sha1

pytest.importorskip("i18npath._kernel._native", reason="the native kernel is not built")

PIECES = st.sampled_from([b"\n", b"\n", b"a", b"+\\~" * 30, b"\r", b"\0", b"\x01", "é".encode()])
CONVERSIONS = st.sampled_from(
    [NO_CONVERSION]
    + [
        Conversion(charset, lineend, rule)
        for charset in (None, "CP1252", "UTF-16", "UTF-7")
        for lineend in (LineEnd.LF, LineEnd.CRLF, LineEnd.CR)
        for rule in LineRule
        if rule is LineRule.ALL or lineend is not LineEnd.CR
    ]
)
FILES = st.tuples(st.lists(PIECES, max_size=6).map(b"".join), CONVERSIONS)


def new_files(root, count=9):
    crlf = Conversion(lineend=LineEnd.CRLF)
    paths = (os.fsencode(root / str(n)) for n in range(count))
    return [NewFile(path, sha1(b"1\n"), b"1\n", crlf, 0o600) for path in paths]


@given(st.lists(FILES, min_size=8, max_size=12), st.sampled_from(["sha1", "sha256"]), st.booleans())
@settings(max_examples=60)
def test_what_is_written_is_what_the_conversion_gives(tmp_path_factory, cases, hash, on_lanes):
    root = tmp_path_factory.mktemp("written")
    files = [
        NewFile(os.fsencode(root / str(n)), hashlib.new(hash, data).hexdigest(), data, way, 0o666)
        for n, (data, way) in enumerate(cases)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_writing, "_lanes", lambda *_arguments: 4 * on_lanes)
        written = write_quickly(files)
    warnings = []
    assert read_tree(root) == {
        str(n): b"".join(way.to_external([data], warnings.append))
        for n, (data, way) in enumerate(cases)
        if written[n]
    }
    assert warnings == []
    assert all(written[n] for n, (_data, way) in enumerate(cases) if way == NO_CONVERSION)


def test_a_wrong_id_a_taken_name_and_a_missing_directory_are_declined(tmp_path):
    files = new_files(tmp_path)
    files[0] = files[0]._replace(content=b"damaged\n")
    (tmp_path / "1").write_bytes(b"mine")
    files[2] = files[2]._replace(path=os.fsencode(tmp_path / "absent/2"))
    assert write_quickly(files) == [False] * 3 + [True] * 6
    assert read_tree(tmp_path) == {"1": b"mine"} | {str(n): b"1\r\n" for n in range(3, 9)}
    assert (tmp_path / "3").stat().st_mode & 0o777 == 0o600
