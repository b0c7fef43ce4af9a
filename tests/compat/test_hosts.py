"""What Mercurial and dulwich must both do. Python's codecs give the expected bytes."""

import pytest

from tests.compat.hosts import TEXT, Dulwich, Mercurial, refused, rules, saved
from tests.trees import posix_only


@pytest.fixture(params=[Mercurial, Dulwich])
def kind(request):
    return request.param


@pytest.fixture
def host(kind, tmp_path):
    host = kind(tmp_path / "one")
    host.write({".mt-attrs": rules(), "a.txt": saved(), "b.bin": b"\x93\xfa\r\n\0"})
    host.first = host.commit()
    return host


def test_commit_stores_the_internal_form_and_diff_shows_it(host):
    assert host.status() == []
    assert host.stored("a.txt") == TEXT.encode()
    assert host.stored("b.bin") == b"\x93\xfa\r\n\0"
    assert host.read("a.txt") == saved()
    host.write({"a.txt": saved(TEXT + "追加\n")})
    assert host.status() == ["a.txt"]
    changes = [line for line in host.diff().decode().split("\n") if line[:1] in ("+", "-")]
    assert changes[2:] == ["+追加"]


def test_a_fresh_clone_is_converted_when_switched_on(host, kind, tmp_path):
    clone = kind(tmp_path / "two", host, enable=False)
    assert clone.read("a.txt") == TEXT.encode()
    # This UTF-8 is valid CP932 too, so that reading it under the rule would raise nothing.
    clone.write({"a.txt": "±\n".encode()})
    clone.enable()
    assert clone.read("a.txt") == saved("±\n")
    clone.save({})
    assert clone.stored("a.txt") == "±\n".encode()
    other = kind(tmp_path / "three", host)
    assert (other.read("a.txt"), other.status()) == (saved(), [])


def test_a_switch_that_changes_only_the_rules_rewrites_the_files(host):
    host.write({".mt-attrs": rules("EUC-JP")})
    host.convert_from("CP932", "a.txt")
    second = host.commit()
    assert (host.read("a.txt"), host.stored("a.txt")) == (saved(charset="euc-jp"), TEXT.encode())
    host.switch(host.first)
    assert (host.read("a.txt"), host.status()) == (saved(), [])
    host.switch(second)
    assert (host.read("a.txt"), host.status()) == (saved(charset="euc-jp"), [])


def test_a_switch_to_a_revision_without_rules_and_back(kind, tmp_path):
    host = kind(tmp_path / "one")
    plain = host.save({"a.txt": TEXT.encode()})
    ruled = host.save({".mt-attrs": rules()})
    assert host.read("a.txt") == saved()
    host.switch(plain)
    assert (host.read("a.txt"), host.status()) == (TEXT.encode(), [])
    host.switch(ruled)
    assert (host.read("a.txt"), host.status()) == (saved(), [])


@pytest.mark.parametrize(("name", "codec"), [("EUC-JP", "euc-jp"), ("UTF-16LE", "utf-16-le")])
def test_a_merge_joins_the_texts_and_follows_the_other_sides_rules(host, name, codec):
    host.write({"a.txt": saved("前\n" + TEXT), "c.txt": saved()})
    host.commit()
    host.write({".mt-attrs": rules(name)})
    for path in ("a.txt", "c.txt"):
        host.convert_from("CP932", path)
    other = host.commit()
    host.switch(host.first)
    host.write({"a.txt": saved(TEXT + "後\n"), "d.txt": saved()})
    host.commit()
    assert host.merge(other)
    assert host.stored("a.txt") == f"前\n{TEXT}後\n".encode()
    assert host.read("a.txt") == saved(f"前\n{TEXT}後\n", codec)
    assert host.read("c.txt") == host.read("d.txt") == saved(charset=codec)
    assert host.status() == []


