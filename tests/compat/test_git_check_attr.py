"""Each path's attributes, against `git check-attr`."""

import random
import string

import pytest

from i18npath.attributes import Attributes
from i18npath.charsets import Environment
from tests.compat import git_trees
from tests.programs import needs

pytestmark = needs("git")

WORDS = ["text", "-text", "!text", "text=auto", "text=true", "eol=lf", "eol=crlf", "!eol", "crlf"]
WORDS += ["binary", "-binary", "binary=x", "m1", "m2", "m3", "-m1", "!m2", "x=", "x=é=", "-x=1"]
WORDS += ["diff=c", "working-tree-encoding=UTF-16"]
ODD_LINES = ["", "# * text", "  ", "* text # why", "* -", "!a text", '"a text', "[attr]m1 -text"]


def assert_agreement(root, files, paths):
    git_trees.repository(root, files)
    expected = {path: {} for path in paths}
    for path, key, value in git_trees.ask(root, ["check-attr", "--all"], paths, 3):
        expected[path][key] = value
    attributes = Attributes(files.get, Environment())
    for path in paths:
        ours = {each.key: each.value for each in attributes.explain(path)}
        assert ours == expected[path], path
    return expected


def quoted(pattern):
    plain = set(range(32, 127)) - set(b'"\\')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in pattern.encode()) + '"'


def random_file(rng, paths, count):
    lines = [rng.choice(ODD_LINES)]
    for _ in range(count):
        pattern = git_trees.random_pattern(rng, paths)
        if " " in pattern or rng.random() < 0.15:
            pattern = quoted(pattern)
        words = [pattern, *rng.choices(WORDS, k=rng.randint(1, 3))]
        lines.append(rng.choice(["", "", " "]) + rng.choice([" ", "\t", " \r "]).join(words))
    rng.shuffle(lines)
    return lines


@pytest.mark.parametrize("seed", git_trees.SEEDS)
def test_random_nested_files_with_macros(tmp_path, seed):
    rng = random.Random(seed)
    files, paths = {}, []
    for case in range(git_trees.CASES_PER_SEED):
        inside = git_trees.random_paths(rng, 20)
        paths += [f"{case}/{path}" for path in inside]
        for directory in ("", rng.choice(["a/", "b/", "a/b/"])):
            lines = random_file(rng, inside, 5)
            files[f"{case}/{directory}.gitattributes"] = git_trees.saved(rng, lines)
    macros = rng.choices(["m1", "m2", "m3", "m1", "binary"], k=5)
    lines = [f"[attr]{name} {' '.join(rng.choices(WORDS, k=3))}" for name in macros]
    files[".gitattributes"] = git_trees.saved(rng, random_file(rng, paths, 2) + lines)
    expected = assert_agreement(tmp_path, files, paths)
    assert len({str(found) for found in expected.values()}) > 50


@pytest.mark.parametrize("seed", range(3))
def test_a_different_file_in_each_of_forty_nested_directories(tmp_path, seed):
    rng = random.Random(seed)
    patterns = ["*", "*.c", "f", "f*", "?.c", "/f", "a/f", "a/a/b/f", "**/b/*.c", "a/**/f", "*/x.c"]
    files, paths = {".gitattributes": b"[attr]m1 text eol=crlf"}, []
    for directory in ["a/" * depth + end for depth in range(1, 40) for end in ("", "b/")]:
        lines = [f"{rng.choice(patterns)} {rng.choice(WORDS)} n{len(files) % 50}" for _ in "12"]
        files[f"{directory}.gitattributes"] = "\n".join(lines).encode()
        paths += [f"{directory}f", f"{directory}x.c"]
    expected = assert_agreement(tmp_path, files, paths)
    attributes = Attributes(files.get, Environment())
    for path in paths:
        spelled = {"set": "{}", "unset": "-{}"}
        words = [
            spelled.get(value, "{}={}").format(key, value)
            for key, value in expected[path].items()
            if key in ("text", "crlf", "eol", "working-tree-encoding")
        ]
        flat = Attributes({".gitattributes": f"* {' '.join(words)}".encode()}.get, Environment())
        assert attributes.conversion(path) == flat.conversion("f"), path


def test_every_bracket_form_on_every_ascii_character(tmp_path):
    classes = "alnum alpha blank cntrl digit graph lower print punct space upper xdigit".split()
    rng = random.Random(0)
    patterns = [f"[{sign}[:{name}:]]" for name in classes for sign in ("", "!")]
    pieces = [*"]]--\\\\[:!^acz/", "[:digit:]", "[:", ":]"]
    patterns += [f"[{''.join(rng.choices(pieces, k=rng.randint(0, 5)))}]" for _ in range(600)]
    text = "".join(f"x{pattern} p{number}\n" for number, pattern in enumerate(patterns))
    paths = [f"x{chr(point)}" for point in range(1, 128) if chr(point) != "/"]
    paths += [f"x{char}]" for char in string.punctuation.replace("/", "ac")]
    expected = assert_agreement(tmp_path, {".gitattributes": text.encode()}, paths)
    assert "p0" in expected["x1"]


@pytest.mark.parametrize(
    "data",
    [
        "* text\n".encode("utf-16"),
        "* text\n".encode("utf-16-le"),
        "* text\n".encode("utf-32"),
        b"a text\rb eol=lf\r",
        b"a text\0 eol=lf\nb text\n",
        b"a text".ljust(2047) + b"\r\n" + b"b text".ljust(2048) + b"\n",
        b'"a"text\n"b\\q" text\n"\\142\\0009" x\n"" y\n',
        b'"[attr] m x" text\n[attr] y\na m\n[attr]-b text\n',
        b"[attr]m n\n[attr]n m text\na m\n",
        b"a/ text\n/ text\n//a x\n./a y\n\\!a z\n",
        b"a text\x0c\nb\x0btext\n",
    ],
    ids=lambda data: repr(data[:24]),
)
def test_odd_files(tmp_path, data):
    assert_agreement(tmp_path, {".gitattributes": data}, ["a", "b", "t", "!a", "d/a", '"b\\q"'])
