"""Input that other tools damage or miss. We keep the bytes, or say why not."""

import hashlib

import pytest

from i18npath import Environment, LineEnd, Worktree
from tests.compat.git_work import Work, stanza
from tests.programs import i18npath, needs
from tests.trees import codes, write_tree

pytestmark = needs("git")


def commit_of_names(tmp_path, *names):
    """Stage names that this file system may not hold, and return why the commit is refused."""
    work = Work.installed(tmp_path, {})
    id = work.git("hash-object", "-w", "--stdin", input=b"").stdout.strip()
    entries = b"".join(b"100644 %b\t%b\0" % (id, name) for name in names)
    work.git("-c", "core.protectNTFS=false", "update-index", "-z", "--index-info", input=entries)
    return work.refused("commit", "-m", "names")


def through_git(tmp_path, rules, data):
    """Add a file and check it out again; return what was said, the blob and the new bytes."""
    work = Work.installed(tmp_path, {".mt-attrs": rules})
    work.write({"a.txt": data})
    said = work.git("add", "a.txt").stderr.decode()
    (tmp_path / "a.txt").unlink()
    work.git("checkout-index", "a.txt")
    assert work.git("diff").stdout == b""
    return said, work.blob("a.txt", ""), work.read("a.txt")


def test_nfc_and_nfd_twins_are_refused(tmp_path):
    assert "[same-internal-name]" in commit_of_names(tmp_path, b"caf\xc3\xa9", b"cafe\xcc\x81")


def test_case_twins_are_refused(tmp_path):
    assert "[name-collision]" in commit_of_names(tmp_path, b"README", b"Readme")


def test_name_in_a_legacy_locale_is_converted_or_refused(tmp_path):
    assert "[undecodable-name]" in commit_of_names(tmp_path, "читай".encode("koi8-r"))
    work = Work(tmp_path)
    work.git("commit", "--no-verify", "-m", "names")
    done = i18npath("manifest", "--git", "HEAD", "--name-charset", "KOI8-R", cwd=tmp_path)
    assert done.stdout == f"{hashlib.sha1().hexdigest()}  читай\n".encode()


def test_cr_cr_lf_is_reported_and_checks_out_clean(tmp_path):
    said, blob, _written = through_git(tmp_path, stanza("*.txt", None), b"a\r\r\nb\r\n")
    assert "warning[mixed-line-ends]: a.txt" in said
    assert blob == b"a\n\nb\n"


def test_utf16_marked_text_is_refused_with_its_charset(tmp_path):
    work = Work.installed(tmp_path, {".mt-attrs": stanza("*.txt", None, charconv="false")})
    data = b"\xff\xfe" + "a\r\n".encode("utf-16-le")
    work.write({"a.txt": data})
    said = work.refused("add", "a.txt")
    assert "error[nul-in-text]: a.txt" in said
    assert 'charset "UTF-16"' in said
    assert work.read("a.txt") == data


@pytest.mark.parametrize(
    ("charset", "data", "text"),
    [("CP932", b"\x87\x90\n", "≒\n"), ("UTF-16", b"\xfe\xff\0a\0\n", "a\n")],
)
def test_bytes_that_will_not_come_back_are_reported(tmp_path, charset, data, text):
    said, blob, _written = through_git(tmp_path, stanza("*.txt", charset), data)
    assert "warning[unrestorable-content]: a.txt" in said
    assert blob == text.encode()


def test_big_endian_utf16_comes_back_when_it_is_named(tmp_path):
    data = b"\xfe\xff\0a\0\n"
    assert through_git(tmp_path, stanza("*.txt", "UTF-16BE-BOM"), data) == ("", b"a\n", data)


def test_euro_stays_whole_in_utf8_under_a_latin1_rule(tmp_path):
    work = Work.plain(tmp_path, {".mt-attrs": stanza("*.txt", "ISO-8859-1"), "a.txt": "5 €\n"})
    done = work.ours("install", check=False)
    assert (done.returncode, b"warning[written-as-utf8]: a.txt" in done.stderr) == (0, True)
    work.git("add", "--renormalize", "a.txt")
    assert work.read("a.txt") == work.blob("a.txt", "") == "5 €\n".encode()
    # Of another size, or within the same second git would have the filter read it first.
    work.write({"a.txt": "16 €\n"})
    work.git("add", "a.txt")
    assert work.blob("a.txt", "") == "16 €\n".encode()
    work.git("checkout", "a.txt")
    assert work.read("a.txt") == "16 €\n".encode()


def test_working_tree_encoding_gives_git_s_blob(tmp_path):
    files = {".gitattributes": "*.txt working-tree-encoding=KOI8-R\n", "a.txt": b"\xc4\xc1\n"}
    assert Work.plain(tmp_path, files).blob("a.txt") == "да\n".encode()
    line = hashlib.sha1("да\n".encode()).hexdigest() + "  a.txt\n"
    assert line.encode() in i18npath("manifest", tmp_path).stdout


def test_one_tree_saved_on_four_systems_has_one_id(tmp_path):
    rules = stanza("*.txt", None)
    systems = [
        ("UTF-8", LineEnd.LF, "café.txt"),
        ("UTF-8", LineEnd.LF, "cafe\u0301.txt"),
        ("CP1252", LineEnd.CRLF, "café.txt"),
        ("macintosh", LineEnd.CR, "café.txt"),
    ]
    hashes = [hashlib.sha1(text.encode()).hexdigest() for text in (rules, "été\n")]
    expected = hashlib.sha1("{}  .mt-attrs\n{}  café.txt\n".format(*hashes).encode()).hexdigest()
    for number, (charset, lineend, name) in enumerate(systems):
        files = {".mt-attrs": rules, name: "été".encode(charset) + lineend.value}
        root = write_tree(tmp_path / str(number), files)
        scan = Worktree(root, Environment(charset, "UTF-8", lineend)).scan()
        assert (scan.manifest.id, codes(scan.problems)) == (expected, [])


def test_long_and_device_names_are_refused(tmp_path):
    said = commit_of_names(tmp_path, b"n" * 256, b"CONIN$", b"aux .c")
    for finding in ("[name-too-long]: nnn", "[reserved-name]: CONIN$", "[reserved-name]: aux .c"):
        assert finding in said


@pytest.mark.skipif("os.name == 'nt'", reason="Windows cannot hold the names")
def test_repaired_names_stay_distinct(tmp_path):
    write_tree(tmp_path, {"a:b": "colon", "a?b": "question"})
    i18npath("fix", "--apply", "--target", "windows", tmp_path)
    i18npath("check", "--target", "windows", tmp_path)
    kept = [place.read_text() for place in tmp_path.iterdir() if place.is_file()]
    assert sorted(kept) == ["colon", "question"]
