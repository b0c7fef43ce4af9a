import concurrent.futures
import contextlib
import multiprocessing
import threading

import pytest

from i18npath import Worktree
from i18npath.worktree._scan import _lookahead
from tests.trees import UNIX, MemoryStore, check_out, codes, read_tree, refusal, write_tree


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Enough files for many batches, two that outgrow a batch, and a few with warnings."""
    files = {f"d{n % 7}/é{n}.txt": f"{n}\r\n" + "mixed\n" * (n % 900 == 0) for n in range(2800)}
    files |= {f"d0/large{n}.txt": f"{n} of a large file\r\n" * 1_000_000 for n in range(2)}
    return write_tree(
        tmp_path_factory.mktemp("many"), files | {".gitattributes": "*.txt eol=crlf\n"}
    )


@contextlib.contextmanager
def dask():
    distributed = pytest.importorskip("distributed", reason="distributed is not installed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client.get_executor(pure=False)


EXECUTORS = {
    "threads": lambda: concurrent.futures.ThreadPoolExecutor(3),
    "processes": lambda: concurrent.futures.ProcessPoolExecutor(
        2, multiprocessing.get_context("spawn")
    ),
    "dask": dask,
}


class Counting:
    def __init__(self, executor):
        self.executor, self.batches = executor, 0

    def submit(self, *arguments):
        self.batches += 1
        return self.executor.submit(*arguments)


class OneThreadStore(MemoryStore):
    def __getattribute__(self, name):
        assert threading.current_thread() is super().__getattribute__("thread")
        return super().__getattribute__(name)


@pytest.mark.parametrize("kind", EXECUTORS)
def test_results_are_identical_on_every_executor(root, tmp_path, kind, monkeypatch):
    monkeypatch.setattr(_lookahead, "_BATCH_DIRECTORIES", 1)
    expected = Worktree(root, UNIX).scan()
    assert codes(expected.problems) == ["mixed-line-ends"] * 4
    store = OneThreadStore()
    store.thread = threading.current_thread()
    with EXECUTORS[kind]() as executor:
        counting = Counting(executor)
        tree = Worktree(root, UNIX, executor=counting)
        assert tree.scan() == expected
        assert 5 <= counting.batches <= 20
        assert [tree.scan(cache=tmp_path / "cache") for _scan in range(2)] == [expected] * 2
        tree.commit(store)
        check_out(store, tmp_path / "parallel", expected.manifest, executor=executor)
    check_out(store, tmp_path / "serial", expected.manifest)
    assert read_tree(tmp_path / "parallel") == read_tree(tmp_path / "serial")


def test_a_small_tree_needs_no_executor(tmp_path):
    counting = Counting(None)
    assert Worktree(write_tree(tmp_path, {"a": "1"}), UNIX, executor=counting).scan().ok
    assert counting.batches == 0


def test_progress_adds_up_to_the_trees_size(root):
    sizes = []
    Worktree(root, UNIX, progress=sizes.append).scan()
    assert sum(sizes) == sum(map(len, read_tree(root).values()))


def test_a_dead_worker_is_a_clear_error(root):
    class Broken:
        def submit(self, *_arguments):
            raise concurrent.futures.BrokenExecutor

    assert codes(refusal(Worktree(root, UNIX, executor=Broken()).scan)) == ["worker-died"]
