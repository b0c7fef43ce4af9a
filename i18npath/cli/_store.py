"""`i18npath store`"""

import argparse

from i18npath.cli._console import Console


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace, console: Console) -> int:
    raise NotImplementedError
