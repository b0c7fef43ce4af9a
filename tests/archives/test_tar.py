"""Tars that `tarfile` writes, whole and spoiled. tests/compat has those of other programs."""

import bz2
import gzip
import lzma
import os
import tarfile

import pytest

from i18npath import Options, open_source
from i18npath.archives import _limits
from i18npath.archives._tar import _stream
from tests.archives.tars import hard_link, link, member, special, tar
from tests.awkward import command
from tests.trees import codes, refusal, sha1

RULES = b'glob "*.txt"\ntext "true"\ncharset "CP932"\n'


@pytest.fixture
def scan(saved):
    def read(data, **options):
        with open_source(saved(data), Options(**options)) as source:
            return source.scan()

    return read


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_rules_apply_though_their_file_comes_last(scan, compress):
    data = tar(member("a.txt", b"\x83\x5c\r\n"), member("b", b"\r\n"), member(".mt-attrs", RULES))
    files = scan(compress(data)).manifest.files
    assert (files["a.txt"], files["b"]) == (sha1("ソ\n".encode()), sha1(b"\r\n"))


def test_a_compressed_tar_is_unpacked_twice_at_most(scan, monkeypatch):
    starts, unpack = [], _stream._unpacked
    monkeypatch.setattr(_stream, "_unpacked", lambda *given: starts.append(1) or unpack(*given))
    members = [member(f"{name}/f", b"line\r\n" * 300_000) for name in "zayb"]
    members += [member(f"{name}/.gitattributes", b"* text=auto\n") for name in "zayb"]
    data = gzip.compress(tar(*members, hard_link("a/again", "z/f")))
    assert scan(data).manifest.files["a/again"] == sha1(b"line\n" * 300_000)
    assert len(starts) == 2


def test_several_streams_and_padding_are_one_tar(scan):
    data = tar(member("a", b"1" * 2000))
    joined = gzip.compress(data[:700]) + bytes(9) + gzip.compress(data[700:]) + bytes(600)
    assert scan(joined).manifest == scan(data).manifest


def test_a_tar_that_ends_with_a_zip_is_not_that_zip(scan):
    from tests.archives.zips import assemble

    assert list(scan(tar(member("a.zip", assemble(b"inner")))).manifest.files) == ["a.zip"]


def test_links_modes_and_directories(scan):
    members = (
        member("./"),
        member("./run", b"x", mode=0o755),
        member("./empty/"),
        link("./l", "run"),
    )
    manifest = scan(tar(*members, hard_link("./copy", "./run"))).manifest
    assert dict(manifest.files) == {"run": sha1(b"x"), "copy": sha1(b"x"), "l": sha1(b"run")}
    assert (manifest.is_executable("copy"), manifest.is_link("l")) == (True, True)
    assert manifest.directories == {"", "empty"}


def test_a_legacy_name_needs_its_charset_and_the_hint_names_it(scan):
    data = tar(
        member("表示/設定ファイルの説明.txt", b""), format=tarfile.GNU_FORMAT, encoding="cp932"
    )
    [problem] = scan(data).problems
    assert (problem.code, "--name-charset CP932" in problem.hint) == ("undecodable-name", True)
    assert list(scan(data, name_charset="CP932").manifest.files) == ["表示/設定ファイルの説明.txt"]


def test_a_pax_name_is_utf8_whatever_the_option_says(scan):
    manifest = scan(tar(member("表", b""), link("l", "表")), name_charset="CP932").manifest
    assert dict(manifest.files) == {"表": sha1(b""), "l": sha1("表".encode())}


@pytest.mark.parametrize(
    ("members", "code"),
    [
        ([member("a", b"1"), member("./a", b"2")], "duplicate-entry"),
        ([link("a", "/etc"), member("a/passwd", b"")], "duplicate-entry"),
        ([member("/etc/a", b"")], "absolute-path"),
        ([member("../a", b"")], "bad-component"),
        ([hard_link("a", "/etc/passwd")], "bad-link"),
        ([hard_link("a", "b"), member("b", b"")], "bad-link"),
        ([member("d/"), hard_link("a", "d")], "bad-link"),
    ],
)
def test_a_bad_member_is_an_error(scan, members, code):
    found = scan(tar(*members))
    assert (codes(found.problems), found.ok) == ([code], False)


