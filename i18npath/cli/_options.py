"""Options that several commands share, and the settings that they add up to."""

import argparse
import contextlib
import sys
from collections.abc import Iterator
from typing import IO

import attrs

from i18npath.charsets import Charset, Environment, LineEnd, lookup_charset
from i18npath.cli._arguments import text_argument
from i18npath.paths import Form, NameConverter, decode_name
from i18npath.pipeline import CHUNK_SIZE, Settings, head
from i18npath.problems import InputError, OperationError, Problem, _, located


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


def add_scan_options(parser: argparse.ArgumentParser) -> None:
    add_conversion_options(parser)
    add_exclusion_options(parser)
    add = parser.add_argument
    add("--files-from", metavar="FILE", help=_("take only the listed paths; - is standard input"))
    add("-z", action="store_true", help=_("the listed paths are separated by NUL"))
    add("--cache", metavar="FILE", help=_("remember ids here, and skip files that are unchanged"))
    add_jobs_option(parser)


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    help = _("the number of processes; by default, one for each core")
    parser.add_argument("--jobs", "-j", type=_count, metavar="N", help=help)


def add_store_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", metavar="FILE", help=_("the store; by default, the work tree's"))


def charset(name: str) -> Charset:
    """Convert an option's value."""
    try:
        return lookup_charset(name)
    except InputError as cause:
        raise OperationError(*cause.problems) from None


def settings_from(args: argparse.Namespace, remembered: Settings | None = None) -> Settings:
    """An option wins over what the work tree remembers, and that over the locale and platform."""
    given = vars(args)
    environment = _environment(args, remembered.environment if remembered else None)
    known = remembered or Settings(environment)
    exclude = known.exclude
    with prerequisite():
        if given.get("exclude") is not None:
            exclude = [text_argument(pattern, args.charset) for pattern in args.exclude if pattern]
    gitignore = known.gitignore if given.get("gitignore") is None else args.gitignore
    settings = Settings(environment, Form(given.get("form") or known.form), exclude, gitignore)
    if given.get("files_from") is None:
        return settings
    return settings._replace(only=_listed(args.files_from, args.z, settings.names))


def read_file(name: str, limit: int) -> bytes:
    """Read up to `limit` bytes of a file that an argument names, or for `-` of standard input."""
    if name == "-":
        return _start_of(sys.stdin.buffer, limit) if sys.stdin else b""
    with open(name, "rb") as file:
        return _start_of(file, limit)


@contextlib.contextmanager
def prerequisite(path: str | None = None) -> Iterator[None]:
    """Bad input that is no finding about the tree means that the command could not run."""
    try:
        yield
    except InputError as cause:
        raise OperationError(*(located(cause.problems, path) if path else cause.problems)) from None


def _start_of(file: IO[bytes], limit: int) -> bytes:
    # Asking for `limit` bytes at once would reserve them all.
    return head(iter(lambda: file.read(min(limit, CHUNK_SIZE)), b""), limit - 1)[:limit]


def _environment(args: argparse.Namespace, remembered: Environment | None) -> Environment:
    lineend = LineEnd[args.lineend] if vars(args).get("lineend") else None
    if remembered is None:
        return Environment.current(
            charset=args.charset, name_charset=args.name_charset, lineend=lineend
        )
    result = attrs.evolve(remembered, lineend=lineend or remembered.lineend)
    if args.charset:
        result = attrs.evolve(result, charset=args.charset, from_locale=False)
    names = args.name_charset
    # A charset for names that was once given by itself is not undone by --charset.
    if args.charset and not names and remembered.name_charset == remembered.charset:
        names = Environment.current(charset=args.charset).name_charset
    return attrs.evolve(result, name_charset=names, names_from_locale=False) if names else result


def _listed(name: str, nul: bool, names: NameConverter) -> set[str]:
    from i18npath.paths import MAX_LIST_BYTES, parse_path_list

    with prerequisite(name):
        listed = parse_path_list(read_file(name, MAX_LIST_BYTES + 1), nul=nul)
    paths, problems = set[str](), list[Problem]()
    for path in listed:
        try:
            if names.environment.windows:
                text = path if isinstance(path, str) else decode_name(names, path)
                path = text.replace("\\", "/").removeprefix("./")
            path = path.rstrip("/") if isinstance(path, str) else path.rstrip(b"/")
            paths.add("" if path in (".", b".") else names.to_internal(path))
        except InputError as cause:
            problems += cause.problems
    if problems:
        raise InputError(*problems)
    return paths


def _count(text: str) -> int:
    if not text.isascii() or not text.isdigit() or not 0 < int(text[:9]) <= 1024:
        raise argparse.ArgumentTypeError(_("expected a number from 1 to 1024"))
    return int(text)
