"""`i18npath checkout`"""

import argparse

from i18npath._operations import checkout
from i18npath.cli._console import Console
from i18npath.cli._options import (
    add_conversion_options,
    add_exclusion_options,
    add_hash_option,
    add_jobs_option,
    add_only_option,
    add_source_options,
    add_store_option,
    request_from,
)
from i18npath.cli._parser import examples
from i18npath.problems import _


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "id",
        metavar="ID|SOURCE",
        help=_("an id or its start, a manifest file, a directory, a zip, a tar or git:REV"),
    )
    add("tree", metavar="DIR", help=_("the directory to create or update"))
    add_store_option(parser)
    add("--base", metavar="ID", help=_("what the directory holds now; by default, as it remembers"))
    add("--force", action="store_true", help=_("discard local changes and whatever is in the way"))
    add_only_option(
        parser, _("write this path, given from the root, and leave the rest; may be repeated")
    )
    add_conversion_options(parser)
    add_exclusion_options(parser)
    add_source_options(parser)
    add_hash_option(parser)
    add_jobs_option(parser)
    parser.epilog = examples(
        "i18npath checkout 5f2c ../copy",
        "i18npath checkout 5f2c copy --store ~/trees.db --charset CP1252 --lineend CRLF",
        "i18npath checkout old.zip unpacked --name-charset CP932",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    checkout(args.id, args.tree, request_from(args, console), force=args.force)
    return 0
