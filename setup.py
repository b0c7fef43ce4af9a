"""What setup.cfg cannot state: the message catalogs, and one optional C function."""

import os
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


setup(
    cmdclass={"build_py": BuildWithCatalogs},
    ext_modules=[
        Extension(
            "i18npath.contents._speedups",
            ["i18npath/contents/_speedups.c"],
            # At -O2, GCC leaves the counting loop unvectorized.
            extra_compile_args=[] if os.name == "nt" else ["-O3"],
            optional=True,
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
