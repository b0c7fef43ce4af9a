import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from i18npath._evidence._detection._hints import width
from i18npath._operations._init._patterns import Need, choose
from i18npath._operations._init._plan import plan_init
from i18npath.attributes import Attributes, Glob
from i18npath.charsets import Environment
from i18npath.cli import main
from i18npath.contents import NO_CONVERSION
from i18npath.worktree import Directory
from tests.evidence.texts import CHINESE, FRENCH, JAPANESE, RUSSIAN
from tests.guides import follow_guide
from tests.programs import needs, run
from tests.trees import Link, codes, posix_only, read_tree, refusal, write_tree


def crlf(text):
    return text.replace("\n", "\r\n")


TEXTS = {
    "src/a.c": (crlf(JAPANESE), "cp932"),
    "src/b.c": (crlf("// 設定\n"), "cp932"),
    "src/plain.c": (crlf("int a;\n"), "ascii"),
    "src/new.c": (JAPANESE, "utf-8"),
    "ru/read [me].txt": (RUSSIAN, "koi8_r"),
    "ru/#x.txt": (RUSSIAN * 2, "koi8_r"),
    "wide.rc": (crlf(FRENCH), "utf-16"),
    "bare.txt": (FRENCH, "utf-16-be"),
}
AWKWARD = {
    "marked.c": FRENCH.encode("utf-8-sig"),
    "mac.txt": FRENCH.replace("\n", "\r").encode("cp1252"),
    "src/mixed-ends.c": JAPANESE.encode("cp932") + b"\r\n",
    "src/twin.c": JAPANESE.encode("cp932") + b"\x87\x90\n",  # NEC's second code for U+2252.
    "src/two.c": (CHINESE * 2).encode("gbk") + "// 新增一行\n".encode(),
    "src/odd.rc": FRENCH.encode("utf-16") * 200 + b"x",
    "src/image.c": b"\0\1\r\n\xff",
    "empty.txt": b"",
    "only-a-mark.c": b"\xef\xbb\xbf",
}
FILES = {path: text.encode(codec) for path, (text, codec) in TEXTS.items()} | AWKWARD


@pytest.fixture
def command(capfd):
    def call(*arguments, status=0):
        result = main(list(map(str, arguments)))
        output = capfd.readouterr()
        assert result == status, output.err
        return output.out

    return call


@pytest.fixture
def root(tmp_path):
    return write_tree(tmp_path / "tree", FILES)


@pytest.fixture
def comes_back(command, tmp_path_factory):
    """Commit strictly, and check out on a machine with other habits."""

    def check(root, *options):
        work = tmp_path_factory.mktemp("copy")
        store = ("--store", work / "store.db", "--jobs", "1", "--name-charset", "UTF-8", *options)
        id = command("commit", root, "--strict", *store).strip()
        command("checkout", id, work / "tree", "--charset", "CP1253", "--lineend", "CR", *store)
        assert read_tree(work / "tree") == read_tree(root)
        assert plan_init(root).rules == ""

    return check


def internal(root, path):
    rules = Attributes(read_tree(root).get, Environment())
    return b"".join(rules.conversion(path).to_internal([(root / path).read_bytes()])).decode()


def test_every_byte_comes_back_and_the_text_is_right(root, command, comes_back):
    assert "--apply" in command("init", root)
    assert read_tree(root) == FILES
    command("init", root, "--apply")
    comes_back(root)
    for path, (text, _codec) in TEXTS.items():
        assert internal(root, path) == text.replace("\r\n", "\n")
    assert internal(root, "marked.c") == internal(root, "mac.txt") == FRENCH


def test_what_would_not_come_back_is_listed_with_its_reason(root, command):
    files = {each["path"]: each for each in json.loads(command("init", root, "--json"))["files"]}
    assert {
        path: list(each["unconverted"]) for path, each in files.items() if each["unconverted"]
    } == {
        "only-a-mark.c": ["charset"],
        "src/mixed-ends.c": ["lineend"],
        "src/twin.c": ["charset"],
        "src/two.c": ["charset"],
        "src/odd.rc": ["charset", "lineend"],
    }
    assert list(files["src/a.c"].values())[:4] == ["src/a.c", "CP932", "CRLF", True]
    assert files["src/image.c"]["charset"] is None
    assert "it has lines in GBK and UTF-8\n    src/two.c" in command("init", root)


def test_the_report_fits_the_screen_and_shows_each_doubtful_reading(root, command):
    write_tree(root, {"other/x.c": b"x" * 200 + b"\x1b '\xe4' " + b"y" * 200})
    output = command("init", root, "--charsets", "CP1252,CP1251,CP932,KOI8-R,GBK")
    assert max(map(width, output.splitlines())) <= 80
    assert "\x1b" not in output
    assert all(f"'{letter}'" in output for letter in "äд")


