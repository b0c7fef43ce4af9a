"""`i18npath list`"""

import argparse

from i18npath._operations import LocalTree, Options
from i18npath.cli._console import Console
from i18npath.cli._options import add_store_option
from i18npath.cli._parser import examples
from i18npath.problems import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", nargs="?", metavar="DIR", help=_("by default, this work tree"))
    add_store_option(parser)
    parser.description = _("Each line has the snapshot id, the manifest id and the time, in UTC.")
    parser.epilog = examples("i18npath list", "i18npath list --store ~/trees.db")


def run(args: argparse.Namespace, console: Console) -> int:
    with LocalTree(args.tree, Options(charset="UTF-8", store=args.store)).open_store() as store:
        for each in store.snapshots():
            line = f"{each.snapshot_id}  {each.manifest_id}  {each.committed:%Y-%m-%dT%H:%M:%SZ}\n"
            console.write(line.encode())
    return 0
