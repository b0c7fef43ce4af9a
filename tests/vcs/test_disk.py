"""Finding and replacing the files of a host's work tree."""

import errno
import os

import pytest

from i18npath.vcs._disk import read_regular, replace_file
from tests.trees import posix_only


@posix_only
def test_no_link_is_followed_but_the_root_may_be_one(tmp_path):
    (tmp_path / "tree/real").mkdir(parents=True)
    (tmp_path / "tree/real/a").write_bytes(b"text")
    for link, target in (("root", "tree"), ("tree/other", "real"), ("tree/b", "real/a")):
        (tmp_path / link).symlink_to(target)
    root = os.fsencode(tmp_path / "root")
    assert read_regular(root, b"real/a") == b"text"
    for path in (b"other/a", b"b", b"real", b"real/a/below", b"absent"):
        assert read_regular(root, path) is None


def test_failed_write_keeps_the_old_file_and_leaves_no_other(tmp_path):
    def filling():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a").write_bytes(b"old")
    with pytest.raises(OSError, match="No space"):
        replace_file(tmp_path / "a", filling())
    assert {place.name: place.read_bytes() for place in tmp_path.iterdir()} == {"a": b"old"}


@posix_only
def test_scratch_may_be_on_another_file_system(tmp_path, monkeypatch):
    def within_a_directory(source, target):
        if os.path.dirname(source) != os.path.dirname(target):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        os.rename(source, target)

    monkeypatch.setattr(os, "replace", within_a_directory)
    place, scratch = tmp_path / "a", tmp_path / "scratch"
    scratch.mkdir()
    place.touch(0o700)
    replace_file(place, [b"ne", b"w"], scratch=scratch)
    assert (place.read_bytes(), place.stat().st_mode & 0o777) == (b"new", 0o700)
    assert sorted(tmp_path.rglob("*")) == [place, scratch]
