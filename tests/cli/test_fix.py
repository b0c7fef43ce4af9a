import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import plan_fix, undo_fix
from tests.awkward import TARGETS, command, trees
from tests.programs import run
from tests.trees import Link, posix_only, read_tree, write_tree

pytestmark = posix_only
FIXTURE = Path(__file__).parents[1] / "fixtures" / "journal-1.json"


@given(trees(), TARGETS, st.booleans())
def test_fix_makes_check_clean_keeps_every_content_and_can_be_undone(paths, target, strict):
    files = {path: None if path.endswith(b"/") else b"%d" % n for n, path in enumerate(paths)}
    options = ["--target", target, *["--strict"] * strict]
    with tempfile.TemporaryDirectory() as root:
        before = read_tree(write_tree(root, files))
        planned = command("fix", root, "--name-charset", "latin1", *options).out
        assert read_tree(root) == before
        assert command("fix", root, "--apply", "--name-charset", "latin1", *options).out == planned
        command("check", root, *options)
        assert sorted(read_tree(root).values(), key=repr) == sorted(before.values(), key=repr)
        command("fix", root, "--undo", status=0 if planned else 2)
        assert read_tree(root) == before
        assert not os.path.exists(Path(root, ".i18npath"))


def test_a_plan_is_printed_with_its_reasons_and_nothing_is_written(tmp_path):
    write_tree(tmp_path, {"a:b": "", "a?b": "", "aux/\x1b[2J": ""})
    done = command("fix", tmp_path)
    assert done.out.splitlines() == [
        "rename  a:b -> a_b  [forbidden-character]",
        "rename  a?b -> a_b-2  [forbidden-character]",
        "rename  aux -> aux_  [reserved-name]",
        "rename  aux/\\x1b[2J -> aux_/_[2J  [forbidden-character]",
    ]
    assert "--apply" in done.err
    assert sorted(os.listdir(tmp_path)) == ["a:b", "a?b", "aux"]


@pytest.mark.parametrize("target", ["portable", "widget", "widget,windows"])
def test_the_repair_of_a_reserved_name_after_a_space_passes_check(tmp_path, target):
    command("fix", write_tree(tmp_path, {" PRN.log": "1"}), "--apply", "--target", target)
    command("check", tmp_path, "--target", target, "--strict")
    assert [name[-4:] for name in read_tree(tmp_path)] == [".log"]


def test_a_sound_tree_is_left_without_a_trace(tmp_path):
    assert command("fix", write_tree(tmp_path, {"a": ""}), "--apply") == (0, "", "")
    assert os.listdir(tmp_path) == ["a"]


def test_excluded_files_are_neither_renamed_nor_overwritten(tmp_path):
    files = {"a:b": b"1", "a_b": b"2", "out/x?": b"3", ".gitignore": b"a_b\n"}
    command("fix", write_tree(tmp_path, files), "--apply", "--gitignore", "--exclude", "out")
    files["a_b-2"] = files.pop("a:b")
    assert read_tree(tmp_path) == files


def test_exclusions_match_both_legacy_and_utf8_names(tmp_path):
    write_tree(tmp_path, {b"\xe9/a?": "", "é/a?": ""})
    assert command("fix", tmp_path, "--name-charset", "latin1", "--exclude", "é").out == ""


def test_root_length_shortens_paths(tmp_path):
    command("fix", write_tree(tmp_path, {"n" * 200 + ".c": b""}), "--apply", "--root-length", "100")
    assert read_tree(tmp_path) == {"n" * 156 + ".c": b""}


def test_what_cannot_be_repaired_is_reported_and_the_rest_is_done(tmp_path):
    done = command("fix", write_tree(tmp_path, {b"caf\xe9": "", "a?": ""}), "--apply", status=1)
    assert "undecodable-name" in done.err
    assert "--name-charset" in done.err
    assert read_tree(tmp_path).keys() == {"caf\udce9", "a_"}


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_exact_paths_in_mt_attrs_follow_and_the_file_stays_as_it_was_saved(tmp_path, codec):
    text = '# aux/a.txt\r\nfile "{}/a.txt"\r\ntext "true"\r\nfile "{}"\r\ntext "true"\r\n'
    before = {".mt-attrs": text.format("aux", "b?").encode(codec), "aux/a.txt": b"", "b?": b""}
    rules = write_tree(tmp_path, before) / ".mt-attrs"
    rules.chmod(0o640)
    assert "warning" not in command("fix", tmp_path, "--apply").err
    assert rules.read_bytes() == text.format("aux_", "b_").encode(codec)
    assert rules.stat().st_mode & 0o777 == 0o640
    command("fix", tmp_path, "--undo")
    assert read_tree(tmp_path) == before


