import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.problems import InputError
from i18npath.worktree._edits import _journal
from i18npath.worktree._edits._journal import format_journal, parse_journal
from tests.cli.test_fix import FIXTURE
from tests.trees import codes, posix_only, refusal

WORDS = st.sampled_from(["a", "b", "a/b", "b/a", "", "..", "/a", ".git", "\0", "\ud800", "\udce9"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
KEYS = st.sampled_from(["format", "version", "names", "links", "paths", "attributes", "charsets"])


def survives(data):
    """What is accepted stays inside the tree, and can be written again and turned round."""
    with contextlib.suppress(InputError):
        journal = parse_journal(data)
        for path in [*journal.names, *journal.links, *journal.contents, *journal.reversed().names]:
            assert {b"", b".", b"..", b".git"}.isdisjoint(path.split(b"/"))
        assert journal.reversed().reversed().names == journal.names
        assert format_journal(parse_journal(format_journal(journal))) == format_journal(journal)
        journal.rewritten_attributes(b'file "a"\ntext "true"\n')


@given(st.binary() | VALUES.map(lambda value: json.dumps(value).encode()))
def test_any_bytes_give_a_journal_or_our_error(data):
    survives(data)


@given(KEYS, VALUES | st.dictionaries(WORDS, WORDS))
def test_any_value_in_any_field_gives_a_journal_or_our_error(key, value):
    survives(json.dumps(json.loads(FIXTURE.read_bytes()) | {key: value}).encode())


@given(st.lists(st.lists(WORDS | st.just("0" * 64) | VALUES, max_size=4), max_size=3) | VALUES)
def test_any_list_of_contents_gives_a_journal_or_our_error(value):
    document = json.loads(FIXTURE.read_bytes()) | {"version": 2, "contents": value}
    survives(json.dumps(document).encode())


@given(st.integers(0, 500), st.integers(0, 4), st.binary(max_size=4))
def test_any_damage_gives_a_journal_or_our_error(start, length, filling):
    data = FIXTURE.read_bytes()
    survives(data[:start] + filling + data[start + length :])


@posix_only
@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_journal_that_an_editor_saved_reads_the_same(codec):
    saved = FIXTURE.read_text().replace("\n", "\r\n").encode(codec)
    assert parse_journal(saved) == parse_journal(FIXTURE.read_bytes())


def test_deep_nesting_and_great_size_are_refused(monkeypatch):
    assert codes(refusal(parse_journal, b"[" * 100_000)) == ["damaged-journal"]
    monkeypatch.setattr(_journal, "MAX_JOURNAL_BYTES", 100)
    assert codes(refusal(parse_journal, FIXTURE.read_bytes())) == ["limit-exceeded"]
