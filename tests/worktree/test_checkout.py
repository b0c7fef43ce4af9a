import itertools
import os

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from i18npath import Environment, LineEnd, Manifest, Worktree, diff
from i18npath.worktree._directory import remove_tree
from tests.trees import (
    UNIX,
    Executable,
    Link,
    MemoryStore,
    check_out,
    codes,
    commit_tree,
    posix_only,
    read_tree,
    refusal,
    sha1,
    write_tree,
)
from tests.worktree.checkouts import TEXT, interrupted


@pytest.fixture
def version(memory, tmp_path):
    """Commit some files elsewhere and return their manifest."""
    numbers = itertools.count()
    return lambda files, **options: commit_tree(
        memory, tmp_path / f"v{next(numbers)}", files, **options
    )


@posix_only
def test_a_tree_comes_back_with_its_modes_links_and_empty_directories(memory, version, work):
    files = {"d/e/file": b"\0\r\n", "run": Executable(b"#!"), "link": Link("../x"), "empty": None}
    manifest = version(files)
    check_out(memory, work, manifest)
    assert read_tree(work) == files
    assert Worktree(work).scan().manifest == Worktree(work).base == manifest


@posix_only
@given(st.data())
@settings(max_examples=60)
def test_any_tree_updates_to_any_other(tmp_path_factory, data):
    leaf = st.sampled_from([b"1", b"2", Executable(b"1"), Link("a"), Link("b"), None])
    tree = st.dictionaries(
        st.sampled_from("abc"), leaf | st.dictionaries(st.sampled_from("ab"), leaf, min_size=1)
    )
    root, store = tmp_path_factory.mktemp("trees"), MemoryStore()
    for number in range(3):
        files = {}
        for name, value in data.draw(tree).items():
            inner = value if isinstance(value, dict) else {"": value}
            files |= {f"{name}/{key}".rstrip("/"): each for key, each in inner.items()}
        manifest = commit_tree(store, root / str(number), files)
        check_out(store, root / "work", manifest)
        assert read_tree(root / "work") == files
        assert not diff(manifest, Worktree(root / "work").scan().manifest)


def test_an_update_touches_only_what_changed_and_leaves_untracked_files(memory, version, work):
    check_out(memory, work, version({"same": "1", "edit": "1", "old/gone": "1", "kept/gone": "1"}))
    write_tree(work, {"kept/mine": "!"})
    plan = check_out(memory, work, version({"same": "1", "edit": "2", "new": "3"}))
    assert (plan.writes, plan.deletes) == (("edit", "new"), ("kept/gone", "old/gone"))
    assert read_tree(work) == {"same": b"1", "edit": b"2", "new": b"3", "kept/mine": b"!"}


@pytest.mark.parametrize(
    ("local", "incoming", "code"),
    [
        ({"file": "mine"}, {"file": "2"}, "local-change"),
        ({"file": "mine"}, {}, "local-change"),
        ({"file": "mine"}, {"file/inner": "2"}, "local-change"),
        ({"new": "mine"}, {"file": "1", "new": "2"}, "untracked-in-the-way"),
        ({"new": "mine"}, {"file": "1", "new/inner": "2"}, "untracked-in-the-way"),
        ({"dir/mine": "mine"}, {"file": "1", "dir": "2"}, "untracked-in-the-way"),
    ],
)
def test_local_work_is_destroyed_only_by_force(memory, version, work, local, incoming, code):
    check_out(memory, work, version({"file": "1", "dir/tracked": "1"}))
    before, manifest = read_tree(write_tree(work, local)), version(incoming)
    assert codes(refusal(check_out, memory, work, manifest)) == [code]
    assert read_tree(work) == before
    check_out(memory, work, manifest, force=True)
    assert read_tree(work) == {name: text.encode() for name, text in incoming.items()}


def test_a_local_change_to_a_file_that_did_not_change_is_kept(memory, version, work):
    check_out(memory, work, version({"a": "1", "b": "1"}))
    write_tree(work, {"a": "mine"})
    plan = check_out(memory, work, version({"a": "1", "b": "2"}))
    assert codes(plan.problems) == ["local-change-kept"]
    assert read_tree(work) == {"a": b"mine", "b": b"2"}


