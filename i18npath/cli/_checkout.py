"""`i18npath checkout`"""

import argparse

from i18npath.cli._console import Console
from i18npath.cli._options import add_conversion_options, add_jobs_option, add_store_option
from i18npath.cli._parser import examples
from i18npath.cli._trees import load_manifest, open_store, open_worktree
from i18npath.problems import InputError, _, error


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
    manifest = load_manifest(args, args.id, console, args.tree)
    if not (manifest.files or manifest.has_metadata or args.force):
        message = _("the manifest is empty, as a failed command's output would be")
        hint = _("pass --force if you mean to delete every tracked file")
        raise InputError(error("empty-manifest", message, hint, args.id))
    base = load_manifest(args, args.base, console, args.tree) if args.base else None
    with (
        open_store(args, args.tree) as store,
        open_worktree(args, args.tree, console, remember=True) as tree,
    ):
        plan = tree.plan_checkout(manifest, store, base=base, force=args.force)
        console.report(*plan.problems)
        if not console.has_failed:
            plan.apply(console.report)
    return 0
