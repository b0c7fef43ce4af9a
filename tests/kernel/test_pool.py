"""Nothing in a scanned tree or the current directory is ever imported."""

import multiprocessing
import os
import sys

import pytest

import i18npath
from i18npath._kernel import pool
from tests.programs import run
from tests.trees import sha1, write_tree

HOME = os.path.dirname(i18npath.__path__[0])
# Python's own `-m` has imported these by the time that any of our code runs.
LOADED_BY_RUNPY = "collections contextlib functools importlib keyword operator reprlib runpy types"
TRAPS = set(sys.stdlib_module_names) - {*LOADED_BY_RUNPY.split(), "warnings"} | {"attr", "attrs"}
# Text in UTF-16 is converted in Python, so that much of it goes to other processes.
TEXT = "é" * 50_000


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    home = tmp_path_factory.mktemp("traps")
    trap = f"open({str(home / 'imported')!r}, 'a').write(__name__ + ' ')\n"
    files = {f"{name}.py": trap for name in TRAPS}
    files |= {f"{n}.txt": TEXT.encode("utf-16-le") for n in range(120)}
    return write_tree(
        home / "tree", files | {".mt-attrs": 'glob "*.txt"\ntext "true"\ncharset "UTF-16LE"\n'}
    )


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_python_m_and_its_workers_import_nothing_from_the_tree(tree, tmp_path, method):
    site = f"""
import atexit, multiprocessing, sys
multiprocessing.set_start_method({method!r}, force=True)
has_gil = getattr(sys, "_is_gil_enabled", lambda: True)
has_pool = lambda: "concurrent.futures.process" in sys.modules
atexit.register(lambda: print(f"pool={{has_pool()}} gil={{has_gil()}}", file=sys.stderr))
"""
    paths = [str(write_tree(tmp_path, {"sitecustomize.py": site})), HOME]
    command = (sys.executable, "-m", "i18npath", "manifest", "--jobs", "2")
    done = run(*command, cwd=tree, env={"PYTHONPATH": os.pathsep.join(paths)})
    assert not (tree.parent / "imported").exists()
    assert f"{sha1(TEXT.encode())}  7.txt\n".encode() in done.stdout
    # Without a GIL, threads do all the work.
    assert (b"pool=True" in done.stderr) == (b"gil=False" not in done.stderr)


@pytest.mark.parametrize("flags", [[], ["-E"], ["-I"]], ids=str)
def test_a_spawned_worker_of_a_script_imports_nothing_from_the_tree(tree, tmp_path, flags):
    script = f"""
import multiprocessing, sys
sys.path.append({HOME!r})
from i18npath._kernel import pool
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    with pool(2) as executor:
        print(executor.submit(abs, -7).result())
"""
    write_tree(tmp_path, {"script.py": script})
    assert run(sys.executable, *flags, tmp_path / "script.py", cwd=tree).stdout.strip() == b"7"
    assert not (tree.parent / "imported").exists()


def test_the_pool_leaves_the_environment_as_it_was():
    before = dict(os.environ), sys.path[:]
    with pool(2) as executor:
        assert executor.submit(abs, -7).result() == 7
        assert (dict(os.environ), sys.path) == before
