"""Time whole processes, taking turns so that both sides meet the same conditions."""

import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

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


class Result(NamedTuple):
    seconds: float
    peak_bytes: int
    output: bytes


def run_once(command: Command) -> Result:
    command.prepare()
    with command.input.open("rb") as source:
        done = subprocess.run(
            [sys.executable, "-IS", "-c", _LAUNCHER, *command.arguments],
            stdin=source,
            capture_output=True,
            cwd=command.directory,
            check=True,
        )
    status, seconds, peak = done.stderr.split()[-3:]
    if int(status):
        sys.exit(f"{command.arguments} failed:\n{done.stderr.decode()}")
    return Result(float(seconds), int(peak), done.stdout)


def interleave(commands: list[Command], rounds: int) -> list[Result]:
    """Return each command's median time, highest peak and last output."""
    runs = [[run_once(command) for command in commands] for _round in range(rounds)]
    return [
        Result(
            statistics.median(run.seconds for run in own),
            max(run.peak_bytes for run in own),
            own[-1].output,
        )
        for own in zip(*runs, strict=True)
    ]
