"""One logical tree has one classic manifest id, whichever tool stores it."""

import functools
import hashlib
import io
import types

import pytest

from i18npath import Entry, build_manifest
from tests.compat.hosts import TEXT, Dulwich, Mercurial, rules, saved
from tests.programs import i18npath, needs, run

RULES = b"\n".join([rules(), rules("UTF-16LE", glob="*.rc"), rules("KOI8-R", "CR", "*.ru")])
# Each file as it is on disk, and as it must be stored.
TREE = {
    ".mt-attrs": (RULES, RULES),
    "doc/読む.txt": (saved(), TEXT.encode()),
    "empty.txt": (b"", b""),
    "logo.bin": (b"\x89\r\n\0", b"\x89\r\n\0"),
    "menu.rc": (saved(charset="utf-16-le"), TEXT.encode()),
    "мир.ru": ("да\rнет\r".encode("koi8-r"), "да\nнет\n".encode()),
}
ON_DISK = {name: forms[0] for name, forms in TREE.items()}


def sha1(data):
    return hashlib.sha1(data).hexdigest()


# The classic manifest is what sha1sum prints for the stored files.
EXPECTED = sha1("".join(f"{sha1(TREE[name][1])}  {name}\n" for name in sorted(TREE)).encode())


def manifest_id(*arguments, cwd):
    return i18npath("manifest", "--id", *arguments, cwd=cwd).stdout.decode().strip()


@pytest.fixture
def tree(tmp_path):
    for name, data in ON_DISK.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    return tmp_path


def test_through_our_own_store(tree):
    i18npath("commit", cwd=tree)
    assert EXPECTED.encode() in i18npath("list", cwd=tree).stdout


@needs("git")
def test_through_git(tree):
    run("git", "init", cwd=tree)
    i18npath("git", "install", cwd=tree)
    run("git", "add", ".", cwd=tree)
    run("git", "commit", "-m", "tree", cwd=tree)
    assert manifest_id("--git", "HEAD", cwd=tree) == EXPECTED


@needs("git")
def test_through_dulwich(tmp_path):
    host = Dulwich(tmp_path / "one")
    host.save(ON_DISK)
    assert manifest_id("--git", "HEAD", cwd=host.root) == EXPECTED
    assert manifest_id(cwd=Dulwich(tmp_path / "two", host).root) == EXPECTED


def test_through_mercurial(tmp_path):
    host = Mercurial(tmp_path / "one")
    host.save(ON_DISK)
    names = host.hg("manifest").decode().splitlines()
    entries = [Entry(name, functools.partial(io.BytesIO, host.stored(name))) for name in names]
    revision = types.SimpleNamespace(entries=lambda: entries)
    assert build_manifest(revision, internal=True).manifest.id == EXPECTED
    assert manifest_id(cwd=Mercurial(tmp_path / "two", host).root) == EXPECTED
