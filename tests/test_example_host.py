"""`examples/host.py` works as a version-control tool, on public names alone."""

import ast
import hashlib
import importlib
import runpy
import sys
from pathlib import Path

import pytest

from tests.programs import run
from tests.trees import read_tree, write_tree

EXAMPLE = Path(__file__).parent.parent / "examples/host.py"
RULES = 'glob "*.txt"\ntext "true"\ncharset "CP932"\nlineend "CRLF"\n'


@pytest.fixture
def tv(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main = runpy.run_path(str(EXAMPLE))["main"]

    def call(*arguments, status=0):
        assert main(list(arguments)) == status, capsys.readouterr().err
        return capsys.readouterr().out.splitlines()

    call("init")
    return call


def test_status_partial_commit_revert_and_switch(tv, tmp_path):
    write_tree(tmp_path, {".mt-attrs": RULES, "a.txt": b"\x83\x5c\r\n", "b": "1", "kept.o": "1"})
    assert tv("status") == ["A .mt-attrs", "A a.txt", "A b", "A kept.o"]
    [first] = tv("commit", "first")
    stored = tmp_path / ".tv/objects" / hashlib.sha256("ソ\n".encode()).hexdigest()
    assert stored.read_bytes() == "ソ\n".encode()

    write_tree(tmp_path, {"a.txt": b"\x83", "b": "2", ".gitignore": "*.o\n", "new.o": ""})
    assert tv("status") == ["A .gitignore", "M b", "! a.txt"]
    tv("commit", "all", status=1)
    [second] = tv("commit", "second", "b")
    assert tv("log") == [f"{second} second", f"{first} first"]

    write_tree(tmp_path, {"b": "edit"})
    tv("revert", "a.txt")
    assert tv("status") == ["A .gitignore", "M b"]
    tv("switch", first, status=1)
    tv("revert", "b")
    tv("switch", first)
    files = read_tree(tmp_path)
    assert (files["a.txt"], files["b"]) == (b"\x83\x5c\r\n", b"1")
    assert not (tmp_path / ".i18npath").exists()


def test_it_imports_only_public_names():
    imports = [
        n for n in ast.walk(ast.parse(EXAMPLE.read_bytes())) if isinstance(n, ast.ImportFrom)
    ]
    ours = [node for node in imports if node.module.startswith("i18npath")]
    assert ours
    for node in ours:
        assert {name.name for name in node.names} <= {*importlib.import_module(node.module).__all__}


def test_it_runs_as_a_program(tmp_path):
    run(sys.executable, EXAMPLE, "init", cwd=tmp_path)
    assert (tmp_path / ".tv/HEAD").exists()