def test_a_conflict_is_shown_and_resolved_in_the_external_form(host):
    host.write({"a.txt": saved("甲\n")})
    other = host.commit()
    host.switch(host.first)
    host.write({"a.txt": saved("乙\n")})
    host.commit()
    assert not host.merge(other)
    assert saved("乙\n=======\n甲\n") in host.read("a.txt")
    host.write({"a.txt": saved("甲乙\n")})
    if isinstance(host, Mercurial):
        host.hg("resolve", "--mark", "a.txt")
        (host.root / "a.txt.orig").unlink()
    host.save({})
    assert host.stored("a.txt") == "甲乙\n".encode()


def test_a_hand_edit_of_the_charset_waits_for_the_users_word(kind, tmp_path):
    # Every byte is valid in both charsets, so that no decoding error would give the change away.
    host = kind(tmp_path / "one")
    host.write({".mt-attrs": rules("ISO-8859-1"), "a.txt": saved("мир\n", "koi8-r")})
    host.commit()
    host.write({".mt-attrs": rules("KOI8-R")})
    with refused("written-under-other-rules"):
        host.commit()
    host.write({"a.txt": saved("мир да\n", "koi8-r")})
    with refused("written-under-other-rules"):
        host.commit()
    host.accept("a.txt")
    host.save({})
    assert host.stored("a.txt") == "мир да\n".encode()


def test_a_file_is_never_converted_twice(kind, tmp_path):
    host = kind(tmp_path / "one")
    old = saved("мир\n", "koi8-r")
    first = host.save({".mt-attrs": rules("KOI8-R"), "a.txt": old, "b.txt": old})
    host.write({".mt-attrs": rules("CP1251"), "a.txt": saved("мир да\n", "koi8-r")})
    for name in ("a.txt", "b.txt", "a.txt"):
        host.convert_from("KOI8-R", name)
    assert "warning[already-converted]: a.txt" in host.said
    host.save({})
    assert (host.stored("a.txt"), host.stored("b.txt")) == ("мир да\n".encode(), "мир\n".encode())
    host.switch(first)
    host.convert_from("CP1251", "b.txt")
    assert host.read("b.txt") == old


def test_a_mistaken_accept_can_be_corrected(kind, tmp_path):
    host = kind(tmp_path / "one")
    host.save({".mt-attrs": rules("KOI8-R"), "a.txt": saved("мир\n", "koi8-r")})
    host.write({".mt-attrs": rules("CP1251")})
    host.accept("a.txt")
    host.convert_from("KOI8-R", "a.txt")
    host.save({})
    assert (host.read("a.txt"), host.stored("a.txt")) == (
        saved("мир\n", "cp1251"),
        "мир\n".encode(),
    )


def test_an_untracked_file_carried_through_a_switch_waits_for_the_users_word(kind, tmp_path):
    host = kind(tmp_path / "one")
    first = host.save({".mt-attrs": rules("KOI8-R")})
    host.save({".mt-attrs": rules("CP1251")})
    host.write({"new/u.txt": saved("мир\n", "cp1251")})
    host.switch(first)
    with refused("written-under-other-rules"):
        host.commit()
    host.convert_from("CP1251", "new/u.txt")
    host.save({})
    assert host.stored("new/u.txt") == "мир\n".encode()


def test_a_file_converted_by_hand_along_with_its_rule_needs_no_word(host):
    host.save({".mt-attrs": rules("EUC-JP"), "a.txt": saved(charset="euc-jp")})
    assert host.stored("a.txt") == TEXT.encode()


def test_a_legacy_file_that_gets_its_first_rule_is_stored_again(kind, tmp_path):
    host = kind(tmp_path / "one")
    host.save({"a.txt": saved()})
    host.write({".mt-attrs": rules()})
    host.enable()
    host.save({})
    assert (host.read("a.txt"), host.stored("a.txt")) == (saved(), TEXT.encode())


