"""The real programs that tests run beside ours, and ours as users run it."""

import os
import shutil
import subprocess
import sys

import pytest


def needs(*programs):
    """Mark a test to be skipped, with the reason, where a program is not installed."""
    missing = [name for name in programs if shutil.which(name) is None]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def run(*command, check=True, env=None, **options):
    """Run a program with `env` added to the environment; its output comes back as bytes."""
    done = subprocess.run(command, capture_output=True, env=os.environ | (env or {}), **options)
    assert not check or done.returncode == 0, done.stderr.decode(errors="backslashreplace")
    return done


def i18npath(*arguments, **options):
    done = run(sys.executable, "-m", "i18npath", *arguments, **options)
    assert b"Traceback" not in done.stderr, done.stderr.decode(errors="backslashreplace")
    return done
