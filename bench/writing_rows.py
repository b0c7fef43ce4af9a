"""The rows that write: the store, a checkout, and git with our filter."""

import subprocess
import time
from pathlib import Path

from inputs import DAILY_FILES, GROWTH_FILES, Inputs, files_in, git, run, size_of
from measure import Command, output_of
from races import I18NPATH, IMPORT_ATTRS, Race, Sizes, both_ids

from i18npath import SQLiteStore

CP932_RULES = 'glob "*.txt"\ntext "true"\ncharset "CP932"\nlineend "CRLF"\n'
COMMITS = 50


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


def add_line(path: Path) -> None:
    with path.open("ab") as file:
        file.write(b"one more line\r\n")


def only_snapshot(store: Path) -> str:
    return output_of(Command([I18NPATH, "list", "--store", store], store.parent))[:40].decode()


def same_files(one: Path, other: Path) -> bool:
    return subprocess.run(["diff", "-rq", "-x", ".*", one, other]).returncode == 0
