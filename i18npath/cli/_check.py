"""`i18npath check`"""

import argparse
import json
import sys
from collections.abc import Sequence

from i18npath._operations._check import (
    Listed,
    check_names,
    finding_codes,
    from_index,
    from_source,
    from_stdin,
    read_baseline,
    write_baseline,
)
from i18npath._operations._settings import resolve
from i18npath.cli._console import Console, is_terminal
from i18npath.cli._options import add_exclusion_options, add_name_options, open_named, options_from
from i18npath.cli._parser import examples
from i18npath.cli._targets import add_target_options, targets_from
from i18npath.portability import Profile, can_find_lookalikes
from i18npath.problems import Problem, Severity, _, has_errors, visible


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("tree", nargs="?", metavar="DIR|ZIP", help=_("by default, this work tree"))
    source.add_argument("--git", metavar="REV", help=_("read a revision of this git repository"))
    source.add_argument("--staged", action="store_true", help=_("read git's index"))
    source.add_argument("--stdin", action="store_true", help=_("read paths, one on each line"))
    add = parser.add_argument
    add("-z", action="store_true", help=_("the listed paths are separated by NUL"))
    add_target_options(parser)
    add("--json", action="store_true", help=_("print the problems as JSON"))
    add("--ignore", action="append", metavar="CODE", help=_("allow a problem; may be repeated"))
    known = parser.add_mutually_exclusive_group().add_argument
    known("--baseline", metavar="FILE", help=_("report only problems that this file does not hold"))
    known("--write-baseline", metavar="FILE", help=_("accept the present problems into this file"))
    add_name_options(parser)
    add_exclusion_options(parser)
    parser.epilog = examples(
        "i18npath check --target windows --root-length 40 project",
        "i18npath check --git HEAD --write-baseline known.json",
        "i18npath check --staged --baseline known.json",
        "i18npath check --name-charset CP932 old.zip",
        "find . -print0 | i18npath check --stdin -z --json",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    _refuse_idle_options(args)
    profiles, ignored = targets_from(args), finding_codes(args.ignore or [])
    baseline = None if args.baseline is None else read_baseline(args.baseline)
    listed = _listed(args, profiles)
    problems = check_names(listed, profiles, root_length=args.root_length, ignore=ignored)
    paths, lookalikes = listed.found.paths, "lookalike-names" not in ignored
    if args.write_baseline is not None:
        baseline = write_baseline(args.write_baseline, problems)
        message = _("problems accepted into {file}: {count}")
        console.note(message.format(file=visible(args.write_baseline), count=len(baseline)))
    if baseline is not None:
        problems = baseline.new_problems(problems)
    if args.json:
        document = {"problems": [problem.to_json() for problem in problems]}
        console.write(f"{json.dumps(document, ensure_ascii=False, indent=2)}\n".encode())
    else:
        console.report(*problems, as_result=True)
    # Hooks read the index or a list, and should be silent unless something is wrong.
    if not (args.staged or args.stdin or args.json):
        if lookalikes and not all(path.isascii() for path in paths) and not can_find_lookalikes():
            console.note(_("look-alike names were not checked; that takes `pip install PyICU`"))
        if is_terminal(sys.stderr):
            console.note(_summary(len(paths), problems))
    return int(has_errors(problems) or (args.strict and bool(problems)))


def _refuse_idle_options(args: argparse.Namespace) -> None:
    if args.z and not args.stdin:
        args.parser.error(_("-z goes with --stdin"))
    if args.gitignore and (args.stdin or args.staged):
        args.parser.error(_("--gitignore goes with a directory or a zip; use --exclude"))


def _listed(args: argparse.Namespace, profiles: Sequence[Profile]) -> Listed:
    options = options_from(args)
    if args.stdin:
        return from_stdin(resolve(options), nul=args.z)
    if args.staged:
        return from_index(resolve(options))
    with open_named(args) as source:
        return from_source(source, profiles)


def _summary(paths: int, problems: Sequence[Problem]) -> str:
    errors = sum(problem.severity is Severity.ERROR for problem in problems)
    message = _("paths: {paths}, errors: {errors}, warnings: {warnings}")
    return message.format(paths=paths, errors=errors, warnings=len(problems) - errors)