def test_a_file_saved_as_utf8_by_mistake_is_not_read_as_latin1(kind, tmp_path):
    host = kind(tmp_path / "one")
    host.write({".mt-attrs": rules("ISO-8859-1"), "a.txt": "café\n".encode()})
    with refused("written-under-other-rules"):
        host.commit()
    host.convert_from("UTF-8", "a.txt")
    host.save({})
    assert (host.read("a.txt"), host.stored("a.txt")) == (b"caf\xe9\r\n", "café\n".encode())
    host.write({"a.txt": b"\xc3\xa9\r\n"})
    host.accept("a.txt")
    host.save({})
    assert host.stored("a.txt") == "Ã©\n".encode()


def test_an_undecodable_file_is_refused_and_can_be_discarded(host):
    host.write({"a.txt": b"\x93\r\n"})
    with refused("undecodable-content"):
        host.commit()
    assert (host.read("a.txt"), host.stored("a.txt")) == (b"\x93\r\n", TEXT.encode())
    host.switch(host.first, force=True)
    assert (host.read("a.txt"), host.status()) == (saved(), [])


def test_text_that_the_charset_lacks_stops_a_switch_before_any_write(host, kind, tmp_path):
    plain = kind(tmp_path / "two", host, enable=False)
    plain.write({"0.txt": b"early\n", "a.txt": "€\n".encode()})
    bad = plain.commit()
    plain.switch(host.first)
    plain.enable()
    with refused("unencodable-content"):
        plain.switch(bad)
    assert not (plain.root / "0.txt").exists()
    assert (plain.read("a.txt"), plain.status()) == (saved(), [])


def test_a_rename_to_a_path_with_another_rule_keeps_the_text(host):
    host.move("a.txt", "a.md")
    host.save({})
    assert host.read("a.md") == host.stored("a.md") == TEXT.encode()


def test_bad_rules_stop_a_commit_and_leave_the_files_readable(host):
    host.write({".mt-attrs": rules().replace(b"true", b"maybe")})
    assert host.status() == [".mt-attrs"]
    with refused("invalid-attribute"):
        host.commit()
    assert host.read("a.txt") == saved()


@posix_only
def test_a_link_is_never_converted(kind, tmp_path):
    host = kind(tmp_path / "one")
    empty = host.save({".mt-attrs": rules("UTF-16LE")})
    (host.root / "link.txt").symlink_to("日本")
    linked = host.commit()
    host.switch(empty)
    host.switch(linked)
    assert host.stored("link.txt") == bytes((host.root / "link.txt").readlink()) == "日本".encode()


def test_working_tree_encoding_is_honoured(kind, tmp_path):
    host = kind(tmp_path / "one")
    attributes = b"*.rc text eol=crlf working-tree-encoding=UTF-16LE\n*.bat text eol=crlf\n"
    files = {"a.rc": saved(charset="utf-16-le"), "a.bat": b"echo\r\n", ".gitattributes": attributes}
    host.save({f"win/{name}": data for name, data in files.items()})
    assert (host.stored("win/a.rc"), host.stored("win/a.bat")) == (TEXT.encode(), b"echo\n")
    clone = kind(tmp_path / "two", host)
    assert {name: clone.read(f"win/{name}") for name in files} == files
    assert clone.status() == []


@posix_only
def test_a_new_name_must_be_portable_but_an_old_one_blocks_nothing(kind, tmp_path):
    host = kind(tmp_path / "one", enable=False)
    host.write({"aux.c": b"", "Lib/one": b""})
    host.commit()
    host.enable()
    host.save({"aux.c": b"more", "fine": b""})
    host.write({"lib/two": b""})
    with refused("name-collision"):
        host.commit()


def test_a_warning_reaches_the_user(host):
    host.write({"a.txt": b"\x87\x90\r\n"})
    if isinstance(host, Mercurial):
        host.hg("commit", "-m", "change")
    else:
        host.commit()
    assert "warning[unrestorable-content]: a.txt" in host.said
