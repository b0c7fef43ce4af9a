"""What a version-control tool needs beyond whole commits and checkouts."""

import hashlib
import threading

import attrs
import pytest

from i18npath import Manifest, Worktree
from i18npath.attributes import Glob
from i18npath.worktree import commit_contents, workspace
from i18npath.worktree._directory import Directory
from tests.trees import (
    UNIX,
    MemoryStore,
    check_out,
    codes,
    commit_tree,
    read_tree,
    refusal,
    sha1,
    write_tree,
)
from tests.worktree.checkouts import TEXT, places


def test_a_host_directory_is_never_scanned_and_may_hold_the_cache(memory, work):
    write_tree(work, {"a": "1", ".tv/HEAD": "x", "sub/.tv/HEAD": "x"})
    tree = Worktree(work, UNIX, bookkeeping=[".tv"], remember=True)
    tree.commit(memory, cache=work / ".tv/cache")
    assert list(tree.base.files) == list(Worktree(work).scan().manifest.files) == ["a"]


@pytest.mark.parametrize("name", [".tv", ".TV", ".tv.", ".t\u200cv", "TV~1", "sub/.tv"])
def test_a_host_directory_is_never_written_in_any_spelling(memory, work, name):
    manifest = Manifest({f"{name}/HEAD": memory.put([b"theirs"])})
    write_tree(work, {".tv/HEAD": "ours"})
    problems = refusal(check_out, memory, work, manifest, force=True, bookkeeping=[".tv"])
    assert "bookkeeping-name" in codes(problems)
    assert read_tree(work) == {".tv/HEAD": b"ours"}


@pytest.mark.parametrize("name", [".tv", ".git"])
def test_a_host_directory_is_not_deleted_because_a_base_has_it(memory, work, name):
    base = Manifest({f"{name}/HEAD": memory.put([b"ours"])})
    tree = Worktree(write_tree(work, {f"{name}/HEAD": "ours"}), UNIX, bookkeeping=[".tv"])
    tree.plan_checkout(Manifest(), memory, base=base, force=True).apply()
    assert read_tree(work) == {f"{name}/HEAD": b"ours"}


def test_a_host_directory_that_is_only_excluded_is_not_overwritten_either(memory, work):
    manifest = Manifest({".tv/HEAD": memory.put([b"theirs"])})
    write_tree(work, {".tv/HEAD": "ours"})
    problems = refusal(check_out, memory, work, manifest, force=True, exclude=["/.tv/"])
    assert places(problems) == [("excluded-directory", ".tv")]
    assert read_tree(work) == {".tv/HEAD": b"ours"}


def test_ignore_rules_can_spare_tracked_files(memory, work):
    commit_tree(memory, work, {"build/keep": "1", "a.o": "1", "gone.o": "1"}, remember=True)
    write_tree(work, {".gitignore": "build/\n*.o\n", "build/new": "", "b.o": ""})
    (work / "gone.o").unlink()
    Worktree(work, gitignore=True, spare_tracked=True).commit(memory, strict=True)
    assert set(Worktree(work).scan().manifest.files) == {".gitignore", "a.o", "build/keep"}
    assert set(Worktree(work, spare_tracked=False).scan().manifest.files) == {".gitignore"}


def test_status_lists_the_other_changes_while_a_file_has_an_error(memory, work):
    files = {".mt-attrs": TEXT + 'charset "CP932"\n', "d/bad.txt": "1", "edit": "1", "gone": "3"}
    base = commit_tree(memory, work, files)
    write_tree(work, {"d/bad.txt": b"\x83", "new.txt": b"\x83", "edit": "2", "new": "2"})
    (work / "gone").unlink()
    status = Worktree(work, UNIX).status(base=base)
    assert attrs.astuple(status.changes) == (("new",), ("gone",), ("edit",), ())
    assert status.undecided == ("d/bad.txt", "new.txt")
    assert codes(status.problems) == ["undecodable-content"] * 2


def test_globs_that_are_passed_in_apply_in_both_directions(memory, work, tmp_path):
    given = {Glob("*.txt"): {"text": "true", "lineend": "CRLF"}}
    manifest = commit_tree(memory, tmp_path / "a", {"d/a.txt": "1\r\n"}, attributes=given)
    assert manifest.files == {"d/a.txt": sha1(b"1\n")}
    check_out(memory, work, Manifest(manifest.files), attributes=given)
    assert read_tree(work) == {"d/a.txt": b"1\r\n"}


