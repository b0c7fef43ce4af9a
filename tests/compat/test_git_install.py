"""`i18npath git install` and `uninstall`, the hooks, and the check for servers."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.compat.git_work import RUSSIAN, Work, stanza
from tests.programs import needs, run

pytestmark = needs("git")

FILES = {".mt-attrs": stanza("*.txt", "KOI8-R"), "a.txt": RUSSIAN, "b.txt": RUSSIAN}
FIXTURES = Path(__file__).parents[1] / "fixtures"
KOI8 = RUSSIAN.encode("koi8-r")


def settings_and_hooks(work):
    git_dir = work.root / ".git"
    places = [git_dir / "config", *git_dir.glob("info/*"), *git_dir.glob("hooks/*")]
    places += git_dir.glob("i18npath/*")
    return {place.name: (place.read_bytes(), place.stat().st_mode) for place in places}


def script(work, name, text):
    work.write({name: text})
    (work.root / name).chmod(0o755)


def test_install_is_idempotent_keeps_what_was_there_and_can_be_undone(tmp_path):
    work = Work.plain(tmp_path, FILES)
    work.write({".git/info/attributes": "*.c diff=cpp\n", ".git/hooks/post-merge": "switched off"})
    script(work, ".git/hooks/pre-commit", '#!/bin/sh -e\nbasename "$0" >>.git/log\nexit 0\n')
    python = f"#!{sys.executable}\nprint('python', file=open('.git/log', 'a'))\n"
    script(work, ".git/hooks/post-commit", python)
    before = settings_and_hooks(work)

    work.ours("install")
    installed = settings_and_hooks(work)
    assert work.ours("install").stderr == b""
    assert settings_and_hooks(work) == installed
    assert work.git("check-attr", "diff", "a.c").stdout == b"a.c: diff: cpp\n"
    work.commit({})
    assert work.read(".git/log") == b"pre-commit\npython\n"

    work.write({"a.txt": KOI8 + KOI8})
    assert b"error[local-change]: a.txt" in work.ours("uninstall", check=False).stderr
    assert settings_and_hooks(work) == installed
    work.git("add", "a.txt")
    for _again in range(2):
        work.ours("uninstall")
        assert settings_and_hooks(work) == before
    assert (work.read("a.txt"), work.status()) == (RUSSIAN.encode() * 2, "M  a.txt\n")


def install_as_first_release(work):
    settings = (FIXTURES / "git-config-1").read_text(encoding="utf-8")
    settings = settings.replace("PYTHON", Path(sys.executable).as_posix())
    work.write({".git/config": work.read(".git/config") + settings.encode()})
    work.write({".git/info/attributes": (FIXTURES / "git-attributes-1").read_bytes()})
    work.write({".git/i18npath/state.json": (FIXTURES / "git-state-v1.json").read_bytes()})
    hook = (FIXTURES / "git-hook-1").read_bytes()
    script(work, ".git/hooks/pre-commit", hook)
    for name in ("prepare-commit-msg", "post-merge"):
        script(work, f".git/hooks/{name}", hook.replace(b"pre-commit", name.encode()))


def test_first_merge_after_an_upgrade_does_not_mix_two_charsets(tmp_path):
    work = Work.plain(tmp_path, {"a.txt": KOI8 + b"\n\nend\n"})
    work.branch("old", {"a.txt": KOI8 + b"\n\nend\n" + KOI8})
    work.commit({".mt-attrs": FILES[".mt-attrs"], "a.txt": RUSSIAN + "\n\nend\n"})
    install_as_first_release(work)
    work.git("merge", "--no-edit", "old")
    assert work.blob("a.txt").decode() == RUSSIAN + "\n\nend\n" + RUSSIAN
    assert (work.git("config", "merge.renormalize").stdout, work.status()) == (b"true\n", "")


def test_installation_of_the_first_release_works_and_can_be_undone(tmp_path):
    work = Work.plain(tmp_path, {".mt-attrs": FILES[".mt-attrs"], "a.txt": ""})
    before = settings_and_hooks(work)
    install_as_first_release(work)
    work.commit({"c.txt": KOI8.replace(b"\n", b"\r\n")})
    assert work.blob("c.txt") == RUSSIAN.encode()
    empty = work.git("rev-parse", "HEAD:a.txt").stdout.decode().strip()
    work.git("update-index", "--add", "--cacheinfo", f"100644,{empty},aux.c")
    assert "error[reserved-name]: aux.c" in work.refused("commit", "-m", "name")
    work.ours("uninstall")
    assert (settings_and_hooks(work), work.read("c.txt")) == (before, RUSSIAN.encode())


def test_install_in_a_clone_lists_edited_files_and_leaves_them(tmp_path):
    work = Work.plain(tmp_path, FILES)
    work.write({"b.txt": RUSSIAN * 2})
    (tmp_path / "a.txt").chmod(0o700)
    said = work.ours("install").stderr.decode()
    assert re.findall(r"warning\[(.*)\]: (.*?):", said) == [("written-under-other-rules", "b.txt")]
    assert (work.read("a.txt"), work.read("b.txt")) == (KOI8, RUSSIAN.encode() * 2)
    assert os.name == "nt" or (tmp_path / "a.txt").stat().st_mode & 0o777 == 0o700
    assert "sync --from UTF-8" in work.refused("add", "b.txt")


def test_hooks_path_and_existing_linked_work_trees_are_honoured(tmp_path):
    work = Work.plain(tmp_path / "main", FILES)
    work.git("worktree", "add", tmp_path / "linked")
    work.git("config", "core.hooksPath", tmp_path / "shared hooks")
    linked = Work(tmp_path / "linked")
    (linked.root / "below").mkdir()
    Work(linked.root / "below").ours("install")
    assert (work.read("a.txt"), linked.read("a.txt")) == (KOI8, KOI8)
    assert not (work.root / ".git/hooks").exists()
    linked.git("add", "-A")
    other = Work.plain(tmp_path / "other", {"a": ""})
    other.git("config", "core.hooksPath", tmp_path / "shared hooks")
    for tree in (linked, other):
        id = tree.git("hash-object", "-w", "--stdin", input=b"").stdout.decode().strip()
        tree.git("update-index", "--add", "--cacheinfo", f"100644,{id},aux.c")
    assert "error[reserved-name]: aux.c" in linked.refused("commit", "-m", "name")
    other.git("commit", "-m", "not installed here")
    work.ours("uninstall")
    assert linked.read("a.txt") == RUSSIAN.encode()
    assert list((tmp_path / "shared hooks").iterdir()) == []


def test_check_takes_options_from_the_configuration(tmp_path):
    work = Work.installed(tmp_path, {})
    work.git("config", "--add", "i18npath.checkOption", "--ignore=reserved-name")
    work.commit({"aux.c": "kept"})
    assert work.blob("aux.c") == b"kept"


def test_nothing_depends_on_path_or_imports_from_the_work_tree(tmp_path):
    work = Work.installed(tmp_path / "work", FILES)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    work.write({"attrs.py": "raise SystemExit(9)\n", "a.txt": KOI8 * 2})
    work.git("commit", "-am", "edit", env={"PATH": str(tmp_path / "bin")})
    assert work.blob("a.txt") == RUSSIAN.encode() * 2


def test_sparse_checkout_may_hide_mt_attrs(tmp_path):
    work = Work.plain(tmp_path, FILES)
    work.git("sparse-checkout", "set", "--no-cone", "/a.txt")
    work.ours("install")
    assert (work.read("a.txt"), work.status()) == (KOI8, "")
    assert not (tmp_path / "b.txt").exists()


def test_partial_clone_fetches_nothing_to_judge_a_new_file(tmp_path):
    rules = FILES[".mt-attrs"] + stanza("*.win", "CP1251")
    origin = Work.plain(tmp_path / "origin", {".mt-attrs": rules, "hidden/a.txt": RUSSIAN})
    origin.git("config", "uploadpack.allowFilter", "true")
    run("git", "clone", "--filter=blob:none", "--sparse", origin.root.as_uri(), tmp_path / "clone")
    origin.root.rename(tmp_path / "away")
    clone = Work(tmp_path / "clone")
    clone.ours("install")
    clone.commit({"new.win": RUSSIAN.encode("cp1251") * 2})
    assert clone.blob("new.win") == RUSSIAN.encode() * 2


def test_file_that_git_routes_by_ignoring_case_keeps_git_s_line_ends(tmp_path):
    work = Work.plain(tmp_path, {".mt-attrs": FILES[".mt-attrs"]})
    for key in ("core.ignorecase", "core.autocrlf"):
        work.git("config", key, "true")
    work.commit({"A.TXT": "a\r\n"})
    work.ours("install")
    work.write({"A.TXT": "a\r\n"})
    assert b"nothing to commit" in work.git("commit", "-am", "touch", check=False).stdout
    (tmp_path / "A.TXT").unlink()
    work.git("restore", "A.TXT")
    assert work.read("A.TXT") == b"a\r\n"


def test_uninstall_from_an_alias_in_a_linked_work_tree_puts_all_back(tmp_path):
    work = Work.installed(tmp_path / "main", FILES)
    work.git("worktree", "add", tmp_path / "linked")
    linked = Work(tmp_path / "linked")
    alias = "alias.off=!" + shlex.join([sys.executable, "-m", "i18npath", "git", "uninstall"])
    linked.git("-c", alias, "off")
    assert work.read("a.txt") == linked.read("a.txt") == RUSSIAN.encode()


def test_accept_finds_a_name_in_its_other_unicode_form(tmp_path):
    work = Work.installed(tmp_path, FILES)
    for on_disk, typed in (("e\u0301.txt", "é.txt"), ("ü.txt", "u\u0308.txt")):
        work.write({on_disk: RUSSIAN})
        work.ours("sync", "--accept", typed)
    work.git("add", ".")


def test_hooks_start_python_only_when_there_is_work(tmp_path):
    work = Work.installed(tmp_path, FILES)
    work.git("branch", "other")
    script(work, ".git/python", '#!/bin/sh\necho "$6" >>.git/log\n')
    work.git("config", "i18npath.python", tmp_path / ".git/python")
    work.commit({"a.txt": KOI8 * 2})
    work.git("switch", "other")
    assert not (tmp_path / ".git/log").exists()
    raw = work.git("hash-object", "-w", "--stdin", input=KOI8).stdout.decode().strip()
    work.git("update-index", "--cacheinfo", f"100644,{raw},a.txt")
    work.git("commit", "-m", "past the filter")
    assert work.read(".git/log") == b"prepare-commit-msg\n"


def test_hooks_that_another_tool_replaced_come_back_with_install(tmp_path):
    work = Work.installed(tmp_path, FILES)
    work.branch("new", {".mt-attrs": stanza("*.txt", "CP1251")})
    script(work, ".git/hooks/post-checkout", "#!/bin/sh\necho other >.git/log\n")
    work.ours("install")
    work.git("switch", "new")
    assert (work.read("a.txt"), work.read(".git/log")) == (RUSSIAN.encode("cp1251"), b"other\n")


def test_file_with_ident_is_not_taken_over(tmp_path):
    work = Work.plain(tmp_path, {**FILES, ".gitattributes": "b.txt ident\n"})
    said = work.ours("install", check=False).stderr
    assert b"error[other-filter]: b.txt: the file already has the filter 'ident'" in said
    assert (work.read("a.txt"), work.status()) == (RUSSIAN.encode(), "")


def test_file_with_another_filter_is_not_taken_over(tmp_path):
    work = Work.plain(tmp_path, {**FILES, ".gitattributes": "b.txt filter=lfs\n"})
    assert b"error[other-filter]: b.txt" in work.ours("install", check=False).stderr
    assert work.git("check-attr", "filter", "b.txt").stdout == b"b.txt: filter: lfs\n"


@pytest.mark.parametrize(
    ("place", "arguments", "code"),
    [
        ("nowhere", ["install"], "not-a-repository"),
        ("bare", ["install"], "no-work-tree"),
        ("plain", ["sync"], "not-installed"),
        ("plain", ["sync", "--accept", "../outside"], "not-a-file"),
    ],
)
def test_wrong_place_is_explained(tmp_path, place, arguments, code):
    if place != "nowhere":
        run("git", "init", "-q", *(["--bare"] if place == "bare" else []), tmp_path)
    env = {"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}
    done = Work(tmp_path).ours(*arguments, check=False, env=env)
    assert (done.returncode, f"error[{code}]".encode() in done.stderr) == (2, True)


def test_documented_pre_receive_hook_guards_a_server(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/reference/git.md").read_text(encoding="utf-8")
    run("git", "init", "-q", "--bare", tmp_path / "server")
    top = Work(tmp_path)
    script(top, "server/hooks/pre-receive", re.search(r"(?s)```sh\n(#!/bin/sh.*?)```", manual)[1])
    script(top, "bin/i18npath", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m i18npath "$@"\n')
    env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    work = Work.plain(tmp_path / "work", FILES)
    work.branch("name", {"aux.c": ""})
    work.branch("content", {"a.txt": KOI8})
    work.git("push", "../server", "main:spare", env=env)
    work.git("push", "../server", ":spare", env=env)
    work.branch("passing", {"aux.c": ""})
    work.git("switch", "passing")
    work.git("rm", "aux.c")
    work.commit({})
    assert (
        b"[reserved-name]" in work.git("push", "../server", "passing", env=env, check=False).stderr
    )
    for branch, finding in (("name", b"[reserved-name]: aux.c"), ("content", b"[stored-not-utf8]")):
        done = work.git("push", "../server", branch, env=env, check=False)
        assert (done.returncode, finding in done.stderr) == (1, True)
    assert work.git("ls-remote", "../server").stdout == b""

    Work(tmp_path / "server").git("fetch", work.root, "content:content")
    work.git("switch", "content")
    work.commit({"c.txt": RUSSIAN})
    work.git("push", "../server", "content:after-an-old-fault", env=env)
