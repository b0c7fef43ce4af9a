"""`convert` in a real git clone, and beside the real programs that read declarations."""

import sys
import xml.etree.ElementTree as ET

import pytest

from tests.awkward import command
from tests.cli.test_convert import KOI8, RULE, RUSSIAN
from tests.compat.test_fix import committed, git
from tests.programs import i18npath, needs, run
from tests.trees import posix_only, write_tree

pytestmark = posix_only


def test_python_and_an_xml_parser_read_the_same_text_afterwards(tmp_path):
    script = f"# coding: koi8-r\nprint(ascii({RUSSIAN!r}))\n"
    page = f'<?xml version="1.0" encoding="koi8-r"?><a>{RUSSIAN}</a>'
    write_tree(tmp_path, {"a.py": script.encode("koi8-r"), "a.xml": page.encode("koi8-r")})
    assert command("convert", tmp_path, "--apply").out.count("KOI8-R -> UTF-8") == 2
    assert run(sys.executable, tmp_path / "a.py").stdout.strip().decode() == ascii(RUSSIAN)
    assert ET.parse(tmp_path / "a.xml").getroot().text == RUSSIAN


@needs("git")
@pytest.mark.parametrize("name", [".gitattributes", ".mt-attrs"])
def test_in_a_clone_only_the_rules_change_for_git(tmp_path, name):
    files = {"a.txt": RUSSIAN, "b [1].txt": RUSSIAN * 2, "c.txt": "plain\n", "d.txt": RUSSIAN * 3}
    if name == ".mt-attrs":
        root = committed(tmp_path, files | {name: RULE.format("KOI8-R")})
        i18npath("git", "install", cwd=root)
    else:
        files = {path: text.encode("koi8-r") for path, text in files.items()}
        root = committed(tmp_path, files | {name: "*.txt working-tree-encoding=KOI8-R\n"})
    assert (root / "a.txt").read_bytes() == KOI8
    write_tree(root, {"d.txt": KOI8 * 4})

    def staged():
        git(root, "add", "--renormalize", ".")
        assert git(root, "show", ":d.txt") == RUSSIAN * 4
        return git(root, "diff", "--cached", "--name-only").split()

    command("convert", root, "--apply", "--exclude", "b*")
    assert (root / "a.txt").read_bytes() == RUSSIAN.encode()
    assert staged() == [name, "d.txt"]
    command("convert", root, "--undo")
    assert (root / "a.txt").read_bytes() == KOI8
    assert staged() == ["d.txt"]


@needs("git")
def test_rules_that_the_filter_has_not_applied_stop_it(tmp_path):
    root = committed(tmp_path, {"a.txt": RUSSIAN, ".mt-attrs": RULE.format("KOI8-R")})
    i18npath("git", "install", cwd=root)
    write_tree(root, {".mt-attrs": RULE.format("CP1251")})
    assert "git sync" in command("convert", root, "--apply", status=2).err
    assert (root / "a.txt").read_bytes() == KOI8
