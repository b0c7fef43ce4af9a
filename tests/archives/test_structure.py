import hashlib
import io
import random
import struct
import tracemalloc
import zipfile
import zlib

import pytest

from i18npath.archives import ZipSource, _limits
from i18npath.problems import InputError, OperationError
from tests.archives.zips import assemble, item

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]


def written(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def contents(path):
    with ZipSource(path) as source:
        return {entry.name: entry.open().read() for entry in source.entries()}


def refusal(path):
    with pytest.raises(InputError) as caught:
        contents(path)
    (problem,) = caught.value.problems
    return problem


@pytest.mark.parametrize("method", METHODS)
def test_what_zipfile_writes_is_read_back(saved, method):
    noise = random.Random(0).randbytes(600_000)
    files = {"empty": b"", "noise": noise, "zeros": bytes(1 << 20), "é/a": b"a"}
    assert contents(saved(written(files, method))) == files


@pytest.mark.parametrize("method", METHODS)
def test_a_large_entry_is_never_held_whole(saved, method):
    path, digest = saved(written({"a": bytes(24 << 20)}, method)), hashlib.sha1()
    tracemalloc.start()
    with ZipSource(path) as source, next(source.entries()).open() as file:
        while piece := file.read(1 << 20):
            digest.update(piece)
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert digest.digest() == hashlib.sha1(bytes(24 << 20)).digest()
    assert peak < 12 << 20  # zipfile's LZMA dictionary alone is 8 MiB.


def test_entries_can_be_read_in_turns_and_again(saved):
    files = {"a": random.Random(1).randbytes(600_000), "b": b"b" * 9}
    with ZipSource(saved(written(files))) as source:
        a, b = source.entries()
        first = io.BufferedReader(a.open())
        start = first.read(5)
        assert b.open().read() == files["b"]
        assert start + first.read() == a.open().read() == files["a"]


def test_a_program_before_and_padding_after_are_allowed(saved):
    assert contents(saved(b"#!/bin/sh\n" + written({"a": b"1"}) + bytes(99))) == {"a": b"1"}


def test_a_comment_may_hold_the_end_mark(saved):
    data = assemble(item(b"a", b"1"), comment=b"PK\x05\x06" + bytes(40))
    assert contents(saved(data)) == {"a": b"1"}


def test_an_empty_zip_has_no_entries(saved):
    assert contents(saved(written({}))) == {}


def test_a_count_that_wrapped_round_is_accepted(saved):
    with ZipSource(saved(assemble(*(b"%d" % n for n in range(65_537))))) as source:
        assert len(list(source.entries())) == 65_537


def test_a_zip_cut_anywhere_is_damaged(saved):
    data = written({"a": b"one", "b": b"two"})
    assert {refusal(saved(data[:size])).code for size in range(4, len(data))} == {"damaged-zip"}


@pytest.mark.parametrize("data", [b"", b"P", b"some text\n" * 9])
def test_another_file_is_not_a_zip(saved, data):
    problem = refusal(path := saved(data))
    assert (problem.code, problem.paths) == ("not-a-zip", (str(path),))


def test_a_missing_file_is_our_own_error(tmp_path):
    with pytest.raises(OperationError, match="io-error"):
        ZipSource(tmp_path / "none.zip")


@pytest.mark.parametrize("method", METHODS)
def test_a_changed_content_byte_names_its_entry(saved, method):
    data = bytearray(written({"a": random.Random(2).randbytes(500)}, method))
    data[200] ^= 1
    problem = refusal(saved(data))
    assert (problem.code, problem.paths) == ("damaged-zip", ("a",))


@pytest.mark.parametrize(
    "items",
    [
        [item(b"a", b"1"), item(b"b", b"1", offset=0)],
        [item(b"a", offset=1 << 30)],
        [item(b"a", bytes(40), offset=1)],
        [item(b"a", b"123", size=2)],
        [item(b"a", b"123", size=4)],
        [item(b"a", size=0xFFFF_FFFF)],
        [item(b"a", method=8, packed=zlib.compress(bytes(1 << 20), wbits=-15), size=9)],
    ],
)
def test_wrong_places_and_sizes_are_damage(saved, items):
    assert refusal(saved(assemble(*items))).code == "damaged-zip"


@pytest.mark.parametrize(("fields", "word"), [({"flags": 1}, "encrypted"), ({"method": 9}, "64")])
def test_an_unreadable_content_leaves_the_names_readable(saved, fields, word):
    path = saved(assemble(item(b"a", b"1", **fields)))
    with ZipSource(path) as source:
        assert [entry.name for entry in source.entries()] == ["a"]
    assert refusal(path).code == "unsupported-zip"
    assert word in refusal(path).message


@pytest.mark.parametrize(
    ("count", "size"), [(_limits.MAX_ENTRIES + 1, 0), (1, _limits.MAX_DIRECTORY_BYTES + 1)]
)
def test_a_huge_directory_is_refused_from_the_end_record_alone(saved, count, size):
    data = struct.pack("<4sQ2H2L4Q", b"PK\x06\x06", 44, 45, 45, 0, 0, count, count, size, 0)
    data += struct.pack("<4sLQL", b"PK\x06\x07", 0, 0, 1) + assemble()
    assert refusal(saved(data)).code == "limit-exceeded"


def test_entries_are_counted_whatever_the_end_record_says(saved, monkeypatch):
    monkeypatch.setattr(_limits, "MAX_ENTRIES", 2)
    assert len(contents(saved(assemble(b"a", b"b")))) == 2
    data = bytearray(assemble(b"a", b"b", b"c"))
    data[-14:-10] = bytes(4)
    assert refusal(saved(data)).code == "limit-exceeded"


def test_a_huge_expansion_is_refused_before_anything_is_unpacked(saved):
    ZipSource(saved(assemble(item(b"a", size=1 << 30), item(b"b", size=1 << 30)))).close()
    with pytest.raises(InputError, match="limit-exceeded"):
        ZipSource(saved(assemble(item(b"a", size=1 << 30), item(b"b", size=(1 << 30) + 1))))
