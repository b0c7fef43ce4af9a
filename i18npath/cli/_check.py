"""`i18npath check`"""

import argparse
import json
import os
import sys
from collections.abc import Sequence

from i18npath._disk import write_atomically
from i18npath.cli._checked import check_source
from i18npath.cli._console import Console, is_terminal
from i18npath.cli._options import add_exclusion_options, add_name_options, prerequisite, read_file
from i18npath.cli._parser import examples
from i18npath.cli._targets import add_target_options, targets_from
from i18npath.portability import MAX_BASELINE_BYTES, Baseline, can_find_lookalikes
from i18npath.problems import (
    OperationError,
    Problem,
    Severity,
    _,
    error,
    has_errors,
    in_order,
    os_problem,
    visible,
)

CODES = (
    "absolute-path",
    "backslash-separator",
    "bad-component",
    "bidi-character",
    "bookkeeping-name",
    "duplicate-entry",
    "forbidden-character",
    "invisible-character",
    "leading-character",
    "limit-exceeded",
    "long-path",
    "lookalike-names",
    "looks-like-utf8",
    "name-collision",
    "name-mismatch",
    "name-too-long",
    "path-too-long",
    "reserved-name",
    "same-internal-name",
    "trailing-character",
    "unassigned-character",
    "undecodable-name",
    "unmarked-name",
    "unrestorable-name",
)
"""The findings about names. Only these can be ignored or go into a baseline."""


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
    profiles, ignored = targets_from(args), _ignored(args.ignore or [])
    baseline = None if args.baseline is None else _read_baseline(args.baseline)
    lookalikes = "lookalike-names" not in ignored
    paths, found = check_source(args, profiles, lookalikes=lookalikes)
    problems = in_order(problem for problem in found if problem.code not in ignored)
    if args.write_baseline is not None:
        baseline = Baseline.of(problem for problem in problems if problem.code in CODES)
        _write_baseline(args.write_baseline, baseline, console)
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
    if args.gitignore and (args.stdin or args.staged or args.git is not None):
        args.parser.error(_("--gitignore goes with a directory or a zip; use --exclude"))


def _ignored(values: Sequence[str]) -> set[str]:
    codes = {code.strip().lower() for value in values for code in value.split(",")} - {""}
    if unknown := sorted(codes.difference(CODES)):
        raise OperationError(*map(_unknown_code, unknown))
    return codes


def _unknown_code(code: str) -> Problem:
    import difflib

    nearest = difflib.get_close_matches(code[:100], CODES) or CODES
    message = _("`check` has no finding with the code '{code}'").format(code=visible(code))
    hint = _("use a value such as {choices}").format(choices=", ".join(nearest))
    return error("unknown-code", message, hint)


def _read_baseline(path: str) -> Baseline:
    if not os.path.lexists(path):
        message, hint = _("there is no such baseline"), _("make it with --write-baseline")
        raise OperationError(error("invalid-baseline", message, hint, path))
    with prerequisite(path):
        return Baseline.parse(read_file(os.path.join(".", path), MAX_BASELINE_BYTES + 1))


def _write_baseline(path: str, baseline: Baseline, console: Console) -> None:
    # A slip such as `--write-baseline project.zip` must not cost the file.
    if os.path.exists(path) and not (os.path.isfile(path) and _is_replaceable(path)):
        message = _("this exists and is not a baseline, so it was left alone")
        raise OperationError(error("invalid-baseline", message, _("name another file"), path))
    try:
        write_atomically(os.fsencode(os.path.realpath(path)), [baseline.format().encode()])
    except OSError as cause:
        raise OperationError(os_problem(cause, path)) from None
    message = _("problems accepted into {file}: {count}")
    console.note(message.format(file=visible(path), count=len(baseline)))


def _is_replaceable(path: str) -> bool:
    """An empty file, or a baseline even in UTF-16 or with a merge conflict in it."""
    start = read_file(os.path.join(".", path), 4096)
    return not start or b"i18npath-baseline" in start.replace(b"\0", b"").lower()


def _summary(paths: int, problems: Sequence[Problem]) -> str:
    errors = sum(problem.severity is Severity.ERROR for problem in problems)
    message = _("paths: {paths}, errors: {errors}, warnings: {warnings}")
    return message.format(paths=paths, errors=errors, warnings=len(problems) - errors)
