"""`i18npath verify`"""

import argparse
import os
import sys

from i18npath.cli._console import Console, is_terminal
from i18npath.cli._diff import add_comparison_options, show
from i18npath.cli._parser import examples
from i18npath.cli._trees import load_manifest, root_or_default, scan_tree
from i18npath.manifest import Manifest, diff
from i18npath.problems import OperationError, _, error
from i18npath.worktree import Directory, load_state


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("manifest", nargs="?", metavar="MANIFEST", help=_("a file or an id; by default, the base"))
    add("tree", nargs="?", metavar="DIR", help=_("by default, this work tree"))
    add_comparison_options(parser)
    parser.epilog = examples(
        "i18npath verify", "i18npath verify project", "i18npath verify release.manifest project"
    )


def run(args: argparse.Namespace, console: Console) -> int:
    name, root = args.manifest, args.tree
    if name and root is None and os.path.isdir(name):
        name, root = None, name
    root = root_or_default(root)
    expected = load_manifest(args, name, console, root) if name else _base(root)
    actual = scan_tree(args, root, console, expected if expected.has_metadata else None)
    if actual is None:
        return 1
    status = show(diff(expected, actual), console, as_json=args.json)
    if not status and is_terminal(sys.stderr):
        console.note(_("the tree matches the manifest"))
    return status


def _base(root: str) -> Manifest:
    state = load_state(Directory(root))
    if state is None or state.base is None:
        message = _("nothing has been committed or checked out here")
        raise OperationError(error("no-base", message, _("name a manifest file or an id"), root))
    return state.base
