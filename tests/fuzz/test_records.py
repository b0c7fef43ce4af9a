"""Damage to what we store ourselves gives our own errors, and never wrong content."""

import contextlib
import os
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from i18npath import I18nPathError, SQLiteStore, Worktree
from i18npath.vcs._applied._record import dump_applied, parse_applied
from i18npath.vcs._plugin._ledger import read_ledger
from i18npath.worktree._directory import remove_tree
from tests.fuzz.test_engine import mutated
from tests.trees import UNIX, check_out, commit_tree, read_tree

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_store_with_flipped_bits_gives_the_committed_tree_or_our_error(tmp_path):
    path, files = tmp_path / "store.db", {"a": b"one", "d/b": b"two"}
    with SQLiteStore(path) as store:
        id = commit_tree(store, tmp_path / "tree", files).snapshot_id
    original = path.read_bytes()
    used = [at for at, byte in enumerate(original) if byte]

    @settings(max_examples=settings().max_examples // 2)  # Each case is a checkout and a commit.
    @given(st.lists(st.tuples(st.sampled_from(used), st.integers(0, 7)), min_size=1, max_size=3))
    def check(flips):
        data = bytearray(original)
        for at, bit in flips:
            data[at] ^= 1 << bit
        path.write_bytes(data)
        remove_tree(os.fsencode(tmp_path / "work"))
        with contextlib.suppress(I18nPathError), SQLiteStore(path, create=False) as store:
            check_out(store, tmp_path / "work", store.manifest(id))
            assert read_tree(tmp_path / "work") == files
        with contextlib.suppress(I18nPathError), SQLiteStore(path, create=False) as store:
            assert Worktree(tmp_path / "tree", UNIX).commit(store) == id

    check()


@given(mutated((FIXTURES / "git-state-v1.json").read_bytes()))
def test_a_git_state_that_is_accepted_is_written_and_read_the_same(data):
    try:
        state = parse_applied(data, "state.json")
    except I18nPathError:
        return
    assert parse_applied(dump_applied(state), "state.json").files == state.files


def test_a_ledger_is_refused_or_gives_no_more_entries_than_lines(tmp_path):
    @given(mutated((FIXTURES / "host-forms-1").read_bytes()))
    def check(data):
        (tmp_path / "i18npath-forms").write_bytes(data)
        with contextlib.suppress(I18nPathError):
            assert len(read_ledger(tmp_path / "i18npath-forms")) <= data.count(b"\n") + 1

    check()
