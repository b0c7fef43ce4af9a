"""The part of the build that setup.cfg cannot state: compiling the message catalogs."""

from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from setuptools import setup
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


setup(cmdclass={"build_py": BuildWithCatalogs})