def test_rules_go_by_extension_and_directory_with_exceptions_listed(tmp_path):
    files = {
        f"{top}/{n}/{m}.c": JAPANESE.encode("cp932") for top in "ab" for n in "xy" for m in "123"
    }
    files |= {f"ru/{n}/{m}.c": RUSSIAN.encode("cp1251") for n in "xy" for m in "12"}
    files |= {"a/x/new.c": JAPANESE.encode(), "a/logo.png": b"\0"}
    rules = plan_init(write_tree(tmp_path, files)).rules.splitlines()
    assert [line for line in rules if line.startswith(("glob", "file", " "))] == [
        'glob "*.c"',
        'glob "ru/**/*.c"',
        'file "a/x/new.c"',
    ]


PATHS = st.builds(
    lambda above, name: "/".join([*above, name]),
    st.lists(st.sampled_from(["a", "a b", "[x]", "!"]), max_size=3),
    st.sampled_from(["1.c", "2.c", "3.c", ".c", "1.h", "*.h", "README", "x.tar.gz"]),
)
NEEDS = st.builds(
    Need, st.lists(st.sampled_from("ABC"), min_size=1, max_size=2).map(tuple), st.booleans()
)


@settings(max_examples=60)
@given(st.dictionaries(PATHS, NEEDS | st.just(Need((), True, True)), min_size=8, max_size=40))
def test_the_chosen_rules_meet_every_need(needs):
    values = {}
    for each in choose(needs):
        rule = {each.string if each.is_path else Glob(each.string): {"key": each.value}}
        attributes = Attributes({}.get, Environment(), given=rule)
        values |= {path: each.value for path in needs if attributes.explain(path)}
    for path, need in needs.items():
        assert values[path] in need.values if path in values else need.is_met


def test_a_later_run_covers_only_new_files(root, comes_back):
    plan_init(root).apply()
    before = (root / ".mt-attrs").read_bytes()
    new = {"ru/win.txt": RUSSIAN.encode("cp1251"), "src/c.c": JAPANESE.encode("euc_jp")}
    plan = plan_init(write_tree(root, new | {"ru/same.txt": FILES["ru/#x.txt"]}))
    plan.apply()
    assert (root / ".mt-attrs").read_bytes().startswith(before)
    assert "same.txt" not in plan.rules
    assert (internal(root, "ru/win.txt"), internal(root, "src/c.c")) == (RUSSIAN, JAPANESE)
    comes_back(root)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_the_users_rules_stand_and_a_doubtful_one_draws_a_warning(tmp_path, codec):
    rules = 'glob "a*"\r\ntext "true"\r\ncharset "KOI8-R"\r\n\r\nfile "b.c"\r\ntext "false"\r\n'
    files = {f"{name}.c": RUSSIAN.encode("cp1251") for name in "abcdef"}
    plan = plan_init(write_tree(tmp_path, files | {".mt-attrs": rules.encode(codec)}))
    plan.apply()
    assert codes(plan.problems) == ["doubtful-rule"]
    assert (tmp_path / ".mt-attrs").read_bytes().startswith(rules.encode(codec))
    now = Attributes(read_tree(tmp_path).get, Environment())
    charsets = [now.conversion(f"{name}.c").charset for name in "abc"]
    assert [each and each.name for each in charsets] == ["KOI8-R", None, "CP1251"]
    assert plan_init(tmp_path).rules == ""


def test_text_false_after_the_patterns_exempts_a_file(root):
    plan_init(root).apply()
    exempt = ["src/a.c", "src/plain.c", "src/new.c", "wide.rc", "bare.txt"]
    with open(root / ".mt-attrs", "a") as rules:
        rules.write(f'\nfile {" ".join(map(json.dumps, exempt))}\ntext "false"\n')
    now = Attributes(read_tree(root).get, Environment())
    assert {now.conversion(path) for path in exempt} == {NO_CONVERSION}
    assert plan_init(root).rules == ""


def test_text_false_before_the_patterns_stands_in_every_later_run(tmp_path, comes_back):
    files = {f"{top}{n}.c": RUSSIAN.encode("cp1251") for top in ("", "a/") for n in "1234"}
    files |= {f"d/{n}.c": RUSSIAN.encode("cp1251") for n in "12"}
    plan_init(write_tree(tmp_path, files | {".mt-attrs": b'glob "d/*"\ntext "false"\n'})).apply()
    assert Attributes(read_tree(tmp_path).get, Environment()).conversion("d/1.c") == NO_CONVERSION
    comes_back(tmp_path)
    plan_init(write_tree(tmp_path, {"d/e.c": JAPANESE.encode("cp932")})).apply()
    assert Attributes(read_tree(tmp_path).get, Environment()).conversion("d/e.c") == NO_CONVERSION


