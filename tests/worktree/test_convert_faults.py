"""`convert --apply` and `--undo` meet the faults that `fix` does, at each step."""

import itertools

import pytest

from tests.awkward import command
from tests.cli.test_convert import KOI8, RULE, RUSSIAN
from tests.trees import posix_only, read_tree, write_tree
from tests.worktree.test_fix_faults import FAULTS, copy, strike, turns

pytestmark = [posix_only, pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")]

OLD = {".mt-attrs": RULE.format("KOI8-R").encode(), "a.txt": KOI8, "d/b.txt": KOI8 * 2}
NEW = {".mt-attrs": RULE.format("UTF-8").encode(), "a.txt": RUSSIAN.encode()}
NEW["d/b.txt"] = RUSSIAN.encode() * 2


def struck(tmp_path, action, fault, start=0, stride=1):
    """Yield a tree for each step that was struck."""
    origin = write_tree(tmp_path / "origin", OLD)
    if action == "--undo":
        command("convert", origin, "--apply")
    else:
        command("convert", origin)  # So that no child has to load the detector.
    for step in itertools.count(start, stride):
        root = copy(origin, tmp_path / "work")
        if not strike(root, [action], step, fault, "convert"):
            break
        yield root
    assert step >= 12


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("action", ["--apply", "--undo"])
def test_every_file_is_whole_and_both_ways_out_work_after_any_step(tmp_path, action, fault):
    for root in struck(
        tmp_path, action, fault, *(() if (action, fault) == ("--apply", "kill") else turns(fault))
    ):
        found = read_tree(root)
        assert found.keys() == OLD.keys()
        assert all(content in (OLD[path], NEW[path]) for path, content in found.items())
        if found not in (OLD, NEW):
            assert "convert --apply" in command("commit", root, status=2).err
        done = command("convert", copy(root, tmp_path / "undone"), "--undo", status=None)
        assert done.status == 0 or "nothing-to-undo" in done.err
        assert read_tree(tmp_path / "undone") == OLD
        command("convert", root, "--apply")
        assert read_tree(root) == NEW
        command("convert", root, "--undo")
        assert read_tree(root) == OLD


def test_an_edit_during_an_interruption_is_never_overwritten(tmp_path):
    for root in struck(tmp_path, "--apply", "kill"):
        if (root / "a.txt").read_bytes() != KOI8 and (root / "d/b.txt").read_bytes() == KOI8 * 2:
            break
    write_tree(root, {"d/b.txt": KOI8 * 3})
    assert "edited-since" in command("convert", root, "--apply", status=2).err
    command("convert", root, "--undo")
    assert read_tree(root) == OLD | {"d/b.txt": KOI8 * 3}
