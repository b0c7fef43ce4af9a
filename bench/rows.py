"""The benchmark's rows. Each sets up two commands, and says how to tell that they did the same."""

import hashlib
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from inputs import (
    DAILY_FILES,
    GROWTH_FILES,
    NAMES_SAMPLE,
    TENTH,
    Inputs,
    files_in,
    git,
    run,
    size_of,
)
from measure import Command, output_of

from i18npath import Environment, Manifest, SQLiteStore
from i18npath.attributes import Attributes

I18NPATH = Path(sys.executable).with_name("i18npath")
IMPORT_ATTRS = [sys.executable, "-c", "import attrs"]
PATHVALIDATE = """
import sys, pathvalidate
paths = sys.stdin.read().split("\\0")[:-1]
print(*(path for path in paths if not pathvalidate.is_valid_filepath(path, platform="universal")))
"""
BAD_NAMES = ["a/what?.md", "b/aux.c", "c/end.", "d/a<b"]
CP932_RULES = 'glob "*.txt"\ntext "true"\ncharset "CP932"\nlineend "CRLF"\n'
COMMITS = 50


class Race(NamedTuple):
    """`agree` is asked after the last round. The peer's time is multiplied by `peer_scale`."""

    ours: Command
    peer: Command
    agree: Callable[[], bool]
    peer_scale: float = 1


class Sizes(NamedTuple):
    ours: float
    peer: float


def hash_object(inputs: Inputs, root: Path, step: int = 1) -> Command:
    run("git", "init", "-q", "--bare", empty := inputs.fresh("empty.git"))
    return Command(git(empty, "hash-object", "--stdin-paths"), root, inputs.listing(root, step))


