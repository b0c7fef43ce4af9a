"""Time i18npath beside its peers, check that both did the same work, and print a table."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import reading_rows as reading
import writing_rows as writing
from inputs import SJIS_FILES, Inputs
from measure import Figure, interleave
from races import I18NPATH, Race, Sizes


class Row(NamedTuple):
    """`target` is the highest ratio that passes or, with `is_absolute`, the most bytes."""

    work: str
    peer: str
    target: float
    set_up: Callable[[Inputs], Race | Sizes]
    megabytes: int = 100
    is_absolute: bool = False


HASH_OBJECT, A_TENTH = "`git hash-object`", "ours, a tenth of the files"
ROWS = {
    "sha1sum": Row("`manifest`, crlf", "`xargs -P2 sha1sum`", 0.9, reading.beside_sha1sum),
    "plain": Row("`manifest`, plain", HASH_OBJECT, 0.55, partial(reading.manifest, kind="plain")),
    "crlf": Row("`manifest`, crlf", HASH_OBJECT, 0.5, partial(reading.manifest, kind="crlf")),
    "large": Row("`manifest`, large", HASH_OBJECT, 0.5, partial(reading.manifest, kind="large")),
    "sjis": Row(
        "`manifest`, sjis", HASH_OBJECT, 0.07, lambda i: reading.manifest(i, "sjis", SJIS_FILES)
    ),
    "cache": Row("`manifest --cache`, crlf unchanged", "`git status`", 1.7, reading.unchanged),
    "start": Row("`manifest`, ten files", "`import attrs`", 2, reading.start_up),
    "scale": Row(
        "`manifest`, crlf", A_TENTH, 12, lambda i: reading.scaling(i, partial(i.tree, "crlf"))
    ),
    "tar": Row("`manifest`, plain as .tar.gz", r"`tar -xzOf \| sha1sum`", 2, reading.tar),
    "tar-scale": Row("The same", A_TENTH, 12, lambda i: reading.scaling(i, i.archive)),
    "check": Row("`check --stdin -z`, a million names", "pathvalidate", 0.025, reading.check_names),
    "contents": Row("`check --contents`, plain", HASH_OBJECT, 1, reading.check_contents, 150),
    "restore": Row("`git restore`, 3,000 sjis", "`working-tree-encoding`", 2, writing.restore),
    "commit-one": Row("`git commit -a` of one of them", "`import attrs`", 4, writing.commit_one),
    "commit": Row("First `commit`, crlf", "`git add -A`", 0.25, writing.commit),
    "size": Row("The store after that", "Git's loose objects", 1, writing.store_size),
    "growth": Row(
        "Its growth for a one-line commit, 2,000 files",
        "Git's loose objects",
        15e3,
        writing.store_growth,
        is_absolute=True,
    ),
    "checkout": Row("`checkout`, crlf", "`git checkout-index -a`", 0.7, writing.checkout),
}
HEADINGS = ["Work", "Peer", "Ours", "Theirs", "Ratio", "Target", "Peak memory", "Rounds"]
# What the version under test wrote, which a later run must not take over.
OF_ONE_RUN = ["store.db", "filtered", "unfiltered", "added.git", "a", "b"]


def cells(row: Row, inputs: Inputs, seconds: float) -> list[str]:
    race = row.set_up(inputs)
    if isinstance(race, Sizes):
        ours, theirs = map(Figure, race)
        values, details = [in_bytes(ours.value), in_bytes(theirs.value)], ["", ""]
    else:
        ours, theirs = interleave([race.ours, race.peer], seconds)
        if not race.agree():
            raise RuntimeError("the two did not do the same work")
        theirs = theirs._replace(value=theirs.value * race.peer_scale)
        values = [f"{ours.value:.2f} s", f"{theirs.value:.2f} s"]
        memory = f"{ours.peak_bytes / 1e6:.0f} / {theirs.peak_bytes / 1e6:.0f} MB"
        is_over = ours.peak_bytes > row.megabytes * 1e6
        details = [memory + (f", over {row.megabytes}" if is_over else ""), str(ours.rounds)]
    ratio = ours.value / theirs.value
    target = in_bytes(row.target) if row.is_absolute else f"{row.target}×"
    is_met = (ours.value if row.is_absolute else ratio) <= row.target
    return [*values, f"{ratio:.3g}×", target + ("" if is_met else ", missed"), *details]


def in_bytes(size: float) -> str:
    return f"{size / 1e6:.3g} MB" if size >= 1e6 else f"{size / 1e3:.3g} KB"


def set_environment() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = f"{I18NPATH.parent}{os.pathsep}{os.environ['PATH']}"
    os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C.UTF-8"}
    # Git must not pack in the background, while something else is being timed.
    os.environ |= {"GIT_CONFIG_PARAMETERS": "'gc.auto=0' 'maintenance.auto=false'"}
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "bench", f"GIT_{role}_EMAIL": "bench@example.com"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of: {' '.join(ROWS)}; by default all")
    parser.add_argument("--seconds", type=float, default=12, help="the time for each row's rounds")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the trees here, to reuse")
    parser.add_argument("--prepare", action="store_true", help="only make the trees")
    parser.add_argument("--shrink", type=int, default=1, metavar="N", help="try N times less")
    args = parser.parse_args()
    if unknown := set(args.rows) - ROWS.keys():
        parser.error(f"unknown rows: {' '.join(unknown)}")
    set_environment()
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(
            (args.keep or Path(scratch)).absolute() / f"1-in-{args.shrink}", args.shrink
        )
        inputs.home.mkdir(parents=True, exist_ok=True)
        inputs.fresh(*OF_ONE_RUN)
        if args.prepare:
            inputs.prepare()
            return 0
        print(f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|", flush=True)
        for name in args.rows or ROWS:
            row = ROWS[name]
            try:
                found = cells(row, inputs, args.seconds)
            except (RuntimeError, subprocess.CalledProcessError) as cause:
                print(f"{name}: {cause}", file=sys.stderr)
                status = 1
            else:
                print(f"| {' | '.join([row.work, row.peer, *found])} |", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
