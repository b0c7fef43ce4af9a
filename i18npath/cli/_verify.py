"""`i18npath verify`"""

import argparse
import os
import sys

from i18npath._operations import sides_of_verify
from i18npath.cli._console import Console, is_terminal
from i18npath.cli._diff import add_comparison_options, show
from i18npath.cli._options import options_from
from i18npath.cli._parser import examples
from i18npath.problems import _


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("manifest", nargs="?", metavar="MANIFEST", help=_("a file or an id; by default, the base"))
    add("tree", nargs="?", metavar="SOURCE", help=_("by default, this work tree"))
    add_comparison_options(parser)
    parser.epilog = examples(
        "i18npath verify", "i18npath verify project", "i18npath verify release.manifest project"
    )


def run(args: argparse.Namespace, console: Console) -> int:
    name, root = args.manifest, args.tree
    if name and root is None and os.path.isdir(name):
        name, root = None, name
    options = options_from(args)
    status = show(sides_of_verify(name, root, options, console.report), options, args, console)
    if not status and is_terminal(sys.stderr):
        console.note(_("the tree matches the manifest"))
    return status
