"""A scan tells of its progress within a large file, and stops there when told to."""

import contextlib
import threading
from concurrent.futures import ProcessPoolExecutor

import pytest

from i18npath import InputError, OperationError
from i18npath._kernel import _reading, pool
from i18npath.pipeline import CHUNK_SIZE, Settings
from i18npath.worktree._scan import _declined
from i18npath.worktree._worktree import resolved_worktree
from tests.trees import UNIX, write_tree

SIZE = 12 * CHUNK_SIZE
EXECUTORS = {
    "none": contextlib.nullcontext,
    "ours": lambda: pool(2),
    "a host's processes": lambda: ProcessPoolExecutor(1),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    # Under text=auto a file is read twice.
    files = dict.fromkeys(("a", "d/b"), b"1\r\n" * (SIZE // 3))
    return write_tree(tmp_path_factory.mktemp("large"), files | {".gitattributes": "* text=auto"})


@pytest.fixture(params=EXECUTORS)
def scan(request, root, monkeypatch):
    monkeypatch.setattr(_declined, "_HUGE", SIZE)
    with EXECUTORS[request.param]() as executor:
        options = {"root": root, "settings": Settings(UNIX), "executor": executor}
        yield lambda listener: resolved_worktree(**options, on_progress=listener).scan()


def test_each_chunk_is_counted_once_in_the_callers_thread(scan):
    steps = []
    assert scan(lambda step: steps.append((step, threading.current_thread()))).ok
    assert {thread for _step, thread in steps} == {threading.current_thread()}
    assert [step.size for step, _thread in steps if step.path == "d/b"][-12:] == [CHUNK_SIZE] * 12
    last = steps[-1][0]
    assert last.phase == "scan"
    assert last.done == last.total == 2 * SIZE + len("* text=auto")


@pytest.mark.parametrize("cause", [OSError(), InputError(), KeyboardInterrupt()], ids=repr)
def test_the_listeners_exception_ends_the_reading_of_an_endless_file(scan, monkeypatch, cause):
    def endless(chunks):
        while True:
            yield from real(chunks)

    def listener(step):
        if step.size == CHUNK_SIZE:
            raise cause

    real = _reading._FromStart.__iter__
    monkeypatch.setattr(_reading._FromStart, "__iter__", endless)
    with pytest.raises((type(cause), OperationError)) as raised:
        scan(listener)
    assert cause in (raised.value, raised.value.__cause__)