def test_a_file_that_already_equals_the_incoming_one_is_no_local_change(memory, version, work):
    write_tree(work, {"a": "2"})
    assert check_out(memory, work, version({"a": "2", "b": "2"})).writes == ("b",)


def test_not_even_force_deletes_a_nested_repository(memory, version, work):
    write_tree(work, {"sub/.git/HEAD": "precious"})
    problems = refusal(check_out, memory, work, version({"sub": "file"}), force=True)
    assert codes(problems) == ["repository-in-the-way"]


@posix_only
def test_local_permissions_survive_an_update(memory, version, work):
    check_out(memory, work, version({"secret": "1", "mine": "1", "run": "1"}))
    os.chmod(work / "secret", 0o600)
    os.chmod(work / "mine", 0o755)
    check_out(memory, work, version({"secret": "2", "mine": "2", "run": Executable(b"1")}))
    assert os.stat(work / "secret").st_mode & 0o777 == 0o600
    assert os.stat(work / "mine").st_mode & os.stat(work / "run").st_mode & 0o100


def test_a_file_whose_conversion_changed_is_rewritten_though_its_hash_did_not(
    memory, version, work
):
    old = version({".mt-attrs": TEXT, "a.txt": "ソ\n"})
    new = version(
        {".mt-attrs": TEXT + 'charset "CP932"\nlineend "CRLF"\n', "a.txt": b"\x83\x5c\r\n"}
    )
    assert old.files["a.txt"] == new.files["a.txt"]
    check_out(memory, work, old)
    check_out(memory, work, new)
    assert read_tree(work)["a.txt"] == b"\x83\x5c\r\n"
    check_out(memory, work, old)
    assert read_tree(work)["a.txt"] == "ソ\n".encode()


def test_the_attributes_on_disk_have_no_say(memory, version, work):
    check_out(memory, work, version({".mt-attrs": TEXT, "a.txt": "1\n"}))
    write_tree(work, {".mt-attrs": TEXT + 'charset "UTF-16"\n', ".gitattributes": "* eol=crlf\n"})
    check_out(memory, work, version({".mt-attrs": TEXT, "a.txt": "2\n", "b": "2\n"}))
    assert [read_tree(work)[name] for name in ("a.txt", "b")] == [b"2\n", b"2\n"]


@posix_only
def test_new_settings_rewrite_names_and_contents_and_are_remembered(memory, version, work):
    manifest = version({".mt-attrs": TEXT, "ö/é.txt": "ü\n"})
    check_out(memory, work, manifest)
    check_out(memory, work, manifest, Environment("latin1", lineend=LineEnd.CRLF))
    assert read_tree(work) == {".mt-attrs": TEXT.encode(), "\udcf6/\udce9.txt": b"\xfc\r\n"}
    assert Worktree(work).scan().manifest == manifest


def test_a_decomposed_name_is_updated_in_place(memory, version, work):
    commit_tree(memory, work, {"e\u0301/o\u0308": "1"}, remember=True)
    check_out(memory, work, version({"é/ö": "2", "é/new": "3"}))
    assert read_tree(work) == {"e\u0301/o\u0308": b"2", "e\u0301/new": b"3"}


def test_mixed_line_ends_verify_clean_after_checkout(memory, version, work):
    manifest = version({".mt-attrs": TEXT, "a.txt": b"x\r\ny\r\r\n"})
    check_out(memory, work, manifest, attrs.evolve(UNIX, lineend=LineEnd.CRLF))
    assert read_tree(work)["a.txt"] == b"x\r\ny\r\n\r\n"
    assert Worktree(work).scan().manifest == manifest


def test_attributes_that_were_passed_in_travel_with_the_snapshot(memory, version, work):
    manifest = version({"a": b"\xe9"}, attributes={"a": {"charconv": "true", "charset": "latin1"}})
    check_out(memory, work, manifest)
    assert read_tree(work) == {"a": b"\xe9"}
    assert Worktree(work).commit(memory) == manifest.snapshot_id


@posix_only
def test_name_errors_are_all_found_before_anything_is_written(memory, work):
    manifest = Manifest(
        dict.fromkeys(["fine", "日本.txt", "中/a", "中/b", "x" * 300], memory.put([b""]))
    )
    plan = Worktree(work, Environment(name_charset="latin1")).plan_checkout(manifest, memory)
    assert [problem.paths[0] for problem in plan.problems] == ["x" * 300, "中", "日本.txt"]
    refusal(plan.apply)
    assert not work.exists()


