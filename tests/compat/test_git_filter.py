"""Everyday git commands, with the filter installed."""

import os
import shlex
import sys
import unicodedata

import pytest

from tests.compat.git_work import JAPANESE, RUSSIAN, Work, stanza
from tests.programs import i18npath, needs, run

pytestmark = needs("git")

RULES = stanza("*.txt", "CP932", lineend="CRLF")
FILES = {".mt-attrs": RULES, "a.txt": JAPANESE}


def external(text):
    return text.replace("\n", "\r\n").encode("cp932")


def test_add_commit_diff_stash_and_clone_keep_blobs_internal(tmp_path):
    work = Work.installed(tmp_path / "one", {".mt-attrs": RULES})
    work.commit({"doc/読む.txt": external(JAPANESE), "raw.bin": b"\x93\r\n"})
    assert work.blob("doc/読む.txt") == JAPANESE.encode()
    assert work.blob("raw.bin") == b"\x93\r\n"
    assert work.status() == ""

    work.write({"doc/読む.txt": external(JAPANESE + "追加\n")})
    assert work.git("diff").stdout.decode().endswith(" ソフト表\n+追加\n")
    work.git("stash")
    assert work.blob("doc/読む.txt", "stash") == (JAPANESE + "追加\n").encode()
    assert (work.read("doc/読む.txt"), work.status()) == (external(JAPANESE), "")
    work.git("stash", "pop")
    assert work.read("doc/読む.txt") == external(JAPANESE + "追加\n")

    run("git", "clone", "-q", work.root, tmp_path / "two")
    clone = Work(tmp_path / "two")
    clone.ours("install")
    assert (clone.read("doc/読む.txt"), clone.status()) == (external(JAPANESE), "")
    of_revision = i18npath("manifest", "--git", "HEAD", cwd=clone.root).stdout
    assert of_revision == i18npath("manifest", cwd=clone.root).stdout


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_edits_from_two_branches_are_merged_as_text(tmp_path, command):
    work = Work.plain(tmp_path, FILES)
    work.branch("other", {"a.txt": "始め\n" + JAPANESE})
    work.commit({"a.txt": JAPANESE + "終り\n"})
    work.ours("install")
    work.git(command, "other")
    merged = "始め\n" + JAPANESE + "終り\n"
    assert (work.blob("a.txt"), work.read("a.txt")) == (merged.encode(), external(merged))
    assert work.status() == ""


def test_conflict_is_shown_and_resolved_in_the_external_form(tmp_path):
    work = Work.plain(tmp_path, FILES)
    work.branch("other", {"a.txt": "甲\n"})
    work.commit({"a.txt": "乙\n"})
    work.ours("install")
    assert work.git("merge", "other", check=False).returncode == 1
    assert work.read("a.txt") == external("<<<<<<< HEAD\n乙\n=======\n甲\n>>>>>>> other\n")
    work.commit({"a.txt": external("甲乙\n")})
    assert (work.blob("a.txt"), work.status()) == ("甲乙\n".encode(), "")


def test_undecodable_file_fails_the_command_and_is_kept(tmp_path):
    work = Work.installed(tmp_path, FILES)
    work.write({"b.txt": b"one\r\n\x81\r\n"})
    assert "error[undecodable-content]: b.txt:2" in work.refused("add", "b.txt")
    assert work.read("b.txt") == b"one\r\n\x81\r\n"


def test_mt_attrs_wins_over_gitattributes_only_where_it_speaks(tmp_path):
    rules = RULES + stanza("keep.md", None, text="false") + stanza("?.c", "CP932")
    work = Work.installed(tmp_path, {".mt-attrs": rules, ".gitattributes": "* text eol=crlf\n"})
    work.git("config", "core.autocrlf", "true")
    # Git's patterns count bytes, so `é日.c` reaches the filter though `?.c` is not for it.
    work.write({"a.md": "a\r\n", "keep.md": "a\r\n", "日.c": external("日\n"), "é日.c": "日\r\n"})
    work.git("add", ".")
    stored = [work.blob(name, "").decode() for name in ("a.md", "keep.md", "日.c", "é日.c")]
    assert stored == ["a\n", "a\r\n", "日\n", "日\n"]


