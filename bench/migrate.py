"""Time `i18npath git migrate` against `git fast-export | git fast-import` on one repository.

    python bench/migrate.py REPOSITORY [--keep DIRECTORY]

Each runs once, on the branches and tags. Processor time counts every process, and memory is the
peak of the largest. It needs a POSIX system.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REFS = ("--branches", "--tags")
EXPORT = ("fast-export", "--signed-tags=strip", "--reencode=no", *REFS)


def git(repository: Path, *arguments: str, input: bytes = b"") -> bytes:
    command = ["git", "-C", str(repository), *arguments]
    return subprocess.run(command, input=input, stdout=subprocess.PIPE, check=True).stdout


def whole_copy(original: Path, scratch: Path) -> Path:
    """Clone the repository without the blobs that it lacks, which would stop `git fast-export`."""
    copy = scratch / "source.git"
    git(scratch, "clone", "--quiet", "--bare", "--shared", str(original), copy.name)
    listing = git(copy, "rev-list", "--objects", "--missing=print", *REFS).splitlines()
    if missing := {line[1:] for line in listing if line.startswith(b"?")}:
        lines = git(copy, *EXPORT, "--no-data").split(b"\n")
        kept = (line for line in lines if line[:2] != b"M " or line[9:49] not in missing)
        git(copy, "fast-import", "--quiet", "--force", input=b"\n".join(kept))
    return copy


def measure(name: str, command: str, source: Path) -> tuple[float, float]:
    started = time.perf_counter()
    process = subprocess.Popen(command, shell=True, cwd=source, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{name} failed")
    wall, processor = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{name:<26} {wall:7.1f} s {processor:7.1f} s of processor {peak:6.0f} MB", flush=True)
    return wall, processor


def compare(original: Path, scratch: Path) -> None:
    source = whole_copy(original, scratch)
    print(int(git(source, "rev-list", "--count", *REFS)), "commits", flush=True)
    git(scratch, "init", "--quiet", "--bare", "plain.git")
    pipeline = f"git {shlex.join(EXPORT)} | git -C ../plain.git fast-import --quiet"
    plain = measure("fast-export | fast-import", pipeline, source)
    command = [sys.executable, "-P", "-m", "i18npath", "git", "migrate", "../migrated.git"]
    ours = measure("i18npath git migrate", shlex.join(command), source)
    print(f"{'ratio':<26} {ours[0] / plain[0]:7.2f}   {ours[1] / plain[1]:7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--keep", type=Path, help="a new directory in which to leave the results")
    args = parser.parse_args()
    if args.keep:
        args.keep.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        compare(args.repository.resolve(), args.keep or Path(scratch))


if __name__ == "__main__":
    main()
