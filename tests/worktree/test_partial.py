"""Commit and check out some paths, while the rest stay as they are."""

import shutil

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from i18npath import Manifest, Worktree
from tests.programs import needs, run
from tests.trees import UNIX, MemoryStore, codes, commit_tree, read_tree, refusal, sha1, write_tree
from tests.worktree.checkouts import TEXT, interrupted, places

CRLF = TEXT + 'lineend "CRLF"\n'


def committed(store, root, paths, **options):
    id = Worktree(root, UNIX, **options).commit(store, paths=paths)
    return Manifest.parse(store.contents[id])


@needs("git")
def test_a_partial_commit_is_the_tree_that_git_makes_of_the_same_paths(memory, work):
    old = {"a": "1", "b": "1", "d/x": "1", "d/y": "1", "e/gone": "1", "f": "1", "g/x": "1"}
    commit_tree(memory, work, old, remember=True)
    run("git", "init", "-q", work)
    run("git", "-C", work, "add", "-A")
    for path in ("d/y", "f", "g/x"):
        (work / path).unlink()
    shutil.rmtree(work / "e")
    write_tree(work, {"a": "2", "b": "2", "d/new": "2", "f/inner": "2", "h/new": "2", "stray": "2"})
    paths = ["a", "d", "e/gone", "f/inner", "h/new"]
    manifest = committed(memory, work, paths)
    run("git", "-C", work, "add", "-A", *paths)
    names = run("git", "-C", work, "ls-files").stdout.decode().split()
    assert manifest == Manifest(
        {n: sha1(run("git", "-C", work, "show", f":{n}").stdout) for n in names}
    )
    assert Worktree(work).base == manifest


def test_an_error_in_another_file_does_not_hold_a_partial_commit_up(memory, work):
    commit_tree(memory, work, {".mt-attrs": TEXT + 'charset "CP932"\n', "a": "1"}, remember=True)
    write_tree(work, {"bad.txt": b"\x83", "a": "2"})
    assert committed(memory, work, ["a"]).files["a"] == sha1(b"2")


def test_a_path_that_cannot_be_committed_is_an_error(memory, work):
    commit_tree(memory, work, {"a": "1", "b.o": "1"}, remember=True, exclude=["*.o"])
    assert codes(refusal(committed, memory, work, ["absent"])) == ["listed-but-missing"]
    assert codes(refusal(committed, memory, work, ["b.o"])) == ["listed-but-excluded"]


@pytest.mark.parametrize("paths", [["a.txt"], [".mt-attrs"]])
def test_a_file_and_its_changed_rule_are_committed_together_or_not_at_all(memory, work, paths):
    commit_tree(memory, work, {".mt-attrs": TEXT, "a.txt": "1\n", "b": "1"}, remember=True)
    write_tree(work, {".mt-attrs": CRLF, "a.txt": "2\r\n"})
    assert places(refusal(committed, memory, work, paths)) == [("partial-rules", "a.txt")]
    assert committed(memory, work, [".mt-attrs", "a.txt"]) == Worktree(work).scan().manifest


def test_a_partial_commit_needs_the_rest_of_the_base_in_the_store(memory, work, store):
    commit_tree(memory, work, {"a": "1", "b": "2"}, remember=True)
    assert places(refusal(Worktree(work).commit, store, paths=["a"])) == [("missing-content", "b")]


def test_only_still_makes_its_paths_the_whole_tree_and_warns(memory, work):
    base, warnings = commit_tree(memory, work, {"a": "1", "b": "2"}), []
    id = Worktree(work, UNIX, only=["a"]).commit(memory, warnings.append, base=base)
    assert id == Manifest({"a": sha1(b"1")}).snapshot_id
    assert places(warnings) == [("tracked-but-unlisted", "b")]
    assert "paths=" in warnings[0].hint
    (work / "b").unlink()
    assert Worktree(work, UNIX, only=["a"]).commit(memory, base=base, strict=True) == id


@pytest.mark.parametrize(("only", "paths"), [(["a"], None), (None, ["a"]), (["a", "b"], ["a"])])
def test_reverting_one_file_leaves_the_edit_of_another(memory, work, only, paths):
    base = commit_tree(memory, work, {"a": "1", "b": "1", "c": "1"})
    write_tree(work, {"a": "edit", "b": "edit"})
    (work / "c").unlink()
    tree = Worktree(work, UNIX, only=only)
    tree.plan_checkout(base, memory, base=base, force=True, paths=paths).apply()
    assert read_tree(work) == {"a": b"1", "b": b"edit"}