def test_awkward_and_decomposed_names_reach_the_filter(tmp_path):
    names = ["a b.t", "#c.t", "!d.t", "[e].t", "été.t"]
    rules = "".join(f'file "{name}"\ntext "true"\ncharset "KOI8-R"\n' for name in names)
    work = Work.installed(tmp_path, {".mt-attrs": rules + stanza("[attr]é[!x]/**", "KOI8-R")})
    names = [unicodedata.normalize("NFD", name) for name in [*names, "aéя/deep/f"]]
    work.write(dict.fromkeys(names, RUSSIAN.encode("koi8-r")))
    work.git("add", ".")
    assert {work.blob(name, "") for name in names} == {RUSSIAN.encode()}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_names_in_a_legacy_charset_match_their_stanzas(tmp_path):
    work = Work.plain(tmp_path, {".mt-attrs": stanza("ソ*", "CP932")})
    work.ours("install", "--name-charset", "CP932")
    name = "ソフト".encode("cp932")  # Its second byte is a backslash.
    work.write({name: JAPANESE.encode("cp932")})
    work.git("add", ".")
    assert work.blob(name, "") == JAPANESE.encode()


def test_mt_attrs_itself_is_stored_as_utf8_with_lf(tmp_path):
    work = Work.installed(tmp_path, {})
    work.write({".mt-attrs": RULES.replace("\n", "\r\n").encode("utf-16")})
    work.git("add", ".")
    assert work.blob(".mt-attrs", "") == RULES.encode()


def test_sha256_repository(tmp_path):
    run("git", "init", "-q", "--object-format=sha256", tmp_path)
    work = Work(tmp_path)
    work.commit(FILES)
    work.ours("install")
    assert (work.read("a.txt"), work.status()) == (external(JAPANESE), "")


# The real filter, which kills itself once it has sent a part of its answer.
DYING = """
import os, signal, sys
from i18npath.vcs._git._filter import serve
class Dying:
    sent = 0
    def write(self, data):
        self.sent += os.write(1, data)
        if self.sent > 100_000:
            os.kill(os.getpid(), signal.SIGKILL)
    def flush(self): pass
serve(sys.stdin.buffer, Dying(), print)
"""


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_filter_killed_midway_loses_nothing(tmp_path):
    text = JAPANESE * 20_000
    work = Work.installed(tmp_path, {".mt-attrs": RULES, "a.txt": text})
    dying = "filter.i18npath.process=" + shlex.join([sys.executable, "-c", DYING])
    work.write({"b.txt": external(text + "新\n")})
    work.refused("-c", dying, "add", "b.txt")
    assert work.read("b.txt") == external(text + "新\n")

    (tmp_path / "a.txt").unlink()
    work.refused("-c", dying, "checkout", "a.txt")
    assert not (tmp_path / "a.txt").exists()
    work.git("checkout", "a.txt")
    assert (work.read("a.txt"), work.status()) == (external(text), "?? b.txt\n")


MEASURED = """
import re, sys
from i18npath.cli import main
main(["git", "filter"])
print("peak", re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], file=sys.stderr)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_filter_streams_a_file_larger_than_its_memory(tmp_path):
    work = Work.installed(tmp_path, {".mt-attrs": stanza("*.txt", None, charconv="false")})
    work.git("config", "core.compression", "0")
    work.git("config", "filter.i18npath.process", shlex.join([sys.executable, "-c", MEASURED]))
    work.write({"big.txt": (b"x" * 998 + b"\r\n") * 110_000})
    added = work.git("add", "big.txt")
    (tmp_path / "big.txt").unlink()
    written = work.git("checkout-index", "big.txt")
    assert (tmp_path / "big.txt").stat().st_size == 999 * 110_000
    for done in (added, written):
        assert int(done.stderr.split(b"peak")[-1]) < 100_000
