"""`i18npath checkout`"""

import argparse

from i18npath._operations._local_tree import LocalTree
from i18npath._operations._snapshots import checkout
from i18npath.cli._console import Console
from i18npath.cli._options import (
    add_conversion_options,
    add_jobs_option,
    add_store_option,
    options_from,
)
from i18npath.cli._parser import examples
from i18npath.problems import _


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("id", metavar="ID", help=_("a snapshot id, a manifest id, a prefix, or a manifest file"))
    add("tree", metavar="DIR", help=_("the directory to create or update"))
    add_store_option(parser)
    add("--base", metavar="ID", help=_("what the directory holds now; by default, as it remembers"))
    add("--force", action="store_true", help=_("discard local changes and whatever is in the way"))
    add_conversion_options(parser)
    add_jobs_option(parser)
    parser.epilog = examples(
        "i18npath checkout 5f2c ../copy",
        "i18npath checkout 5f2c copy --store ~/trees.db --charset CP1252 --lineend CRLF",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    tree, report = LocalTree(args.tree, options_from(args)), console.report
    checkout(
        args.id, tree, report, console.advance, base=args.base, force=args.force, strict=args.strict
    )
    return 0
