import contextlib
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import Options, Policy, check, open_source
from i18npath.problems import I18nPathError
from i18npath.problems._problem import has_errors
from tests.archives.zips import UTF8, assemble, item, unicode_path

POLICY = Policy(target="portable,widget")
PIECES = [*(bytes([b]) for b in b"/\\.:aA \0\x83\xe9\x1b"), b"..", b"./", b"C:", "é".encode()]
NAMES = st.lists(st.sampled_from(PIECES), max_size=6).map(b"".join)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "a.zip"


def sample():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for method in (0, 8, 12, 14):
            archive.writestr(zipfile.ZipInfo(f"é/{method}"), b"text %d\n" % method * 9, method)
    return buffer.getvalue()


def manifest(path, data):
    path.write_bytes(data)
    check(path, policy=POLICY)
    with open_source(path) as source:
        return source.scan().manifest


@pytest.mark.parametrize("mask", [0x01, 0x80, 0xFF])
def test_no_changed_byte_gives_another_manifest(path, mask):
    data = sample()
    expected, refused = manifest(path, data).id, 0
    for place in range(len(data)):
        try:
            changed = data[:place] + bytes([data[place] ^ mask]) + data[place + 1 :]
            assert manifest(path, changed).id == expected, place
        except I18nPathError:
            refused += 1
    assert refused > len(data) / 2


@given(st.lists(st.tuples(st.integers(0, 700), st.integers(0, 9), st.binary(max_size=9))))
def test_only_our_errors_come_out_of_a_spliced_zip(path, splices):
    data = bytearray(sample())
    for place, size, inserted in splices:
        data[place : place + size] = inserted
    with contextlib.suppress(I18nPathError):
        assert len(manifest(path, data).id) == 40


@given(
    st.lists(st.tuples(NAMES, st.sampled_from([0, UTF8]), st.none() | NAMES), max_size=4),
    st.sampled_from([None, "CP932", "CP437", "ISO-2022-JP", "UTF-8"]),
    st.sampled_from([(), ("a*",)]),
)
def test_a_zip_that_passes_the_check_has_a_manifest(path, entries, charset, exclude):
    items = [
        item(raw, flags=flags, extra=b"" if field is None else unicode_path(raw, field))
        for raw, flags, field in entries
    ]
    path.write_bytes(assemble(*items))
    options = Options(name_charset=charset, exclude=exclude)
    problems = check(path, options, POLICY).problems
    with open_source(path, options) as source:
        assert source.scan().ok or has_errors(problems)
    assert all(str(problem).encode() for problem in problems)
