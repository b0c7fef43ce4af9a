"""The internal form under `.gitattributes`, against the blobs of a first `git add`."""

import hashlib
import itertools
import random

import pytest

from i18npath.attributes import Attributes
from i18npath.charsets import Environment, LineEnd
from i18npath.contents import LineRule
from i18npath.problems import InputError
from tests.compat import git_trees
from tests.programs import needs, run

pytestmark = needs("git")

TEXT = ["", "text", "-text", "text=auto", "text=input", "text=true", "binary"]
CRLF = ["", "crlf", "-crlf", "crlf=input", "crlf=auto"]
EOL = ["", "eol=lf", "eol=crlf", "eol=CRLF"]
# For each of git's names, Python's codec that writes it and a letter that it has.
ENCODINGS = {
    "": ("latin-1", "é"),
    "UTF-8": ("latin-1", "é"),
    "ISO-8859-1": ("latin-1", "é"),
    "CP932": ("cp932", "ソ"),
    "UTF-16": ("utf-16", "\u0d0a"),
    "UTF-16BE": ("utf-16-be", "\u0a0d"),
    "UTF-16LE-BOM": ("utf-16", "😀"),
    "UTF-32": ("utf-32", "😀"),
    "IBM037": ("cp037", "\x85"),
}
CONTENTS = ["", "a@", "a\n@\n", "a\r\n@\r\n", "a\r\n@\n", "a\r@\r", "a\r\r\n", "a\r\n\0", "a\r\n\r"]
CONTENTS += ["a\r\n\x1a", "\x1a\r\n", "a" * 127 + "\x01\r\n", "a" * 128 + "\x01\r\n"]
PIECES = ["a", "@", "\r\n", "\r\n", "\r\n", "\n", "\r", "\x01", "\x1a", "\x7f", "\x1b", "b" * 127]


def compare(root, cases):
    """Each case is a line of attributes, a working-tree-encoding and a text; @ is a letter."""
    files, lines = {}, {}
    for number, (words, encoding, text) in enumerate(cases):
        codec, letter = ENCODINGS[encoding]
        line = f"{words} working-tree-encoding={encoding}"
        path = f"{number}.{lines.setdefault(line, len(lines))}"
        files[path] = text.replace("@", letter).encode(codec)
    files[".gitattributes"] = "".join(f"*.{end} {line}\n" for line, end in lines.items()).encode()
    git_trees.repository(root, files)
    run("git", "add", "--all", cwd=root)
    listing = run("git", "ls-files", "--stage", cwd=root).stdout.decode().splitlines()
    blobs = {line.split()[3]: line.split()[1] for line in listing}
    attributes = Attributes(files.get, Environment())
    quiet = {}
    for (words, encoding, text), (path, data) in zip(cases, files.items(), strict=False):
        conversion, warnings = attributes.conversion(path), []
        if "\0" in text and conversion.lineend and conversion.rule is LineRule.GIT:
            with pytest.raises(InputError, match="nul-in-text"):
                list(conversion.to_internal([data]))
            continue
        ours = b"".join(conversion.to_internal([data], warnings.append))
        blob = hashlib.sha1(b"blob %d\0%b" % (len(ours), ours)).hexdigest()
        assert blob == blobs[path], (words, encoding, text)
        if not warnings:
            quiet[path] = ours
    return files, quiet


@pytest.mark.parametrize("text", TEXT)
def test_matrix_of_line_attributes_and_contents(tmp_path, text):
    lines = map(" ".join, itertools.product([text], CRLF, EOL))
    files, quiet = compare(tmp_path, list(itertools.product(lines, [""], CONTENTS)))
    for lineend in (LineEnd.LF, LineEnd.CRLF):
        setting = f"core.eol={lineend.name.lower()}"
        run("git", "-c", setting, "checkout-index", "-af", "--prefix=out/", cwd=tmp_path)
        attributes = Attributes(files.get, Environment(lineend=lineend))
        for path, stored in quiet.items():
            ours = b"".join(attributes.conversion(path).to_external([stored]))
            assert ours == (tmp_path / "out" / path).read_bytes(), attributes.explain(path)


@pytest.mark.parametrize("encoding", [name for name in ENCODINGS if name])
def test_matrix_of_encodings_and_contents(tmp_path, encoding):
    lines = map(" ".join, itertools.product(TEXT[:4], EOL[:3]))
    compare(tmp_path, list(itertools.product(lines, [encoding], CONTENTS)))


@pytest.mark.parametrize("seed", git_trees.SEEDS)
def test_random_attributes_and_contents(tmp_path, seed):
    rng = random.Random(seed)
    words = [*TEXT, *CRLF, *EOL, "text=auto", "text=auto", "!text", "!eol"]
    cases = [
        (
            " ".join(rng.choices(words, k=rng.randint(1, 4))),
            rng.choice(["", "", "", *ENCODINGS]),
            "".join(rng.choices([*PIECES, "\0"], [4] * len(PIECES) + [1], k=rng.randrange(9))),
        )
        for _ in range(git_trees.CASES_PER_SEED)
    ]
    compare(tmp_path, cases)
