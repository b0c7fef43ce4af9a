"""The docs' examples run, their links lead somewhere, and every problem code is listed."""

import ast
import doctest
import re
from pathlib import Path

import pytest

from i18npath.problems import codes
from scripts.make_docs import pages
from tests.programs import i18npath

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```pycon" in text_of(p)], ids=lambda p: p.name
)
def test_python_examples(page, tmp_path, monkeypatch):
    if page.name == "dulwich.md":
        pytest.importorskip("dulwich", reason="dulwich is not installed")
    monkeypatch.chdir(tmp_path)
    text = re.sub("(?m)^```.*$", "", text_of(page))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (result.failed, result.attempted > 0) == (0, True)


def test_the_readme_shows_the_example_trees_real_manifest():
    manifest = i18npath("manifest", ROOT / "examples/mixed").stdout.decode()
    assert manifest in text_of(ROOT / "README.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_each_page(page):
    assert page == PAGES[0] or f"(docs/{page.name})" in text_of(PAGES[0])
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text_of(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall("(?m)^#+ (.*)", text_of(target)) if anchor else []
        slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
        assert not anchor or anchor in slugs, (file, anchor)


def codes_in_the_source():
    for file in (ROOT / "i18npath").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("error", "warning"):
                assert isinstance(node.args[0], ast.Constant), f"{file}:{node.lineno}"
                yield node.args[0].value, node.func.id


def test_the_table_of_problem_codes_is_complete_and_current():
    used = set(codes_in_the_source())
    assert {code for code, _severity in used} == set(codes())
    fixed = {code.name: code.severity for code in codes().values() if not code.exception}
    assert {(code, found) for code, found in used if fixed.get(code, found) != found} == set()


def test_the_pages_that_are_made_from_the_code_are_current():
    for page, text in pages().items():
        assert text_of(page) == text, "run scripts/make_docs.py"
