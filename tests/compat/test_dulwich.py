"""The parts of dulwich's porcelain that pass its filters by, its hooks, and our record."""

import io
import sys

import pytest

from i18npath import InputError, OperationError
from tests.compat.hosts import TEXT, Dulwich, refused, rules, saved
from tests.programs import needs, run
from tests.trees import posix_only

LEDGER = ".git/i18npath-forms"
RECORD = ".git/i18npath-dulwich/state.json"


@pytest.fixture
def host(tmp_path):
    host = Dulwich(tmp_path / "one")
    config = host.repo.get_config()
    config.set("user", "name", "test")
    config.set("user", "email", "test@example.com")
    config.write_to_path()
    host.first = host.save({".mt-attrs": rules(), "a.txt": saved()})
    return host


def test_named_branches_can_be_switched_and_fast_forwarded(host):
    start = host.porcelain.active_branch(host.repo)
    host.porcelain.checkout(host.repo, "HEAD", new_branch="topic")
    host.save({".mt-attrs": rules("EUC-JP"), "a.txt": saved(charset="euc-jp")})
    host.switch(start)
    assert (host.read("a.txt"), host.status()) == (saved(), [])
    assert host.merge("topic")
    assert (host.read("a.txt"), host.status()) == (saved(charset="euc-jp"), [])


def test_adoption_reaches_a_tracked_file_that_is_ignored(tmp_path):
    host = Dulwich(tmp_path, enable=False)
    host.save({"a.txt": saved()})
    host.write({".gitignore": b"*.txt\n", ".mt-attrs": rules()})
    host.enable()
    host.commit()
    assert (host.stored("a.txt"), host.read("a.txt")) == (TEXT.encode(), saved())


def test_pull_writes_the_external_form(host, tmp_path):
    clone = Dulwich(tmp_path / "two", host)
    host.save({"a.txt": saved("新\n")})
    host.porcelain.pull(clone.repo, errstream=io.BytesIO(), outstream=io.BytesIO())
    assert (clone.read("a.txt"), clone.status()) == (saved("新\n"), [])


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_stash_holds_the_internal_form_and_gives_the_same_bytes_back(host, is_staged):
    """Under CP1252, the bytes of `b.ini` are `Ã©`, though they would be `é` in UTF-8."""
    both = rules() + b"\n" + rules("CP1252", glob="*.ini")
    host.save({".mt-attrs": both, "b.ini": b"\xe9\r\n"})
    host.write(edited := {"a.txt": saved("編集\n"), "b.ini": b"\xc3\xa9\r\n"})
    host.accept("b.ini")
    if is_staged:
        host.porcelain.add(host.repo)
    host.porcelain.stash_push(host.repo)
    assert (host.read("a.txt"), host.read("b.ini"), host.status()) == (saved(), b"\xe9\r\n", [])
    stash = host.repo[host.repo[b"refs/stash"].tree]
    assert host.repo[stash[b"a.txt"][1]].data == "編集\n".encode()
    host.porcelain.stash_pop(host.repo)
    assert {name: host.read(name) for name in edited} == edited
    assert host.status() == ["a.txt", "b.ini"]
    host.save({})
    assert host.stored("b.ini") == "Ã©\n".encode()


def test_a_file_staged_before_adoption_is_not_read_in_a_later_charset(tmp_path):
    host = Dulwich(tmp_path / "one")
    old = host.save({"a": b""})
    host.save({".mt-attrs": rules("KOI8-R")})
    later = host.save({".mt-attrs": rules("CP1251")})
    host.switch(old)
    host.write({"new.txt": saved("мир\n", "koi8-r")})
    host.porcelain.add(host.repo)
    host.switch(later)
    with refused("written-under-other-rules"):
        host.commit()
    host.convert_from("KOI8-R", "new.txt")
    host.save({})
    assert host.stored("new.txt") == "мир\n".encode()


def test_cherry_pick_and_revert_work_in_the_internal_form(host):
    pytest.importorskip("merge3")
    picked = host.save({"a.txt": saved(TEXT + "後\n")})
    host.switch(host.first)
    host.save({"a.txt": saved("前\n" + TEXT)})
    with host.adapter.internal_form(host.repo):
        assert host.read("a.txt") == f"前\n{TEXT}".encode()
        host.porcelain.cherry_pick(host.repo, picked)
    assert (host.read("a.txt"), host.status()) == (saved(f"前\n{TEXT}後\n"), [])
    with host.adapter.internal_form(host.repo):
        host.porcelain.revert(host.repo, picked)
    assert (host.read("a.txt"), host.status()) == (saved("前\n" + TEXT), [])


