"""`i18npath commit`"""

import argparse

from i18npath._operations._local_tree import LocalTree
from i18npath._operations._snapshots import commit
from i18npath.cli._console import Console
from i18npath.cli._options import add_scan_options, add_store_option, options_from
from i18npath.cli._parser import examples
from i18npath.problems import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", nargs="?", metavar="DIR", help=_("by default, this work tree"))
    add_store_option(parser)
    parser.add_argument(
        "--base", metavar="ID", help=_("the snapshot that supplies what this file system lacks")
    )
    add_scan_options(parser)
    parser.epilog = examples(
        "i18npath commit", "i18npath commit project --store ~/trees.db --gitignore"
    )


def run(args: argparse.Namespace, console: Console) -> int:
    tree = LocalTree(args.tree, options_from(args))
    id = commit(tree, console.report, console.advance, base=args.base, strict=args.strict)
    console.write(f"{id}\n".encode())
    return 0
