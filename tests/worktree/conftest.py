import sys

import pytest

from tests.programs import run
from tests.trees import MemoryStore


@pytest.fixture
def memory():
    return MemoryStore()


@pytest.fixture
def work(tmp_path):
    return tmp_path / "work"


@pytest.fixture
def small_disk(tmp_path):
    root = tmp_path / "disk"
    root.mkdir()
    if (
        sys.platform != "linux"
        or run("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", root, check=False).returncode
    ):
        pytest.skip("cannot mount a tmpfs: it takes root on Linux")
    yield root
    run("umount", root)
