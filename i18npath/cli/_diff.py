"""`i18npath diff`"""

import argparse
import json

import attrs

from i18npath._operations._compare import compare
from i18npath.cli._console import Console
from i18npath.cli._options import add_scan_options, add_store_option, options_from
from i18npath.cli._parser import examples
from i18npath.manifest import ManifestDiff
from i18npath.problems import _, visible

_COLOURS = {"added": "32", "removed": "31", "changed": "33", "renamed": "36"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "old", metavar="OLD", help=_("an id, a manifest file, a directory or a zip")
    )
    parser.add_argument(
        "new", metavar="NEW", help=_("an id, a manifest file, a directory or a zip")
    )
    add_comparison_options(parser)
    parser.epilog = examples("i18npath diff 5f2c 91ab", "i18npath diff release.zip project")


def add_comparison_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=_("print the result as JSON"))
    add_store_option(parser)
    add_scan_options(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    changes = compare(args.old, args.new, options_from(args), console.report, console.advance)
    return show(changes, console, as_json=args.json)


def show(changes: ManifestDiff | None, console: Console, *, as_json: bool) -> int:
    """Print the differences and return the exit status. Scripts read the words: keep them."""
    if changes is None or console.has_failed:
        return 1
    if as_json:
        console.write(json.dumps(attrs.asdict(changes), ensure_ascii=False).encode() + b"\n")
        return int(bool(changes))
    rows = [(new, "renamed", f"{visible(old)} -> {visible(new)}") for old, new in changes.renamed]
    for word in ("added", "removed", "changed"):
        rows += [(path, word, visible(path)) for path in getattr(changes, word)]
    for _path, word, text in sorted(rows):
        console.print(f"{console.paint(word.ljust(7), _COLOURS[word])}  {text}")
    return int(bool(changes))