def test_undo_keeps_later_edits(tmp_path):
    write_tree(tmp_path, {".mt-attrs": 'file "aux"\ntext "true"\n', "aux": "1"})
    command("fix", tmp_path, "--apply")
    write_tree(tmp_path, {".mt-attrs": 'file "aux_"\ntext "false"\n', "aux_": "2"})
    command("fix", tmp_path, "--undo")
    assert read_tree(tmp_path) == {".mt-attrs": b'file "aux"\ntext "false"\n', "aux": b"2"}


def test_a_stanza_stays_with_the_spelling_that_keeps_the_name(tmp_path):
    rules = 'file "café"\ntext "true"\n'.encode()
    write_tree(tmp_path, {".mt-attrs": rules, "café": "", "cafe\u0301": ""})
    assert "loses text=true" in command("fix", tmp_path, "--apply").err
    assert read_tree(tmp_path)[".mt-attrs"] == rules


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({".mt-attrs": 'glob "aux/*"\ntext "true"\n', "aux/a": ""}, "loses text=true"),
        ({".gitattributes": "aux.c filter=lfs\n", "aux.c": ""}, "loses filter=lfs"),
        ({"d/.gitattributes": "*.txt text\n", "d/a.txt.": ""}, "gains text=set"),
    ],
)
def test_a_change_of_attributes_draws_a_warning_that_stops_a_strict_run(tmp_path, files, said):
    before = read_tree(write_tree(tmp_path, files))
    assert said in command("fix", tmp_path).err
    command("fix", tmp_path, "--apply", "--strict", status=1)
    assert read_tree(tmp_path) == before


def test_attribute_files_that_move_with_their_directory_draw_no_warning(tmp_path):
    write_tree(tmp_path, {"aux/.gitattributes": "*.c text\n", "aux/a?.c": ""})
    assert "warning" not in command("fix", tmp_path).err


def test_links_are_renamed_not_followed_and_keep_leading_to_their_files(tmp_path):
    write_tree(tmp_path / "outside", {"a?": "1"})
    before = {"aux/a?": b"2", "in:": Link("aux/a?"), "out": Link("../outside")}
    root = write_tree(tmp_path / "tree", before)
    assert "relink  in:: aux/a? -> aux_/a_" in command("fix", root, "--apply").out
    assert (root / "in_").read_bytes() == b"2"
    assert os.listdir(root / "out") == ["a?"]
    command("fix", root, "--undo")
    assert read_tree(root) == before


def test_the_remembered_name_charset_follows_so_the_id_does_not_change(tmp_path):
    os.symlink(b"caf\xe9", write_tree(tmp_path, {b"caf\xe9": "1"}) / "link")
    command("commit", tmp_path, "--name-charset", "latin1")
    state = (tmp_path / ".i18npath/state").read_bytes()
    assert command("fix", tmp_path).out == ""
    command("fix", tmp_path, "--apply", "--name-charset", "latin1")
    assert read_tree(tmp_path) == {"café": b"1", "link": Link("café")}
    assert command("manifest", tmp_path).out.count("  café\n") == 1
    command("fix", tmp_path, "--undo")
    assert (tmp_path / ".i18npath/state").read_bytes() == state
    assert (tmp_path / "link").read_bytes() == b"1"


def test_a_legacy_link_target_is_reencoded_unless_that_would_break_the_link(tmp_path):
    root = write_tree(tmp_path, {b"\xe9": "1", b"tree/\xfc": "2"}) / "tree"
    os.symlink(b"../\xe9", root / "outward")
    os.symlink(b"missing/\xe9", root / "dangling")
    command("fix", root, "--apply", "--name-charset", "latin1")
    assert (root / "outward").read_bytes() == b"1"
    assert os.readlink(bytes(root / "dangling")) == "missing/é".encode()


