import json
import os
import pathlib
import re
import sys

import pytest

import i18npath as package
from i18npath.paths._local import long_path
from i18npath.problems import codes
from tests.archives.zips import assemble, item, unicode_path
from tests.awkward import command
from tests.git_lines import git
from tests.programs import i18npath, needs, run
from tests.trees import posix_only

PORTABILITY_TABLE = [
    *("Lib/one", "lib/two", "doc/BUILD", "doc/build/page.md", "drivers/bus/aux.c", "aux .c"),
    *("CONIN$", "COM¹.txt", "auxiliary.c", "COM10", "assets /logo.png", "notes./a", "notes./b"),
]
FINDINGS = [
    ("reserved-name", "COM¹.txt"),
    ("reserved-name", "CONIN$"),
    ("name-collision", "Lib", "lib"),
    ("trailing-character", "assets "),
    ("reserved-name", "aux .c"),
    ("name-collision", "doc/BUILD", "doc/build"),
    ("reserved-name", "drivers/bus/aux.c"),
    ("trailing-character", "notes."),
]

pytestmark = pytest.mark.usefixtures("in_a_new_directory")


def make(*paths, content=b""):
    for path in paths:
        # On Windows only a long path can name a file `aux.c`.
        above, name = os.path.split(os.fsencode(path))
        os.makedirs(long_path(above or "."), exist_ok=True)
        with open(os.path.join(long_path(above or "."), name), "wb") as file:
            file.write(content)


def check(*arguments, **options):
    return i18npath("check", *arguments, check=False, **options)


def findings(*arguments, **options):
    problems = json.loads(check("--json", *arguments, **options).stdout)["problems"]
    return [(problem["code"], *problem["paths"]) for problem in problems]


def test_a_clean_tree_prints_nothing_and_is_left_alone():
    make("a/b", "読む.txt")
    done = check("--ignore", "lookalike-names")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert sorted(os.listdir()) == ["a", "読む.txt"]
    assert json.loads(check("--json").stdout) == {"problems": []}


def test_problems_are_the_result():
    make("aux.c")
    done = check()
    assert (done.returncode, done.stderr) == (1, b"")
    assert done.stdout.startswith(b"error[reserved-name]: aux.c: ")
    done = check("--json")
    (problem,) = json.loads(done.stdout)["problems"]
    assert list(problem) == ["code", "severity", "paths", "targets", "message", "hint"]
    assert (done.returncode, problem["targets"]) == (1, ["ntfs", "exfat", "vfat"])


@needs("git", "find")
def test_every_source_gives_the_same_findings():
    make(*PORTABILITY_TABLE)
    make("../a.zip", content=assemble(*(item(p.encode(), flags=2048) for p in PORTABILITY_TABLE)))
    assert findings("--stdin", "-z", input=run("find", ".", "-print0").stdout) == FINDINGS
    git("init", "config core.protectNTFS false", "add .", "commit -m one")
    for source in ([], ["../a.zip"], ["--git", "HEAD"], ["--staged"]):
        assert findings(*source) == FINDINGS
    assert findings("--stdin", input=run("git", "ls-files").stdout) == FINDINGS


@needs("git")
def test_the_index_is_checked_whole_and_not_the_disk():
    make("README", "sub/a")
    git("init", "add .", "commit -m one")
    make("readme", "aux.c")
    git("add readme")
    assert findings("--staged", cwd="sub") == [("name-collision", "README", "readme")]
    assert findings("--git", "HEAD") == []
    assert check("--git", "nonesuch").returncode == 2


