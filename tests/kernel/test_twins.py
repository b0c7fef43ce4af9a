"""The native kernel, its Python twin and the full conversion all give the same results."""

import hashlib
import itertools
import os
import shutil
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import LineEnd
from i18npath._ids import SHA1, SHA256
from i18npath._kernel import Batch, _twin, hash_quickly, internal_forms, stamp
from i18npath._kernel._twin import AS_IS, CLASS_SETS, DECLINE, UNIFY, VERBATIM
from i18npath.contents import Conversion, LineRule
from i18npath.pipeline import content_id
from tests.trees import posix_only

PIECES = [b"a", b"\r", b"\n", b"\r\n", b"\0", b"\1", b"\x1a", b"\x1b", b"\xc2\x85", b"\xff", b"+"]
# Few kinds of byte in each content, so that all sets of classes occur, in runs that cross blocks.
contents = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).flatmap(
    lambda pieces: st.lists(st.tuples(st.sampled_from(pieces), st.integers(1, 70)), max_size=9)
).map(lambda runs: b"".join(piece * count for piece, count in runs)) | st.binary(max_size=300)
tables = st.sampled_from([AS_IS, UNIFY, DECLINE]).map(lambda action: bytes([action]) * CLASS_SETS)
tables |= st.binary(min_size=CLASS_SETS, max_size=CLASS_SETS).map(
    lambda noise: bytes(byte % 3 for byte in noise)
)
CONVERSIONS = [
    Conversion(charset, lineend, rule, pinned=pinned)
    for charset in (None, "UTF-8", "CP932", "UTF-16LE", "UTF-7", "ISO-2022-JP", "UTF-8-BOM")
    for lineend in (None, *LineEnd)
    for rule in LineRule
    for pinned in (False, True)
]


@pytest.fixture(scope="module")
def native():
    return pytest.importorskip("i18npath._kernel._native", reason="built without a C compiler")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


