"""A real git work tree with the filter installed. Expected bytes come from Python's codecs."""

import itertools
import os
import shutil
from pathlib import Path

from tests.programs import i18npath, run

JAPANESE = "日本語の文章\nソフト表\n"
RUSSIAN = "привет мир\nвторая строка\n"

_PAST_SECONDS = itertools.count(1_000_000_000)


def write_files(root, files):
    """Give a file that keeps its size a time of its own.

    Git's clock has whole seconds, and when it reads such a file would depend on where one ends.
    """
    for name, content in files.items():
        place = root / os.fsdecode(name)
        data = content.encode() if isinstance(content, str) else content
        keeps_size = place.exists() and place.stat().st_size == len(data)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(data)
        if keeps_size:
            os.utime(place, (next(_PAST_SECONDS),) * 2)


def stanza(pattern, charset, **more):
    settings = {"text": "true", "charset": charset, **more}
    return f'glob "{pattern}"\n' + "".join(f'{k} "{v}"\n' for k, v in settings.items() if v) + "\n"


class Work:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def plain(cls, root, files):
        """Commit these files, given in the internal form, with git alone."""
        run("git", "init", "-q", "--template=", "-b", "main", root)
        work = cls(root)
        work.commit(files)
        return work

    @classmethod
    def installed(cls, root, files):
        work = cls.plain(root, files)
        work.ours("install")
        return work

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        other = Work(root)
        other.git("status")  # The copies have other inodes than the index remembers.
        return other

    def git(self, *arguments, **options):
        return run("git", *arguments, cwd=self.root, **options)

    def ours(self, *arguments, **options):
        return i18npath("git", *arguments, cwd=self.root, **options)

    def write(self, files):
        write_files(self.root, files)

    def read(self, name):
        return (self.root / os.fsdecode(name)).read_bytes()

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")

    def branch(self, name, files, start="main"):
        """Before the filter is installed: commit on a new branch, and come back."""
        self.git("switch", "-qc", name, start)
        self.commit(files)
        self.git("switch", "-q", "main")

    def blob(self, name, rev="HEAD"):
        return self.git("cat-file", "blob", os.fsencode(f"{rev}:") + os.fsencode(name)).stdout

    def status(self):
        return self.git("status", "--porcelain").stdout.decode()

    def refused(self, *arguments):
        """Run a git command that must fail and leave the index alone; return what it said."""
        before = self.git("ls-files", "--stage").stdout
        done = self.git(*arguments, check=False)
        assert done.returncode != 0
        assert b"Traceback" not in done.stderr
        assert self.git("ls-files", "--stage").stdout == before
        return (done.stdout + done.stderr).decode(errors="replace")
