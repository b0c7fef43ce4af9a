"""The record of a git work tree's applied rules."""

import json
from pathlib import Path

import pytest

from i18npath.charsets import Environment, LineEnd, lookup_charset
from i18npath.vcs._applied._record import AppliedRules, dump_applied, parse_applied
from tests.trees import codes, refusal

STORED = (Path(__file__).parents[1] / "fixtures/git-state-v1.json").read_bytes()


def test_version_1_is_read_and_written():
    utf8, koi8 = lookup_charset("UTF-8"), lookup_charset("KOI8-R")
    state = AppliedRules(
        {b".mt-attrs": b'glob "*.txt"\ntext "true"\ncharset "KOI8-R"\n'},
        Environment(lineend=LineEnd.CRLF),
        frozenset({utf8, koi8}),
        {b"caf\xe9.txt": frozenset({utf8})},
        {b"seen.txt": b"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"},
        frozenset({b"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"}),
    )
    assert parse_applied(STORED, "state.json") == state
    assert json.loads(dump_applied(state)) == json.loads(STORED)


def test_later_version_is_refused_whatever_its_fields():
    problems = refusal(parse_applied, b'{"format_version": 2}', "state.json")
    assert (codes(problems), problems[0].paths) == (["unknown-version"], ("state.json",))


@pytest.mark.parametrize("key", json.loads(STORED))
@pytest.mark.parametrize("value", [None, 2.5, [3], {"a": 4}])
def test_damaged_field_is_refused(key, value):
    data = json.dumps(json.loads(STORED) | {key: value}).encode()
    assert codes(refusal(parse_applied, data, "state.json")) == ["bad-git-state"]


@pytest.mark.parametrize("data", [b"", b"\xff", b"[]", STORED[:-9], b"[" * 100_000], ids=len)
def test_what_is_not_a_record_is_refused(data):
    assert codes(refusal(parse_applied, data, "state.json")) == ["bad-git-state"]
