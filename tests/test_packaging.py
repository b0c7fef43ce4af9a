"""Both ways of installing work from outside the checkout, with no compiler, and bring the data."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.programs import needs, run
from tests.trees import posix_only, write_tree

ROOT = Path(__file__).parent.parent
pytestmark = [needs("git"), posix_only]
NO_COMPILER = {"CC": "/bin/false", "CXX": "/bin/false"}
RULES = 'glob "*.txt"\ntext "true"\ncharset "IBM1047"\n'


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_brings_everything(tmp_path, way):
    source, venv = tmp_path / "source", tmp_path / "venv"
    built = shutil.ignore_patterns("*.mo", "*.so", "__pycache__")
    shutil.copytree(ROOT / "i18npath", source / "i18npath", ignore=built)
    for (
        name
    ) in "setup.cfg setup.py pyproject.toml MANIFEST.in README.md LICENSE .gitignore".split():
        shutil.copy(ROOT / name, source)
    run(sys.executable, "-m", "venv", venv)
    if way == "wheel":
        run(venv / "bin/pip", "wheel", "--no-deps", "-w", tmp_path, source, env=NO_COMPILER)
        [requirement] = tmp_path.glob("*.whl")
    else:
        for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "all"]):
            run("git", *step, cwd=source)
        requirement = f"git+{source.as_uri()}"
    run(venv / "bin/pip", "install", requirement, env=NO_COMPILER)
    shutil.rmtree(source)

    assert len(list(venv.glob("lib/*/site-packages/i18npath/py.typed"))) == 1
    tree = write_tree(
        tmp_path / "tree", {".mt-attrs": RULES, "e\u0301.txt": b"\xc1\x15", "É.txt": ""}
    )
    options = {"cwd": tree, "env": {"LANGUAGE": "de", "PYTHONPATH": os.devnull}}
    done = run(venv / "bin/i18npath", "commit", **options)
    assert done.stderr.startswith(b"Warnung[name-collision]")
    assert (
        run(venv / "bin/python", "-m", "i18npath", "list", **options).stdout[:40]
        == done.stdout[:40]
    )
