"""tv, a tiny version-control tool built on i18npath. Run it in the root of a tree.

It keeps the history and the contents, in `.tv/`. i18npath reads and writes the files, in the
charsets and line ends that the tree's rules ask for.
"""

import argparse
import contextlib
import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from i18npath import I18nPathError, Manifest, Problem, Worktree

HOME = Path(".tv")


class LooseStore:
    """One file for each content, named by its SHA-256."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.added: list[Path] = []

    def has(self, id: str) -> bool:
        return (self.directory / id).exists()

    def open(self, id: str) -> IO[bytes]:
        return (self.directory / id).open("rb")

    def put(self, chunks: Iterable[bytes]) -> str:
        digest = hashlib.sha256()
        with tempfile.TemporaryDirectory(dir=self.directory) as aside:
            with open(incoming := Path(aside, "incoming"), "wb") as file:
                for chunk in chunks:
                    digest.update(chunk)
                    file.write(chunk)
            if not self.has(id := digest.hexdigest()):
                self.added.append(incoming.replace(self.directory / id))
        return id

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self.added = []
        try:
            yield
        except BaseException:
            for path in self.added:
                path.unlink()
            raise


class Commit(NamedTuple):
    snapshot: str
    parent: str | None
    message: str


class Repository:
    def __init__(self) -> None:
        self.store = LooseStore(HOME / "objects")
        self.head = (HOME / "HEAD").read_text() or None
        self.base = self.manifest(self.head)
        self.tree = Worktree(
            ".", hash="sha256", bookkeeping=[HOME.name], gitignore=True, spare_tracked=True
        )

    def read(self, id: str) -> Commit:
        with self.store.open(id) as file:
            return Commit(*json.load(file))

    def manifest(self, id: str | None) -> Manifest:
        if id is None:
            return Manifest(hash="sha256")
        with self.store.open(self.read(id).snapshot) as file:
            return Manifest.parse(file.read())

    def status(self) -> None:
        status = self.tree.status(base=self.base, cache=HOME / "cache")
        changes = status.changes
        renamed = [f"{old} -> {new}" for old, new in changes.renamed]
        groups = changes.added, changes.changed, changes.removed, renamed, status.undecided
        for mark, paths in zip("AMDR!", groups, strict=True):
            for path in paths:
                print(mark, path if path.isprintable() else ascii(path))
        for problem in status.problems:
            report(problem)

    def commit(self, message: str, paths: list[str]) -> None:
        snapshot = self.tree.commit(
            self.store, report, base=self.base, cache=HOME / "cache", paths=paths or None
        )
        id = self.store.put([json.dumps(Commit(snapshot, self.head, message)).encode()])
        self.move_head(id)
        print(id)

    def log(self) -> None:
        id = self.head
        while id is not None:
            commit = self.read(id)
            print(id, commit.message)
            id = commit.parent

    def revert(self, paths: list[str]) -> None:
        self.check_out(self.base, paths)

    def switch(self, id: str) -> None:
        self.check_out(self.manifest(id), None)
        self.move_head(id)

    def check_out(self, manifest: Manifest, paths: list[str] | None) -> None:
        """Local changes are discarded only in the paths that the user has named."""
        plan = self.tree.plan_checkout(
            manifest, self.store, base=self.base, paths=paths, force=paths is not None
        )
        plan.apply(report)
        for problem in plan.problems:
            report(problem)

    def move_head(self, id: str) -> None:
        (HOME / "HEAD.new").write_text(id)
        os.replace(HOME / "HEAD.new", HOME / "HEAD")


def report(problem: Problem) -> None:
    print(problem, file=sys.stderr)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tv", description=__doc__)
    add = parser.add_subparsers(dest="command", required=True).add_parser
    add("init", help="make a repository here")
    add("status", help="list the changes since the last commit")
    commit = add("commit", help="record every change, or those in some paths")
    commit.add_argument("message")
    commit.add_argument("paths", nargs="*")
    add("log", help="list the commits, the latest first")
    add("revert", help="discard the changes in some paths").add_argument("paths", nargs="+")
    add("switch", help="go to another commit").add_argument("id")
    options = vars(parser.parse_args(arguments))
    try:
        if (command := options.pop("command")) == "init":
            (HOME / "objects").mkdir(parents=True)
            (HOME / "HEAD").touch()
        else:
            getattr(Repository(), command)(**options)
    except (I18nPathError, OSError) as cause:
        print(cause, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