def test_an_unencodable_content_leaves_the_whole_tree_untouched(memory, version, work):
    latin1 = attrs.evolve(UNIX, charset="latin1")
    check_out(memory, work, version({".mt-attrs": TEXT, "a": "1", "b.txt": "old\n"}), latin1)
    before = read_tree(work)
    manifest = version({".mt-attrs": TEXT, "a": "2", "b.txt": "price\n5 €\n"})
    [problem] = refusal(check_out, memory, work, manifest, latin1)
    assert (problem.code, problem.paths, problem.line) == ("unencodable-content", ("b.txt",), 2)
    assert read_tree(work) == before


@pytest.mark.parametrize("damage", [b"other", b"\xff"])
@pytest.mark.parametrize("victim", ["a.txt", ".mt-attrs"])
def test_damaged_content_is_caught_before_it_replaces_a_file(memory, version, work, damage, victim):
    check_out(memory, work, version({"a.txt": "old"}))
    manifest = version({".mt-attrs": TEXT, "a.txt": "new"})
    memory.contents[manifest.files[victim]] = damage
    assert codes(refusal(check_out, memory, work, manifest)) == ["damaged-content"]
    assert read_tree(work) == {"a.txt": b"old"}


def test_content_that_the_store_lacks_is_found_by_the_plan(memory, work):
    plan = Worktree(work, UNIX).plan_checkout(Manifest({"a": sha1(b"?")}), memory)
    assert codes(plan.problems) == ["missing-content"]


@pytest.mark.parametrize("name", ["edit", "gone", "new"])
def test_work_done_after_the_plan_is_not_overwritten(memory, version, work, name):
    check_out(memory, work, version({"edit": "1", "gone": "1"}))
    plan = Worktree(work).plan_checkout(version({"edit": "2", "new": "2"}), memory)
    before = read_tree(write_tree(work, {name: "mine"}))
    assert codes(refusal(plan.apply)) == ["file-changed"]
    assert read_tree(work) == before


def test_a_base_can_be_given_in_place_of_a_memory(memory, version, work):
    old, new = version({"a": "1", "b": "1"}), version({"a": "2"})
    Worktree(work, UNIX).plan_checkout(old, memory).apply()
    Worktree(work, UNIX).plan_checkout(new, memory, base=old).apply()
    assert os.listdir(work) == ["a"]
    assert read_tree(work) == {"a": b"2"}


def test_a_path_far_beyond_260_characters(memory, work):
    manifest = Manifest({"/".join(["directory-name"] * 40) + "/file": memory.put([b"deep"])})
    check_out(memory, work, manifest)
    assert Worktree(work).scan().manifest == manifest
    check_out(memory, work, Manifest())
    assert read_tree(work) == {}


@posix_only
def test_fifteen_hundred_nested_directories(memory, work):
    manifest = Manifest({"d/" * 1500 + "file": memory.put([b"deep"])})
    try:
        check_out(memory, work, manifest)
        assert Worktree(work).commit(memory) == manifest.snapshot_id
        check_out(memory, work, Manifest({"d": memory.put([b"flat"])}))
        assert read_tree(work) == {"d": b"flat"}
    finally:
        remove_tree(os.fsencode(work))  # pytest's own clean-up would recurse too deeply.


def test_an_interrupted_change_of_charset_is_finished_without_options(memory, version, work):
    manifest = version({".mt-attrs": TEXT, "a.txt": "я", "b.txt": "я"})
    check_out(memory, work, manifest, attrs.evolve(UNIX, charset="KOI8-R"))
    interrupted(memory, work, manifest, attrs.evolve(UNIX, charset="CP1251"))
    assert {read_tree(work)[name] for name in ("a.txt", "b.txt")} == {b"\xd1", b"\xff"}
    assert codes(Worktree(work).scan().problems) == ["unfinished-checkout"]
    assert check_out(memory, work, manifest, None).problems == ()
    assert [read_tree(work)[name] for name in ("a.txt", "b.txt")] == [b"\xff"] * 2