def test_a_file_that_restore_wrote_unconverted_is_not_misread(tmp_path):
    host = Dulwich(tmp_path / "one")
    first = host.save({".mt-attrs": rules("ISO-8859-1"), "a.txt": b"\xe9\r\n"})
    host.save({"a.txt": b"\xe8\r\n"})
    host.porcelain.reset_file(host.repo, "a.txt")
    assert (host.read("a.txt"), host.status()) == ("è\n".encode(), [])
    host.porcelain.reset_file(host.repo, "a.txt", first.encode())
    with refused("written-under-other-rules"):
        host.commit()
    host.convert_from("UTF-8", "a.txt")
    host.save({})
    assert (host.read("a.txt"), host.stored("a.txt")) == (b"\xe9\r\n", "é\n".encode())


@posix_only
def test_an_existing_hook_still_runs_once(host):
    host.write({".git/hooks/pre-commit": b"#!/bin/sh\necho ran >> .git/ran\n"})
    (host.root / ".git/hooks/pre-commit").chmod(0o755)
    host.enable()
    host.save({"b": b""})
    assert host.read(".git/ran") == b"ran\n"


@needs("git")
def test_a_server_refuses_a_push_with_a_bad_name(host, tmp_path):
    from dulwich.protocol import Protocol, pkt_line
    from dulwich.server import DictBackend, ReceivePackHandler

    other = Dulwich(tmp_path / "two", host, enable=False)
    good, bad = other.save({"b": b""}), other.save({"aux.c": b""})
    request = [
        f"{'0' * 40} {bad} refs/heads/bad\0report-status",
        f"{'0' * 40} {good} refs/heads/ok",
    ]
    pack = run(
        "git", "pack-objects", "--revs", "--stdout", input=f"{bad}\n".encode(), cwd=other.root
    )
    sent = io.BytesIO(b"".join(pkt_line(line.encode()) for line in request) + b"0000" + pack.stdout)
    protocol = Protocol(sent.read, (answer := io.BytesIO()).write)
    ReceivePackHandler(DictBackend({"/": host.repo}), ["/"], protocol).handle()
    assert b"ng refs/heads/bad error[reserved-name]: aux.c" in answer.getvalue()
    assert b"refs/heads/bad" not in host.repo.refs
    assert host.repo.refs[b"refs/heads/ok"] == good.encode()


def test_a_ledger_of_a_later_version_is_refused_and_kept(host):
    host.write({LEDGER: b'\n[2, "a.txt"]'})
    with pytest.raises(OperationError, match="unknown-version"):
        host.commit()
    assert host.read(LEDGER) == b'\n[2, "a.txt"]'


def test_without_its_record_no_file_is_misread(host):
    host.save({"b.txt": saved()})
    (host.root / RECORD).unlink()
    assert host.status() == []
    (host.root / RECORD).unlink(missing_ok=True)
    host.write({"b.txt": saved("編集\n")})
    host.save({})
    assert (host.stored("a.txt"), host.stored("b.txt")) == (TEXT.encode(), "編集\n".encode())


def test_wrong_calls_get_a_clear_error(host, tmp_path):
    with pytest.raises(InputError, match="not-a-file"):
        host.convert_from("UTF-8", "../outside")
    with pytest.raises(OperationError, match="not-enabled"):
        Dulwich(tmp_path / "two", host, enable=False).accept("a.txt")


def test_an_old_dulwich_is_refused(host, monkeypatch):
    monkeypatch.setattr("dulwich.__version__", (1, 0, 0))
    with pytest.raises(OperationError, match="old-dulwich"):
        host.enable()


def test_nothing_else_imports_the_optional_hosts():
    script = (
        "import importlib, pkgutil, sys, i18npath\n"
        "for found in pkgutil.iter_modules(i18npath.__path__, 'i18npath.'):\n"
        "    found.ispkg and importlib.import_module(found.name)\n"
        "print(sorted({'i18npath.vcs', 'mercurial', 'dulwich'} & set(sys.modules)))"
    )
    assert run(sys.executable, "-c", script).stdout.strip() == b"['i18npath.vcs']"
