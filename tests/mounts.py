"""Real exFAT, NTFS and ZFS file systems on image files, for as long as a `with` block lasts.

Scripts use `exfat()`, `ntfs()` and `zfs()`, which raise `CannotMount`. Tests use
`with mounted(exfat()) as root:`, which skips with the reason instead.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import pytest


class CannotMount(Exception):
    """This machine lacks a program, a device or the rights."""


@contextlib.contextmanager
def mounted(file_system):
    with contextlib.ExitStack() as stack:
        try:
            root = stack.enter_context(file_system)
        except CannotMount as reason:
            pytest.skip(f"cannot mount: {reason}")
        yield root


@contextlib.contextmanager
def exfat(megabytes=64):
    with _image(megabytes, "mkfs.exfat", "mount.exfat-fuse", "losetup") as (image, root):
        _run("mkfs.exfat", image)
        device = _run("losetup", "--find", "--show", image)
        try:
            with _fuse(root, "mount.exfat-fuse", device, root):
                yield root
        finally:
            _run("losetup", "--detach", device)


@contextlib.contextmanager
def ntfs(megabytes=64):
    """Names are compared and refused as on Windows, but listed in lower case."""
    with _image(megabytes, "mkntfs", "lowntfs-3g") as (image, root):
        _run("mkntfs", "--force", "--fast", "--quiet", image)
        with _fuse(root, "lowntfs-3g", "-o", "ignore_case,windows_names", image, root):
            yield root


@contextlib.contextmanager
def zfs(megabytes=256, *, casesensitivity="sensitive", normalization="none"):
    with _image(megabytes, "zfs-fuse", "zpool") as (image, root), _zfs_daemon():
        pool = f"i18npath-{uuid.uuid4().hex}"
        settings = (
            "-O",
            f"casesensitivity={casesensitivity}",
            "-O",
            f"normalization={normalization}",
        )
        _run("zpool", "create", "-o", "cachefile=none", *settings, "-m", root, pool, image)
        try:
            yield root
        finally:
            _retry("zpool", "destroy", "-f", pool)


@contextlib.contextmanager
def _image(megabytes, *programs):
    if sys.platform != "linux" or os.geteuid() != 0:
        raise CannotMount("it takes root on Linux")
    if missing := [name for name in programs if shutil.which(name) is None]:
        raise CannotMount(f"not installed: {', '.join(missing)}")
    if not os.path.exists("/dev/fuse"):
        raise CannotMount("there is no /dev/fuse")
    with tempfile.TemporaryDirectory(prefix="i18npath-mount-") as scratch:
        image, root = Path(scratch, "image"), Path(scratch, "root")
        root.mkdir()
        with image.open("wb") as file:
            file.truncate(megabytes << 20)
        yield image, root


@contextlib.contextmanager
def _fuse(root, *command):
    _run(*command)
    try:
        yield
    finally:
        # Lazily, so that a file left open by a failed test cannot keep the mount in place.
        _run("umount", "--lazy", root)


@contextlib.contextmanager
def _zfs_daemon():
    """A machine runs one zfs-fuse at most, so users take turns and leave a running one alone."""
    import fcntl

    with open(shutil.which("zfs-fuse"), "rb") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        if subprocess.run(["zpool", "list"], capture_output=True).returncode == 0:
            yield
            return
        command = ["zfs-fuse", "--no-daemon", "--no-kstat-mount", "--fuse-attr-timeout", "0"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, "--fuse-entry-timeout", "0"], **quiet) as daemon:
            try:
                _retry("zpool", "list")
                yield
            finally:
                daemon.terminate()
                try:
                    daemon.wait(30)
                except subprocess.TimeoutExpired:
                    daemon.kill()


def _retry(*command):
    for _ in range(100):
        with contextlib.suppress(CannotMount):
            return _run(*command)
        time.sleep(0.1)
    return _run(*command)


def _run(*command):
    done = subprocess.run(command, capture_output=True, text=True, errors="backslashreplace")
    if done.returncode != 0:
        raise CannotMount(f"{command[0]} failed: {(done.stderr or done.stdout).strip()}")
    return done.stdout.strip()
