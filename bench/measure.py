"""Time whole processes, taking turns so that both sides meet the same conditions."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_MOST_ROUNDS = 31
# A child's peak memory starts at its parent's, so a small process in between does the measuring.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds = time.perf_counter() - start
print(os.waitstatus_to_exitcode(status), seconds, usage.ru_maxrss * 1024, file=sys.stderr)
"""


class Command(NamedTuple):
    """`prepare` runs before each round, untimed."""

    arguments: list[str | Path]
    directory: Path
    input: Path = Path("/dev/null")
    prepare: Callable[[], object] = lambda: None


class Figure(NamedTuple):
    """One side's result: seconds, or else bytes on disk."""

    value: float
    peak_bytes: int = 0
    rounds: int = 0


def output_of(command: Command) -> bytes:
    """Run a command untimed."""
    return _launch(command, subprocess.PIPE)[0]


def interleave(commands: list[Command], seconds: float) -> list[Figure]:
    """Give each command's median time and highest peak, from as many rounds as fit, at least one.

    Output is discarded: `sha1sum` flushes every line, so reading it would slow it and flatter us.
    """
    start, runs = time.monotonic(), []
    while not runs or (time.monotonic() - start) * (len(runs) + 1) / len(runs) < seconds:
        runs.append([_launch(command, subprocess.DEVNULL)[1] for command in commands])
        if len(runs) == _MOST_ROUNDS:
            break
    return [
        Figure(
            statistics.median(run.value for run in own), max(r.peak_bytes for r in own), len(own)
        )
        for own in zip(*runs, strict=True)
    ]


def _launch(command: Command, output: int) -> tuple[bytes, Figure]:
    command.prepare()
    with command.input.open("rb") as source:
        done = subprocess.run(
            [sys.executable, "-IS", "-c", _LAUNCHER, *command.arguments],
            stdin=source,
            stdout=output,
            stderr=subprocess.PIPE,
            cwd=command.directory,
        )
    *_messages, status, seconds, peak = [b"", b"", b"", *done.stderr.split()]
    if done.returncode or int(status):
        raise RuntimeError(f"{command.arguments} failed:\n{done.stderr.decode()[-2000:]}")
    return done.stdout, Figure(float(seconds), int(peak))
