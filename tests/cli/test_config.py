import os

import pytest

from tests.awkward import command
from tests.programs import needs, run
from tests.trees import write_tree

FAULTY = {"lpt0": "", "a.txt": "cafÃ©"}
SHARE = '{"format": "i18npath-profile", "version": 1, "name": "share", "forbidden": "#"}'

pytestmark = pytest.mark.usefixtures("in_a_new_directory")


def codes(*arguments):
    out = command("check", *arguments, status=None).out
    return [line.split("[")[1].split("]")[0] for line in out.splitlines() if line[0] != " "]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("file", [".i18npath.toml", "pyproject.toml"])
def test_either_file_supplies_options_however_it_is_saved(file, encoding):
    text = 'target = ["linux"]\r\ncontents = true\r\nstrict = true\r\n'
    text = f"[tool.i18npath]\r\n{text}" if file == "pyproject.toml" else text
    write_tree(".", FAULTY | {file: text.encode(encoding)})
    assert command("check", status=1).out.startswith("warning[mojibake]")
    assert codes() == ["mojibake"]


def test_the_command_line_wins():
    config = 'target = ["linux"]\ncontents = true\nstrict = true\n'
    config += 'format = "json"\nroot-length = 259'
    write_tree(".", FAULTY | {".i18npath.toml": config})
    given = ("--target", "ntfs", "--no-contents", "--format", "text", "--root-length", "0")
    assert codes(*given) == ["reserved-name"]
    command("check", "--no-strict")
    assert codes("--config", os.devnull) == ["reserved-name"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('targets = ["linux"]', "the nearest is 'target'"),
        ("root_length = 4", "the nearest is 'root-length'"),
        ('target = "linux"', 'such as ["linux"]'),
        ('target = ["linus"]', "in 'target'"),
        ("root-length = true", "0 ... 99999"),
        ("strict = 1", "such as true"),
        ('format = "xml"', '"sarif"'),
        ('ignore = ["mojibak"]', "such as mojibake"),
        ('exempt = ["a:mojibak"]', "in 'exempt'"),
        ('charsets = ["nonesuch"]', "in 'charsets'"),
        ("target = [", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (b"# caf\xe9", "UTF-8"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_mistake_names_the_file_and_the_remedy(text, words):
    write_tree(".", {".i18npath.toml": text})
    done = command("check", status=2)
    assert ".i18npath.toml" in done.err
    assert words in done.err


def test_a_pyproject_without_our_table_may_hold_anything():
    write_tree(".", {"pyproject.toml": "[broken"})
    command("check")


def test_paths_start_at_the_files_directory_when_a_part_is_checked():
    config = 'contents = true\nexclude = ["/src/out", "/a.txt"]\nexempt = ["src/b.txt"]\n'
    files = ("src/a.txt", "src/b.txt", "src/c.txt", "src/out/d.txt")
    write_tree(".", {"src/c.txt": "cafÃ©", ".i18npath.toml": config})
    command("check", "--write-baseline", "known.json")
    config += 'baseline = "known.json"'
    write_tree(".", dict.fromkeys(files, "cafÃ©") | {".i18npath.toml": config})
    assert codes() == codes("src") == ["mojibake"]


def test_the_search_ends_at_the_top_of_a_repository():
    write_tree(".", {".i18npath.toml": "broken", "inner/.git": ""})
    command("check", "inner")


@needs("git")
def test_a_server_reads_the_revisions_configuration_unless_it_has_its_own(monkeypatch):
    config = 'target = ["ci/share.json"]\nbaseline = "ci/known.json"\n'
    write_tree(".", {"ci/share.json": SHARE, "a#b": "", "lpt0": "", ".i18npath.toml": config})
    command("check", "--write-baseline", "ci/known.json")
    write_tree(".", {"c#d": ""})
    for line in ("init", "add .", "commit -m one", "clone --bare . ../server"):
        run("git", "-c", "core.protectNTFS=false", *line.split())
    monkeypatch.chdir("../server")
    assert codes("--git", "HEAD") == codes("--git", f"{'0' * 40}..HEAD") == ["forbidden-character"]
    write_tree(".", {".i18npath.toml": 'target = ["windows"]'})
    assert codes("--git", "HEAD") == ["reserved-name"]


def test_the_configuration_never_changes_an_id():
    write_tree(".", {"a.txt": "a", ".i18npath.toml": 'exclude = ["a.txt"]'})
    assert "a.txt" in command("manifest").out


def test_fix_reads_the_same_file():
    write_tree(".", {"grÃ¶ÃŸe.txt": "", ".i18npath.toml": "mojibake = true"})
    assert "größe.txt" in command("fix", status=None).out


def test_outside_rules_are_named_from_the_files_directory():
    rules = 'glob "*.txt"\ntext "true"\ncharset "CP1252"\n'
    config = 'contents = true\nattributes = "rules"'
    write_tree(".", {"src/a.txt": b"caf\xe9", "rules": rules, ".i18npath.toml": config})
    assert codes("src") == []
    assert codes("src", "--contents", "--config", os.devnull) == ["undeclared-charset"]
