"""Trees with every kind of name that some system refuses, and `fix` run on them in process."""

import contextlib
import io
import os
from typing import NamedTuple

from hypothesis import strategies as st

from i18npath.cli import main

_PIECES = ["a", "A", "a_", "a-2", "_", ":", "?", "\\", "\n", ".", " ", ".txt", ".TXT", "{", "aux"]
_PIECES += ["PRN", ".GIT", "git~1", "é", "É", "e\u0301", "ß", "ss", "σ", "ς", "а", "\u200c"]
_PIECES += ["\u202e", "\U000e0fff", "👩\u200d💻", "日" * 40, "x" * 110]
_LEGACY = [b"\xe9", b"\xc9", b"\xdf" * 70]

TARGETS = st.sampled_from(
    ["portable", "linux", "windows", "macos", "widget", "ext4-casefold,zfs-ci-formKC"]
)


@st.composite
def trees(draw, *, legacy=True):
    """Draw paths that Linux can hold, from few pieces so that they often collide."""
    pieces = st.sampled_from([piece.encode() for piece in _PIECES] + (_LEGACY if legacy else []))
    names = st.lists(pieces, min_size=1, max_size=3).map(b"".join)
    names = names.filter(lambda name: name not in (b".", b"..") and len(name) <= 255)
    directories, paths = [b""], {}
    for name, is_directory in draw(st.lists(st.tuples(names, st.booleans()), max_size=14)):
        path = draw(st.sampled_from(directories)) + name
        if path not in paths:
            paths[path] = path + b"/" * is_directory
            directories += [paths[path]] * is_directory
    return list(paths.values())


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments, status=0):
    """Run `i18npath` here, and expect this status unless it is None."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        found = main(list(map(os.fsdecode, arguments)))
    outcome = Outcome(found, *(each.buffer.getvalue().decode() for each in (out, err)))
    assert status in (None, found), outcome
    return outcome
