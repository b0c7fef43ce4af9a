"""`i18npath commit`"""

import argparse
import os

from i18npath.cli._console import Console
from i18npath.cli._options import add_scan_options, add_store_option
from i18npath.cli._parser import examples
from i18npath.cli._trees import (
    default_store,
    enclosing,
    load_manifest,
    open_worktree,
    root_or_default,
    store_of,
)
from i18npath.paths import absolute
from i18npath.problems import _, warning
from i18npath.store import SQLiteStore
from i18npath.worktree import Directory, make_home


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
    root = root_or_default(args.tree)
    directory = Directory(root)
    directory.require()
    if (outer := enclosing(root)) and absolute(outer) != absolute(root):
        message = _(
            "this lies inside another work tree, whose attributes and settings do not apply"
        )
        hint = _("to commit the whole tree, name its root or no directory")
        console.report(warning("nested-work-tree", message, hint, root))
        if console.has_failed:
            return 1
    base = load_manifest(args, args.base, console, root) if args.base else None
    with open_worktree(args, root, console, remember=True) as tree:
        path = args.store or store_of(root) or default_store(root)
        directory.refuse_inside(path)
        if os.path.dirname(absolute(path)) == os.path.dirname(absolute(default_store(root))):
            make_home(directory)
        # A remembered store that is gone may be on a drive that is not plugged in.
        is_remembered = not args.store and path != default_store(root)
        with SQLiteStore(path, create=not is_remembered) as store:
            id = tree.commit(store, console.report, base=base, cache=args.cache, strict=args.strict)
    console.write(f"{id}\n".encode())
    return 0
