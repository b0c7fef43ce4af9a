"""`i18npath manifest`"""

import argparse

from i18npath.cli._console import Console
from i18npath.cli._options import add_scan_options, open_named
from i18npath.cli._parser import examples
from i18npath.manifest import classic_blocks
from i18npath.problems import _


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "tree",
        nargs="?",
        metavar="SOURCE",
        help=_("a directory, a zip, a tar or git:REV; by default, this work tree"),
    )
    source.add_argument("--git", metavar="REV", help=_("read a revision of this git repository"))
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=["classic", "basic_io", "json", "git-tree"],
        default="classic",
        help=_("classic (the default) lists contents only; basic_io and json add modes and links"),
    )
    parser.add_argument(
        "--id", action="store_true", help=_("print only the id; for basic_io, the snapshot id")
    )
    add_scan_options(parser)
    parser.epilog = examples(
        "i18npath manifest project",
        "i18npath manifest --id --name-charset CP932 old.zip",
        "i18npath manifest --id git:HEAD",
        "i18npath manifest --id --hash sha256 --strip-components 1 release.tar.gz",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    if args.format == "git-tree" and not args.id:
        args.parser.error(_("--format git-tree goes with --id"))
    with open_named(args) as source:
        scan = source.scan(console.progress)
        console.report(*scan.problems)
        if console.has_failed:
            return 1
        manifest = scan.manifest
        if args.format == "git-tree":
            from i18npath._operations import git_tree_id

            console.write(f"{git_tree_id(source, manifest)}\n".encode())
            return 0
    if args.id:
        id = manifest.snapshot_id if args.format == "basic_io" else manifest.id
        console.write(f"{id}\n".encode())
    elif args.format == "classic":
        for block in classic_blocks(manifest):
            console.write(block)
    else:
        console.write(manifest.dump(args.format))
    return 0
