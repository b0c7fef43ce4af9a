"""Time `i18npath init` over a tree, beside chardet alone over the same files.

python bench/detection_speed.py TREE
"""

import os
import subprocess
import sys
import time

CHARDET = """
import os, sys, chardet
for folder, below, names in os.walk(sys.argv[1]):
    below[:] = [name for name in below if name not in (".git", ".i18npath")]
    for name in names:
        with open(os.path.join(folder, name), "rb") as file:
            chardet.detect(file.read())
"""


def measure(*arguments: str) -> tuple[float, float, float]:
    """Return the seconds on the clock, those of the processor, and the peak memory in MB."""
    started = time.perf_counter()
    # With -P the installed package is timed, even from the checkout, which may not be compiled.
    process = subprocess.Popen([sys.executable, "-P", *arguments], stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    commands = {"i18npath init": ("-m", "i18npath", "init"), "chardet": ("-c", CHARDET)}
    for name, command in commands.items():
        wall, processor, memory = min(measure(*command, sys.argv[1]) for _run in range(9))
        print(f"{name}: {wall:.2f} s, {processor:.2f} s of processor time, {memory:.0f} MB")


if __name__ == "__main__":
    main()
