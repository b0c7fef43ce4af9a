"""Mercurial's own ways of reading and writing files, and its exchange of changesets."""

import sys

import pytest

from tests.compat.hosts import TEXT, Mercurial, refused, rules, saved


@pytest.fixture
def host(tmp_path):
    host = Mercurial(tmp_path / "one")
    host.write({".mt-attrs": rules(), "a.txt": saved()})
    host.hg("commit", "-Am", "first")
    return host


def change_rules(host):
    host.write({".mt-attrs": rules("EUC-JP")})
    host.hg("i18npath", "--from", "CP932", "a.txt")
    host.hg("commit", "-m", "rules")


def test_install_is_idempotent_and_keeps_other_settings(tmp_path):
    host = Mercurial(tmp_path / "one", enable=False)
    host.write({".hg/hgrc": b"[ui]\nusername = kept"})
    host.program(*host.ON, "i18npath", "--install")
    once = host.read(".hg/hgrc")
    host.enable()
    assert host.read(".hg/hgrc") == once
    assert host.hg("config", "ui.username") == b"kept\n"
    assert b"--accept" in host.hg("help", "-c", "i18npath")


@pytest.mark.parametrize("names", [[], ["."]])
def test_from_without_exact_names_takes_only_the_files_in_that_charset(host, names):
    other = rules("EUC-JP", glob="*.euc")
    host.save(
        {".mt-attrs": rules() + other, "b.euc": saved(charset="euc-jp"), "c.bin": b"\x93\xfa"}
    )
    host.write({".mt-attrs": rules("UTF-16LE") + other})
    host.hg("i18npath", "--from", "CP932", *names)
    assert host.read("a.txt") == saved(charset="utf-16-le")
    assert (host.read("b.euc"), host.read("c.bin")) == (saved(charset="euc-jp"), b"\x93\xfa")
    assert host.status() == [".mt-attrs"]


def test_a_missing_file_or_an_unknown_charset_is_refused(host):
    with refused("not-a-file"):
        host.accept("missing.txt")
    with refused("unknown-charset"):
        host.convert_from("nonsense", "a.txt")


def test_a_clone_with_several_workers_writes_the_external_form(host, tmp_path):
    host.save({f"{number}.txt": saved() for number in range(20)})
    workers = ("--config", "devel.update.force-worker=yes", "--config", "worker.numcpus=2")
    host.program(*host.ON, *workers, "clone", ".", "../two")
    assert {path.read_bytes() for path in (tmp_path / "two").glob("*.txt")} == {saved()}
    (tmp_path / "two/a.txt").write_bytes(saved("編集\n"))
    host.program("-R", "../two", "commit", "-m", "still switched on")
    assert host.program("--cwd", "../two", "cat", "a.txt") == "編集\n".encode()


def test_an_uncommitted_edit_follows_an_update_of_the_rules(host):
    change_rules(host)
    host.write({"a.txt": saved("編集\n", "euc-jp"), "new.txt": saved("新\n", "euc-jp")})
    host.hg("add", "new.txt")
    host.hg("update", "0")
    assert (host.read("a.txt"), host.read("new.txt")) == (saved("編集\n"), saved("新\n"))
    host.save({})
    assert host.stored("a.txt") == "編集\n".encode()


def test_an_edit_carried_to_before_adoption_stays_in_its_charset(tmp_path):
    host = Mercurial(tmp_path / "one")
    host.save({"a.txt": saved()})
    host.save({".mt-attrs": rules()})
    host.write({"a.txt": saved(TEXT + "後\n")})
    host.hg("update", "--merge", "0")
    assert (host.read("a.txt"), host.status()) == (saved(TEXT + "後\n"), ["a.txt"])
    assert "warning" not in host.said


