"""`i18npath explain`"""

import argparse
from collections.abc import Iterator

from i18npath._operations import ChangeKind, Explanation, explain
from i18npath.cli._console import Console
from i18npath.cli._options import (
    add_conversion_options,
    add_exclusion_options,
    add_hash_option,
    add_rule_options,
    add_store_option,
    options_from,
)
from i18npath.cli._parser import examples
from i18npath.contents import ATTRIBUTES_FILE, LineRule
from i18npath.problems import _, code_points, visible


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help=_("a file in a tree"))
    parser.add_argument(
        "--root", metavar="DIR", help=_("the tree's root; by default it is sought above the file")
    )
    add_store_option(parser)
    add_conversion_options(parser)
    add_exclusion_options(parser)
    add_rule_options(parser)
    add_hash_option(parser)
    parser.epilog = examples("i18npath explain docs/intro.txt")


def run(args: argparse.Namespace, console: Console) -> int:
    result = explain(args.path, options_from(args), root=args.root)
    for label, text in _rows(result):
        console.print(f"{label}: {text}")
    console.report(*result.problems)
    return 0


def _rows(file: Explanation) -> Iterator[tuple[str, str]]:
    yield _("root"), visible(file.root)
    if file.is_remembered:
        yield _("settings"), _("as the work tree remembers them, unless options were given")
    charset = file.name_charset.name
    shown = file.location.decode("utf-8" if charset == "UTF-8" else "ascii", "surrogateescape")
    yield _("name on disk"), f"{visible(shown)} ({charset})"
    foreign = code_points(
        "".join(
            char for char in file.path if not char.isascii() and not "\udc80" <= char <= "\udcff"
        )
    )
    yield _("internal path"), visible(file.path) + (f" ({foreign})" if foreign else "")
    if file.is_bookkeeping:
        yield _("skipped"), _("it belongs to a version-control tool")
    elif rule := file.exclusion:
        yield _("skipped"), f"{visible(rule.text)} ({_place(rule.source, rule.line)})"
    elif file.is_link:
        yield _("conversion"), _("a link: its content is its target")
    else:
        for each in file.attributes:
            place = _place(each.source, each.line, _("passed in"))
            yield _("attribute"), f'{visible(each.key)} "{visible(each.value)}" ({place})'
        yield from _content_rows(file)
    if file.id is not None:
        yield _("content id"), file.id
    if file.change is not None:
        yield _("since the base"), _reason(file.change)


def _content_rows(file: Explanation) -> Iterator[tuple[str, str]]:
    conversion = file.conversion
    if conversion == ATTRIBUTES_FILE:
        yield _("conversion"), _("always stored and checked out as UTF-8 with LF")
    else:
        charset, lineend = conversion.charset, conversion.lineend
        source = " (" + _("from the locale") + ")" if conversion.from_locale else ""
        rule = {LineRule.GIT: " (git: text)", LineRule.GIT_AUTO: " (git: text=auto)"}
        yield _("charset"), f"{charset.name}{source} <-> UTF-8" if charset else _("not converted")
        ends = f"{lineend.name}{rule.get(conversion.rule, '')} <-> LF" if lineend else ""
        yield _("line ends"), ends or _("not converted")
    yield _("charset found"), file.charset_found
    if file.line_ends is not None:
        counts = ", ".join(f"{count} {end.name}" for end, count in file.line_ends.items())
        yield _("line ends found"), counts or _("none")


def _place(source: str | None, line: int | None, otherwise: str = "--exclude") -> str:
    return otherwise if source is None else f"{visible(source)}:{line}"


def _reason(change: ChangeKind) -> str:
    return {
        ChangeKind.NONE: _("unchanged"),
        ChangeKind.NEW: _("added"),
        ChangeKind.MODE: _("modified: the content is the same, but not its mode or attributes"),
        ChangeKind.CONVERSION: _(
            "modified: the bytes are the same, but are now converted otherwise"
        ),
        ChangeKind.LINE_ENDS: _("modified: only the line ends differ"),
        ChangeKind.CONTENT: _("modified: the content differs"),
    }[change]
