"""Runs the worked example of a page: each `$` line of its console blocks, in a real shell."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def follow_guide(page, directory):
    """Compare what the commands print, on both streams, with the page. `...` matches anything.

    One shell runs them all, so `cd` and variables last. A line that starts with `> ` goes on
    with the command.
    """
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = "".join(re.findall(r"(?ms)^```console\n(.*?)^```$", text))
    steps = re.findall(r"(?m)^\$ (.*\n(?:>(?: .*)?\n)*)((?:(?!\$ ).*\n)*)", blocks)
    assert steps, f"{page} has no example"
    script = "".join(
        re.sub("(?m)^> ?", "", command) + "printf '\\0'\n" for command, _shown in steps
    )
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-c", script],
        cwd=directory,
        env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    outputs = done.stdout.decode(errors="backslashreplace").split("\0")[:-1]
    for (command, shown), output in zip(steps, outputs, strict=True):
        is_as_shown = doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS)
        assert is_as_shown, f"$ {command}{output}\nbut {page} shows:\n{shown}"
