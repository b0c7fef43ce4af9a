"""`i18npath git migrate`"""

import argparse

from i18npath.cli._console import Console
from i18npath.cli._conversions import add_charsets_option, show
from i18npath.cli._parser import examples
from i18npath.problems import _, encodable, visible


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="NEW", help=_("the directory for the new repository"))
    add_charsets_option(parser)
    add("--json", action="store_true", help=_("print the result as JSON"))
    parser.set_defaults(tree=None)
    parser.epilog = examples("i18npath git migrate --charsets CP932,EUC-JP ../project-utf8")


def run(args: argparse.Namespace, console: Console) -> int:
    from i18npath._operations import migrate_history
    from i18npath.cli._targets import configured_charsets

    done = migrate_history(
        ".", args.path, charsets=configured_charsets(args), progress=console.progress
    )
    unsure = [
        {"reason": reason, "id": id, "path": encodable(path), "charset": charset and charset.name}
        for reason, id, path, charset in done.doubts
    ]
    document = {"commits": dict(done.commits), "converted": done.converted, "unsure": unsure}
    lines = [
        f"commits    {len(done.commits)}  {visible(str(done.records / 'commit-map'))}",
        f"converted  {done.converted}",
        f"unsure     {len(unsure)}  {visible(str(done.records / 'unsure'))}",
    ]
    return show(args, console, document, lines, list(done.problems))
