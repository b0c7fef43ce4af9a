"""`i18npath store`"""

import argparse

from i18npath._operations import LocalTree, Options, collect, forget
from i18npath.cli._console import Console
from i18npath.cli._options import add_store_option
from i18npath.cli._parser import examples
from i18npath.problems import _, visible
from i18npath.store import Upkeep


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary)
        add_store_option(command)
        command.set_defaults(action=name, parser=command)
        return command

    add("verify", _("read everything, and name the snapshots and paths that damage touches"))
    add("forget", _("take a snapshot off the list")).add_argument(
        "id", metavar="ID", help=_("a snapshot's id, or the path of a work tree that is gone")
    )
    add("gc", _("free the space that no snapshot, work tree or host needs"))
    parser.epilog = examples(
        "i18npath store verify",
        "i18npath store forget 5f2c",
        "i18npath store gc --store ~/trees.db",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    here = LocalTree(None, Options(charset="UTF-8", store=args.store))
    with here.open_store(console.progress) as store:
        if args.action == "forget":
            console.print(_("forgot {name}").format(name=visible(forget(store, args.id))))
        elif args.action == "gc":
            (contents, size), problems = collect(store, here)
            console.report(*problems)
            line = _("contents deleted: {contents}; bytes freed: {size}")
            console.print(line.format(contents=contents, size=size))
        else:
            snapshots, contents, damage = Upkeep(store).verify(console.progress)
            console.report(*damage)
            line = _("snapshots: {snapshots}; contents: {contents}; problems: {problems}")
            console.print(line.format(snapshots=snapshots, contents=contents, problems=len(damage)))
    return 0
