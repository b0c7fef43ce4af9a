"""The options that several commands share."""

import argparse
import os
from collections.abc import Callable

import attrs

from i18npath import _operations
from i18npath._ids import HASHES
from i18npath._operations import Options, prerequisite, read_paths
from i18npath.charsets import Charset, LineEnd, lookup_charset
from i18npath.cli._arguments import text_argument
from i18npath.cli._console import Console
from i18npath.paths import Form
from i18npath.problems import InputError, OperationError, _


def add_name_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--charset", type=charset, help=_("the charset to assume in place of the locale's"))
    add("--name-charset", type=charset, metavar="CHARSET", help=_("the same, for names only"))
    add("--strict", action="store_true", help=_("fail on warnings too"))


def add_conversion_options(parser: argparse.ArgumentParser) -> None:
    add_name_options(parser)
    parser.add_argument(
        "--lineend",
        type=str.upper,
        choices=["LF", "CRLF", "CR"],
        help=_("the line end to assume in place of the platform's"),
    )
    parser.add_argument(
        "--form",
        type=str.lower,
        choices=[form.value for form in Form],
        help=_("compose names (the default), or keep their Unicode form"),
    )


def add_exclusion_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--exclude",
        action="append",
        metavar="GLOB",
        help=_("leave out what matches, as a line of .gitignore would; may be repeated"),
    )
    parser.add_argument(
        "--gitignore",
        action=argparse.BooleanOptionalAction,
        help=_("leave out what the tree's own .gitignore files match"),
    )


def add_source_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--strip-components",
        type=number(range(10_000), _("expected a number of components, such as 1")),
        default=0,
        metavar="N",
        help=_("drop the first N components of each path in an archive"),
    )
    add_rule_options(parser)


def add_rule_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--attributes", metavar="FILE", help=_("rules as in .mt-attrs, which win over the tree's"))
    add(
        "--text",
        choices=["auto", ""],
        metavar="auto",
        help=_("treat a file that no rule covers as git's text=auto does"),
    )


def add_hash_option(parser: argparse.ArgumentParser) -> None:
    help = _("the hash of every id; by default, sha1")
    parser.add_argument("--hash", type=str.lower, choices=list(HASHES), help=help)


def add_only_option(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--only", dest="paths", action="append", metavar="PATH", help=help)


def add_scan_options(parser: argparse.ArgumentParser) -> None:
    add_conversion_options(parser)
    add_exclusion_options(parser)
    add_source_options(parser)
    add_hash_option(parser)
    add = parser.add_argument
    add("--files-from", metavar="FILE", help=_("take only the listed paths; - is standard input"))
    add("-z", action="store_true", help=_("the listed paths are separated by NUL"))
    add("--cache", metavar="FILE", help=_("remember ids here, and skip files that are unchanged"))
    add_jobs_option(parser)


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    help = _("the number of processes; by default, one for each core")
    count = number(range(1, 1025), _("expected a number from 1 to 1024"))
    parser.add_argument("--jobs", "-j", type=count, metavar="N", help=help)


def add_store_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", metavar="FILE", help=_("the store; by default, the work tree's"))


def number(allowed: range, message: str) -> Callable[[str], int]:
    """Make an option's converter. `int` would take signs, spaces and other scripts' digits."""

    def convert(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) in allowed):
            raise argparse.ArgumentTypeError(message)
        return int(text)

    return convert


def charset(name: str) -> Charset:
    """Convert an option's value."""
    try:
        return lookup_charset(name)
    except InputError as cause:
        raise OperationError(*cause.problems) from None


def options_from(args: argparse.Namespace) -> Options:
    given = {
        name: value for name, value in vars(args).items() if name in attrs.fields_dict(Options)
    }
    if given.get("lineend"):
        given["lineend"] = LineEnd[args.lineend]
    if given.get("exclude") is not None:
        with prerequisite():
            given["exclude"] = [text_argument(each, args.charset) for each in args.exclude if each]
    if vars(args).get("files_from") is not None:
        given["only"] = list(read_paths(args.files_from, nul=args.z))
    return Options(**given)


def open_named(args: argparse.Namespace) -> "_operations.ReadableSource":
    """Open the SOURCE, or the revision of `--git`."""
    if args.git is None:
        return _operations.open_readable(args.tree, options_from(args))
    return _operations.RevisionSource(args.git, options_from(args))


def paths_from(args: argparse.Namespace) -> list[bytes] | None:
    """Return what `--only` names."""
    return [os.fsencode(path).removeprefix(b"./") for path in args.paths] if args.paths else None


def request_from(args: argparse.Namespace, console: Console) -> "_operations.SnapshotRequest":
    return _operations.SnapshotRequest(
        options_from(args),
        console.report,
        console.progress,
        args.base,
        paths_from(args),
        args.strict,
    )