def test_no_pattern_leaves_a_later_file_to_the_locale(tmp_path):
    files = {"a.c": JAPANESE.encode(), "b.c": RUSSIAN.encode("cp1251"), "c.c": b"\0"}
    plan_init(write_tree(tmp_path, files | {"d.css": b"a\n"})).apply()
    for path in ("new.c", "new.css"):
        rules = Attributes(read_tree(tmp_path).get, Environment(charset="KOI8-R"))
        assert rules.conversion(path).lineend
        assert (charset := rules.conversion(path).charset) is None or charset.name != "KOI8-R"


def test_utf16_that_the_user_leaves_unconverted_keeps_its_line_ends(tmp_path, comes_back):
    files = {"a.c": FRENCH.encode("utf-16"), ".mt-attrs": b'glob "*.c"\ncharconv "false"\n'}
    plan_init(write_tree(tmp_path, files)).apply()
    comes_back(tmp_path)


def test_a_rule_that_names_a_mark_is_not_taken_for_one(tmp_path):
    plan_init(write_tree(tmp_path, {"a.c": FRENCH.encode("utf-8-sig")})).apply()
    plan_init(write_tree(tmp_path, {"b.c": RUSSIAN.encode("cp1251")})).apply()
    assert internal(tmp_path, "b.c") == RUSSIAN


def test_random_keys_get_no_rule(tmp_path):
    chance = random.Random(0)
    keys = {f"{n}.key": chance.randbytes(16) for n in range(60)}
    plan = plan_init(write_tree(tmp_path, keys), lineend="CRLF")
    assert plan.rules == ""
    assert not any(file.sure for file in plan.files if not file.is_binary)


def test_a_directory_of_names_with_no_extension_gets_one_pattern(tmp_path, comes_back):
    files = {f"help/page{n}": RUSSIAN.encode("cp1251") for n in range(9)}
    plan = plan_init(write_tree(tmp_path, files | {"help/logo.gif": b"\0"}))
    plan.apply()
    assert 'glob "help/*"' in plan.rules
    assert "page" not in plan.rules
    comes_back(tmp_path)


def test_what_gitattributes_says_of_line_ends_still_holds(tmp_path):
    files = {f"{name}.c": RUSSIAN.encode("cp1251") for name in "abc"}
    files |= {"d.c": b"x\n", "e.h": b"x\n", "f.bin": RUSSIAN.encode("cp1251")}
    write_tree(tmp_path, files | {".gitattributes": b"* text=auto\n*.bin binary\n"})
    plan_init(tmp_path).apply()
    now = Attributes(read_tree(tmp_path).get, Environment())
    assert internal(tmp_path, "a.c") == RUSSIAN
    assert all(
        now.conversion(path).lineend and not now.conversion(path).pinned for path in ("a.c", "d.c")
    )
    assert {each.source for path in ("e.h", "f.bin") for each in now.explain(path)} == {
        ".gitattributes"
    }
    assert plan_init(tmp_path).rules == ""


@pytest.mark.parametrize(("option", "written"), [("lf", b"a\n"), ("native", b"a\r")])
def test_one_line_end_for_all(tmp_path, command, option, written):
    root = write_tree(tmp_path / "tree", {"a.c": b"a\r\n", "b.c": b"a\n", "c.c": b"a\r\nb\n"})
    command("init", root, "--apply", "--lineend", option)
    assert plan_init(root).rules == ""
    id = command("commit", root, "--store", tmp_path / "db", "-j1").strip()
    command("checkout", id, tmp_path / "copy", "--store", tmp_path / "db", "--lineend", "CR", "-j1")
    copy = read_tree(tmp_path / "copy")
    assert (copy["a.c"], copy["b.c"], copy["c.c"]) == (written, written, b"a\r\nb\n")


@pytest.mark.skipif(os.name == "nt", reason="names are Unicode on Windows")
def test_rules_know_legacy_names_as_they_will_be_read(tmp_path, command, comes_back):
    files = {"目录/文档.txt".encode("gbk"): CHINESE.encode("gbk"), "a.txt": b"\0", "b.txt": b"\0"}
    output = command("init", write_tree(tmp_path, files), "--apply")
    assert "--name-charset GBK" in output
    assert 'file "目录/文档.txt"' in (tmp_path / ".mt-attrs").read_text("utf-8")
    comes_back(tmp_path, "--name-charset", "GBK")


def test_an_unreadable_file_is_reported_and_the_rest_get_rules(root, monkeypatch):
    def open_most(self, location, real=Directory.open):
        if location == b"src/a.c":
            raise PermissionError(13, "Permission denied")
        return real(self, location)

    monkeypatch.setattr(Directory, "open", open_most)
    # The quick reader steps aside for a file that it cannot open.
    monkeypatch.setattr(
        "i18npath._operations._init._census.read_quickly", lambda paths: [None] * len(paths)
    )
    plan = plan_init(root)
    assert [problem.paths for problem in plan.problems] == [("src/a.c",)]
    assert "KOI8-R" in plan.rules
    assert "src/a.c" not in [file.path for file in plan.files]


