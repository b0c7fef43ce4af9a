"""Mercurial and dulwich behind one small interface, so that one scenario can drive both."""

import atexit
import functools
import io
import os
import struct
import subprocess
import sys

import pytest

from i18npath import InputError
from tests.compat.git_work import write_files
from tests.programs import run

TEXT = "日本語\nの\n文\n章\nです\n"
USER = "test <test@example.com>"
HG = os.path.join(os.path.dirname(sys.executable), "hg")
HG_SETTINGS = {"HGRCPATH": "", "HGPLAIN": "1", "HGUSER": USER, "HGMERGE": "internal:merge"}


def rules(charset="CP932", lineend="CRLF", glob="*.txt"):
    return f'glob "{glob}"\ntext "true"\ncharset "{charset}"\nlineend "{lineend}"\n'.encode()


def saved(text=TEXT, charset="cp932"):
    return text.replace("\n", "\r\n").encode(charset)


class RefusedError(Exception):
    """The host's command failed with one of our problems."""


def refused(code):
    return pytest.raises((RefusedError, InputError), match=rf"error\[{code}\]")


class Host:
    def write(self, files):
        write_files(self.root, files)

    def read(self, name):
        return (self.root / name).read_bytes()

    def save(self, files):
        self.write(files)
        revision = self.commit()
        assert self.status() == []
        return revision

    def touch(self):
        """Make the host read every file, whatever its cache of times says."""
        for path in self.root.rglob("*"):
            if path.is_file() and not {".hg", ".git"}.intersection(path.parts):
                os.utime(path, (0, path.stat().st_mtime - 100))


@functools.cache
def _hg_server():
    """Mercurial's command server saves the start-up of each command. It opens no socket."""
    command = [HG, "serve", "--cmdserver", "pipe"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen(command, cwd="/", env=os.environ | HG_SETTINGS, **pipes)
    atexit.register(server.communicate)
    server.stdout.read(struct.unpack(">cI", server.stdout.read(5))[1])
    return server


def hg_command(arguments, typed):
    server, heard = _hg_server(), {b"o": b"", b"e": b"", b"r": b""}

    def send(prefix, data):
        server.stdin.write(prefix + struct.pack(">I", len(data)) + data)
        server.stdin.flush()

    send(b"runcommand\n", b"\0".join(map(os.fsencode, arguments)))
    while not heard[b"r"]:
        channel, size = struct.unpack(">cI", server.stdout.read(5))
        if channel in heard:
            heard[channel] += server.stdout.read(size)
        else:
            send(b"", typed.readline(size) if channel == b"L" else typed.read(size))
    return struct.unpack(">i", heard[b"r"])[0], heard[b"o"], heard[b"e"]


class Mercurial(Host):
    DIRECTORY = ".hg"
    ON = ("--config", "extensions.i18npath.vcs.hg=")

    def __init__(self, root, source=None, *, enable=True):
        pytest.importorskip("mercurial")
        self.root = root
        root.mkdir()
        self.hg(*(("clone", source.root, ".") if source else ("init",)))
        if enable:
            self.enable()

    def program(self, *arguments):
        """Run hg as a process of its own, which costs about a second."""
        return run(HG, *arguments, cwd=self.root, env=HG_SETTINGS).stdout

    def run(self, *arguments, input=b""):
        status, output, said = hg_command(["--cwd", self.root, *arguments], io.BytesIO(input))
        self.said = said.decode(errors="backslashreplace")
        assert "Traceback" not in self.said, self.said
        assert "failed to import" not in self.said, self.said
        return subprocess.CompletedProcess(arguments, status, output, said)

    def hg(self, *arguments, **options):
        done = self.run(*arguments, **options)
        if done.returncode:
            raise RefusedError(self.said + done.stdout.decode(errors="backslashreplace"))
        return done.stdout

    def enable(self):
        self.hg(*self.ON, "i18npath", "--install")

    def commit(self):
        self.hg("commit", "--addremove", "-m", "change")
        return self.hg("log", "-r.", "-T{node}").decode()

    def status(self):
        self.touch()
        return self.hg("status", "--no-status", "-X", "**.orig").decode().splitlines()

    def stored(self, name):
        return self.hg("cat", "-r.", name)

    def diff(self):
        return self.hg("diff")

    def switch(self, revision, *, force=False):
        self.hg("update", *(["--clean"] if force else []), revision)

    def merge(self, revision):
        if is_clean := self.run("merge", revision).returncode == 0:
            self.hg("commit", "-m", "merge")
        return is_clean

    def move(self, old, new):
        self.hg("mv", old, new)

    def remove(self, name):
        self.hg("rm", name)

    def pick(self, revision):
        self.hg("graft", revision)

    def convert_from(self, charset, name):
        self.hg("i18npath", "--from", charset, name)

    def accept(self, name):
        self.hg("i18npath", "--accept", name)


class Dulwich(Host):
    DIRECTORY = ".git"

    def __init__(self, root, source=None, *, enable=True):
        self.porcelain = porcelain = pytest.importorskip("dulwich.porcelain")
        self.adapter = pytest.importorskip("i18npath.vcs.dulwich")
        self.root, self.warnings = root, []
        if source:
            self.repo = porcelain.clone(str(source.root), str(root), errstream=io.BytesIO())
        else:
            self.repo = porcelain.init(str(root))
        if enable:
            self.enable()

    @property
    def said(self):
        return "\n".join(map(str, self.warnings))

    def enable(self):
        self.adapter.enable(self.repo, report=self.warnings.append)

    def commit(self):
        self.porcelain.add(self.repo)
        return self.porcelain.commit(self.repo, "change", author=USER, committer=USER).decode()

    def status(self):
        self.touch()
        found = self.porcelain.status(self.repo)
        staged = [path for paths in found.staged.values() for path in paths]
        return sorted({os.fsdecode(path) for path in [*staged, *found.unstaged, *found.untracked]})

    def stored(self, name):
        tree = self.repo[self.repo[self.repo.head()].tree]
        return self.repo[tree.lookup_path(self.repo.__getitem__, name.encode())[1]].data

    def diff(self):
        self.porcelain.diff(self.repo, outstream=(output := io.BytesIO()))
        return output.getvalue()

    def switch(self, revision, *, force=False):
        if force:
            self.porcelain.reset(self.repo, "hard", revision)
        else:
            self.porcelain.checkout(self.repo, revision)

    def merge(self, revision):
        pytest.importorskip("merge3")
        user = USER.encode()
        return not self.porcelain.merge(self.repo, revision, author=user, committer=user)[1]

    def move(self, old, new):
        self.porcelain.mv(self.repo, old, new)

    def remove(self, name):
        self.porcelain.remove(self.repo, [name])

    def pick(self, revision):
        pytest.importorskip("merge3")
        with self.adapter.internal_form(self.repo):
            self.porcelain.cherry_pick(self.repo, revision)

    def convert_from(self, charset, name):
        self.adapter.convert_from(self.repo, charset, [name])

    def accept(self, name):
        self.adapter.accept(self.repo, [name])