def test_a_conflict_whose_label_does_not_fit_is_an_ordinary_conflict(host):
    host.write({"a.txt": saved("甲\n")})
    host.hg("commit", "-m", "Fix café menu")
    host.hg("update", "0")
    host.save({"a.txt": saved("乙\n")})
    assert host.run("--config", "ui.mergemarkers=detailed", "graft", "1").returncode == 1
    assert "乙\r\n=======\r\n甲\r\n" in (text := host.read("a.txt").decode())
    assert "café" in text
    host.write({"a.txt": "甲乙\r\n".encode()})
    host.hg("resolve", "--mark")
    host.hg("graft", "--continue")
    assert (host.stored("a.txt"), host.read("a.txt")) == ("甲乙\n".encode(), saved("甲乙\n"))


def test_revert_and_backout_of_the_rules_rewrite_the_files(host):
    change_rules(host)
    host.hg("revert", "-r0", ".mt-attrs")
    assert (host.read("a.txt"), host.status()) == (saved(), [".mt-attrs"])
    host.hg("revert", "--all", "--no-backup")
    assert (host.read("a.txt"), host.status()) == (saved(charset="euc-jp"), [])
    host.hg("backout", ".", "-m", "back")
    assert (host.read("a.txt"), host.status()) == (saved(), [])


@pytest.mark.parametrize("in_memory", ["no", "yes"])
def test_rebase_across_a_change_of_rules(host, in_memory):
    host.write({"a.txt": saved("前\n" + TEXT)})
    host.hg("commit", "-m", "before")
    change_rules(host)
    host.hg("update", "0")
    host.write({"a.txt": saved(TEXT + "後\n")})
    host.hg("commit", "-m", "after")
    setting = f"rebase.experimental.inmemory={in_memory}"
    host.hg("--config", "extensions.rebase=", "--config", setting, "rebase", "-d2")
    assert host.stored("a.txt") == f"前\n{TEXT}後\n".encode()
    assert (host.read("a.txt"), host.status()) == (saved(f"前\n{TEXT}後\n", "euc-jp"), [])


def test_shelve_across_a_change_of_rules_then_amend(host):
    host.write({"a.txt": saved(TEXT + "後\n")})
    host.hg("shelve")
    change_rules(host)
    host.hg("unshelve")
    assert host.read("a.txt") == saved(TEXT + "後\n", "euc-jp")
    host.hg("commit", "--amend", "-m", "amended")
    assert (host.stored("a.txt"), host.status()) == (f"{TEXT}後\n".encode(), [])


def test_an_interactive_commit_patches_the_internal_form(host):
    host.write({"a.txt": saved(TEXT + "後\n"), "b.txt": saved()})
    host.hg("add", "b.txt")
    host.hg("--config", "ui.interactive=yes", "commit", "-im", "part", input=b"a\n")
    assert host.stored("a.txt") == f"{TEXT}後\n".encode()


def test_an_imported_patch_may_bring_its_own_rules(tmp_path):
    source, host = Mercurial(tmp_path / "one"), Mercurial(tmp_path / "two")
    source.save({".mt-attrs": rules(), "a.txt": saved()})
    source.save({"a.txt": saved(TEXT + "後\n")})
    host.hg("import", "-", input=source.hg("export", "-r0:1"))
    assert host.stored("a.txt") == f"{TEXT}後\n".encode()
    assert (host.read("a.txt"), host.status()) == (saved(TEXT + "後\n"), [])


def test_a_patch_from_before_adoption_is_imported_in_one_charset(tmp_path):
    host, text = Mercurial(tmp_path / "one"), TEXT + "1\n2\n3\n"
    host.save({"a.txt": text.encode("cp932")})
    host.save({"a.txt": f"{text}後\n".encode("cp932"), "b.txt": TEXT.encode("cp932")})
    patch = host.hg("export")
    host.hg("update", "0")
    host.save({".mt-attrs": rules(lineend="LF")})
    host.hg("import", "-", input=patch)
    assert "warning" not in host.said
    assert (host.stored("a.txt"), host.stored("b.txt")) == (f"{text}後\n".encode(), TEXT.encode())
    assert (host.read("a.txt"), host.status()) == (f"{text}後\n".encode("cp932"), [])


