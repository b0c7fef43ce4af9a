import functools
import io

import pytest

from i18npath import Entry, Environment, InputError, Kind, Worktree, build_manifest
from tests.trees import UNIX, Executable, Link, codes, posix_only, sha1, write_tree


class Listed:
    def __init__(self, *entries):
        self.entries = lambda: entries


def file(name, content=b"", **options):
    return Entry(name, functools.partial(io.BytesIO, content), **options)


@posix_only
def test_a_source_and_a_directory_give_one_snapshot(tmp_path):
    rules = b'glob "*.txt"\r\ntext "true"\r\n'
    files = {".mt-attrs": rules, "d/e\u0301.txt": b"a\r\n", "run": Executable(b"x"), "e": None}
    write_tree(tmp_path, files | {"link": Link("d/e\u0301.txt")})
    source = Listed(
        file("link", "d/e\u0301.txt".encode(), kind=Kind.LINK),
        file("d/e\u0301.txt".encode(), b"a\r\n"),
        file("run", b"x", executable=True),
        file(".git/config"),
        Entry("e/", kind=Kind.DIRECTORY),
        file(".mt-attrs", rules),
    )
    manifest = build_manifest(source, UNIX).manifest
    assert manifest == Worktree(tmp_path, UNIX).scan().manifest
    assert manifest.files["link"] == sha1("d/é.txt".encode())
    assert manifest.files["d/é.txt"] == sha1(b"a\n")


def test_windows_names_are_decoded_before_they_are_split():
    source = Listed(file(b"\x95\x5c\\\x83\x5c.txt"))
    manifest = build_manifest(source, Environment("CP932", windows=True)).manifest
    assert list(manifest.files) == ["表/ソ.txt"]


def test_internal_contents_are_not_converted_again():
    source = Listed(
        file(".mt-attrs", b'file "a"\ntext "true"\ncharset "CP932"\n'), file("a", "ソ".encode())
    )
    assert build_manifest(source, UNIX, internal=True).manifest.files["a"] == sha1("ソ".encode())


def test_every_bad_entry_is_reported_and_there_is_no_manifest():
    names = ["../up", "/root", "a//b", b"caf\xe9", "x", "x", "x/y", "what?", "é", "e\u0301"]
    scan = build_manifest(Listed(*map(file, names)), UNIX)
    assert sorted(codes(scan.problems)) == [
        "absolute-path",
        *["bad-component"] * 2,
        *["duplicate-entry"] * 2,
        "forbidden-character",
        "same-internal-name",
        "undecodable-name",
    ]
    assert not scan.ok
    with pytest.raises(InputError):
        _ = scan.manifest


def test_attributes_passed_in_win_and_are_recorded():
    source = Listed(file(".mt-attrs", b'file "a"\nlineconv "false"\n'), file("a", b"1\r\n"))
    scan = build_manifest(source, UNIX, attributes={"a": {"lineconv": "true"}, "typo": {"k": "v"}})
    assert scan.manifest.files["a"] == sha1(b"1\n")
    assert scan.manifest.attributes("a") == {"lineconv": "true"}
    assert codes(scan.problems) == ["unused-attributes"]


def test_fifteen_hundred_nested_directories():
    path = "d/" * 1500 + "file"
    assert len(build_manifest(Listed(file(path)), UNIX).manifest.directories) == 1501
