"""What setup.cfg cannot state: the message catalogs, and the optional C."""

import os
import sysconfig
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from setuptools import Extension, setup
from setuptools.command.build_py import build_py


class BuildWithCatalogs(build_py):
    def run(self) -> None:
        super().run()
        root = Path("." if self.editable_mode else self.build_lib)
        for source in Path("i18npath/locale").glob("*/LC_MESSAGES/*.po"):
            target = root / source.with_suffix(".mo")
            target.parent.mkdir(parents=True, exist_ok=True)
            with source.open("rb") as text, target.open("wb") as compiled:
                write_mo(compiled, read_po(text))


# One build serves every later Python, but a free-threaded one has no such stable interface.
IS_STABLE = not sysconfig.get_config_var("Py_GIL_DISABLED")


def extension(name: str, *patterns: str) -> Extension:
    """Optional: where it cannot be built, Python does the same work."""
    found = (Path("i18npath").glob(pattern) for pattern in (*patterns, "contents/_bytes.*"))
    files = sorted(path.as_posix() for paths in found for path in paths)
    # Python's own definition comes too late for the files that do not include it.
    macros = [("_FILE_OFFSET_BITS", "64")]
    return Extension(
        name,
        [file for file in files if file.endswith(".c")],
        depends=[file for file in files if file.endswith(".h")],
        define_macros=[*macros, ("Py_LIMITED_API", "0x030B0000")] if IS_STABLE else macros,
        # At -O2, GCC leaves the loops over bytes unvectorized.
        extra_compile_args=[] if os.name == "nt" else ["-O3", "-fvisibility=hidden"],
        optional=True,
        py_limited_api=IS_STABLE,
    )


extensions = [extension("i18npath.contents._speedups", "contents/_speedups.c")]
if os.name == "posix":
    extensions.append(extension("i18npath._kernel._native", "_kernel/c/*"))

setup(
    cmdclass={"build_py": BuildWithCatalogs},
    ext_modules=extensions,
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if IS_STABLE else {},
)