def test_progress_names_its_phase_total_and_path_and_arrives_within_a_large_file(
    store, work, tmp_path
):
    steps, sizes = [], []
    files = {"small": b"1" * 10, "large": b"2" * 1_000_000}
    write_tree(tmp_path / "a", files)
    id = Worktree(tmp_path / "a", UNIX, on_progress=steps.append, progress=sizes.append).commit(
        store
    )
    assert sum(sizes) == 2 * 1_000_010
    check_out(store, work, store.manifest(id), on_progress=steps.append)
    for phase in ("scan", "store", "write"):
        own = [step for step in steps if step.phase == phase]
        assert (own[-1].done, own[-1].total, own[-1].path) == (1_000_010, 1_000_010, "large")
        assert phase == "scan" or any(10 < step.done < 1_000_000 for step in own)


@pytest.mark.parametrize("phase", ["scan", "store", "write"])
def test_an_exception_from_the_callback_cancels_and_changes_nothing(store, work, tmp_path, phase):
    def cancel(step):
        if step.phase == phase and step.done > 10:
            raise KeyboardInterrupt

    files = {"small": b"1", "large": b"2" * 1_000_000}
    with pytest.raises(KeyboardInterrupt):
        check_out(
            store,
            work,
            commit_tree(store, tmp_path / "a", files, on_progress=cancel),
            on_progress=cancel,
        )
    assert (store.has(sha1(b"1")), work.exists()) == (phase == "write", False)


def test_a_wait_for_the_trees_lock_is_reported(memory, work):
    write_tree(work, {"a": "1"})
    heard, waiting = [], threading.Event()
    tree = Worktree(
        work, UNIX, remember=True, on_progress=lambda s: (heard.append(s), waiting.set())
    )
    with workspace(Directory(work)):
        (thread := threading.Thread(target=tree.commit, args=[memory])).start()
        assert waiting.wait(60)
    thread.join()
    assert heard[0][:2] == ("wait", str(work))
    assert list(tree.base.files) == ["a"]


class Counting(MemoryStore):
    calls = 0

    def has(self, id):
        self.calls += 1
        return super().has(id)


class Batching(Counting):
    def has_many(self, ids):
        self.calls += 1
        return self.contents.keys() & ids


def test_a_commit_with_a_base_asks_only_about_what_changed(work):
    store = Counting()
    base = commit_tree(store, work, {str(n): str(n) for n in range(300)})
    store.calls = 0
    Worktree(write_tree(work, {"7": "changed"}), UNIX).commit(store, base=base)
    assert store.calls == 4  # The base, the file, and the two new manifests.


def test_a_store_that_answers_in_batches_is_asked_in_batches(work):
    store = Batching()
    commit_tree(store, work, {str(n): str(n) for n in range(300)})
    assert (store.calls, len(store.contents)) == (2, 302)


def test_a_base_that_the_store_lacks_vouches_for_nothing(memory, work):
    tree = Worktree(write_tree(work, {"a": "1"}), UNIX)
    tree.commit(memory, base=tree.scan().manifest)
    assert memory.has(sha1(b"1"))


@pytest.mark.parametrize("size", [1, 600_000])
@pytest.mark.parametrize("answer", [lambda data: None, lambda data: hashlib.md5(data).hexdigest()])
def test_a_put_that_returns_another_id_fails_the_commit(memory, work, answer, size):
    memory.put = lambda chunks: answer(b"".join(chunks))
    assert codes(refusal(commit_tree, memory, work, {"a": bytes(size)})) == ["wrong-id"]


@pytest.mark.parametrize("size", [1, 600_000])
def test_a_source_that_was_scanned_elsewhere_gets_the_same_checks(store, size):
    data = bytes(size)
    manifest, warnings = Manifest({"aux.c": sha1(data), "copy": sha1(data)}), []
    wrong = [(sha1(data), iter([data, b"!"]))]
    assert codes(refusal(commit_contents, store, manifest, wrong)) == ["file-changed"]
    assert codes(refusal(commit_contents, store, manifest, [])) == ["missing-content"] * 2
    own = Manifest({".git/config": sha1(data)})
    assert codes(refusal(commit_contents, store, own, [])) == ["bookkeeping-name"]
    assert store.snapshots() == []
    right = [(sha1(data), iter([data])) for _path in manifest.files]
    assert commit_contents(store, manifest, right, report=warnings.append) == manifest.snapshot_id
    assert [problem.paths for problem in warnings] == [("aux.c",)]
