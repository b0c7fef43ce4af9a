"""`i18npath commit`"""

import argparse

from i18npath._operations import commit
from i18npath.cli._console import Console
from i18npath.cli._options import add_only_option, add_scan_options, add_store_option, request_from
from i18npath.cli._parser import examples
from i18npath.problems import _


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tree",
        nargs="?",
        metavar="SOURCE",
        help=_("a directory, a zip, a tar or git:REV; by default, this work tree"),
    )
    add_store_option(parser)
    parser.add_argument(
        "--base", metavar="ID", help=_("the snapshot that supplies what this file system lacks")
    )
    add_only_option(
        parser, _("commit this path, given from the root, and keep the rest; may be repeated")
    )
    add_scan_options(parser)
    parser.epilog = examples(
        "i18npath commit",
        "i18npath commit project --store ~/trees.db --gitignore",
        "i18npath commit --only doc/notes.txt",
        "i18npath commit release.tar.gz --store ~/trees.db",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    id, notice = commit(args.tree, request_from(args, console))
    if notice:
        console.note(notice)
    console.write(f"{id}\n".encode())
    return 0
