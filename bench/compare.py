"""Time i18npath beside its peers, check that both did the same work, and print a table."""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from measure import Command, Result, interleave, run_once

from i18npath import Environment, Manifest, SQLiteStore
from i18npath.attributes import Attributes

I18NPATH = Path(sys.executable).with_name("i18npath")
# pathvalidate would need five minutes for all the names, so it gets a sample and is scaled.
NAMES, SAMPLE = 1_000_000, 20_000
PATHVALIDATE = """
import sys, pathvalidate
paths = sys.stdin.read().split("\\0")[:-1]
print(*(path for path in paths if not pathvalidate.is_valid_filepath(path, platform="universal")))
"""
BAD_NAMES = ["a/what?.md", "b/aux.c", "c/end.", "d/a<b"]


class Race(NamedTuple):
    ours: Command
    peer: Command
    agree: Callable[[bytes, bytes], bool]
    peer_scale: float = 1
    more_rounds: int = 1


class Bench:
    def __init__(self, home: Path) -> None:
        self.home = home

    def tree(self, kind: str, files: int | None = None) -> Path:
        """Make a tree once, and leave it without a record and in the page cache."""
        root = self.home / f"{kind}{files or ''}"
        if not root.exists():
            maker = [sys.executable, Path(__file__).with_name("make_tree.py"), kind, root]
            subprocess.run([*maker, *(["--files", str(files)] if files else [])], check=True)
            os.sync()
        shutil.rmtree(root / ".i18npath", ignore_errors=True)
        warm(root)
        return root

    def paths(self, root: Path) -> list[str]:
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())

    def listing(self, root: Path) -> Path:
        (self.home / "list").write_text("".join(f"{path}\n" for path in self.paths(root)))
        return self.home / "list"

    def git(self, *arguments: str | Path) -> list[str | Path]:
        return ["git", "--git-dir", self.home / "git", "--work-tree", ".", *arguments]

    def fresh(self, *names: str | Path) -> None:
        for path in (self.home / name for name in names):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        if "git" in names:
            subprocess.run(["git", "init", "-q", "--bare", self.home / "git"], check=True)
        os.sync()

    def manifest(self, kind: str, files: int | None = None) -> Race:
        root = self.tree(kind, files)
        self.fresh("git")
        peer = Command(self.git("hash-object", "--stdin-paths"), root, self.listing(root))

        def agree(ours: bytes, theirs: bytes) -> bool:
            # Git's ids cover a header too, so both are checked against one internal form.
            ids, paths = Manifest.parse(ours).files, self.paths(root)
            rules = Attributes(
                lambda p: (root / p).read_bytes() if p in ids else None, Environment()
            )
            forms = (
                b"".join(rules.conversion(p).to_internal([(root / p).read_bytes()])) for p in paths
            )
            return list(map(both_ids, forms)) == list(
                zip(map(ids.get, paths), theirs.decode().split(), strict=True)
            )

        rounds = 3 if kind in ("plain", "crlf") else 1
        return Race(Command([I18NPATH, "manifest"], root), peer, agree, more_rounds=rounds)

    def beside_sha1sum(self) -> Race:
        root = self.tree("crlf")
        peer = Command(["xargs", "-P2", "-n2000", "sha1sum"], root, self.listing(root))
        ours = Command([I18NPATH, "manifest"], root)
        return Race(ours, peer, lambda a, b: a.count(b"\n") == b.count(b"\n"))

    def unchanged(self) -> Race:
        root = self.tree("crlf")
        self.fresh("git", "cache")
        ours = Command([I18NPATH, "manifest", "--cache", self.home / "cache"], root)
        for step in (["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", "all"], ["status"]):
            run_once(Command(self.git(*step), root))
        uncached = run_once(ours).output
        self.fresh()
        peer = Command(self.git("status", "--porcelain"), root)
        return Race(ours, peer, lambda a, b: (a, b) == (uncached, b""), more_rounds=10)

    def commit(self) -> Race:
        root, path = self.tree("crlf"), self.home / "store.db"
        ours = Command(
            [I18NPATH, "commit", "--store", path],
            root,
            prepare=lambda: self.fresh(path, root / ".i18npath"),
        )
        peer = Command(self.git("add", "-A"), root, prepare=lambda: self.fresh("git"))

        def agree(id: bytes, _output: bytes) -> bool:
            index = run_once(Command(self.git("ls-files", "-sz"), root)).output.decode()
            theirs = {row[50:]: row[7:47] for row in index.split("\0")[:-1]}
            with SQLiteStore(path) as store:
                files = store.manifest(id.decode()).files.items()
                return theirs == {
                    name: both_ids(store.open(each).read())[1] for name, each in files
                }

        return Race(ours, peer, agree)

    def checkout(self) -> Race:
        stored = self.commit()
        id, root = run_once(stored.ours).output.decode().strip(), stored.ours.directory
        run_once(stored.peer)
        a, b, store = self.home / "ours", self.home / "theirs", self.home / "store.db"

        def prepare(target: Path, source: Path) -> None:
            self.fresh(target)
            warm(source)

        ours = Command(
            [I18NPATH, "checkout", id, a, "--store", store], root, prepare=lambda: prepare(a, store)
        )
        peer = Command(
            self.git("checkout-index", "-a", f"--prefix={b}/"),
            root,
            prepare=lambda: prepare(b, self.home / "git"),
        )
        compare = ["diff", "-r", "-x", ".i18npath", a, b]
        return Race(ours, peer, lambda _a, _b: subprocess.run(compare).returncode == 0)

    def check(self) -> Race:
        ours = Command([I18NPATH, "check", "--stdin", "-z"], self.home, self.tree("names", NAMES))
        peer = Command([sys.executable, "-c", PATHVALIDATE], self.home, self.tree("names", SAMPLE))

        def agree(ours_said: bytes, peer_said: bytes) -> bool:
            # The timed names are all good, so both are also given some that are not.
            names = "\0".join([*BAD_NAMES, "e/good.c", ""]).encode()
            report, theirs = (
                subprocess.run(command, input=names, capture_output=True).stdout
                for command in ([*ours.arguments, "--json"], peer.arguments)
            )
            refused = [problem["paths"][0] for problem in json.loads(report)["problems"]]
            is_alike = refused == theirs.decode().split() == BAD_NAMES
            return is_alike and not (ours_said + peer_said).strip()

        return Race(ours, peer, agree, peer_scale=NAMES / SAMPLE)

    def start_up(self) -> Race:
        root = self.tree("plain", 10)
        peer = Command([sys.executable, "-c", "import attrs"], root)
        ours = Command([I18NPATH, "manifest"], root)
        return Race(ours, peer, lambda a, _b: a.count(b"\n") == 10, more_rounds=10)

    def scaling(self) -> Race:
        large, small = (Command([I18NPATH, "manifest"], self.tree("crlf", n)) for n in (None, 5000))
        return Race(large, small, lambda a, b: (a.count(b"\n"), b.count(b"\n")) == (50_001, 5_001))