@needs("git")
def test_a_revision_may_not_hold_a_git_directory():
    git("init")
    blob = run("git", "hash-object", "-w", "--stdin", input=b"").stdout.strip()
    listing = b"".join(b"100644 blob %s\t%s\n" % (blob, n) for n in (b".git", b"GIT~1", b"a.git"))
    tree = run("git", "mktree", input=listing).stdout.strip()
    assert findings("--git", tree) == [("bookkeeping-name", ".git"), ("bookkeeping-name", "GIT~1")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_as_people_save_it(encoding):
    listed = "./É\r\n\r\né\r\n".encode(encoding)
    assert findings("--stdin", input=listed) == [("name-collision", "É", "é")]


@posix_only
def test_a_directory_is_walked_as_a_scan_walks_it():
    make(".git/aux", "sub/.hg/aux", "../outside/aux", "a:b/nul", "out/aux")
    make(".mt-attrs", content=b'text "maybe"')
    make(".gitignore", content=b"out/\n")
    os.mkdir("empty.")
    os.symlink("../outside", "con")
    assert findings("--gitignore") == [
        ("forbidden-character", "a:b"),
        ("reserved-name", "a:b/nul"),
        ("reserved-name", "con"),
        ("trailing-character", "empty."),
    ]


@posix_only
def test_a_work_tree_supplies_its_remembered_settings():
    make(b"caf\xe9", "out/aux.c")
    assert ("undecodable-name", "caf\\xe9") in findings()
    i18npath("commit", "--name-charset", "latin1", "--exclude", "out")
    assert findings(cwd="out") == []


def test_exclusions_apply_to_a_list():
    listed = b"out.\nout./aux\nsrc/nul.o\nsrc/nul.c\n"
    found = findings("--stdin", "--exclude", "out./", "--exclude", "*.o", input=listed)
    assert found == [("reserved-name", "src/nul.c")]


@posix_only
def test_a_locale_that_misreads_utf8_warns_once_for_a_directory():
    make("é/a", "é/b")
    latin1 = {"LC_ALL": "de_DE.ISO-8859-1"}
    assert findings(env=latin1) == [("looks-like-utf8", "Ã©")]
    assert findings("--name-charset", "UTF-8", env=latin1) == []


def test_targets_and_the_roots_length():
    listed = ("日" * 86).encode()
    assert findings("--stdin", "--target", "windows", input=listed) == []
    found = findings("--stdin", "--target", "windows,linux", input=listed)
    assert found == [("name-too-long", "日" * 86)]
    # MAX_PATH is 260 with the final NUL, and a separator follows the root.
    for root, status in (("172", 0), ("173", 1)):
        done = check("--stdin", "--target", "ntfs", "--root-length", root, input=listed)
        assert done.returncode == status


def test_a_profile_file_is_a_target():
    profile = {"format": "i18npath-profile", "version": 1, "name": "share", "forbidden": "#"}
    make("../share.json", content=json.dumps(profile).encode("utf-16"))
    make("a#b", "windows", "aux")
    found = findings("--target", "../share.json,linux", "--target", "windows")
    assert found == [("forbidden-character", "a#b"), ("reserved-name", "aux")]


def test_warnings_fail_only_when_strict():
    make("a\u200bb")
    statuses = [check(*o).returncode for o in ([], ["--strict"], ["--strict", "--json"])]
    assert statuses == [0, 1, 1]
    assert check("--strict", "--ignore", "long-path,Invisible-Character").returncode == 0


@posix_only
def test_a_baseline_fails_on_new_problems_only():
    make("aux.c", "Ab", "ab", b"\xe9")
    assert check("--write-baseline", "../known.json").returncode == 0
    assert check("--baseline", "../known.json").returncode == 0
    make("AB", "nul.c")
    found = findings("--baseline", "../known.json")
    assert found == [("name-collision", "AB", "Ab", "ab"), ("reserved-name", "nul.c")]
    assert check("--write-baseline", "../known.json").returncode == 0
    assert findings("--baseline", "../known.json") == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--ignore", "reserved-names"], b"such as reserved-name"),
        (["--target", "windoze"], b"unknown-target"),
        (["--target", "none.json"], b"none.json"),
        (["--target", "text"], b"invalid-profile"),
        (["--baseline", "none"], b"--write-baseline"),
        (["--baseline", "text"], b"invalid-baseline"),
        (["--write-baseline", "text"], b"left alone"),
        (["--write-baseline", "none/known"], b"none/known"),
        (["--root-length", "-1"], b"--root-length"),
        (["-z"], b"--stdin"),
        (["--stdin", "--gitignore"], b"--exclude"),
        (["--stdin"], b"-z"),
        (["none"], b"no-directory"),
        (["text"], b"not-a-zip"),
    ],
)
def test_what_cannot_run_says_why(arguments, words):
    make("text", content=b"mine")
    done = check(*arguments, input=b"a\0b")
    assert (done.returncode, done.stdout) == (2, b"")
    assert words in done.stderr
    assert pathlib.Path("text").read_bytes() == b"mine"


