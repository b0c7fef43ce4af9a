"""The docs' examples run, their links lead somewhere, and what is made from the code is current."""

import ast
import doctest
import re
import shutil
import sys

import pytest

from i18npath.problems import codes
from scripts.make_docs import pages
from tests.guides import ROOT, follow_guide
from tests.programs import i18npath, needs, run
from tests.trees import posix_only

MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *MANUAL]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.fixture
def clone(tmp_path):
    """What the README's examples use of a fresh clone."""
    shutil.copytree(ROOT / "examples/mixed", tmp_path / "examples/mixed")
    return tmp_path


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```pycon" in text_of(p)], ids=lambda p: p.name
)
def test_python_examples(page, tmp_path, monkeypatch, request):
    if page.name == "dulwich.md":
        pytest.importorskip("dulwich", reason="dulwich is not installed")
    monkeypatch.chdir(request.getfixturevalue("clone") if page == PAGES[0] else tmp_path)
    text = re.sub("(?m)^```.*$", "", text_of(page))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (result.failed, result.attempted > 0) == (0, True)


@posix_only
@needs("tar")
def test_the_readmes_commands_print_what_it_shows(clone):
    follow_guide("README.md", clone)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_each_page(page):
    assert page == PAGES[0] or f"({page.relative_to(ROOT).as_posix()})" in text_of(PAGES[0])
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
        assert text_of(page) == text, "run scripts/build-docs"


@needs("man")
def test_the_man_page_renders_cleanly_with_every_command_that_help_lists():
    shown = run("man", "--warnings", "-l", ROOT / "docs/i18npath.1", env={"MANWIDTH": "80"})
    assert shown.stderr == b""
    commands = re.findall(rb"(?m)^    (\w+)", i18npath("--help").stdout)
    assert commands
    assert set(commands) == set(re.findall(rb"(?m)^   i18npath (\w+)", shown.stdout))
    assert "i18npath name host bücher.example" in shown.stdout.decode()


def test_the_site_builds_with_no_warning_and_its_search_knows_every_page(tmp_path):
    for module in ("myst_parser", "furo"):
        pytest.importorskip(module, reason="the extra `docs` is not installed")
    run(sys.executable, "-m", "sphinx", "-q", "-W", "-c", ROOT / "docs", ROOT, tmp_path)
    index, front = text_of(tmp_path / "searchindex.js"), text_of(tmp_path / "index.html")
    for page in PAGES[1:]:
        name = page.relative_to(ROOT).with_suffix("").as_posix()
        assert f'"{name}"' in index
        assert f'href="{name}.html"' in front
