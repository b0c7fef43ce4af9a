"""`i18npath git verify`, on blobs that git alone has stored."""

import json

import pytest

from i18npath.cli import main
from tests.compat.git_work import RUSSIAN, Work, stanza
from tests.programs import needs

pytestmark = needs("git")

KOI8 = RUSSIAN.encode("koi8-r")


@pytest.fixture
def verify(tmp_path, monkeypatch, capsys):
    def verify(rev):
        status = main(["git", "verify", rev, "--json"])
        found = json.loads(capsys.readouterr().out)["problems"]
        assert status == any(problem["severity"] == "error" for problem in found)
        return [(problem["code"], *problem["paths"]) for problem in found]

    monkeypatch.chdir(tmp_path)
    return verify


@pytest.mark.parametrize(
    "rules",
    [
        {".gitattributes": "*.rc text working-tree-encoding=UTF-16\n*.c text\n"},
        {".mt-attrs": stanza("*.rc", "UTF-16") + stanza("*.c", "UTF-8")},
    ],
    ids=lambda rules: next(iter(rules)),
)
def test_either_file_of_rules_is_honoured(tmp_path, verify, rules):
    work = Work.plain(tmp_path, {"a.rc": "a\n".encode("utf-16"), "b.c": "b\r\n", "c.c": "c\n"})
    for name, text in rules.items():
        id = work.git("hash-object", "-w", "--stdin", input=text.encode()).stdout.decode().strip()
        work.git("update-index", "--add", "--cacheinfo", f"100644,{id},{name}")
    tree = work.git("write-tree").stdout.decode().strip()
    assert verify(tree) == [("stored-not-utf8", "a.rc"), ("stored-line-ends", "b.c")]


def test_range_reports_what_each_commit_brings_in_and_no_older_fault(tmp_path, verify):
    work = Work.plain(tmp_path, {".mt-attrs": stanza("*.txt", "KOI8-R"), "old.txt": KOI8})
    work.git("switch", "-qc", "topic")
    work.commit({"old.txt": KOI8 * 2, "good.txt": RUSSIAN, "later.md": KOI8})
    assert verify("main..topic") == []
    work.commit({"passing.txt": KOI8})
    work.commit({"passing.txt": RUSSIAN})
    work.commit({".mt-attrs": stanza("*.txt", "KOI8-R") + stanza("*.md", "KOI8-R")})
    found = [("stored-not-utf8", "passing.txt"), ("stored-not-utf8", "later.md")]
    assert verify("main..topic") == verify("0" * 40 + "..topic") == found
    assert verify("topic.." + "0" * 40) == []


def test_merge_brings_in_an_unconverted_file_from_before_the_rules(tmp_path, verify):
    work = Work.plain(tmp_path, {"a": ""})
    work.branch("old", {"raw.txt": KOI8})
    work.commit({".mt-attrs": stanza("*.txt", "KOI8-R")})
    work.git("merge", "--no-edit", "old")
    assert verify("main^..main") == [("stored-not-utf8", "raw.txt")]


@pytest.mark.parametrize("rev", ["main..nowhere", "main...main", "main..--all"])
def test_unknown_end_of_a_range_is_explained(tmp_path, verify, capsys, rev):
    Work.plain(tmp_path, {})
    assert main(["git", "verify", rev]) == 2
    assert "error[unknown-revision]" in capsys.readouterr().err
