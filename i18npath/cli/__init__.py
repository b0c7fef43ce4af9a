"""The command line. It parses and prints; every rule lives in the library."""

from i18npath.cli._main import main

__all__ = ["main"]