def test_fixes_are_undone_newest_first(tmp_path):
    write_tree(tmp_path, {"aux.?": ""})
    command("fix", tmp_path, "--apply", "--target", "linux")
    command("fix", tmp_path, "--apply")
    for name in ("aux_._", "aux._"):
        assert list(read_tree(tmp_path)) == [name]
        command("fix", tmp_path, "--undo")
    assert list(read_tree(tmp_path)) == ["aux.?"]
    assert "nothing-to-undo" in command("fix", tmp_path, "--undo", status=2).err


def test_undo_overwrites_nothing_and_refuses_before_it_starts(tmp_path):
    command("fix", write_tree(tmp_path, {"a?": "1", "b?": "2"}), "--apply")
    before = read_tree(write_tree(tmp_path, {"a?": "new"}))
    assert "rename-blocked" in command("fix", tmp_path, "--undo", status=2).err
    assert read_tree(tmp_path) == before
    (tmp_path / "a?").unlink()
    command("fix", tmp_path, "--undo")
    assert read_tree(tmp_path) == {"a?": b"1", "b?": b"2"}


def test_undo_skips_what_is_gone_and_goes_through_no_link(tmp_path):
    root = write_tree(tmp_path / "tree", {"d/a?": "1", "b?": "2"})
    command("fix", root, "--apply")
    (root / "d").rename(tmp_path / "outside")
    (root / "d").symlink_to("../outside")
    assert "rename-skipped" in command("fix", root, "--undo").err
    assert read_tree(tmp_path) == {
        "outside/a_": b"1",
        "tree/b?": b"2",
        "tree/d": Link("../outside"),
    }


def test_a_journal_of_format_1_can_be_undone(tmp_path):
    rules = 'file "{}"\ntext "true"\n'
    fixed = {".mt-attrs": rules.format("aux_/café_.txt"), "aux_/café_.txt": "1"}
    write_tree(tmp_path, fixed | {"link": Link("aux_"), ".i18npath": None})
    shutil.copy(FIXTURE, tmp_path / ".i18npath/fix-1.applied")
    command("fix", tmp_path, "--undo")
    assert read_tree(tmp_path) == {
        ".mt-attrs": rules.format("aux/café?.txt").encode(),
        "aux/caf\udce9?.txt": b"1",
        "link": Link("aux"),
    }


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (b'"version": 1', b'"version": 3', "unknown-version"),
        (b"}", b"", "damaged-journal"),
        (b'"aux": "aux_"', b'"aux": "../aux_"', "damaged-journal"),
        (b'"aux": "aux_"', b'".git/aux": "aux_"', "damaged-journal"),
    ],
)
def test_a_damaged_or_newer_journal_is_refused_and_kept(tmp_path, old, new, code):
    journal = FIXTURE.read_bytes().replace(old, new)
    write_tree(tmp_path, {"aux_": "", ".i18npath/fix-1.applied": journal})
    assert code in command("fix", tmp_path, "--undo", status=2).err
    assert (tmp_path / ".i18npath/fix-1.applied").read_bytes() == journal
    assert list(read_tree(tmp_path)) == ["aux_"]


@pytest.mark.skipif(sys.platform == "darwin", reason="names are UTF-8 under any locale")
@pytest.mark.parametrize("name", ["日" * 50, "あ.txt"])
def test_a_legacy_locale_does_not_make_fix_break_up_a_utf8_name(tmp_path, name):
    write_tree(tmp_path, {name.encode(): "1"})
    env = {"LC_ALL": "en_US.ISO-8859-1"}
    done = run(
        sys.executable,
        "-m",
        "i18npath",
        "fix",
        tmp_path,
        "--apply",
        "--strict",
        env=env,
        check=False,
    )
    assert (done.returncode, done.stdout) == (2, b"")
    assert done.stderr.startswith(b"error[looks-like-utf8]")
    command("fix", tmp_path, "--apply", "--strict", "--name-charset", "UTF-8")
    assert os.listdir(os.fsencode(tmp_path)) == [name.encode()]


def test_fixing_a_subdirectory_warns_of_attributes_that_the_root_gave(tmp_path):
    files = {".mt-attrs": 'file "a/b/aux.c"\ntext "true"\n', "a/b/aux.c": "", "a/b/nul": ""}
    before = read_tree(write_tree(tmp_path, files))
    done = command("fix", tmp_path / "a/b", "--apply", "--strict", status=1)
    assert done.err.count("attributes-change") == 1
    assert "as a/b/aux_.c, the file loses text=true" in done.err
    assert read_tree(tmp_path) == before


