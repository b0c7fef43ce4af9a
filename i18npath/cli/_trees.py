"""From an argument to the work tree that it names."""

import argparse
from typing import TYPE_CHECKING

from i18npath._operations._local_tree import LocalTree
from i18npath._operations._local_tree import enclosing as enclosing
from i18npath._operations._settings import Options
from i18npath.cli._options import options_from
from i18npath.pipeline import Settings

if TYPE_CHECKING:
    from i18npath.store import SQLiteStore


def root_or_default(root: str | None) -> str:
    return root or enclosing() or "."


def settings_of(args: argparse.Namespace, root: str) -> Settings:
    return LocalTree(root, options_from(args)).settings


def store_of(root: str) -> str | None:
    return LocalTree(root, Options(charset="UTF-8")).known_store


def open_store(args: argparse.Namespace, root: str) -> "SQLiteStore":
    return LocalTree(root, options_from(args)).open_store()
