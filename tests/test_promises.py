"""What a release made public, and what users stored with it, works in every later one.

Never edit or regenerate these fixtures: add to them. The journal's and the adapters' are opened
by the tests of `fix` and of each adapter.
"""

import shutil
from pathlib import Path

import pytest

from i18npath import Manifest, SQLiteStore, Worktree
from i18npath.cli._parser import build_parser
from i18npath.portability import Baseline, check_paths, parse_profile
from scripts.list_promises import NEED_EXTRAS, command_promises, module_promises, public_modules
from tests.programs import i18npath
from tests.trees import UNIX, check_out, codes, read_tree, write_tree

FIXTURES = Path(__file__).parent / "fixtures"
PROMISED = [
    line for file in FIXTURES.glob("api*.txt") for line in file.read_text("utf-8").splitlines()
]
EXAMPLE = Path(__file__).parent.parent / "examples/mixed"
# The tree of the stored fixtures: the example, with an execute bit, a link and an empty directory.
MANIFEST_ID = "2aa6738135a1567280115f188bc8b6cc78edb480"
SNAPSHOT_ID = "232c95f2a50503cce44292f9b12422e0b48cd7d8"


def assert_kept(promised, actual):
    assert set(promised) - set(actual) == set(), "this breaks programs written against a release"
    assert set(actual) - set(promised) == set(), "this is new: see scripts/list_promises.py"


def test_the_library_keeps_its_promises():
    modules, skipped = public_modules(), []
    actual = []
    for name in modules:
        try:
            actual += module_promises(name)
        except ImportError:
            assert name in NEED_EXTRAS
            skipped.append(f"{name}.")
    assert_kept([line for line in PROMISED if not line.startswith(("$", *skipped))], actual)


def test_the_command_line_keeps_its_promises():
    assert_kept(
        [line for line in PROMISED if line.startswith("$")], command_promises(build_parser())
    )


@pytest.mark.parametrize("format", ["classic", "basic_io", "json"])
def test_a_version_1_manifest_is_read_and_written_the_same(format):
    data = (FIXTURES / f"manifest-1.{format}").read_bytes()
    manifest = Manifest.parse(data)
    assert (manifest.id, manifest.dump(format)) == (MANIFEST_ID, data)
    assert format == "classic" or manifest.snapshot_id == SNAPSHOT_ID


def test_a_version_1_store_opens_whole_and_takes_new_commits(tmp_path):
    with SQLiteStore(shutil.copy(FIXTURES / "store-1.db", tmp_path), create=False) as store:
        [snapshot] = store.snapshots()
        assert (snapshot.manifest_id, snapshot.snapshot_id) == (MANIFEST_ID, SNAPSHOT_ID)
        check_out(store, tmp_path / "work", store.manifest(MANIFEST_ID))
        assert read_tree(tmp_path / "work/doc") == read_tree(EXAMPLE / "doc")
        assert Worktree(tmp_path / "work").commit(store) == SNAPSHOT_ID
        assert Worktree(write_tree(tmp_path / "new", {"a": "1"}), UNIX).commit(store) != SNAPSHOT_ID


def test_a_version_1_work_tree_remembers_its_base_and_settings(tmp_path):
    state = (FIXTURES / "state-1").read_bytes()
    write_tree(
        tmp_path,
        {".i18npath/state": state, ".mt-attrs": 'file "a"\ntext "true"', "a": b"\xe9", "b.o": ""},
    )
    assert Worktree(tmp_path).base.snapshot_id == SNAPSHOT_ID
    assert "b.o" not in Worktree(tmp_path).scan().manifest.files
    assert b"charset: CP1252" in i18npath("explain", tmp_path / "a").stdout


def test_a_version_1_checkout_that_was_interrupted_can_be_finished_or_taken_back(tmp_path):
    state = (FIXTURES / "state-1-unfinished").read_bytes()
    work = write_tree(tmp_path / "work", {".i18npath/state": state, "a": "blah\n"})
    assert Worktree(work).base.snapshot_id == SNAPSHOT_ID
    assert codes(Worktree(work).scan().problems) == ["unfinished-checkout"]
    with SQLiteStore(shutil.copy(FIXTURES / "store-1.db", tmp_path)) as store:
        assert check_out(store, work, store.manifest(SNAPSHOT_ID)).deletes == ("a",)


def test_a_version_1_baseline_still_excuses_its_problems():
    baseline = Baseline.parse((FIXTURES / "baseline-1.json").read_bytes())
    problems = baseline.new_problems(check_paths(["aux.c", "Lib/a", "lib/b", "new."]))
    assert [problem.paths for problem in problems] == [("new.",)]


def test_a_version_1_profile_gives_the_same_verdicts():
    profile = parse_profile((FIXTURES / "profile-1.json").read_bytes())
    problems = check_paths(["aux.c", "É", "é", "ς", "σ"], [profile])
    assert [problem.paths for problem in problems] == [("aux.c",), ("É", "é")]
