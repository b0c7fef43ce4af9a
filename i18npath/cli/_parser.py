"""The table of commands, and argparse made to speak the user's language through our console."""

import argparse
import contextlib
import importlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from i18npath._version import __version__
from i18npath.problems import _, printable

if TYPE_CHECKING:
    from _typeshed import SupportsWrite


def _commands() -> dict[str, str]:
    """Each has a module `_NAME` with `configure(parser)` and `run(args, console)`."""
    return {
        "init": _("work out a tree's charsets, and propose rules for them"),
        "convert": _("rewrite a tree's files in UTF-8, or another charset"),
        "manifest": _("print the manifest of a directory, an archive or a git revision"),
        "commit": _("store a tree and print its snapshot id"),
        "checkout": _("write a snapshot or an archive into a directory"),
        "list": _("list the stored snapshots, with both ids"),
        "store": _("check a store, or free space in it"),
        "verify": _("compare a tree with a manifest"),
        "diff": _("compare two manifests or trees"),
        "explain": _("show what happens to one file at each stage"),
        "check": _("find names and contents that would go wrong on another machine"),
        "fix": _("rename files so that they can be checked out everywhere"),
        "name": _("convert a cert, key, host, mail or group name"),
        "url": _("convert a URL"),
        "git": _("make git apply .mt-attrs and check names"),
        "completion": _("print a completion script for a shell"),
    }


class Finished(Exception):
    """The arguments were all there was to it: help, the version, or a mistake in them."""

    def __init__(self, status: int, text: str) -> None:
        self.status = status
        self.text = text


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: object) -> None:
        # An abbreviation that works today would break when a later release adds an option.
        super().__init__(**options, allow_abbrev=False, formatter_class=_Formatter)  # type: ignore[arg-type]

    def _print_message(self, message: str, file: "SupportsWrite[str] | None" = None) -> None:
        raise Finished(0, message)

    def error(self, message: str) -> NoReturn:
        advice = _("try `{command} --help`").format(command=self.prog)
        label = _("error")
        raise Finished(2, f"{self.format_usage()}{label}: {printable(message)}\n{advice}")


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Left to itself, argparse imports shutil for this on every run.
        width = 80
        with contextlib.suppress(OSError):
            width = min(os.get_terminal_size().columns or width, 100)
        super().__init__(prog, max_help_position=28, width=width - 2)


def examples(*commands: str) -> str:
    """Format a parser's epilog."""
    return "\n  ".join([_("examples:"), *commands])


def build_parser(only: str | None = None) -> Parser:
    """Build the whole parser, or enough of it to run one command."""
    parser = Parser(
        prog="i18npath",
        description=_("Give a source tree one identity on every machine."),
        epilog=examples(
            "i18npath manifest --id project",
            "i18npath commit project",
            "i18npath check project",
            "i18npath checkout --help",
        ),
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"i18npath {__version__}",
        help=_("print the version"),
    )
    commands = parser.add_subparsers(title=_("commands"), metavar="COMMAND", required=True)
    summaries = _commands()
    for name, summary in summaries.items():
        if name == only or only not in summaries:
            module = importlib.import_module(f"i18npath.cli._{name}")
            command = commands.add_parser(name, help=summary, description=summary)
            command.set_defaults(run=module.run, parser=command)
            module.configure(command)
    return parser


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = build_parser(arguments[0] if arguments else None)
    if not arguments:
        raise Finished(2, parser.format_help())
    args = parser.parse_args(arguments)
    # An unset shell variable must not come to mean the current directory, or the default store.
    named = map(vars(args).get, ("tree", "path", "manifest", "store", "cache", "base", "git"))
    if "" in (*named, *(vars(args).get("paths") or ())):
        args.parser.error(_("a path or an id is empty"))
    return args


@contextlib.contextmanager
def translated_argparse() -> Iterator[None]:
    """Send argparse's own words to our catalog; it offers no other way in."""
    ours = {
        "usage: ": _("usage: "),
        "options": _("options"),
        "positional arguments": _("arguments"),
        "show this help message and exit": _("show this help"),
        "the following arguments are required: %s": _("these arguments are missing: %s"),
        "unrecognized arguments: %s": _("these arguments are unknown: %s"),
        "expected one argument": _("it needs a value"),
        "not allowed with argument %s": _("it cannot be combined with %s"),
        "argument %(argument_name)s: %(message)s": "%(argument_name)s: %(message)s",
        "invalid choice: %(value)r (choose from %(choices)s)": _(
            "%(value)r is not one of %(choices)s"
        ),
    }
    original = vars(argparse)["_"]
    vars(argparse)["_"] = lambda message: ours.get(message, message)
    try:
        yield
    finally:
        vars(argparse)["_"] = original
