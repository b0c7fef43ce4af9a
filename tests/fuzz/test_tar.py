import contextlib
import gzip
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import I18nPathError, Options, open_source
from tests.archives.tars import hard_link, link, member, special, tar

RULES = member(".gitattributes", b"* text=auto\n")
NAMES = st.lists(st.sampled_from([*"/\\.:aA \udce9é", "..", "./"]), max_size=5).map("".join)
MEMBERS = st.one_of(
    st.builds(member, NAMES, st.none() | st.binary(max_size=4)),
    st.builds(link, NAMES, NAMES),
    st.builds(hard_link, NAMES, NAMES),
    st.builds(special, NAMES),
)
FORMATS = st.sampled_from([tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "a.tar"


def sample(format):
    members = member("é" * 60, b"a\r\n"), link("l", "x" * 120), hard_link("h", "é" * 60), RULES
    return tar(*members, format=format).rstrip(b"\0") + bytes(2048)


def scan(path, data, **options):
    path.write_bytes(data)
    with open_source(path, Options(**options)) as source:
        source.paths()
        return source.scan()


def with_checksums(data):
    """Most damage would otherwise stop at the first test that a header meets."""
    for at in range(0, len(data) - 511, 512):
        if data[at + 257 : at + 262] == b"ustar":
            data[at + 148 : at + 156] = b" " * 8
            data[at + 148 : at + 155] = b"%06o\0" % sum(data[at : at + 512])
    return data


def test_no_changed_byte_of_a_compressed_tar_gives_another_manifest(path):
    data = gzip.compress(sample(tarfile.PAX_FORMAT))
    expected = scan(path, data).manifest
    for place in range(len(data)):
        with contextlib.suppress(I18nPathError):
            changed = data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]
            assert scan(path, changed).manifest == expected, place


@given(
    FORMATS,
    st.lists(
        st.tuples(
            st.integers(0, 11),
            st.sampled_from([0, 2, 100, 124, 130, 156, 157, 257, 345, 386, 482]),
            st.binary(max_size=9) | st.sampled_from([b"S", b"x", b"g", b"L", b"-1", b"\xff" * 9]),
        ),
        max_size=4,
    ),
)
def test_only_our_errors_come_out_of_a_spoiled_tar(path, format, changes):
    data = bytearray(sample(format))
    for block, field, written in changes:
        data[block * 512 + field : block * 512 + field + len(written)] = written
    with contextlib.suppress(I18nPathError):
        assert len(scan(path, with_checksums(data)).manifest.id) == 40


@given(st.lists(MEMBERS, max_size=4), FORMATS, st.integers(0, 2), st.sampled_from([None, "CP932"]))
def test_no_member_leaves_the_tree(path, members, format, count, charset):
    with contextlib.suppress(I18nPathError):
        found = scan(
            path, tar(*members, format=format), strip_components=count, name_charset=charset
        )
        assert all(str(problem).encode() for problem in found.problems)
        for name in found.manifest.files:
            assert {"", ".", ".."}.isdisjoint(name.split("/"))