def test_a_partial_checkout_keeps_local_changes_unless_forced(memory, work, tmp_path):
    new = commit_tree(memory, tmp_path / "new", {"a": "2"})
    commit_tree(memory, work, {"a": "1"}, remember=True)
    tree = Worktree(write_tree(work, {"a": "edit"}))
    assert codes(tree.plan_checkout(new, memory, paths=["a"]).problems) == ["local-change"]
    assert codes(tree.plan_checkout(new, memory, paths=["x"]).problems) == ["listed-but-missing"]


LEAF = st.sampled_from([b"1", b"2", None])
NAMES = st.sampled_from("ab")
TREE = st.dictionaries(NAMES, LEAF | st.dictionaries(NAMES, LEAF, min_size=1))


@given(TREE, TREE, st.sets(st.sampled_from(["a", "b", "a/a", "a/b", "b/a"]), min_size=1))
@settings(max_examples=50)
def test_after_any_partial_checkout_the_disk_is_the_new_base(tmp_path_factory, one, other, paths):
    def flat(tree):
        inner = ((n, v if isinstance(v, dict) else {"": v}) for n, v in tree.items())
        return {f"{name}/{key}".rstrip("/"): each[key] for name, each in inner for key in each}

    root, store = tmp_path_factory.mktemp("partial"), MemoryStore()
    old = commit_tree(store, root / "work", flat(one), remember=True)
    new = commit_tree(store, root / "new", flat(other))
    paths &= {*old.files, *old.directories, *new.files, *new.directories}
    Worktree(root / "work").plan_checkout(new, store, paths=paths).apply()
    now = Worktree(root / "work").scan().manifest
    assert now == Worktree(root / "work").base
    for path in {*old.files, *new.files}:
        if any(f"{path}/".startswith(f"{each}/") for each in paths):
            assert now.files.get(path) == new.files.get(path)
        elif not any(each.startswith(f"{path}/") for each in paths):
            assert now.files.get(path) == old.files.get(path)


def test_a_partial_checkout_does_not_change_how_the_other_files_are_read(memory, work, tmp_path):
    new = commit_tree(memory, tmp_path / "new", {".mt-attrs": CRLF, "a.txt": "1\r\n", "b": "2"})
    commit_tree(memory, work, {".mt-attrs": TEXT, "a.txt": "1\n", "b": "1"}, remember=True)
    latin1 = Worktree(work, attrs.evolve(UNIX, charset="latin1"))
    for tree, path in ((Worktree(work), ".mt-attrs"), (latin1, "b")):
        plan = tree.plan_checkout(new, memory, paths=[path])
        assert places(plan.problems) == [("partial-rules", "a.txt")]


def test_a_partial_checkout_does_not_pass_for_the_end_of_a_whole_one(memory, work, tmp_path):
    new = commit_tree(memory, tmp_path / "new", {"a": "2", "b": "2"})
    commit_tree(memory, work, {"a": "1", "b": "1"}, remember=True)
    interrupted(memory, work, new, after=0)
    problems = refusal(Worktree(work).plan_checkout, new, memory, paths=["a"])
    assert codes(problems) == ["unfinished-checkout"]


@pytest.mark.parametrize("force", [False, True])
def test_a_file_on_the_way_stays_if_no_listed_path_needs_its_place(memory, work, tmp_path, force):
    commit_tree(memory, work, {"d/listed": "1", "d/other": "1"}, remember=True)
    incoming = commit_tree(memory, tmp_path / "incoming", {"d/other": "1"})
    shutil.rmtree(work / "d")
    write_tree(work, {"d": "mine"})
    Worktree(work, UNIX).plan_checkout(incoming, memory, paths=["d/listed"], force=force).apply()
    assert read_tree(work) == {"d": b"mine"}


def test_a_listed_path_beneath_a_file_does_not_revert_that_file(memory, work):
    base = commit_tree(memory, work, {"a": "1"})
    write_tree(work, {"a": "mine"})
    Worktree(work, UNIX, only=["a/b"]).plan_checkout(base, memory, base=base, force=True).apply()
    assert read_tree(work) == {"a": b"mine"}


def test_what_a_status_lists_can_be_committed_as_it_is_spelled(memory, work):
    commit_tree(memory, work, {"a": "1"}, remember=True)
    (work / "empty").mkdir()
    added = Worktree(work, UNIX).status().changes.added
    assert added == ("empty/",)
    assert "empty" in committed(memory, work, added).directories
