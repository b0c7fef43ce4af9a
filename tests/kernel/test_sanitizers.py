"""The differential tests again, on a build with AddressSanitizer and UndefinedBehaviorSanitizer."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.programs import needs, run

ROOT = Path(__file__).parents[2]
FLAGS = "-O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all -shared -fPIC".split()
# Python's own -fwrapv is left out, since it would hide a signed overflow.
WARNINGS = "-Wall -Wextra -Werror".split()


@needs("gcc")
@pytest.mark.skipif(sys.platform != "linux", reason="preloads the sanitizer as Linux does")
def test_the_c_has_no_memory_error_and_no_undefined_behaviour(tmp_path):
    runtime = run("gcc", "-print-file-name=libasan.so").stdout.decode().strip()
    if not os.path.isabs(runtime):
        pytest.skip("not installed: libasan")
    package = tmp_path / "i18npath"
    shutil.copytree(ROOT / "i18npath", package, ignore=shutil.ignore_patterns("*.so", "locale"))
    for module, sources in {
        "_kernel/_native": "_kernel/c/*.c",
        "contents/_speedups": "*/_sp*.c",
    }.items():
        files = [*package.glob(sources), package / "contents/_bytes.c"]
        include = f"-I{sysconfig.get_path('include')}"
        run("gcc", *FLAGS, *WARNINGS, include, *files, "-o", package / f"{module}.so")
    script = """
import sys, pytest
from i18npath._kernel import _native
from i18npath.contents import _speedups
assert all(each.__file__.startswith(sys.argv[1]) for each in (_native, _speedups))
options = ["-qs", "--assert=plain", "-p", "no:cacheprovider"]
sys.exit(pytest.main([*options, "-k", "not full_conversion and not every_short", *sys.argv[2:]]))
"""
    tests = [ROOT / "tests/kernel/test_twins.py", ROOT / "tests/contents/test_speedups.py"]
    tests.append(ROOT / "tests/kernel/test_writing.py")
    # Python frees little on its way out, and its own allocator would hide an overrun of bytes.
    options = "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16"
    env = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": options}
    if not sysconfig.get_config_var("Py_GIL_DISABLED"):  # That build has only its own.
        env["PYTHONMALLOC"] = "malloc"
    done = run(sys.executable, "-c", script, tmp_path, *tests, cwd=tmp_path, env=env, check=False)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    assert b"skipped" not in done.stdout
