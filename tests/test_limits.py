"""Large input under caps on memory and processor time, which the system enforces."""

import hashlib
import os
import shutil
import subprocess
import sys

import pytest

from i18npath import SQLiteStore
from i18npath.worktree._directory import remove_tree
from tests.trees import sha1, write_tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="measures with Linux's rusage")

# A child's peak starts at its parent's size, so a small process in between does the measuring.
MEASURE = """
import os, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[1]),) * 2)
resource.setrlimit(resource.RLIMIT_AS, (2 << 30,) * 2)
command = [sys.executable, "-m", "i18npath", *sys.argv[2:]]
child = os.posix_spawn(sys.executable, command, os.environ)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss * 1024, file=sys.stderr)
"""


def capped(*arguments, seconds=20, **options):
    """Return the status, the output, the messages and the peak memory of any one process."""
    command = [sys.executable, "-c", MEASURE, str(seconds), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, check=True, **options)
    *messages, status, peak = done.stderr.rsplit(maxsplit=2)
    assert b"Traceback" not in done.stderr
    return int(status), done.stdout.decode(), b"".join(messages).decode(), int(peak)


def digest(path):
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def test_a_gibibyte_of_text_in_one_line_needs_under_100_mb(tmp_path):
    rules = 'file "big"\ntext "true"\ncharset "latin1"\nlineend "CRLF"\n'
    root, block = write_tree(tmp_path / "a", {".mt-attrs": rules}), "größe, ".ljust(1 << 20, "x")
    internal = hashlib.sha1()
    try:
        with open(root / "big", "wb") as file:
            for text in [block] * 1024 + ["\n"]:
                file.write(text.replace("\n", "\r\n").encode("latin1"))
                internal.update(text.encode())
        id = sha1(f"{sha1(rules.encode())}  .mt-attrs\n{internal.hexdigest()}  big\n".encode())
        store = ("--store", tmp_path / "store.db")
        for command in (
            ["manifest", root],
            ["commit", root, *store],
            ["checkout", id, tmp_path / "b", *store],
        ):
            status, _output, messages, peak = capped(*command, seconds=200)
            assert (status, messages) == (0, "")
            assert peak < 100e6
        assert digest(tmp_path / "b/big") == digest(root / "big")
    finally:
        shutil.rmtree(tmp_path)


def test_a_scan_needs_under_600_bytes_an_entry(tmp_path):
    def peak(count):
        files = {f"directory{n // 15}/some_file_{n}.txt": str(n) for n in range(count)}
        return capped("manifest", write_tree(tmp_path / str(count), files))[3]

    assert (peak(43_000) - peak(3_000)) / 40_000 < 600
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize(
    "path", ["d/" * 3000 + "x", "x" * 10_000_000, "a" + "\u0301\u0316" * 500_000], ids=len
)
def test_a_path_past_the_limits_is_refused_quickly_and_briefly(tmp_path, path):
    manifest = f"{sha1(b'')}  {path}\n".encode()
    for command, data in (
        (["verify", "-", tmp_path], manifest),
        (["check", "--stdin"], path.encode()),
    ):
        status, output, messages, _peak = capped(*command, input=data)
        assert status in (1, 2)
        assert "limit-exceeded" in output + messages
        assert len(output + messages) < 10_000


@pytest.mark.parametrize("name", ["manifest", "tree/.mt-attrs", "tree/.gitattributes"])
def test_a_file_past_its_limit_is_refused(tmp_path, name):
    write_tree(tmp_path, {"manifest": "", "tree/file": "", name: ""})
    os.truncate(tmp_path / name, 600 << 20 if name == "manifest" else 20 << 20)
    status, _output, messages, _peak = capped("verify", tmp_path / "manifest", tmp_path / "tree")
    assert status in (1, 2)
    assert "limit-exceeded" in messages


def test_a_list_of_paths_past_its_limit_is_refused(tmp_path):
    write_tree(tmp_path, {"list": "", "tree/file": ""})
    os.truncate(tmp_path / "list", 600 << 20)
    status, _output, messages, _peak = capped(
        "manifest", tmp_path / "tree", "--files-from", tmp_path / "list", "-z"
    )
    assert (status, "limit-exceeded" in messages) == (2, True)


def test_fifteen_hundred_nested_directories_are_quick(tmp_path):
    with SQLiteStore(tmp_path / "store.db") as store:
        id = store.put([b"deep"])
    manifest = "".join(f"{id}  {'d/' * depth}f\n" for depth in range(1500, -1, -1)).encode()
    work, store = tmp_path / "work", ("--store", tmp_path / "store.db")
    try:
        assert capped("checkout", "-", work, *store, input=manifest)[0] == 0
        assert capped("manifest", work)[:2] == (0, manifest.decode())
        assert capped("commit", work)[0] == 0
    finally:
        remove_tree(os.fsencode(work))  # pytest's own clean-up would recurse too deeply.


def test_a_glob_that_backtracks_elsewhere_and_a_million_marks_are_quick(tmp_path):
    marks = "\u0301\u0316" * 500_000
    rules = f'glob "*a*a*a*a*a*b"\ntext "true"\n\nglob "x{marks}"\ntext "true"\n'
    write_tree(tmp_path, {".mt-attrs": rules} | {"a" * 250 + str(n): "" for n in range(200)})
    status, _output, messages, _peak = capped("manifest", tmp_path)
    assert (status, messages) == (0, "")


def test_a_different_gitattributes_in_each_of_many_nested_directories_is_quick(tmp_path):
    work = directory = tmp_path / "work"
    try:
        for depth in range(1000):
            directory.mkdir()
            rules = f"* text a{depth}\nf{depth}*x eol=lf\n**/d{depth}/*.c -text\n"
            (directory / ".gitattributes").write_text(rules)
            directory /= "d"
        status, output, messages, _peak = capped("manifest", work, seconds=8)
        assert (status, output.count("\n"), messages) == (0, 1000, "")
    finally:
        remove_tree(os.fsencode(work))


def test_utf7_with_no_space_streams(tmp_path):
    rules, text = 'file "a"\ncharconv "true"\ncharset "UTF-7"\n', "日本😀" * 4_000_000
    root = write_tree(tmp_path / "tree", {".mt-attrs": rules, "a": text.encode("utf-7")})
    status, output, messages, peak = capped("manifest", root, seconds=10)
    assert (status, messages, output.split()[2]) == (0, "", sha1(text.encode()))
    assert peak < 100e6
    shutil.rmtree(root)
