"""`i18npath git`"""

import argparse
import io
import os
import sys
from typing import TYPE_CHECKING

import attrs

from i18npath.charsets import Environment, LineEnd
from i18npath.cli._console import Console
from i18npath.cli._options import add_name_options, charset, prerequisite
from i18npath.cli._parser import examples, parse
from i18npath.problems import _, ngettext

if TYPE_CHECKING:
    from i18npath.vcs import Repository, Sync


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)

    def add(name: str, action: object, summary: str) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=action, parser=command)
        return command

    install = add("install", _install, _("set up the filter and the hooks, and convert the files"))
    add_name_options(install)
    help = _("the line end to assume in place of the platform's")
    install.add_argument("--lineend", type=str.upper, choices=["LF", "CRLF", "CR"], help=help)
    add("uninstall", _uninstall, _("undo install, and put the files back as git writes them"))

    sync = add("sync", _sync, _("apply a change in .mt-attrs to the files"))
    stated = sync.add_mutually_exclusive_group()
    help = _("the named files are already as .mt-attrs says")
    stated.add_argument("--accept", action="store_true", help=help)
    help = _("convert the named files from this charset, with their changes")
    stated.add_argument("--from", dest="source", type=charset, metavar="CHARSET", help=help)
    sync.add_argument("files", nargs="*", metavar="FILE", help=_("for --accept or --from"))

    verify = add("verify", _verify, _("check that a revision's blobs are in the internal form"))
    verify.add_argument("rev", nargs="?", default="HEAD", metavar="REV", help=_("by default, HEAD"))
    add_name_options(verify)

    add("filter", _filter, _("for git to run: convert contents"))
    hook = add("hook", _hook, _("for git to run: do the work of a hook"))
    hook.add_argument("name", metavar="NAME")
    hook.add_argument("argument", nargs="?", default="", metavar="ARGUMENT")
    parser.epilog = examples(
        "i18npath git install",
        "i18npath git sync",
        "i18npath git sync --from CP932 notes.txt",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    return int(args.action(args, console) or 0)


def _install(args: argparse.Namespace, console: Console) -> None:
    from i18npath.vcs import Sync, install, work_tree

    repository = work_tree()
    environment = _environment(args, repository)
    install(repository, environment)
    for tree in repository.work_trees():
        if tree.hooks_dir != repository.hooks_dir:  # A relative core.hooksPath.
            install(tree, environment)
        sync = Sync(tree, tree.wanted(environment))
        sync.run(thorough=True)
        _report(sync, console)


def _uninstall(_args: argparse.Namespace, console: Console) -> None:
    from i18npath.vcs import uninstall, work_tree

    for sync in uninstall(work_tree()):
        _report(sync, console)


def _sync(args: argparse.Namespace, console: Console) -> None:
    from i18npath.vcs import Sync, work_tree

    if bool(args.files) != bool(args.accept or args.source):
        args.parser.error(_("name files together with --accept or --from"))
    repository = work_tree()
    stated = {repository.path_of(os.fsdecode(name)): args.source for name in args.files}
    sync = Sync(repository, repository.wanted(repository.environment()))
    sync.run(repository.moved("--cached"), thorough=not stated, stated=stated)
    _report(sync, console)


def _verify(args: argparse.Namespace, console: Console) -> None:
    from i18npath.vcs import Repository, revision_problems

    repository = Repository()
    problems = revision_problems(repository, args.rev, _environment(args, repository))
    console.report(*problems, as_result=True)


def _filter(_args: argparse.Namespace, console: Console) -> None:
    from i18npath.vcs import serve

    incoming = sys.stdin.buffer if sys.stdin else io.BytesIO()
    # Buffered even under `python -u`, where a write may take only a part.
    with prerequisite(), open(1, "wb", closefd=False) as outgoing:
        serve(incoming, outgoing, console.report)


def _hook(args: argparse.Namespace, console: Console) -> int:
    from i18npath.vcs import Repository, Sync, _hooks, staged_problems

    repository = Repository()
    environment = repository.environment()
    if args.name in _hooks.NAME_HOOKS:
        options = [f"--name-charset={environment.name_charset.name}", *repository.check_options()]
        check = parse(["check", "--staged", *options])
        console.strict = check.strict
        return int(check.run(check, console))
    if args.name == _hooks.CONTENT_HOOK:
        console.report(*staged_problems(repository, environment))
    elif repository.has_work_tree and _hooks.may_rewrite(repository, args.name, args.argument):
        sync = Sync(repository, repository.wanted(environment))
        sync.run(repository.moved("HEAD^", "HEAD") if args.name == "post-commit" else ())
        _report(sync, console)
    return 0


def _environment(args: argparse.Namespace, repository: "Repository") -> Environment:
    """An option wins over what the repository remembers, and that over the locale."""
    found = repository.settings()
    given = vars(args).get("lineend") or found.get("lineend", "").upper()
    with prerequisite():
        current = Environment.current(
            charset=args.charset or found.get("charset"),
            name_charset=args.name_charset or found.get("namecharset"),
            lineend=LineEnd.__members__.get(given),
        )
    return attrs.evolve(current, windows=False, from_locale=False, names_from_locale=False)


def _report(sync: "Sync", console: Console) -> None:
    console.report(*sync.problems)
    if count := len(sync.rewritten):
        message = ngettext("converted {count} file", "converted {count} files", count)
        console.note("i18npath: " + message.format(count=count))