def test_a_special_file_is_skipped_with_a_warning(scan):
    found = scan(tar(special("pipe"), member("a", b"")))
    assert (codes(found.problems), list(found.manifest.files)) == (["special-file"], ["a"])


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress])
def test_no_cut_tar_has_a_manifest(scan, compress):
    data = tar(member("a", b"1" * 600), member("b", b"2"), format=tarfile.USTAR_FORMAT)
    data = compress(data[: 6 * 512])
    for size in range(len(data) - 1, 300 if compress is bytes else 5, -23):
        assert codes(refusal(scan, data[:size])) == ["damaged-tar"], size


def test_a_bad_header_is_not_the_end(scan):
    data = bytearray(tar(member("a", b""), member("b", b""), format=tarfile.USTAR_FORMAT))
    data[512] ^= 1
    assert codes(refusal(scan, data)) == ["damaged-tar"]


def test_members_after_the_end_are_not_passed_over(scan):
    assert codes(refusal(scan, tar(member("a", b"")) + tar(member("b", b"")))) == ["damaged-tar"]


def test_a_wrong_checksum_of_the_compression_is_noticed(scan):
    data = bytearray(gzip.compress(tar(member("a", b"1"))))
    data[-6] ^= 1
    assert codes(refusal(scan, data)) == ["damaged-tar"]


def test_a_compressed_file_that_is_no_tar_says_so(scan):
    assert codes(refusal(scan, gzip.compress(b"text\n" * 200))) == ["not-a-zip"]


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_huge_member_or_header_is_refused_before_it_is_read(scan, kind):
    info = tarfile.TarInfo("a")
    info.size, info.type = 3 << 30, kind
    assert codes(refusal(scan, info.tobuf(tarfile.GNU_FORMAT))) == ["limit-exceeded"]


def test_hard_links_count_towards_the_limits(scan, monkeypatch):
    monkeypatch.setattr(_limits, "MAX_TOTAL_SIZE", 50_000)
    links = [hard_link(f"l{number}", "a") for number in range(5)]
    assert codes(refusal(scan, tar(member("a", bytes(10_000)), *links))) == ["limit-exceeded"]
    monkeypatch.setattr(_limits, "MAX_ENTRIES", 5)
    assert codes(refusal(scan, tar(member("a", b""), *links))) == ["limit-exceeded"]


@pytest.mark.parametrize(("prefix", "count"), [("top/", 1), ("./top/", 2), ("a/b/", 2)])
def test_components_are_stripped_as_tar_counts_them(scan, prefix, count):
    data = tar(
        member(prefix), member(f"{prefix}d/a.txt", b"\r\n"), member(f"{prefix}.mt-attrs", RULES)
    )
    assert scan(data, strip_components=count).manifest.files["d/a.txt"] == sha1(b"\n")


def test_what_stripping_would_drop_or_hide_is_an_error(scan):
    data = tar(member("top/a", b""), member("README", b""), member("../b", b""))
    assert sorted(codes(scan(data, strip_components=1).problems)) == [
        "bad-component",
        "stripped-away",
    ]
    data = tar(member("top/a", b""), member("README", b""))
    assert list(scan(data, strip_components=1, exclude=["/README"]).manifest.files) == ["a"]


@pytest.mark.parametrize(
    "members",
    [
        [member("../outside", b"x")],
        [link("l", ".."), member("l/outside", b"x")],
        [member(".GIT/config", b"x")],
        [hard_link("a", "../secret")],
    ],
)
def test_unpacking_writes_nothing_outside_and_leaves_nothing_behind(saved, tmp_path, members):
    (tmp_path / "secret").write_bytes(b"mine")
    command("checkout", saved(tar(member("fine", b""), *members)), tmp_path / "new/copy", status=1)
    assert sorted(os.listdir(tmp_path)) == ["a.zip", "secret"]
