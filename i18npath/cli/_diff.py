"""`i18npath diff`"""

import argparse
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import attrs

from i18npath._operations import Compared, Options, compare, sides_of_diff
from i18npath.cli._console import Console
from i18npath.cli._options import add_scan_options, add_store_option, options_from
from i18npath.cli._parser import examples
from i18npath.manifest import ManifestDiff
from i18npath.problems import _, printable, visible

if TYPE_CHECKING:
    from i18npath._operations import Remedy

_COLOURS = {"added": "32", "removed": "31", "changed": "33", "renamed": "36"}


def configure(parser: argparse.ArgumentParser) -> None:
    help = _("an id, a manifest file, a directory, a zip, a tar or git:REV")
    parser.add_argument("old", metavar="OLD", help=help)
    parser.add_argument("new", metavar="NEW", help=help)
    add_comparison_options(parser)
    parser.epilog = examples(
        "i18npath diff 5f2c 91ab",
        "i18npath diff release.zip project",
        "i18npath diff --why --strip-components 1 git:v1.0 release.tar.gz",
    )


def add_comparison_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=_("print the result as JSON"))
    parser.add_argument(
        "--why",
        action="store_true",
        help=_("say how each file differs, and which options would make the trees equal"),
    )
    add_store_option(parser)
    add_scan_options(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    options = options_from(args)
    return show(sides_of_diff(args.old, args.new, options, console.report), options, args, console)


def show(
    sides: Sequence[Compared | str], options: Options, args: argparse.Namespace, console: Console
) -> int:
    """Print the differences and return the exit status."""
    with compare(sides, options, console.report, console.progress) as comparison:
        if comparison is None or console.has_failed:
            return 1
        changes, reasons, remedy = comparison.changes, {}, None
        if args.why and changes:
            from i18npath._operations import explain_changes, find_remedy

            found = explain_changes(comparison)
            reasons = {path: each.reasons for path, each in found.items()}
            remedy = find_remedy(options, comparison, found)
        wrapping = None if remedy or not changes else comparison.wrapping
    if args.json:
        why = {"why": reasons, "equal_with": remedy and remedy._asdict()} if args.why else {}
        console.write(json.dumps(attrs.asdict(changes) | why, ensure_ascii=False).encode() + b"\n")
    else:
        _print_changes(changes, reasons, console)
        if args.why and changes:
            _print_remedy(remedy, console)
    if wrapping:
        hint = _("all of the archive lies in '{directory}'; --strip-components {count} drops that")
        hint = hint.format(directory=visible(wrapping[0]), count=wrapping[1])
        console.note(_("hint: {hint}").format(hint=hint))
    return int(bool(changes))


def _print_changes(
    changes: ManifestDiff, reasons: Mapping[str, Sequence[str]], console: Console
) -> None:
    """Scripts read the words, so they are never translated."""
    rows = [(new, "renamed", f"{visible(old)} -> {visible(new)}") for old, new in changes.renamed]
    for word in ("added", "removed", "changed"):
        rows += [(path, word, visible(path)) for path in getattr(changes, word)]
    for path, word, text in sorted(rows):
        why = f"  [{', '.join(reasons[path])}]" if path in reasons else ""
        console.print(f"{console.paint(word.ljust(7), _COLOURS[word])}  {text}{why}")


def _print_remedy(remedy: "Remedy | None", console: Console) -> None:
    if remedy is None:
        console.print(_("no options make the trees equal"))
        return
    if remedy.arguments:
        console.print(_("equal with: {options}").format(options=" ".join(remedy.arguments)))
    if remedy.modes_differ:
        console.print(
            _("the manifest id is the same; it does not cover modes or empty directories")
        )
    if remedy.rules:
        console.print(_("where FILE holds:"))
        for line in remedy.rules.rstrip("\n").split("\n"):
            console.print(f"    {printable(line)}".rstrip())
