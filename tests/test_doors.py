"""A lazy door reads its own imports, and must find what the type checker does."""

import ast
import compileall
import importlib
import shutil
import sys
from pathlib import Path

import pytest

from tests.programs import run

PACKAGE = Path(__file__).parent.parent / "i18npath"
LAZY = [door for door in sorted(PACKAGE.rglob("__init__.py")) if b"lazily(" in door.read_bytes()]


@pytest.mark.parametrize("door", LAZY, ids=lambda door: door.parent.name)
def test_a_lazy_door_gives_what_the_type_checker_sees(door):
    package = importlib.import_module(".".join(door.parent.relative_to(PACKAGE.parent).parts))
    [choice] = [node for node in ast.parse(door.read_bytes()).body if isinstance(node, ast.If)]
    for statement in choice.body:
        home = importlib.import_module(statement.module)
        for alias in statement.names:
            assert getattr(package, alias.name) is getattr(home, alias.name)


def test_the_doors_open_without_their_source_as_in_a_frozen_program(tmp_path):
    package = tmp_path / "i18npath"
    shutil.copytree(PACKAGE, package)
    for door in LAZY:
        copy = package / door.relative_to(PACKAGE)
        assert compileall.compile_file(copy, legacy=True, quiet=1)
        copy.unlink()
    code = "import i18npath; from i18npath import *; print(i18npath.__file__, Worktree.__name__)"
    said = run(sys.executable, "-c", code, cwd=tmp_path).stdout.decode()
    assert said.strip() == f"{package / '__init__.pyc'} Worktree"


def test_a_plain_scan_loads_neither_the_detector_nor_a_store(tmp_path):
    (tmp_path / "a").write_bytes(b"caf\xe9")
    code = "import sys, i18npath.cli; i18npath.cli.main(sys.argv[1:]); print(*sys.modules)"
    loaded = run(sys.executable, "-c", code, "manifest", tmp_path).stdout.decode().split()
    assert "i18npath.worktree" in loaded
    assert {"chardet", "sqlite3", "tarfile", "i18npath._evidence._detection"}.isdisjoint(loaded)
