"""`i18npath check`"""

import argparse
import os
import sys

from i18npath._operations import (
    FORMATS,
    REVISION,
    CheckResult,
    Config,
    Options,
    Policy,
    check,
    check_list,
    check_staged,
    prerequisite,
    read_baseline,
    read_paths,
    revision_of,
    write_baseline,
)
from i18npath.cli._arguments import text_argument
from i18npath.cli._console import Console, is_terminal
from i18npath.cli._conversions import add_charsets_option
from i18npath.cli._options import (
    add_exclusion_options,
    add_jobs_option,
    add_name_options,
    add_source_options,
)
from i18npath.cli._parser import examples
from i18npath.cli._targets import add_target_options, config_for, configured
from i18npath.portability import Baseline, can_find_lookalikes
from i18npath.problems import Problem, Severity, _, has_errors, visible


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    help = _("a directory, an archive or git:REV; with --staged, the paths to report on")
    add("sources", nargs="*", metavar="SOURCE", help=help)
    source = parser.add_mutually_exclusive_group().add_argument
    source("--git", metavar="REV|A..B", help=_("read a revision, or each commit of a range"))
    source("--staged", action="store_true", help=_("read git's index"))
    source("--stdin", action="store_true", help=_("read paths, one on each line"))
    add("-z", action="store_true", help=_("the listed paths are separated by NUL"))
    help = _("look inside the files too, for wrong charsets and garbled text")
    add("--contents", action=argparse.BooleanOptionalAction, help=help)
    add_charsets_option(parser)
    add_target_options(parser)
    shape = parser.add_mutually_exclusive_group().add_argument
    shape("--format", type=str.lower, choices=FORMATS, help=_("how to print the problems"))
    shape("--json", action="store_true", help=_("print the problems as JSON"))
    add("--ignore", action="append", metavar="CODE", help=_("allow a problem; may be repeated"))
    help = _("allow a problem, or all, where a pattern matches; may be repeated")
    add("--exempt", action="append", metavar="GLOB[:CODE]", help=help)
    known = parser.add_mutually_exclusive_group().add_argument
    known("--baseline", metavar="FILE", help=_("report only problems that this file does not hold"))
    known("--write-baseline", metavar="FILE", help=_("accept the present problems into this file"))
    add_name_options(parser)
    add_exclusion_options(parser)
    add_source_options(parser)
    add_jobs_option(parser)
    parser.epilog = examples(
        "i18npath check --contents",
        "i18npath check --target windows --root-length 40 project",
        "i18npath check --git origin/main..HEAD --contents --format github",
        "i18npath check --git HEAD --write-baseline known.json",
        "i18npath check --staged --baseline known.json",
        "i18npath check --name-charset CP932 old.zip",
        "find . -print0 | i18npath check --stdin -z --json",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    _settle_source(args)
    config = _config(args)
    with prerequisite():
        args.exempt = args.exempt and [text_argument(each, args.charset) for each in args.exempt]
    baseline, format = _baseline(args, config), "json" if args.json else args.format
    options = configured(args, config)
    format = format or args.format or ("json" if args.json else "text")
    policy = Policy(
        target=args.target,
        root_length=args.root_length,
        contents=bool(args.contents),
        ignore=args.ignore or (),
        exempt=args.exempt or (),
        baseline=baseline,
        charsets=args.charsets or (),
        within=config.within,
    )
    result = _checked(args, options, policy, console)
    problems = result.problems
    if args.write_baseline is not None:
        baseline = write_baseline(args.write_baseline, problems)
        message = _("problems accepted into {file}: {count}")
        console.note(message.format(file=visible(args.write_baseline), count=len(baseline)))
        problems = baseline.new_problems(problems)
    if format == "text":
        console.report(*problems, as_result=True)
        # Hooks should be silent unless something is wrong.
        if not (args.staged or args.stdin or "GIT_QUARANTINE_PATH" in os.environ):
            _add_notes(result, problems, policy, console)
    else:
        from i18npath.problems import formatted

        console.write(formatted(problems, format, _directory(args.tree)).encode())
    return int(has_errors(problems) or (args.strict and bool(problems)))


def _settle_source(args: argparse.Namespace) -> None:
    """Set `args.tree`, and refuse the options that would do nothing."""
    refuse = args.parser.error
    if "" in (*args.sources, args.config):
        refuse(_("a path or an id is empty"))
    if not args.staged and len(args.sources) + args.stdin + (args.git is not None) > 1:
        refuse(_("give one source"))
    args.tree = None if args.staged else next(iter(args.sources), None)
    if args.git is not None:
        args.tree = REVISION + args.git
    if args.z and not args.stdin:
        refuse(_("-z goes with --stdin"))
    if args.contents and args.stdin:
        refuse(_("--contents needs files, and --stdin gives only their names"))
    if args.gitignore and (args.stdin or args.staged):
        refuse(_("--gitignore goes with a directory or a zip; use --exclude"))


def _config(args: argparse.Namespace) -> Config:
    rev = revision_of(args.tree or "")
    config = config_for(args, None if rev is None else rev.rpartition("..")[2] or "HEAD")
    if rev is not None or args.staged or args.stdin:
        config.options.pop("gitignore", None)  # What git tracks is checked, ignored or not.
    return config


def _baseline(args: argparse.Namespace, config: Config) -> Baseline | None:
    if args.baseline is not None:
        return read_baseline(args.baseline)
    if args.write_baseline is None and "baseline" in config.options:
        return read_baseline(config.options["baseline"], config.read)
    return None


def _checked(
    args: argparse.Namespace, options: Options, policy: Policy, console: Console
) -> CheckResult:
    if args.stdin:
        return check_list(read_paths("-", nul=args.z), options, policy)
    if args.staged:
        with prerequisite():
            paths = [text_argument(each, args.charset) for each in args.sources]
        return check_staged(options, policy, paths=paths)
    return check(args.tree, options, policy, progress=console.progress)


def _add_notes(
    result: CheckResult, problems: tuple[Problem, ...], policy: Policy, console: Console
) -> None:
    is_wanted = "lookalike-names" not in policy.ignore
    if is_wanted and not all(path.isascii() for path in result.paths) and not can_find_lookalikes():
        console.note(_("look-alike names were not checked; that takes `pip install PyICU`"))
    if is_terminal(sys.stderr):
        errors = sum(problem.severity is Severity.ERROR for problem in problems)
        warnings = len(problems) - errors
        message = _("paths: {paths}, errors: {errors}, warnings: {warnings}")
        console.note(message.format(paths=len(result.paths), errors=errors, warnings=warnings))


def _directory(tree: str | None) -> str:
    """A service links to a file by its path from the top, where its jobs start."""
    if tree is None or not os.path.isdir(tree):
        return ""
    here, there = os.path.realpath("."), os.path.realpath(tree)
    inner = there.removeprefix(here.rstrip(os.sep) + os.sep)
    return "" if inner == there else inner.replace(os.sep, "/")
