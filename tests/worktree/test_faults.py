"""A kill, a full disk, a denied permission and a failed write at every step of the work."""

import contextlib
import errno
import itertools
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from i18npath import I18nPathError, SQLiteStore, Worktree
from i18npath._disk import _atomic
from i18npath.store import Upkeep
from i18npath.worktree._checkout import _staging
from i18npath.worktree._state import _probe, _workspace
from tests.programs import i18npath, run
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
from tests.worktree.checkouts import TEXT

OLD = {".mt-attrs": TEXT.encode(), "a.txt": "é\n".encode(), "gone/file": b"1", "to-dir": b"1"}
OLD |= {"to-file/inner": b"1", "run": b"1", "same": b"1"}
NEW = {".mt-attrs": f'{TEXT}charset "latin1"\n'.encode(), "a.txt": b"\xe9\n", "to-dir/inner": b"2"}
NEW |= {"to-file": b"2", "run": b"1", "same": b"1", "new/large": b"2" * 600_000}
if os.name != "nt":
    NEW |= {"link": Link("same"), "run": Executable(b"1")}
VERSION_1 = Path(__file__).parents[1] / "fixtures/store-1.db"
CALLS = "open write mkdir replace rename unlink rmdir chmod symlink fsync utime".split()
READS = "read fstat lstat scandir listdir readlink".split()
FAULTS = {
    errno.ENOSPC: "SQLITE_FULL",
    errno.EACCES: "SQLITE_READONLY",
    errno.EIO: "SQLITE_IOERR_WRITE",
}


class Injector:
    """Counts the calls that touch the disk, SQLite's included, and strikes at one of them.

    Only an I/O error strikes reads too.
    """

    def __init__(self, patch, step, fault):
        self.left, self.fault, self.struck = step, fault, False
        for name in CALLS + (READS if fault == errno.EIO else []):
            patch.setattr(os, name, self.guard(getattr(os, name)))
        for module in (_atomic, _probe, _staging, _workspace):
            patch.setattr(module, "open", self.guard(open), raising=False)
        injector, connect = self, sqlite3.connect

        class Connection(sqlite3.Connection):
            def execute(self, statement, *values):
                return super().execute(self.checked(statement), *values)

            def executemany(self, statement, rows):
                return super().executemany(self.checked(statement), rows)

            def checked(self, statement):
                spared = "ROLLBACK" if fault == errno.EIO else ("ROLLBACK", "SELECT")
                if not statement.startswith(spared) and injector.is_due():
                    failure = sqlite3.OperationalError("injected")
                    failure.sqlite_errorname = FAULTS[fault]
                    raise failure
                return statement

        patch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Connection))

    def guard(self, real):
        def call(*arguments, **options):
            if self.is_due():
                raise OSError(self.fault, os.strerror(self.fault))
            return real(*arguments, **options)

        return call

    def is_due(self):
        self.left -= 1
        if self.left != -1:
            return False
        self.struck = True
        if self.fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        return True


def strike(action, step, fault):
    """Run `action` with a fault at one step; say whether it got that far."""
    if fault != "kill":
        with pytest.MonkeyPatch.context() as patch, contextlib.suppress(I18nPathError):
            injector = Injector(patch, step, fault)
            action()
        return injector.struck
    if not (child := os.fork()):
        try:
            Injector(pytest.MonkeyPatch(), step, fault)
            action()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


every_fault = pytest.mark.parametrize("fault", [*FAULTS, pytest.param("kill", marks=posix_only)])
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")


def commit_to(path, tree):
    with SQLiteStore(path) as store:
        return tree.commit(store)


def assert_intact(path, *snapshots):
    with SQLiteStore(path, create=False) as store:
        assert store._database.run("PRAGMA integrity_check") == [("ok",)]
        listed = [snapshot.snapshot_id for snapshot in store.snapshots()]
        assert set(snapshots) <= set(listed)
        assert Upkeep(store).verify().problems == ()
        for id in (id for each in listed for id in store.manifest(each).files.values()):
            with store.open(id) as file:
                assert sha1(file.read()) == id