def test_a_link_that_reaches_the_tree_through_another_link_still_works(tmp_path):
    files = {"real/aux.c": "1", "alias": Link("real"), "real/up": Link("../alias/aux.c")}
    write_tree(tmp_path, files)
    (tmp_path / "real/absolute").symlink_to(tmp_path / "alias/aux.c")
    command("fix", tmp_path / "alias", "--apply")
    assert os.readlink(tmp_path / "real/up") == "../alias/aux_.c"
    assert (tmp_path / "real/absolute").read_text() == "1"


def test_garbled_names_are_repaired_only_on_request_and_all_else_follows(tmp_path):
    western, japanese = "größe".encode().decode("cp1252"), "日本語".encode("cp932").decode("cp437")
    rules = 'file "{}/{}.txt"\ntext "true"\n'
    files = {f"{western}/{japanese}.txt": b"1", "link": Link(western), "café": b"2"}
    files |= {"café".encode().decode("cp1252"): b"3"}
    files[".mt-attrs"] = rules.format(western, japanese).encode()
    assert command("fix", write_tree(tmp_path, files)).out == ""
    assert "-> größe  [garbled-name]" in command("fix", tmp_path, "--mojibake", "--apply").out
    assert read_tree(tmp_path) == {
        ".mt-attrs": rules.format("größe", "日本語").encode(),
        "größe/日本語.txt": b"1",
        "link": Link("größe"),
        "café": b"2",
        "café-2": b"3",
    }
    command("check", tmp_path, "--strict")
    command("fix", tmp_path, "--undo")
    assert read_tree(tmp_path) == files


@pytest.mark.parametrize(
    ("charset", "path"),
    [
        ("GBK", "目录/文档.txt"),
        ("GBK", "系统/图片.txt"),
        ("GBK", "原始图片/说明.txt"),
    ],
)
def test_a_legacy_name_that_is_valid_utf8_by_chance_is_reencoded(tmp_path, charset, path):
    path.encode(charset).partition(b"/")[0].decode("utf-8")
    write_tree(tmp_path, {path.encode(charset): "1", "größe": "2", "中文.txt": "3"})
    assert "warning" not in command("fix", tmp_path, "--apply", "--name-charset", charset).err
    assert read_tree(tmp_path) == {path: b"1", "größe": b"2", "中文.txt": b"3"}
    assert command("fix", tmp_path, "--name-charset", charset) == (0, "", "")


@pytest.mark.parametrize(
    ("charset", "name"),
    [
        *(("GBK", name) for name in ("è", "Да", "мир", "Čas")),
        ("CP866", "том".encode("cp866").decode()),
    ],
)
def test_a_name_that_may_be_either_is_left_with_a_warning_that_has_both(tmp_path, charset, name):
    done = command("fix", write_tree(tmp_path, {name: ""}), "--name-charset", charset)
    assert done.out == ""
    assert f"warning[ambiguous-name]: {name}: " in done.err
    assert name.encode().decode(charset) in done.err


def test_the_configuration_fills_in_options_but_reencodes_nothing(tmp_path):
    config = 'target = ["linux"]\nexclude = ["/old/"]\nname-charset = "latin1"\n'
    write_tree(tmp_path, {".i18npath.toml": config, "aux": "", "old/nul": "", b"caf\xe9": ""})
    assert command("fix", tmp_path).out == ""
    planned = command("fix", tmp_path, "--target", "windows").out
    assert planned == "rename  aux -> aux_  [reserved-name]\n"


def test_a_program_can_plan_apply_and_undo(tmp_path):
    plan = plan_fix(write_tree(tmp_path, {"aux/a": "1"}))
    assert [(each.old, each.new, each.reasons) for each in plan.renames] == [
        (b"aux", b"aux_", ("reserved-name",))
    ]
    assert (plan.side_effects, plan.remaining) == ((), ())
    plan.apply()
    assert read_tree(tmp_path) == {"aux_/a": b"1"}
    assert undo_fix(tmp_path) == {b"aux_": b"aux"}
    assert read_tree(tmp_path) == {"aux/a": b"1"}


@posix_only
def test_names_that_are_left_undecodable_get_their_likeliest_charset(tmp_path):
    write_tree(tmp_path, {"設定ファイルの説明.txt".encode("cp932"): ""})
    assert command("fix", tmp_path, status=1).err.endswith("pass --name-charset CP932\n")
