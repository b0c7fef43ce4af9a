"""What `init`, `convert` and `git migrate` share on the command line."""

import argparse

from i18npath.charsets import Charset
from i18npath.cli._console import Console
from i18npath.cli._options import charset
from i18npath.problems import Problem, _, has_errors


def add_charsets_option(parser: argparse.ArgumentParser) -> None:
    def charsets(names: str) -> list[Charset]:
        return [charset(name) for name in names.split(",")]

    help = _("the only legacy charsets to consider")
    parser.add_argument("--charsets", type=charsets, action="extend", metavar="C[,C...]", help=help)


def show(
    args: argparse.Namespace,
    console: Console,
    document: dict[str, object],
    lines: list[str],
    problems: list[Problem],
) -> int:
    """Print a result as lines or as JSON, and return the exit status."""
    if args.json:
        import json

        document = document | {"problems": [problem.to_json() for problem in problems]}
        console.write(f"{json.dumps(document, ensure_ascii=False, indent=2)}\n".encode())
    else:
        for line in lines:
            console.print(line)
        console.report(*problems)
    return int(has_errors(problems) or (console.strict and bool(problems)))