def manifest(inputs: Inputs, kind: str, files: int | None = None) -> Race:
    root = inputs.tree(kind, files)
    ours = Command([I18NPATH, "manifest"], root)

    def agree() -> bool:
        # Git's ids cover a header too, so both are checked against one internal form.
        ids = Manifest.parse(output_of(ours)).files
        sample = hash_object(inputs, root, step=len(ids) // 200 + 2)
        paths = sample.input.read_text("utf-8").splitlines()
        rules = Attributes(lambda p: (root / p).read_bytes() if p in ids else None, Environment())
        forms = (
            b"".join(rules.conversion(p).to_internal([(root / p).read_bytes()])) for p in paths
        )
        found = zip(map(ids.get, paths), output_of(sample).decode().split(), strict=True)
        return len(ids) == len(files_in(root)) and list(map(both_ids, forms)) == list(found)

    return Race(ours, hash_object(inputs, root), agree)


def beside_sha1sum(inputs: Inputs) -> Race:
    root = inputs.tree("crlf")
    ours = Command([I18NPATH, "manifest"], root)
    peer = Command(["xargs", "-P2", "-n2000", "sha1sum"], root, inputs.listing(root))
    return Race(ours, peer, lambda: lines(ours) == lines(peer))


def unchanged(inputs: Inputs) -> Race:
    root = inputs.tree("crlf")
    ours = Command([I18NPATH, "manifest", "--cache", inputs.fresh("cache")], root)
    peer = Command(git(inputs.repository(root), "status", "--porcelain"), root)
    first = output_of(ours), output_of(peer)
    return Race(ours, peer, lambda: (output_of(ours), b"") == first)


def commit(inputs: Inputs) -> Race:
    root, store, theirs = inputs.tree("crlf"), inputs.home / "store.db", inputs.home / "added.git"

    def prepare_git() -> None:
        run("git", "init", "-q", "--bare", inputs.fresh(root / ".i18npath", theirs))

    def agree() -> bool:
        index = output_of(Command(git(theirs, "ls-files", "-sz"), root)).decode()
        blobs = {row[50:]: row[7:47] for row in index.split("\0")[:-1]}
        with SQLiteStore(store) as opened:
            files = opened.manifest(only_snapshot(store)).files.items()
            return blobs == {path: both_ids(opened.open(id).read())[1] for path, id in files}

    arguments = [I18NPATH, "commit", "--store", store]
    ours = Command(arguments, root, prepare=lambda: inputs.fresh(root / ".i18npath", store))
    return Race(ours, Command(git(theirs, "add", "-A"), root, prepare=prepare_git), agree)


def first_store(inputs: Inputs) -> Path:
    """Give the store that this run's `commit` row left, or make it."""
    if not (store := inputs.home / "store.db").exists():
        output_of(commit(inputs).ours)
    return store


def checkout(inputs: Inputs) -> Race:
    store, root = inputs.warm(first_store(inputs)), inputs.tree("crlf")
    repository, a, b = inputs.warm(inputs.repository(root)), inputs.home / "a", inputs.home / "b"
    arguments = [I18NPATH, "checkout", only_snapshot(store), a, "--store", store]
    ours = Command(arguments, inputs.home, prepare=lambda: inputs.fresh(a))
    arguments = git(repository, "checkout-index", "-a", f"--prefix={b}/")
    peer = Command(arguments, root, prepare=lambda: inputs.fresh(b))
    return Race(ours, peer, lambda: same_files(a, b))


def store_size(inputs: Inputs) -> Sizes:
    objects = inputs.repository(inputs.tree("crlf")) / "objects"
    return Sizes(size_of(first_store(inputs)), size_of(*files_in(objects)))


def store_growth(inputs: Inputs) -> Sizes:
    root = inputs.copy(inputs.tree("crlf", GROWTH_FILES), "growing")
    store, theirs = inputs.fresh("growing.db"), inputs.fresh("growing.git")
    files, sizes = sorted(root.rglob("*.txt")), []
    run("git", "init", "-q", "--bare", theirs)
    run(*git(theirs, "add", "-A"), cwd=root)
    for number in range(COMMITS + 1):
        run(I18NPATH, "commit", "--store", store, cwd=root)
        run(*git(theirs, "commit", "-qam", "edit"), cwd=root)
        if number in (0, COMMITS):
            sizes.append((size_of(store), size_of(*files_in(theirs / "objects"))))
        add_line(files[number * 37 % len(files)])
    return Sizes(*((last - first) / COMMITS for first, last in zip(*sizes, strict=True)))


def filtered_clone(inputs: Inputs) -> Path:
    """Give a repository of CP932 files that has our filter and hooks, making it once in a run."""
    if not (root := inputs.home / "filtered").exists():
        inputs.copy(inputs.tree("sjis", DAILY_FILES), root.name)
        (root / ".gitattributes").unlink()
        (root / ".mt-attrs").write_text(CP932_RULES)
        run("git", "init", "-q", root)
        run(I18NPATH, "git", "install", cwd=root)
        run("git", "add", "-A", cwd=root)
        run("git", "commit", "-qm", "all", cwd=root)
    return root


def restore(inputs: Inputs) -> Race:
    source = inputs.tree("sjis", DAILY_FILES)
    run("git", "clone", "-qs", inputs.repository(source), plain := inputs.fresh("unfiltered"))

    def command(root: Path) -> Command:
        files = list(root.rglob("*.txt"))
        return Command(["git", "restore", "."], root, prepare=lambda: inputs.fresh(*files))

    filtered = filtered_clone(inputs)
    return Race(command(filtered), command(plain), lambda: same_files(filtered, plain))


def commit_one(inputs: Inputs) -> Race:
    root = filtered_clone(inputs)
    # Git reads every file again that is as new as its index.
    time.sleep(1.1)
    run("git", "status", cwd=root)
    file = min(root.glob("*.txt"))
    ours = Command(["git", "commit", "-qam", "edit"], root, prepare=lambda: add_line(file))

    def agree() -> bool:
        blob = output_of(Command(["git", "show", f"HEAD:{file.name}"], root))
        return blob == file.read_text("cp932").encode()

    return Race(ours, Command(IMPORT_ATTRS, root), agree)


def check_names(inputs: Inputs) -> Race:
    ours = Command([I18NPATH, "check", "--stdin", "-z"], inputs.home, inputs.tree("names"))
    # pathvalidate would need minutes for all the names, so it gets a sample and is scaled.
    sample = inputs.tree("names", NAMES_SAMPLE)
    peer = Command([sys.executable, "-c", PATHVALIDATE], inputs.home, sample)

    def agree() -> bool:
        # The timed names are all good, so both are also given some that are not.
        names = "\0".join([*BAD_NAMES, "e/good.c", ""]).encode()
        report, theirs = (
            subprocess.run(command, input=names, capture_output=True).stdout
            for command in ([*ours.arguments, "--json"], peer.arguments)
        )
        refused = [problem["paths"][0] for problem in json.loads(report)["problems"]]
        return refused == theirs.decode().split() == BAD_NAMES

    return Race(ours, peer, agree, inputs.count("names") / inputs.count("names", NAMES_SAMPLE))


def check_contents(inputs: Inputs) -> Race:
    root = inputs.tree("plain")
    ours = Command([I18NPATH, "check", "--contents", "--strict"], root)

    def agree() -> bool:
        # The timed files are all good, so it must also find one that is not.
        small = inputs.copy(inputs.tree("plain", 10), "garbled")
        (small / "bad.txt").write_text("the cafÃ© is closed, and the rÃ©sumÃ© is lost\n", "utf-8")
        done = subprocess.run(ours.arguments, cwd=small, capture_output=True)
        return done.returncode == 1 and b"bad.txt" in done.stdout + done.stderr

    return Race(ours, hash_object(inputs, root), agree)


def tar(inputs: Inputs) -> Race:
    archive = inputs.archive()
    ours = Command([I18NPATH, "manifest", archive], inputs.home)
    peer = Command(["sh", "-c", 'tar -xzOf "$0" | sha1sum', archive], inputs.home)
    unpacked = Command([I18NPATH, "manifest"], inputs.tree("plain"))
    return Race(ours, peer, lambda: output_of(ours) == output_of(unpacked))


def start_up(inputs: Inputs) -> Race:
    ours = Command([I18NPATH, "manifest"], inputs.tree("plain", 10))
    return Race(ours, Command(IMPORT_ATTRS, inputs.home), lambda: lines(ours) == 10)


def scaling(inputs: Inputs, source: Callable[[int | None], Path]) -> Race:
    large, small = (Command([I18NPATH, "manifest", source(n)], inputs.home) for n in (None, TENTH))
    return Race(large, small, lambda: lines(small) >= inputs.count("plain", TENTH))


def lines(command: Command) -> int:
    return output_of(command).count(b"\n")


def add_line(path: Path) -> None:
    with path.open("ab") as file:
        file.write(b"one more line\r\n")


def only_snapshot(store: Path) -> str:
    return output_of(Command([I18NPATH, "list", "--store", store], store.parent))[:40].decode()


def same_files(one: Path, other: Path) -> bool:
    return subprocess.run(["diff", "-rq", "-x", ".*", one, other]).returncode == 0


def both_ids(content: bytes) -> tuple[str, str]:
    blob = hashlib.sha1(b"blob %d\0" % len(content))
    blob.update(content)
    return hashlib.sha1(content).hexdigest(), blob.hexdigest()
