"""Help, colour, progress, pipes and completion."""

import contextlib
import json
import os
import subprocess
import sys
import unicodedata

import pytest

from i18npath import __version__
from i18npath.cli._parser import _commands
from tests.programs import i18npath, needs, run
from tests.trees import posix_only, write_tree


def on_a_terminal(*arguments, env=None, prelude=""):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    code = f"from i18npath.cli import main, _console as c\n{prelude}\nmain()"
    environment = os.environ | {"TERM": "xterm"} | (env or {})
    process = subprocess.Popen(
        [sys.executable, "-c", code, *arguments], stdout=theirs, stderr=theirs, env=environment
    )
    os.close(theirs)
    output = b""
    with open(ours, "rb", 0) as terminal, contextlib.suppress(OSError):
        while chunk := terminal.read(4096):
            output += chunk
    process.wait()
    return output


def test_version():
    assert i18npath("--version").stdout.split() == [b"i18npath", __version__.encode()]


@pytest.mark.parametrize("command", _commands())
def test_each_command_has_help_with_examples(command):
    examples = i18npath(command, "--help").stdout.partition(b"examples:")[2]
    assert f"i18npath {command}".encode() in examples


@pytest.mark.parametrize(
    "arguments", [[], ["nonsense"], ["manifest", "--jobs", "0"], ["diff", "\x1b[2J", "a", "\x1b"]]
)
def test_a_mistake_in_the_arguments_shows_the_usage(arguments):
    done = i18npath(*arguments, check=False)
    assert (done.returncode, done.stdout, done.stderr[:6]) == (2, b"", b"usage:")
    assert b"\x1b" not in done.stderr


@posix_only
def test_colour_is_for_terminals_and_names_never_carry_escapes(tmp_path):
    write_tree(tmp_path, {"\x1b]0;title\x07": ""})
    assert on_a_terminal("manifest", tmp_path).startswith(b"\x1b[1;31merror")
    for command in ("manifest", "check", "fix", "commit"):
        output = on_a_terminal(command, tmp_path, env={"NO_COLOR": "1"})
        assert (b"\x1b" in output, b"\\x1b]0;title\\x07" in output) == (False, True)
    assert b"\x1b" not in i18npath("manifest", tmp_path, check=False).stderr


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        *(["manifest", "--format", format] for format in ("classic", "basic_io", "json")),
        ["check", "--json"],
        ["diff", "--json", os.devnull],
    ],
)
def test_controls_that_a_name_may_hold_reach_a_pipe_but_no_terminal(tmp_path, command):
    write_tree(tmp_path, {"a\x9b31m\u202e": ""})
    assert "a\x9b31m\u202e".encode() in i18npath(*command, tmp_path, check=False).stdout
    shown = on_a_terminal(*command, tmp_path)
    assert (shown.isascii(), b"a\\u009b31m\\u202e" in shown) == (True, True)


@posix_only
def test_json_on_a_terminal_means_the_same(tmp_path):
    command = ("manifest", "--format", "json", write_tree(tmp_path, {"葛\U000e0100": ""}))
    assert json.loads(on_a_terminal(*command)) == json.loads(i18npath(*command).stdout)


@posix_only
def test_only_long_work_shows_a_progress_bar(tmp_path):
    write_tree(tmp_path, {"a": "1"})
    for patience, shown in ((0, True), (3600, False)):
        output = on_a_terminal("manifest", tmp_path, prelude=f"c._PATIENCE_SECONDS = {patience}")
        assert (b"B/s" in output) == shown


@pytest.mark.parametrize("arguments", [["manifest"], ["--help"], ["explain", "a"]])
def test_a_closed_pipe_ends_quietly(tmp_path, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "i18npath", *arguments]
    done = subprocess.run(
        command, stdout=writing, stderr=subprocess.PIPE, cwd=write_tree(tmp_path, {"a": ""})
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@needs("sh")
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_output_that_cannot_be_written_is_an_error(tmp_path, redirection):
    write_tree(tmp_path, {"a": ""})
    done = run(
        "sh",
        "-c",
        f'"$0" -m i18npath manifest "$1" {redirection}',
        sys.executable,
        tmp_path,
        check=False,
    )
    assert (done.returncode, done.stderr[:15]) == (2, b"error[io-error]")


@needs("bash")
def test_bash_completes_commands_and_options():
    script = i18npath("completion", "bash").stdout.decode()
    ask = 'COMP_WORDS=(i18npath "$@"); COMP_CWORD=$#; _shtab_i18npath; echo "${COMPREPLY[@]}"'
    assert run("bash", "-c", f"{script}\n{ask}", "-", "veri").stdout.split() == [b"verify"]
    assert run("bash", "-c", f"{script}\n{ask}", "-", "commit", "--line").stdout.split() == [
        b"--lineend"
    ]


@needs("fish")
def test_fish_completes_options(tmp_path):
    (tmp_path / "script").write_bytes(i18npath("completion", "fish").stdout)
    ask = "source script; complete -C 'i18npath commit --line'"
    assert run("fish", "--no-config", "-c", ask, cwd=tmp_path).stdout.startswith(b"--lineend")


@needs("zsh")
def test_zsh_accepts_its_script():
    script = i18npath("completion", "zsh").stdout
    assert b"--lineend" in script
    run("zsh", "-n", input=script)


@posix_only
@pytest.mark.parametrize("language", ["en", "ja"])
def test_long_lines_break_between_words_on_a_terminal_and_not_in_a_pipe(tmp_path, language):
    text, name = (
        "設定ファイルの説明です。\n",
        "a-directory-with-a-long-name/and-a-file-with-another.txt",
    )
    write_tree(tmp_path / "old", {name: text.replace("\n", "\r\n").encode("cp932"), "aux.c": ""})
    write_tree(tmp_path / "new", {name: text, "aux.c": ""})
    env = {"NO_COLOR": "1", "LANGUAGE": language}
    for arguments in (["check", "--contents", "old"], ["diff", "--why", "old", "new"]):
        with contextlib.chdir(tmp_path):
            shown = on_a_terminal(*arguments, env=env).decode()
            piped = i18npath(*arguments, env=env, check=False).stdout.decode()
        assert max(map(columns, shown.splitlines())) <= 80 < max(map(columns, piped.splitlines()))
        assert "".join(shown.split()).startswith("".join(piped.split()))


@posix_only
def test_a_setting_in_a_hint_is_not_broken_at_any_place_in_the_line(tmp_path):
    files = {f"{n}.c": ("x" * n + "設定を読み込む\n").encode("cp932") for n in range(0, 24, 2)}
    arguments = ("check", "--contents", write_tree(tmp_path, files))
    shown = on_a_terminal(*arguments, env={"NO_COLOR": "1"}).decode()
    assert shown.count('text "true"') == shown.count('charset "CP932"') == len(files)


def columns(line):
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in line)