@pytest.mark.parametrize("files", [{"a": "2", "b": "2"}, {"a": "2", "new": "2"}])
def test_an_interrupted_checkout_can_be_taken_back(memory, version, work, files):
    old = version({"a": "1", "b": "1"})
    check_out(memory, work, old)
    interrupted(memory, work, version(files))
    check_out(memory, work, old)
    assert read_tree(work) == {"a": b"1", "b": b"1"}


def test_a_base_from_another_store_is_judged_under_its_own_attributes(memory, version, work):
    rules = TEXT + 'charset "latin1"\n'
    commit_tree(MemoryStore(), work, {".mt-attrs": rules, "a.txt": b"\xe9"}, remember=True)
    manifest = version({"a.txt": "é"})
    os.rename(work / ".mt-attrs", work / "aside")
    assert "missing-content" in codes(refusal(check_out, memory, work, manifest))
    os.rename(work / "aside", work / ".mt-attrs")
    check_out(memory, work, manifest)
    assert read_tree(work) == {"a.txt": "é".encode()}


def test_uncommitted_work_cannot_become_the_base(memory, work):
    manifest = Worktree(write_tree(work, {"a": "precious"}), UNIX).scan().manifest
    assert codes(refusal(check_out, memory, work, manifest)) == ["missing-content"]


def test_untracked_files_that_change_the_next_commit_draw_warnings(memory, version, work):
    manifest = version({"a": "1"})
    check_out(memory, work, manifest)
    write_tree(work, {".mt-attrs": TEXT, "mine.txt": "é"})
    plan = check_out(memory, work, manifest, attrs.evolve(UNIX, charset="CP1252"))
    assert sorted(codes(plan.problems)) == ["charset-changed", "stray-attributes"]


def test_a_remembered_exclusion_does_not_drop_tracked_files_silently(memory, version, work):
    check_out(memory, work, version({"a.log": "1", "b.log": "2"}), exclude=["*.log"])
    warnings = []
    Worktree(work).commit(memory, warnings.append)
    assert [(each.code, each.paths) for each in warnings] == [("tracked-but-excluded", ("a.log",))]


def test_a_classic_manifest_keeps_what_the_base_knows(memory, work):
    given = {"a": {"charconv": "true", "charset": "latin1"}}
    files = {"a": b"\xe9"} | (
        {} if os.name == "nt" else {"link": Link("a"), "run": Executable(b"")}
    )
    manifest = commit_tree(memory, work, files, attributes=given, remember=True)
    assert check_out(memory, work, Manifest.parse(manifest.dump())).writes == ()
    assert Worktree(work).base == manifest


def test_attributes_passed_to_a_checkout_rewrite_files_and_are_remembered(memory, version, work):
    manifest = version({"é": "a"})
    check_out(memory, work, manifest)
    check_out(memory, work, manifest, attributes={"e\u0301": {"text": "true", "charset": "UTF-16"}})
    assert read_tree(work) == {"é": b"\xff\xfea\0"}
    assert Worktree(work).scan().manifest.id == manifest.id


def test_a_plan_does_not_outlive_another_checkout(memory, version, work):
    first = version({"a": "1"})
    check_out(memory, work, first)
    stale = Worktree(work).plan_checkout(first, memory)
    check_out(memory, work, version({"a": "2"}))
    assert codes(refusal(stale.apply)) == ["file-changed"]


def test_force_restores_the_exact_line_ends(memory, work):
    manifest = commit_tree(memory, work, {".mt-attrs": TEXT, "a.txt": "1\r\n"}, remember=True)
    assert check_out(memory, work, manifest).writes == ()
    check_out(memory, work, manifest, force=True)
    assert read_tree(work)["a.txt"] == b"1\n"


@posix_only
def test_many_files_at_once_keep_their_permissions_and_show_their_damage(memory, version, work):
    names = [str(n) for n in range(10)]
    check_out(memory, work, version(dict.fromkeys(names, "old")))
    os.chmod(work / "0", 0o666)
    os.chmod(work / "1", 0o400)
    new = version({name: name for name in names} | {"run": Executable(b"#!")})
    memory.contents[sha1(b"2")] = b"damaged"
    assert codes(refusal(check_out, memory, work, new)) == ["damaged-content"]
    memory.put([b"2"])
    check_out(memory, work, new)
    assert [os.stat(work / name).st_mode & 0o777 for name in "01"] == [0o666, 0o400]
    assert Worktree(work).scan().manifest == new