def test_progress_counts_the_bytes(tmp_path):
    seen = []
    plan_init(write_tree(tmp_path, {"a": b"12", "b": b"345"}), progress=seen.append)
    assert (sum(now.size for now in seen), seen[-1].done) == (5, 5)


def test_the_configuration_narrows_the_candidates(tmp_path, command):
    write_tree(tmp_path, {"a": b"caf\xe9", ".i18npath.toml": b'charsets = ["CP1253"]\n'})
    assert '"CP1253"' in command("init", tmp_path)
    assert '"CP1252"' in command("init", tmp_path, "--charsets", "CP1252")


@needs("sh", "iconv", "diff")
def test_the_guide(tmp_path):
    follow_guide("docs/guides/adopt.md", tmp_path)


def test_rules_that_are_broken_or_changed_are_left_alone(root):
    plan = plan_init(root)
    write_tree(root, {".mt-attrs": b'glob "*"\ncharset "nonsense"\n'})
    assert codes(refusal(plan.apply)) == ["file-changed"]
    assert "unknown-charset" in codes(refusal(plan_init, root))


@posix_only
def test_rules_that_are_a_link_are_left_alone(root):
    write_tree(root, {".mt-attrs": Link("empty.txt")})
    assert codes(refusal(plan_init, root)) == ["unwritable-rules"]


@needs("git")
def test_what_git_ignores_is_left_out_unless_it_is_tracked(tmp_path):
    write_tree(tmp_path, {".gitignore": b"*.log\nout/\n", "a.log": b"", "b.log": b"", "out/c": b""})
    run("git", "init", "-q", tmp_path)
    run("git", "add", "-f", "a.log", cwd=tmp_path)
    plan = plan_init(tmp_path)
    assert ([file.path for file in plan.files], plan.ignored) == ([".gitignore", "a.log"], 2)


@needs("git")
@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_plain_git_stores_the_text_and_gives_every_byte_back(root, command, tmp_path, autocrlf):
    if os.name != "nt":
        write_tree(root, {"読む.c".encode("cp932"): JAPANESE.encode("euc_jp")})
    write_tree(root, {"kana.txt": (JAPANESE + "ｱｲｳ\n").encode("iso2022_jp_ext")})
    write_tree(root, {"big.rc": b"\xfe\xff" + FRENCH.encode("utf-16-be")})
    output = command("init", root, "--format", "gitattributes", "--apply")
    assert "git has no name for UTF-16BE-BOM\n    big.rc" in output
    assert "CR alone\n    mac.txt" in output
    assert plan_init(root, format="gitattributes").rules == ""
    git = ("git", "-c", f"core.autocrlf={autocrlf}")
    for step in (
        ["init", "-q"],
        ["add", "."],
        ["commit", "-qm", "a"],
        ["clone", "-q", ".", "../copy"],
    ):
        assert b"error" not in run(*git, *step, cwd=root).stderr
    for path, (text, _codec) in TEXTS.items():
        stored = run("git", "cat-file", "blob", f"HEAD:{path}", cwd=root).stdout
        assert stored.decode() == text.replace("\r\n", "\n")
    original, copy = (
        {
            path: data
            for path, data in read_tree(each).items()
            if not os.fsdecode(path).startswith(".git")
        }
        for each in (root, tmp_path / "copy")
    )
    assert copy == original


def test_a_subdirectory_of_an_adopted_tree_gets_no_rules_that_nothing_would_read(tmp_path, capfd):
    plan_init(write_tree(tmp_path, {"src/a.c": JAPANESE.encode("cp932")})).apply()
    before = read_tree(tmp_path)
    assert main(["init", "--apply", str(tmp_path / "src")]) == 2
    assert ("rules-above" in capfd.readouterr().err, read_tree(tmp_path)) == (True, before)
    assert "CP932" in plan_init(write_tree(tmp_path / "src", {".mt-attrs": ""})).rules


def test_a_file_is_not_listed_again_only_to_switch_on_its_line_ends(tmp_path):
    files = {
        ".gitattributes": "* text=auto\n",
        "odd.c": FRENCH.encode("cp1252"),
        "odd.h": FRENCH.encode("utf-8-sig"),
    }
    files |= {f"{n}.{kind}": "int a;\n" for n in range(3) for kind in "ch"}
    files |= {f"utf{n}.{kind}": JAPANESE for n in range(3) for kind in "ch"}
    plan = plan_init(write_tree(tmp_path, files))
    assert (plan.rules.count('"odd.c"'), plan.rules.count('"odd.h"')) == (1, 1)
