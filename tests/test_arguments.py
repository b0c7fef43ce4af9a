"""A caller's slip raises `TypeError` at once, rather than giving a wrong result."""

import io
from pathlib import PurePosixPath
from types import SimpleNamespace

import pytest

from i18npath import Entry, Environment, LineEnd, Manifest, Worktree, build_manifest, check_paths
from i18npath.contents import Conversion
from i18npath.paths import NameConverter
from i18npath.portability import Listing, Profile
from tests.trees import MemoryStore

PATH = PurePosixPath("a")


def source(*entries):
    return SimpleNamespace(entries=lambda: entries)


@pytest.mark.parametrize(
    "slip",
    [
        lambda: build_manifest(source(), exclude="*.o"),
        lambda: build_manifest(source(Entry("a"))),
        lambda: Manifest({}, "dir"),
        lambda: Listing("ntfs", "abc"),
        lambda: Worktree(".", exclude=b"*.o"),
        lambda: Worktree(".", only=[PATH]),
        lambda: Worktree(".", attributes={PATH: {}}),
        lambda: Worktree(".").scan(base="5f2c"),
        lambda: Worktree(".").plan_checkout("5f2c", MemoryStore()),
        lambda: check_paths([PATH]),
        lambda: Entry(PATH),
        lambda: NameConverter().to_internal(PATH),
        lambda: Environment("UTF-8", LineEnd.CRLF),
        lambda: Conversion(None, "CRLF"),
        lambda: Profile(name="mine", max_name=255),
    ],
)
def test_a_slip_is_refused(slip, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TypeError, match=r"takes|must be|needs"):
        slip()


def test_an_entrys_kind_may_be_its_word():
    entry = Entry("a", lambda: io.BytesIO(b"target"), kind="link")
    assert build_manifest(source(entry)).manifest.is_link("a")