ROWS: dict[str, tuple[str, str, float, Callable[[Bench], Race]]] = {
    "plain": ("`manifest`, plain", "`git hash-object`", 0.55, lambda b: b.manifest("plain")),
    "crlf": ("`manifest`, crlf", "`git hash-object`", 0.5, lambda b: b.manifest("crlf")),
    "large": ("`manifest`, large", "`git hash-object`", 0.5, lambda b: b.manifest("large")),
    "sjis": ("`manifest`, sjis", "`git hash-object`", 0.07, lambda b: b.manifest("sjis", 5000)),
    "cache": ("`manifest --cache`, crlf unchanged", "`git status`", 3.5, Bench.unchanged),
    "commit": ("first `commit`, crlf", "`git add -A`", 0.6, Bench.commit),
    "checkout": ("`checkout`, crlf", "`git checkout-index -a`", 0.7, Bench.checkout),
    "check": ("`check --stdin -z`, a million names", "pathvalidate", 0.025, Bench.check),
    "start": ("`manifest`, ten files", "`import attrs`", 2, Bench.start_up),
    "scale": ("`manifest`, crlf", "ours, a tenth of the files", 12, Bench.scaling),
    "sha1sum": ("`manifest`, crlf", "`xargs -P2 sha1sum`", 1.25, Bench.beside_sha1sum),
}


def warm(place: Path) -> None:
    """Read a file, or all beneath a directory, into the page cache."""
    for path in filter(Path.is_file, [place, *place.rglob("*")]):
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass


def both_ids(content: bytes) -> tuple[str, str]:
    blob = hashlib.sha1(b"blob %d\0" % len(content))
    blob.update(content)
    return hashlib.sha1(content).hexdigest(), blob.hexdigest()


def cells(ours: Result, peer: Result, scale: float, target: float) -> list[str]:
    ratio = ours.seconds / (peer.seconds * scale)
    times = [f"{ours.seconds:.2f} s", f"{peer.seconds * scale:.2f} s"]
    verdict = [f"{ratio:.3g}×", f"{target}×" + ("" if ratio <= target else ", missed")]
    return [*times, *verdict, f"{ours.peak_bytes / 1e6:.0f} / {peer.peak_bytes / 1e6:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of: {' '.join(ROWS)}; by default all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the trees here, to reuse")
    args = parser.parse_args()
    if unknown := set(args.rows) - ROWS.keys():
        parser.error(f"unknown rows: {' '.join(unknown)}")
    os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C.UTF-8"}
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "bench", f"GIT_{role}_EMAIL": "bench@example.com"}
    print("| Work | Peer | Ours | Theirs | Ratio | Target | Peak memory |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench((args.keep or Path(scratch)).absolute())
        bench.home.mkdir(exist_ok=True)
        for name in args.rows or ROWS:
            work, peer, target, prepare = ROWS[name]
            race = prepare(bench)
            ours, theirs = interleave([race.ours, race.peer], args.rounds * race.more_rounds)
            if not race.agree(ours.output, theirs.output):
                sys.exit(f"{name}: the two did not do the same work")
            row = [work, peer, *cells(ours, theirs, race.peer_scale, target)]
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
