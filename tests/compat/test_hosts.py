"""What Mercurial and dulwich must both do. Python's codecs give the expected bytes."""

import hashlib
from pathlib import Path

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
    host.save({".mt-attrs": rules("ISO-8859-1")})
    host.write({"a.txt": "café\n".encode()})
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


@pytest.mark.parametrize("codec", ["utf-8", "cp932"])
def test_text_that_the_charset_lacks_is_written_as_utf8_until_it_fits(host, kind, tmp_path, codec):
    plain = kind(tmp_path / "two", host, enable=False)
    foreign = plain.save({"a.txt": f"{TEXT}€\n".encode()})
    plain.switch(host.first)
    plain.enable()
    plain.switch(foreign)
    assert plain.said.count("warning[written-as-utf8]: a.txt:6: '€'") == 1
    assert (plain.read("a.txt"), plain.status()) == (saved(f"{TEXT}€\n", "utf-8"), [])
    plain.save({"a.txt": saved(f"前\n{TEXT}€\n", "utf-8")})
    assert plain.stored("a.txt") == f"前\n{TEXT}€\n".encode()
    plain.save({"a.txt": saved(f"前\n{TEXT}", codec)})
    assert (plain.stored("a.txt"), plain.read("a.txt")) == (
        f"前\n{TEXT}".encode(),
        saved(f"前\n{TEXT}"),
    )


@pytest.mark.parametrize(
    ("name", "mark", "codec"),
    [
        ("UTF-8-BOM", "\ufeff", "utf-8"),
        ("UTF-16BE-BOM", "\ufeff", "utf-16-be"),
        ("UTF-16LE", "", "utf-16-le"),
        ("ISO-2022-JP", "", "iso-2022-jp"),
    ],
)
def test_adoption_changes_no_byte(kind, tmp_path, name, mark, codec):
    host = kind(tmp_path / "one", enable=False)
    files = {"a.txt": saved(mark + TEXT, codec), "b.txt": saved(mark + "int a;\n", codec)}
    host.save(files)
    host.write({".mt-attrs": rules(name)})
    host.enable()
    host.save({})
    assert (host.stored("a.txt"), host.stored("b.txt")) == (TEXT.encode(), b"int a;\n")
    for each in (host, kind(tmp_path / "two", host)):
        assert {path: each.read(path) for path in files} == files


@pytest.mark.parametrize("is_on_old", [False, True])
@pytest.mark.parametrize(
    ("first", "later"), [("CP1251", "CP1251"), ("KOI8-R", "CP1251"), ("UTF-16LE", "CP866")]
)
def test_a_branch_from_before_adoption_merges(kind, tmp_path, first, later, is_on_old):
    host, text = kind(tmp_path / "one"), "привет\n1\n2\n3\nмир\n"
    base = host.save({"a.txt": saved(text, first), "gone.txt": saved("вон\n", first)})
    host.remove("gone.txt")
    old = host.save({"a.txt": saved(text + "конец\n", first), "b.txt": saved("новый\n", first)})
    host.switch(base)
    host.write({".mt-attrs": rules(first)})
    host.enable()
    host.save({})
    host.write({".mt-attrs": rules(later)})
    for path in ("a.txt", "gone.txt"):
        host.convert_from(first, path)
    adopted = host.save({"a.txt": saved("начало\n" + text, later)})
    if is_on_old:
        host.switch(old)
    assert host.merge(adopted if is_on_old else old)
    for path, merged in {"a.txt": f"начало\n{text}конец\n", "b.txt": "новый\n"}.items():
        assert (host.stored(path), host.read(path)) == (merged.encode(), saved(merged, later))
    assert (host.status(), (host.root / "gone.txt").exists()) == ([], False)


def test_a_change_picked_onto_a_branch_without_rules_keeps_its_charset(kind, tmp_path):
    host = kind(tmp_path / "one")
    base = host.save({"a.txt": saved()})
    host.write({".mt-attrs": rules()})
    host.enable()
    host.save({})
    picked = host.save({"a.txt": saved(TEXT + "後\n")})
    host.switch(base)
    host.save({"a.txt": saved("前\n" + TEXT)})
    host.pick(picked)
    assert host.stored("a.txt") == host.read("a.txt") == saved(f"前\n{TEXT}後\n")


def test_a_merge_that_drops_a_rule_keeps_the_other_sides_bytes(host):
    host.write({".mt-attrs": rules(glob="*.md")})
    host.accept("a.txt")
    dropped = host.save({})
    host.switch(host.first)
    host.save({"b.md": b""})
    assert host.merge(dropped)
    assert (host.stored("a.txt"), host.read("a.txt"), host.status()) == (saved(), saved(), [])


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_move_between_legacy_charsets_keeps_the_text(kind, tmp_path, by_hand):
    host = kind(tmp_path / "one")
    both = rules("KOI8-R", glob="*.koi") + b"\n" + rules("CP1251", glob="*.win")
    host.save({".mt-attrs": both, "a.koi": saved("привет\n", "koi8-r")})
    if by_hand:
        (host.root / "a.koi").rename(host.root / "a.win")
    else:
        host.move("a.koi", "a.win")
    host.save({})
    assert host.stored("a.win") == "привет\n".encode()
    assert host.read("a.win") == saved("привет\n", "cp1251")


def test_the_record_of_release_1_is_carried_over(kind, tmp_path):
    """By the record, `読む.txt` is in CP932, and `new.txt` was never converted."""
    host = kind(tmp_path / "one", enable=False)
    host.save({".mt-attrs": rules(), "doc/読む.txt": TEXT.encode(), "new.txt": TEXT.encode()})
    ledger = host.root / host.DIRECTORY / "i18npath-forms"
    ledger.write_bytes((Path(__file__).parents[1] / "fixtures/host-forms-1").read_bytes())
    host.write({"doc/読む.txt": saved(TEXT + "後\n")})
    host.enable()
    host.save({})
    assert host.stored("doc/読む.txt") == f"{TEXT}後\n".encode()
    assert (host.read("new.txt"), ledger.exists()) == (saved(), False)


def test_a_question_that_release_1_left_open_is_still_asked(kind, tmp_path):
    host = kind(tmp_path / "one", enable=False)
    host.save({".mt-attrs": rules("CP1251")})
    vouched = hashlib.sha1(mimic := "Пё\r\n".encode()).hexdigest()
    lines = (
        '\n[1, "new.txt", "KOI8-R", "CRLF", "ALL", null]'
        f'\n[1, "b.txt", "CP1251", "CRLF", "ALL", "{vouched}"]'
    )
    host.write({f"{host.DIRECTORY}/i18npath-forms": lines, "b.txt": mimic})
    host.write({"new.txt": saved("мир\n", "koi8-r")})
    host.enable()
    with refused("written-under-other-rules"):
        host.commit()
    host.convert_from("KOI8-R", "new.txt")
    host.save({})
    assert host.stored("new.txt") == "мир\n".encode()
    assert host.stored("b.txt") == mimic.decode("cp1251").replace("\r", "").encode()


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
