"""Seeded random sequences of git commands never store mojibake.

Every line that anyone types is known, so any other line in any stored blob is damage.
For a longer run, set I18NPATH_GIT_SEEDS to the number of sequences.
"""

import os
import random

import pytest

from tests.compat.git_work import Work, stanza
from tests.programs import needs

pytestmark = needs("git")

SEEDS = range(int(os.environ.get("I18NPATH_GIT_SEEDS", "2")))
STEPS = 30
CODECS = ["KOI8-R", "CP1251", "CP866", "UTF-16LE", "UTF-8"]
NAMES = ["a.x", "b.x", "c.y", "d/e.y"]
BRANCHES = ["main", "one", "two", "three"]
COMMANDS = [
    *["add -A", "add --renormalize .", "commit -am x", "commit --no-verify -am x"] * 2,
    *["switch {branch}", "checkout -m {branch}", "checkout -f {branch}"],
    *["reset --hard {branch}", "reset {branch}", "reset --keep {branch}", "reset --hard"],
    *["checkout {branch} -- .mt-attrs", "restore -s {branch} .mt-attrs", "checkout {branch} -- ."],
    *["merge {branch}", "merge -X theirs {branch}", "merge --abort", "read-tree -um {branch}"],
    *["rebase -X theirs --autostash {branch}", "rebase --abort", "revert --no-edit HEAD"],
    *["cherry-pick {branch}", "cherry-pick -n {branch}", "stash", "stash -u", "stash pop"],
    *["mv {name} {other}", "rm --cached {name}", "diff", "status"],
]


def line(number):
    return f"строка{number} текст"


def random_rules(rng):
    rules = [
        stanza(pattern, rng.choice(CODECS), lineend=rng.choice(["LF", "CRLF"]))
        for pattern in ("*.x", "*.y")
    ]
    return "".join(rules)


def edit(work, name, number):
    """Add a line in whatever charset the file is in, as an editor would."""
    if (work.root / name).exists():
        data = work.read(name)
        codec = next(codec for codec in CODECS if "строка".encode(codec) in data)
        work.write({name: data + f"{line(number)}\n".encode(codec)})


def stored_lines(work):
    """Read every blob that git holds, reachable or not."""
    listing = work.git("cat-file", "--batch-all-objects", "--batch-check").stdout.decode()
    ids = [row.split()[0] for row in listing.splitlines() if " blob " in row]
    blobs = work.git("cat-file", "--batch=", input="\n".join(ids).encode()).stdout
    return set(blobs.decode().splitlines())


@pytest.mark.parametrize("seed", SEEDS)
def test_no_sequence_stores_mojibake(tmp_path, seed):
    rng = random.Random(seed)
    files = {name: f"{line(number)}\n" for number, name in enumerate(NAMES)}
    work = Work.plain(tmp_path, {".mt-attrs": random_rules(rng), **files})
    for number, branch in enumerate(BRANCHES[1:], 10):
        name = rng.choice(NAMES)
        work.branch(
            branch, {".mt-attrs": random_rules(rng), name: f"{files[name]}{line(number)}\n"}
        )
    work.ours("install")
    typed, history = {line(number) for number in range(100 + STEPS)}, []
    for step in range(STEPS):
        name, chance = rng.choice(NAMES), rng.random()
        if chance < 0.2:
            history.append(f"edit {name}")
            edit(work, name, 100 + step)
        elif chance < 0.3:
            history.append("edit .mt-attrs")
            work.write({".mt-attrs": random_rules(rng)})
        elif chance < 0.37:
            history.append("sync")
            work.ours("sync", check=False)
        else:
            other = name[:-1] + rng.choice("xy")
            command = rng.choice(COMMANDS).format(
                branch=rng.choice(BRANCHES), name=name, other=other
            )
            done = work.git(*command.split(), check=False, env={"GIT_EDITOR": "true"})
            history.append(f"{command}: {done.returncode}")
            assert b"Traceback" not in done.stderr, done.stderr.decode()
    for name in work.git("ls-files", "--cached", "--others").stdout.split():
        work.git("add", "--renormalize" if rng.random() < 0.5 else "-A", name, check=False)
    assert {text for text in stored_lines(work) if not text.isascii()} <= typed, history

    # Whatever happened, the work tree can be brought back into step.
    work.git("rebase", "--quit", check=False)
    work.git("reset", "--hard", "three")
    work.git("clean", "-fd")
    if work.ours("sync", check=False).returncode == 0:
        assert work.status() == "", history
