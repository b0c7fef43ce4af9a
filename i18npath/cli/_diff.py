"""`i18npath diff`"""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence

import attrs

from i18npath import _operations
from i18npath._operations import Compared, Options, compare, sides_of_diff
from i18npath.cli._console import Console
from i18npath.cli._options import add_scan_options, add_store_option, options_from
from i18npath.cli._parser import examples
from i18npath.cli._wrapping import fitted
from i18npath.manifest import ManifestDiff
from i18npath.problems import _, printable, visible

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
            if args.why and not args.json and comparison is None:
                _print_remedy(_operations.find_remedy(sides, options, None, {}), console)
            return 1
        changes, reasons, remedy = comparison.changes, {}, None
        if args.why and changes:
            found = _operations.explain_changes(comparison)
            reasons = {path: each.reasons for path, each in found.items()}
            remedy = _operations.find_remedy(sides, options, comparison, found)
        wrapping = None if remedy or not changes else comparison.wrapping
    if args.json:
        advice = remedy and {key: v for key, v in remedy._asdict().items() if v != {}}
        why = {"why": reasons, "equal_with": advice} if args.why else {}
        console.write(json.dumps(attrs.asdict(changes) | why, ensure_ascii=False).encode() + b"\n")
    else:
        _print_changes(changes, reasons, console)
        if args.why and changes:
            _print_remedy(remedy, console)
            if remedy is None:
                console.print(_("no options make the trees equal"))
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
        line = fitted(f"{word:7}  {text}{why}", sys.stdout) if why else f"{word:7}  {text}"
        console.print(console.paint(line[:7], _COLOURS[word]) + line[7:])


def _print_remedy(remedy: "_operations.Remedy | None", console: Console) -> None:
    if remedy is None:
        return
    lines = []
    if remedy.arguments:
        lines.append(_("equal with: {options}").format(options=" ".join(remedy.arguments)))
    for tree, arguments in remedy.alone.items():
        message = _("equal if '{tree}' alone is read with: {options}")
        hint = _("save its manifest with `i18npath manifest`, and compare that with the other tree")
        lines.append(message.format(tree=visible(tree), options=" ".join(arguments)))
        lines.append("  " + _("hint: {hint}").format(hint=hint))
    if remedy.modes_differ:
        lines.append(_("the manifest id is the same; it does not cover modes or empty directories"))
    for line in lines:
        console.print(fitted(line, sys.stdout))
    if remedy.rules:
        console.print(_("where FILE holds:"))
        for line in remedy.rules.rstrip("\n").split("\n"):
            console.print(f"    {printable(line)}".rstrip())