def test_without_icu_people_are_told_and_hooks_are_not():
    def stderr(*arguments):
        code = "import sys, i18npath.cli; sys.modules['icu'] = None; sys.exit(i18npath.cli.main())"
        return run(sys.executable, "-c", code, "check", *arguments, input="é".encode()).stderr

    assert stderr() == b""
    make("é")
    assert b"pip install PyICU" in stderr()
    assert stderr("--stdin") == stderr("--ignore", "lookalike-names") == b""


def test_every_finding_can_be_ignored():
    root = pathlib.Path(package.__file__).parent
    modules = [*root.glob("portability/_check/*.py"), root / "archives/_zip/_members.py"]
    modules += [root / f"{name}.py" for name in ("paths/_restrictions", "pipeline/_entry_tree")]
    text = "".join(module.read_text("utf-8") for module in modules)
    found = set(re.findall(r'(?:error|warning)\(\s*"([a-z0-9-]+)"', text)) - {"invalid-baseline"}
    assert {code for code in found if not codes()[code].is_finding} == set()
    assert {"reserved-name", "name-mismatch", "duplicate-entry"} <= found


@pytest.mark.parametrize("command", ["check", "manifest"])
def test_a_zip_gives_all_its_name_problems_in_one_run(command):
    names = b"/abs", b"../up", b"caf\xe9", b"a:b", b"twice", b"twice", item(b"x", local_name=b"y")
    make("a.zip", content=assemble(*names))
    done = i18npath(command, "a.zip", check=False)
    assert done.returncode == 1
    assert sorted(re.findall(r"error\[(.*?)\]", (done.stdout + done.stderr).decode())) == [
        *("absolute-path", "bad-component", "duplicate-entry", "forbidden-character"),
        *("name-mismatch", "undecodable-name"),
    ]


@pytest.mark.parametrize(
    ("command", "data", "code"),
    [
        ("check", assemble(b"a")[:-1], b"damaged-zip"),
        ("check", assemble(item(b"a", size=3 << 30)), b"limit-exceeded"),
        ("manifest", assemble(item(b"a", b"1", packed=b"2")), b"damaged-zip"),
    ],
    ids=["cut", "huge", "changed"],
)
def test_a_zip_that_cannot_be_read_could_not_run(command, data, code):
    make("a.zip", content=data)
    done = i18npath(command, "a.zip", check=False)
    assert (done.returncode, done.stdout, done.stderr.count(code)) == (2, b"", 1)


def test_a_zips_id_does_not_depend_on_how_it_spells_names():
    make("表/ソ.txt", content=b"abc")
    raw = "表\\ソ.txt".encode("cp932")
    make("../legacy.zip", content=assemble(item(raw, b"abc")))
    field = unicode_path(raw, "表/ソ.txt".encode())
    make("../field.zip", content=assemble(item(raw, b"abc", extra=field)))
    expected = i18npath("manifest").stdout
    assert i18npath("manifest", "--name-charset", "CP932", "../legacy.zip").stdout == expected
    assert i18npath("manifest", "../field.zip", env={"LC_ALL": "ru_RU.KOI8-R"}).stdout == expected
    assert check("--name-charset", "CP932", "../legacy.zip").returncode == 1


@pytest.mark.parametrize("charset", ["IBM037", "UTF-16"])
def test_a_charset_that_no_directory_can_have_is_refused(tmp_path, charset):
    (tmp_path / "a").touch()
    done = command("check", tmp_path, "--name-charset", charset, status=2)
    assert done.err.startswith("error[unusable-name-charset]")
