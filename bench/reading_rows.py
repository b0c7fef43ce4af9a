"""The rows that only read: manifests and checks."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from inputs import NAMES_SAMPLE, TENTH, Inputs, files_in, git, run
from measure import Command, output_of
from races import I18NPATH, IMPORT_ATTRS, Race, both_ids

from i18npath import Environment, Manifest
from i18npath.attributes import Attributes

PATHVALIDATE = """
import sys, pathvalidate
paths = sys.stdin.read().split("\\0")[:-1]
print(*(path for path in paths if not pathvalidate.is_valid_filepath(path, platform="universal")))
"""
BAD_NAMES = ["a/what?.md", "b/aux.c", "c/end.", "d/a<b"]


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
    ours = Command([I18NPATH, "check", "--contents"], root)

    def agree() -> bool:
        # The timed files are all good, so it must also find one that is not.
        small = inputs.copy(inputs.tree("plain", 10), "garbled")
        (small / "bad.txt").write_text("the cafÃ© is closed, and the rÃ©sumÃ© is lost\n", "utf-8")
        done = subprocess.run([*ours.arguments, "--strict"], cwd=small, capture_output=True)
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