@every_fault
def test_a_checkout_survives_a_fault_at_every_step(tmp_path, store, fault):
    old, new = (
        commit_tree(store, tmp_path / n, files) for n, files in (("old", OLD), ("new", NEW))
    )

    def update(root):
        with SQLiteStore(store.path) as own:
            check_out(own, root, new)

    for step in itertools.count():
        root = tmp_path / str(step)
        check_out(store, root, old)
        if not strike(lambda root=root: update(root), step, fault):
            break
        state = read_tree(root)
        for path, content in state.items():
            assert content is None or content in (OLD.get(path), NEW.get(path)), (step, path)
        assert state.keys() >= OLD.keys() & NEW.keys()
        if state not in (OLD, NEW):
            assert codes(refusal(Worktree(root).commit, store)) == ["unfinished-checkout"]
        update(root)
        assert read_tree(root) == NEW, step
        assert Worktree(root).scan().manifest == Worktree(root).base == new
        shutil.rmtree(root)
    assert step > 40


@every_fault
def test_a_first_checkout_survives_a_fault_and_leaves_nothing_beside_the_tree(tmp_path, fault):
    store = MemoryStore()
    new = commit_tree(store, tmp_path / "new", NEW)
    for step in itertools.count():
        root = write_tree(tmp_path / str(step), {}) / "work"
        if not strike(lambda root=root: check_out(store, root, new), step, fault):
            break
        check_out(store, root, new)
        assert (os.listdir(root.parent), read_tree(root)) == (["work"], NEW), step
        assert Worktree(root).scan().manifest == new
        shutil.rmtree(root)
    assert step > 40


@every_fault
def test_a_forced_checkout_survives_a_fault_at_every_step(tmp_path, fault):
    store, edits = MemoryStore(), {"a.txt": b"edit", "same": b"edit", "new": b"in the way"}
    old, new = (commit_tree(store, tmp_path / n, f) for n, f in (("old", OLD), ("new", NEW)))
    for step in itertools.count():
        root = tmp_path / str(step)
        check_out(store, root, old)
        write_tree(root, edits)
        if not strike(lambda root=root: check_out(store, root, new, force=True), step, fault):
            break
        for path, content in read_tree(root).items():
            assert content in (None, (OLD | edits).get(path), NEW.get(path)), (step, path)
        check_out(store, root, new, force=True)
        assert read_tree(root) == NEW, step
        shutil.rmtree(root)
    assert step > 40


@every_fault
def test_a_commit_survives_a_fault_at_every_step(tmp_path, store, fault):
    first = commit_tree(store, tmp_path / "old", OLD).snapshot_id
    expected = Worktree(write_tree(tmp_path / "new", NEW), UNIX).scan().manifest.snapshot_id

    def commit(path):
        return commit_to(path, Worktree(tmp_path / "new", UNIX, remember=True))

    for step in itertools.count():
        path = shutil.copy(store.path, tmp_path / f"{step}.db")
        shutil.rmtree(tmp_path / "new/.i18npath", ignore_errors=True)
        if not strike(lambda path=path: commit(path), step, fault):
            break
        assert_intact(path, first)
        assert read_tree(tmp_path / "new") == NEW
        assert commit(path) == expected
        assert_intact(path, first, expected)
    assert step > 40


@every_fault
def test_a_first_commit_survives_a_fault_at_every_step(tmp_path, fault):
    tree = Worktree(write_tree(tmp_path / "tree", {"a": "1", "d/b": "1"}), UNIX)
    expected = tree.scan().manifest.snapshot_id
    for step in itertools.count():
        SQLiteStore(path := tmp_path / f"{step}.db").close()
        if not strike(lambda path=path: commit_to(path, tree), step, fault):
            break
        assert commit_to(path, tree) == expected
        assert_intact(path, expected)
    assert step > 20


@every_fault
def test_a_store_survives_a_fault_while_it_is_made(tmp_path, fault):
    for step in itertools.count():
        path = tmp_path / f"{step}.db"
        if not strike(lambda path=path: SQLiteStore(path).close(), step, fault):
            break
        with SQLiteStore(path) as store:
            assert store.put([b"1"]) == sha1(b"1")
    assert step > 5


