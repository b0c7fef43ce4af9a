"""`i18npath git`"""

import argparse
import io
import os
import sys

from i18npath._operations import (
    Synced,
    hook_check_options,
    install_in_git,
    run_git_hook,
    sync_git,
    uninstall_from_git,
    verify_git,
)
from i18npath.charsets import LineEnd
from i18npath.cli import _migrate
from i18npath.cli._console import Console
from i18npath.cli._options import add_name_options, charset, prerequisite
from i18npath.cli._parser import examples, parse
from i18npath.problems import _, has_errors, ngettext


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
    help = _("by default, HEAD; a range checks what each of its commits brings in")
    verify.add_argument("rev", nargs="?", default="HEAD", metavar="REV|A..B", help=help)
    verify.add_argument("--json", action="store_true", help=_("print the problems as JSON"))
    add_name_options(verify)

    summary = _("write a new repository in which the whole history is UTF-8")
    _migrate.configure(add("migrate", _migrate.run, summary))

    add("filter", _filter, _("for git to run: convert contents"))
    hook = add("hook", _hook, _("for git to run: do the work of a hook"))
    hook.add_argument("name", metavar="NAME")
    hook.add_argument("argument", nargs="?", default="", metavar="ARGUMENT")
    parser.epilog = examples(
        "i18npath git install",
        "i18npath git sync",
        "i18npath git sync --from CP932 notes.txt",
        "i18npath git verify origin/main..HEAD",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    return int(args.action(args, console) or 0)


def _install(args: argparse.Namespace, console: Console) -> None:
    lineend = LineEnd[args.lineend] if args.lineend else None
    _report(install_in_git(args.charset, args.name_charset, lineend), console)


def _uninstall(_args: argparse.Namespace, console: Console) -> None:
    _report(uninstall_from_git(), console)


def _sync(args: argparse.Namespace, console: Console) -> None:
    if bool(args.files) != bool(args.accept or args.source):
        args.parser.error(_("name files together with --accept or --from"))
    _report(sync_git(list(map(os.fsdecode, args.files)), args.source), console)


def _verify(args: argparse.Namespace, console: Console) -> int:
    import json

    problems = verify_git(args.rev, args.charset, args.name_charset)
    if args.json:
        document = {"problems": [problem.to_json() for problem in problems]}
        console.write(f"{json.dumps(document, ensure_ascii=False, indent=2)}\n".encode())
    else:
        console.report(*problems, as_result=True)
    return int(has_errors(problems) or (args.strict and bool(problems)))


def _filter(_args: argparse.Namespace, console: Console) -> None:
    from i18npath.vcs import serve

    incoming = sys.stdin.buffer if sys.stdin else io.BytesIO()
    # Buffered even under `python -u`, where a write may take only a part. Each write wakes git.
    with prerequisite(), open(1, "wb", 1 << 17, closefd=False) as outgoing:
        serve(incoming, outgoing, console.report)


def _hook(args: argparse.Namespace, console: Console) -> int:
    if (options := hook_check_options(args.name)) is not None:
        check = parse(["check", "--staged", *options])
        console.strict = check.strict
        return int(check.run(check, console))
    _report(run_git_hook(args.name, args.argument), console)
    return 0


def _report(synced: Synced, console: Console) -> None:
    console.report(*synced.problems)
    if count := synced.rewritten:
        message = ngettext("converted {count} file", "converted {count} files", count)
        console.note("i18npath: " + message.format(count=count))
