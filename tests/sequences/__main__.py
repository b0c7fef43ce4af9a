"""The long form: run the sequences of a range of seeds, or replay one."""

# ruff: noqa: T201

import argparse
import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.sequences.drivers import DRIVERS, Git
from tests.sequences.resident import resident_python
from tests.sequences.steps import COMMANDS, Trials, described, too_many_refusals


def seeds(text):
    first, *rest = map(int, text.split(".."))
    return range(first, *rest or [first + 1])


def parse():
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("host", choices=DRIVERS)
    parser.add_argument(
        "--seeds", type=seeds, default="0..2000", help="N, A..B (without B) or A..B..STEP"
    )
    parser.add_argument("--steps", help="take these, separated by `;`, after the seed's history")
    parser.add_argument("--commands", type=int, default=COMMANDS, help="chosen for each sequence")
    parser.add_argument("--whole", action="store_true", help="do not shorten failing sequences")
    parser.add_argument("--git", type=Path, help="the git to run, if not the one on PATH")
    parser.add_argument("--real-python", action="store_true", help="start Python anew each time")
    return parser.parse_args()


def isolate(git):
    """Keep the user's settings out. Each of the many processes also copies a short environment."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ}
    if git := git or shutil.which("git"):
        kept["PATH"] = f"{Path(git).absolute().parent}{os.pathsep}{kept['PATH']}"
    os.environ.clear()
    os.environ.update(kept, LANG="C.UTF-8", GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")


def main():
    args = parse()
    isolate(args.git)
    steps = args.steps and [step.strip() for step in args.steps.split(";")]
    failures, shortened = {"losses": [], "differences": []}, set()
    with contextlib.ExitStack() as stack:
        memory = "/dev/shm" if os.path.isdir("/dev/shm") else None
        trials = Trials(
            DRIVERS[args.host], Path(stack.enter_context(_directory(memory))), args.commands
        )
        if args.host == "git" and not args.real_python:
            Git.python = stack.enter_context(
                resident_python(Path(stack.enter_context(_directory())))
            )
        for seed in args.seeds:
            taken, broken = trials.run(seed, steps)
            if broken:
                if not (steps or args.whole or broken.args[0] in shortened):
                    shortened.add(broken.args[0])
                    taken, broken = trials.shortened(seed, taken, broken)
                print(described(args.host, seed, taken, broken), flush=True)
                failures["losses" if broken.is_loss else "differences"].append(seed)
    for kind, failed in failures.items():
        print(f"{kind}: {len(failed)}", *(f"(seed {seed})" for seed in failed))
    print(*(f"{name}: {count}" for name, count in sorted(trials.counts.items())), sep="\n")
    print(f"processor time: {sum(os.times()[:4]):.1f} s")
    return any(failures.values()) or (not steps and too_many_refusals(trials.counts))


def _directory(parent=None):
    return tempfile.TemporaryDirectory(prefix="sequences-", dir=parent)


if __name__ == "__main__":
    sys.exit(main())
