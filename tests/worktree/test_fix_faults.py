"""`fix --apply` and `--undo` meet a kill, a full disk, a denial and a failed write at each step."""

import errno
import itertools
import os
import shutil
import signal
import sys

import pytest

from tests.awkward import command
from tests.compat.test_fix import committed, git, is_all_staged
from tests.programs import needs, run
from tests.trees import Link, posix_only, write_tree

pytestmark = [posix_only, pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")]

FILES = {".mt-attrs": 'file "aux/a.c"\ntext "true"\n', "aux/a.c": "1", "link": Link("aux/a.c")}
FILES |= {"aux/b?": "2", "aux/b:": "3", b"caf\xe9/nul": "4"}
APPLY, UNDO = ("--apply", "--name-charset", "latin1"), ("--undo",)
FAULTS = ("kill", "full", "denied", "write")
CREATING = ("open", "os.mkdir", "os.link", "os.symlink", "subprocess.Popen")
STEPS = (*CREATING, "os.rename", "os.remove", "os.rmdir", "os.chmod", "os.chown", "os.utime")
NOT_REACHED = 99


def strike(root, arguments, step, fault, name="fix"):
    """Run the command in a child that meets the fault at this step; say whether it got that far."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in ([NOT_REACHED, -signal.SIGKILL] if fault == "kill" else [NOT_REACHED, 0])
        return status != NOT_REACHED
    import resource

    steps = itertools.count()

    def watch(event, details):
        if event not in STEPS or (event == "open" and not is_a_write(*details)):
            return
        # Asking git where the index is changes nothing.
        if event == "subprocess.Popen" and "rev-parse" in details[1]:
            return
        now = next(steps)
        if now == step and fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if now == step and fault == "denied":
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if now == step and fault == "write":  # From here on the kernel cuts every write short.
            resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))
        if now >= step and fault == "full" and event in (*CREATING, "os.rename"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    try:
        sys.addaudithook(watch)
        done = command(name, root, *arguments, status=None)
        assert done.status == 0 or (done.status == 2 and "hint:" in done.err)
        os._exit(0 if next(steps) > step else NOT_REACHED)
    finally:
        os._exit(1)


def is_a_write(path, _mode, flags):
    return flags & (os.O_WRONLY | os.O_RDWR) and not isinstance(path, int)


def files_of(root):
    found = {}
    for above, directories, names in os.walk(os.fsencode(root)):
        directories[:] = set(directories) - {b".git", b".i18npath"}
        for path in (os.path.join(above, name) for name in names):
            key = os.path.relpath(path, os.fsencode(root))
            if os.path.islink(path):
                found[key] = os.readlink(path)
            else:
                with open(path, "rb") as file:
                    found[key] = file.read()
    return found


def everything(root):
    if not (root / ".git").exists():
        return files_of(root), (root / ".i18npath/state").read_bytes()
    return files_of(root), git(root, "ls-files", "--stage"), sorted(os.listdir(root / ".git"))


def copy(source, target):
    shutil.rmtree(target, ignore_errors=True)
    run("cp", "-a", source, target)  # Unlike copytree, it keeps hard links.
    return target


def turns(fault):
    """To save time the faults share the steps between them, except in a long run."""
    is_long = os.environ.get("HYPOTHESIS_PROFILE") == "long"
    return (0, 1) if is_long else (FAULTS.index(fault), len(FAULTS))


def survive(tmp_path, arguments, fault, start=0, stride=1):
    """After a strike at any step, finishing and undoing must both end as they do without one."""
    command("fix", copy(tmp_path / "old", tmp_path / "new"), *APPLY)
    old, new = everything(tmp_path / "old"), everything(tmp_path / "new")
    for step in itertools.count(start, stride):
        root = copy(tmp_path / ("old" if arguments == APPLY else "new"), tmp_path / "work")
        if not strike(root, arguments, step, fault):
            break
        contents = list(files_of(root).values())
        assert len(contents) == len(set(contents)) == len(FILES), step
        assert set(contents) <= {*old[0].values(), *new[0].values()}, step
        done = command("fix", copy(root, tmp_path / "undone"), *UNDO, status=None)
        assert done.status == 0 or "nothing-to-undo" in done.err, step
        assert everything(tmp_path / "undone") == old, step
        command("fix", root, *APPLY)
        assert everything(root) == new, step
        command("fix", root, *UNDO)
        assert everything(root) == old, step
    return step


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("arguments", [APPLY, UNDO], ids=["apply", "undo"])
def test_a_tree_and_its_remembered_charset_survive_every_step(tmp_path, arguments, fault):
    root = write_tree(tmp_path / "old", {"a": ""})
    command("commit", root, "--name-charset", "latin1", "--store", tmp_path / "store.db")
    (write_tree(root, FILES) / "a").unlink()
    assert survive(tmp_path, arguments, fault, *(turns(fault) if arguments == UNDO else ())) >= 20


@needs("git")
@pytest.mark.parametrize("fault", FAULTS)
def test_gits_index_survives_every_step(tmp_path, fault):
    committed(tmp_path / "old", FILES)
    assert survive(tmp_path, APPLY, fault, *turns(fault)) >= 35


@needs("git")
def test_a_really_full_disk_loses_nothing_however_little_is_missing(small_disk):
    root, filler = committed(small_disk / "tree", FILES), small_disk / "filler"
    old = everything(root)
    for pages in itertools.count():
        run("dd", "if=/dev/zero", f"of={filler}", "bs=4096", check=False)
        os.truncate(filler, filler.stat().st_size - pages * os.statvfs(root).f_bsize)
        done = command("fix", root, *APPLY, status=None)
        assert done.status == 0 or "space" in done.err
        filler.unlink()
        command("fix", root, *APPLY)
        command("check", root)
        assert is_all_staged(root)
        command("fix", root, *UNDO)
        assert everything(root) == old
        if done.status == 0:
            break
    assert pages > 3
