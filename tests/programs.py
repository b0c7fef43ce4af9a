"""The real programs that tests run beside ours, and ours as users run it."""

import functools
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
    require_locale((env or {}).get("LC_ALL", "C"))
    done = subprocess.run(command, capture_output=True, env=os.environ | (env or {}), **options)
    assert not check or done.returncode == 0, done.stderr.decode(errors="backslashreplace")
    return done


def require_locale(name):
    """Only a machine without the full set skips: some tests name a locale that does not exist."""
    if os.name != "nt" and name.partition(".")[0] not in ("", "C", "POSIX") and not _has_locales():
        pytest.skip("not installed: the legacy locales (Debian's locales-all)")


@functools.cache
def _has_locales():
    listed = (
        subprocess.run(["locale", "-a"], capture_output=True).stdout
        if shutil.which("locale")
        else b""
    )
    return {b"ja_jp.eucjp", b"ru_ru.koi8r", b"zh_tw"} <= set(listed.lower().split())


def i18npath(*arguments, **options):
    done = run(sys.executable, "-m", "i18npath", *arguments, **options)
    assert b"Traceback" not in done.stderr, done.stderr.decode(errors="backslashreplace")
    return done