@pytest.mark.parametrize("fault", [errno.ENOSPC, pytest.param("kill", marks=posix_only)])
def test_a_migration_and_a_collection_survive_a_fault_at_every_step(tmp_path, fault):
    tree = Worktree(write_tree(tmp_path / "tree", {"a": "1"}), UNIX)

    def upkeep(path):
        with SQLiteStore(path) as store:
            Upkeep(store).forget(tree.commit(store))
            Upkeep(store).collect()

    with SQLiteStore(shutil.copy(VERSION_1, tmp_path)) as store:
        [first] = store.snapshots()
    for step in itertools.count():
        path = shutil.copy(VERSION_1, tmp_path / f"{step}.db")
        if not strike(lambda path=path: upkeep(path), step, fault):
            break
        assert_intact(path, first.snapshot_id)
    assert step > 40


def test_a_really_full_disk_loses_nothing(tmp_path, small_disk):
    store, work = small_disk / "store.db", small_disk / "work"
    large = {"a": b"2", "large": os.urandom(2 << 20)}
    first = (
        i18npath("commit", write_tree(tmp_path / "a", {"a": "1"}), "--store", store)
        .stdout.decode()
        .strip()
    )
    i18npath("checkout", first, work, "--store", store)
    second = i18npath("commit", write_tree(tmp_path / "b", large)).stdout.strip()
    commands = (
        ["commit", tmp_path / "b", "--store", store],
        ["checkout", second, work, "--store", tmp_path / "b/.i18npath/store.db"],
    )
    for command in commands:
        done = i18npath(*command, check=False)
        assert (done.returncode, b"free some disk space" in done.stderr) == (2, True)
    assert_intact(store, first)
    assert read_tree(work) == {"a": b"1"}
    run("mount", "-o", "remount,size=16m", small_disk)
    for command in commands:
        i18npath(*command)
    assert read_tree(work) == large


def start(*arguments, **options):
    command = [sys.executable, "-m", "i18npath", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, "the command ended before it could be interrupted"
        time.sleep(0.001)


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_signal_in_mid_work_leaves_no_worker_no_traceback_and_no_damage(tmp_path, name, status):
    files = {f"d{n % 50}/{n}": random.Random(n).randbytes(6000) for n in range(4000)}
    root, store, work = write_tree(tmp_path / "a", files), tmp_path / "s.db", tmp_path / "work"
    id = Worktree(root, UNIX).scan().manifest.snapshot_id
    commands = {
        ("commit", root): lambda: store.exists() and store.stat().st_size > 1 << 20,
        ("checkout", id, work): (work / ".i18npath/tmp/d0/0").exists,
    }
    for command, is_under_way in commands.items():
        arguments = (*command, "--store", store, "--jobs", "2")
        process = start(*arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        wait_for(is_under_way, process)
        process.send_signal(getattr(signal, name))
        # The pipes close only when the workers have gone too.
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", status)
        assert_intact(store)
        i18npath(*arguments)
    assert read_tree(work) == files


def test_commits_at_the_same_time_all_succeed(tmp_path):
    roots = [
        write_tree(tmp_path / str(n), {f"{k}": f"{n} {k}" * 5000 for k in range(50)})
        for n in range(4)
    ]
    processes = [start("commit", root, "--store", tmp_path / "s.db") for root in roots + roots[:2]]
    results = [process.communicate() for process in processes]
    said = [line for _output, errors in results for line in errors.splitlines()]
    assert [line for line in said if not line.startswith(b"waiting for ")] == []
    assert [process.returncode for process in processes] == [0] * 6
    assert_intact(tmp_path / "s.db", *(output.decode().strip() for output, _errors in results))


def test_a_full_disk_stops_a_checkout_of_many_small_files(memory, tmp_path, small_disk):
    files = {str(n): b"%d" % n * 50_000 for n in range(20)}
    manifest = commit_tree(memory, tmp_path / "tree", files)
    [problem] = refusal(check_out, memory, small_disk / "work", manifest)
    assert "free some disk space" in problem.hint
    assert read_tree(small_disk) == {}
