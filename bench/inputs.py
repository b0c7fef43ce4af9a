"""The trees, archives and repositories that the rows work on. Each is made once and kept."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from make_tree import DEFAULT_FILES, LARGE_SIZE

# The numbers of files that the rows use, beside each kind's default.
SJIS_FILES, DAILY_FILES, GROWTH_FILES, TENTH, NAMES_SAMPLE = 2_000, 3_000, 2_000, 5_000, 20_000


class Inputs:
    """With `shrink`, everything is that many times smaller, to try the rows out."""

    def __init__(self, home: Path, shrink: int) -> None:
        self.home = home
        self._shrink = shrink

    def count(self, kind: str, files: int | None = None) -> int:
        files = files or DEFAULT_FILES[kind]
        return max(files // self._shrink, min(files, 10))

    def tree(self, kind: str, files: int | None = None) -> Path:
        """Give a tree that has no record and is in the page cache."""
        sizes = ["--files", str(self.count(kind, files)), "--size", str(LARGE_SIZE // self._shrink)]
        maker = [sys.executable, Path(__file__).with_name("make_tree.py"), kind, *sizes]
        root = self._once(f"{kind}{self.count(kind, files)}", lambda path: run(*maker, path))
        shutil.rmtree(root / ".i18npath", ignore_errors=True)
        return self.warm(root)

    def archive(self, files: int | None = None) -> Path:
        root = self.tree("plain", files)
        name = f"{root.name}.tar.gz"
        return self.warm(self._once(name, lambda path: run("tar", "-czf", path, "-C", root, ".")))

    def repository(self, root: Path) -> Path:
        """Give a git directory that has the tree committed, in loose objects."""

        def make(path: Path) -> None:
            run("git", "init", "-q", "--bare", path)
            for step in (["add", "-A"], ["commit", "-qm", "all"]):
                run(*git(path, *step), cwd=root)

        return self._once(f"{root.name}.git", make)

    def listing(self, root: Path, step: int = 1) -> Path:
        def make(path: Path) -> None:
            names = sorted(str(file.relative_to(root)) for file in files_in(root))
            path.write_text("".join(f"{name}\n" for name in names[::step]), "utf-8")

        return self._once(f"{root.name}.{step}.list", make)

    def fresh(self, *names: str | Path) -> Path:
        """Delete things of a run's own, wait for the disk, and give the last one's path."""
        for path in (self.home / name for name in names):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        os.sync()
        return path

    def copy(self, root: Path, name: str) -> Path:
        return shutil.copytree(root, self.fresh(name))

    def warm(self, place: Path) -> Path:
        """Read a file, or all beneath a directory, into the page cache."""
        run("find", place, "-type", "f", "-exec", "cat", "{}", "+")
        return place

    def prepare(self) -> None:
        for kind, files in [("large", None), ("names", None), ("names", NAMES_SAMPLE)]:
            self.tree(kind, files)
        for kind, files in [("plain", 10), ("crlf", TENTH), ("crlf", GROWTH_FILES)]:
            self.tree(kind, files)
        self.tree("sjis", SJIS_FILES)
        self.repository(self.tree("crlf"))
        self.repository(self.tree("sjis", DAILY_FILES))
        self.archive()
        self.archive(TENTH)

    def _once(self, name: str, make: Callable[[Path], object]) -> Path:
        """An interrupted run must not leave something that looks complete."""
        if not (path := self.home / name).exists():
            make(aside := self.fresh("unfinished"))
            aside.rename(path)
            os.sync()
        return path


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, cwd=cwd, stdout=subprocess.DEVNULL, check=True)


def git(repository: Path, *arguments: str | Path) -> list[str | Path]:
    return ["git", "--git-dir", repository, "--work-tree", ".", *arguments]


def files_in(root: Path) -> list[Path]:
    return [Path(above, name) for above, _below, names in os.walk(root) for name in names]


def size_of(*files: Path) -> int:
    return sum(file.stat().st_size for file in files)