def test_a_merge_tool_gets_all_sides_in_the_external_form(host, tmp_path):
    host.save({"a.txt": saved("甲\n")})
    host.hg("update", "0")
    host.save({"a.txt": saved("乙\n")})
    tool = tmp_path / "tool.py"
    tool.write_text(
        "import sys\n"
        "sides = [open(name, 'rb').read() for name in sys.argv[1:]]\n"
        "open(sys.argv[1], 'wb').write(b''.join(sides))\n"
    )
    settings = (f"executable={sys.executable}", f"args={tool} $local $base $other")
    host.hg(*(f"--config=merge-tools.join.{each}" for each in settings), "merge", "--tool=join")
    host.hg("commit", "-m", "merge")
    assert host.stored("a.txt") == f"乙\n{TEXT}甲\n".encode()


def test_archive_and_cat_decode_use_the_revisions_own_rules(host, tmp_path):
    change_rules(host)
    host.hg("archive", "-r0", "../old")
    assert (tmp_path / "old/a.txt").read_bytes() == saved()
    assert host.hg("cat", "--decode", "-r0", "a.txt") == saved()


def test_files_written_while_it_was_off_are_not_misread(tmp_path):
    host = Mercurial(tmp_path / "one")
    host.save({".mt-attrs": rules("ISO-8859-1"), "a.txt": saved("é\n", "latin-1")})
    for revision in ("null", "tip"):
        host.hg("--config", "extensions.i18npath.vcs.hg=!", "update", revision)
    assert (host.read("a.txt"), host.status()) == ("é\n".encode(), [])
    host.write({"a.txt": "é!\n".encode()})
    with refused("written-under-other-rules"):
        host.commit()


def test_a_change_of_locale_is_a_change_of_rules(tmp_path):
    host = Mercurial(tmp_path / "one")
    host.write({".mt-attrs": b'glob "*.txt"\ntext "true"\n', "a.txt": "мир\n".encode("koi8-r")})
    host.hg("--config", "i18npath.charset=KOI8-R", "commit", "-Am", "first")
    assert host.stored("a.txt") == "мир\n".encode()
    host.write({"a.txt": "да\n".encode("koi8-r")})
    with refused("written-under-other-rules"):
        host.hg("--config", "i18npath.charset=CP1251", "commit", "-m", "second")


def test_a_rule_cannot_be_committed_without_the_file_that_it_converts(tmp_path):
    host = Mercurial(tmp_path / "one")
    host.save({"a.txt": saved()})
    host.write({".mt-attrs": rules()})
    with refused("stored-not-utf8"):
        host.hg("commit", "-Am", "rule", ".mt-attrs")


def test_incoming_names_are_checked_in_every_changeset(host, tmp_path):
    other = Mercurial(tmp_path / "two", host, enable=False)
    other.save({"A.TXT": b""})
    other.move("A.TXT", "b")
    other.commit()
    with refused("name-collision"):
        other.hg("push")
    with refused("name-collision"):
        host.hg("pull", other.root)
    assert host.hg("log", "-T{rev}") == b"0"
    host.hg(*host.ON, "clone", "--pull", other.root, "../three")
    assert "warning[name-collision]" in host.said
    host.hg("--config", "i18npath.targets=ext4", "pull", other.root)


def test_a_merge_that_brings_two_names_together_is_refused(host, tmp_path):
    other = Mercurial(tmp_path / "two", host, enable=False)
    other.save({"readme": b""})
    other.hg("update", "0")
    other.save({"README": b""})
    host.hg("pull", other.root)
    other.merge("1")
    with refused("name-collision"):
        host.hg("pull", other.root)
    host.hg("update", "2")
    with refused("name-collision"):
        host.merge("1")


@pytest.mark.parametrize("setting", ["charset=nonsense", "lineend=nonsense", "targets=nonsense"])
def test_a_bad_setting_is_named(host, setting):
    host.write({"b": b""})
    assert host.run("--config", f"i18npath.{setting}", "commit", "-Am", "second").returncode
    assert "nonsense" in host.said or "i18npath.lineend" in host.said