def written(home, datas):
    paths = [home / f"d{number // 3}" / str(number) for number in range(len(datas))]
    for path, data in zip(paths, datas, strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
    return list(map(os.fsencode, paths))


def converted(kernel, paths, tables, limit=1 << 20, hash="sha1", lanes=0, keep=True):
    """A call may end early, so go on until all are done."""
    ids, datas, stamps, size = [], [], b"", 0
    while (done := len(ids)) < len(paths):
        rest = tuple(paths[done:]), tuple(tables[done:])
        found = kernel.convert_files(*rest, limit, hash, lanes, keep)
        ids, datas, stamps, size = (
            ids + found[0],
            datas + found[1],
            stamps + found[2],
            size + found[3],
        )
    return ids, datas, stamps, size


def assert_alike(native, paths, tables, limit=1 << 20):
    _ids, datas, *rest = expected = converted(_twin, paths, tables, limit)
    assert converted(native, paths, tables, limit) == expected
    widths = [width for width in (4, 8, 16) if width <= native.WIDEST_LANES]
    for hash, lanes in itertools.product(("sha1", "sha256"), widths):
        ids = ["" if data is None else hashlib.new(hash, data).hexdigest() for data in datas]
        for keep, kept in ((True, datas), (False, [None] * len(datas))):
            assert converted(native, paths, tables, limit, hash, lanes, keep) == (ids, kept, *rest)
    return datas


@given(st.lists(st.tuples(contents, tables), max_size=20), st.sampled_from([0, 64, 1 << 20]))
def test_any_files_under_any_tables(native, home, files, limit):
    paths = written(home, [data for data, _table in files])
    assert_alike(native, paths, [table for _data, table in files], limit)


# Codes for a character of each length in UTF-8, for a surrogate, and for one that is ASCII.
POINTS = {0x80: 0x80, 0xA9: 0x7FF, 0xBB: 0x800, 0xC3: 0xFFFF, 0xE0: 0xD800, 0xEF: 0xEF, 0xF0: 0xF0}
POINTS |= {0xF4: 0xF4, 0xF5: 0xF5, 0xFE: 0xFE, 0xFF: 0xFF, 0x90: 0x41, 0x8161: 0x3042, 0x810D: 0xE9}
CODES = b"".join(POINTS.get(code, 0).to_bytes(2, "little") for code in range(0x8162))
CODED = [b"a", b"\n", b"\r\n", b"\0", b"\x81", b"\xc3\xa9", b"\xe0\x80\x80", b"\xf0\x80\x80\x80"]
coded = st.lists(
    st.sampled_from(CODED + [code.to_bytes(2).lstrip(b"\0") for code in POINTS]), max_size=7
)


@given(st.lists(st.tuples(coded, tables, st.sampled_from([2, 513, None, None])), max_size=20))
def test_any_files_under_any_codes(native, home, files):
    paths = written(home, [b"".join(pieces) for pieces, _table, _cut in files])
    assert_alike(native, paths, [table + CODES[:cut] for _pieces, table, cut in files])


def test_text_that_may_be_unicode_is_not_decoded(native, home):
    doubtful = [
        b"\xff\xfe",
        b"\xfe\xff",
        b"\xef\xbb",
        b"\0\0\xfe",
        b"\xc3\xa9",
        b"\xff\na\xc3\xa9\n\xff",
    ]
    sure = [b"\xc3", b"\xc3\xa9\xc3\n", b"\xc3\n\xa9", b"a\x81a" + b"\xff" * 99]
    found = assert_alike(native, written(home, doubtful + sure), [VERBATIM + CODES] * 10)
    texts = ["\uffff", "\uffff\u07ff\uffff\n", "\uffff\n\u07ff", "aあ" + "ÿ" * 99]
    assert found == [None] * 6 + [text.encode() for text in texts]


def test_every_length_around_the_padding_and_past_a_calls_budget(native, home):
    datas = [(b"ab\r\ncde\r\r\n" * 30_000)[:size] for size in [*range(200), *[250_001] * 10]]
    paths = written(home, datas)
    assert assert_alike(native, paths, [VERBATIM] * len(paths)) == datas
    found = assert_alike(native, paths, [bytes([UNIFY]) * CLASS_SETS] * len(paths))
    assert found == [data.replace(b"\r\n", b"\n") for data in datas]


def test_every_byte_is_in_the_same_class(native, home):
    paths = written(home, [b"a" * (byte % 70) + bytes([byte]) + b"a" * 40 for byte in range(256)])
    for bit in range(6):
        table = bytes(classes >> bit & 1 for classes in range(CLASS_SETS))
        assert_alike(native, paths, [table] * len(paths))


@pytest.fixture
def oddities(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "directory").mkdir()
    (tmp_path / "file").write_bytes(b"1")
    (tmp_path / "link").symlink_to("file")
    (tmp_path / "dangling").symlink_to("nothing")
    (tmp_path / "far future").write_bytes(b"2")
    os.utime(tmp_path / "far future", (2**34, 2**34))
    os.mkfifo(tmp_path / "pipe")
    with socket.socket(socket.AF_UNIX) as local:
        local.bind("socket")
    return os.fsencode(tmp_path)


@posix_only
def test_what_is_no_plain_file_is_declined(native, oddities):
    names = b"directory link dangling pipe socket absent absent/file file/file".split()
    paths = [oddities + b"/" + name for name in (*names, b"./" * 3000 + b"file", b"file")]
    assert assert_alike(native, paths, [VERBATIM] * len(paths)) == [None] * 9 + [b"1"]
    assert_alike(native, [oddities + b"/far future"], [VERBATIM])


@posix_only
@pytest.mark.parametrize("stamped", [False, True])
def test_every_kind_of_entry_is_listed(native, oddities, stamped):
    paths = tuple(oddities + name for name in (b"", b"/directory", b"/absent", b"/file", b"/pipe"))
    found = native.list_directories(paths, stamped)
    assert found == _twin.list_directories(paths, stamped)
    assert found[0][:4] == (b"far future/file", b"directory", b"dangling/link", b"pipe/socket")
    assert found[0][4].endswith(stamp(os.stat("file"))) == stamped


@given(st.dictionaries(st.text("aB.é\n\x7f資", min_size=1, max_size=60), st.booleans()))
def test_any_names_are_listed_in_the_same_order(native, home, entries):
    shutil.rmtree(root := home / "names", ignore_errors=True)
    root.mkdir()
    for name, is_file in entries.items():
        (root / name).touch() if is_file else (root / name).mkdir(exist_ok=True)
    paths = (os.fsencode(root),)
    assert native.list_directories(paths, True) == _twin.list_directories(paths, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ((b"/a\0b",), (VERBATIM,), 9, "sha1", 0, False),
        (("/text",), (VERBATIM,), 9, "sha1", 0, False),
        ((b"/a",), (bytes(63),), 9, "sha1", 0, False),
        ((b"/a",), (), 9, "sha1", 0, False),
        ((b"/a",), ("text",), 9, "sha1", 0, False),
        ((b"/a",), (VERBATIM,), -1, "sha1", 0, False),
        ((b"/a",), (VERBATIM,), 9, "md5", 4, False),
        ((b"/a",), (VERBATIM,), 9, "sha1", 64, False),
    ],
)
def test_bad_arguments_are_refused(native, arguments):
    with pytest.raises((TypeError, ValueError)):
        native.convert_files(*arguments)


@given(st.lists(contents, min_size=1, max_size=3), st.sampled_from([SHA1, SHA256]))
def test_an_id_is_given_only_where_the_full_conversion_has_it_with_no_problem(home, datas, hash):
    paths = written(home, datas)
    for path, data in zip(paths, datas, strict=True):
        many = [path] * len(CONVERSIONS)
        ids = hash_quickly(Batch(many, CONVERSIONS, hash)).ids
        forms = internal_forms(many, CONVERSIONS, hash)
        assert ids[0] == hash.id_of(data)
        for conversion, id, form in zip(CONVERSIONS, ids, forms, strict=True):
            assert (form is None) == (not id)
            if id:
                assert content_id([data], conversion, hash) == (id, [])
                assert form[0] == hash.id_of(form[1]) == id


@pytest.mark.parametrize("rule", LineRule)
def test_everyday_text_is_not_declined(home, rule):
    paths = written(home, [b"caf\xe9\r\n\tx\r\n", b""])
    conversions = [Conversion(None, LineEnd.CRLF, rule, pinned=True)] * 2
    forms = internal_forms(paths, conversions, SHA1)
    assert [content for _id, content in forms] == [b"caf\xe9\n\tx\n", b""]
