"""`i18npath fix`"""

import argparse
import contextlib
import functools
from collections.abc import Iterator

import attrs

from i18npath.cli._console import Console
from i18npath.cli._fix_git import follow_in_git, git_claims
from i18npath.cli._options import add_exclusion_options, add_name_options
from i18npath.cli._parser import examples
from i18npath.cli._targets import add_target_options, targets_from
from i18npath.cli._trees import root_or_default, settings_of
from i18npath.problems import (
    OperationError,
    Problem,
    Severity,
    _,
    as_warning,
    has_errors,
    ngettext,
    visible,
)
from i18npath.worktree import (
    Directory,
    Fix,
    History,
    Journal,
    Request,
    list_for_fix,
    load_state,
    own_errors,
    plan_fix,
    unfinished_checkout,
    unfinished_fix,
    workspace,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", nargs="?", metavar="DIR", help=_("by default, this work tree"))
    action = parser.add_mutually_exclusive_group().add_argument
    action("--apply", action="store_true", help=_("carry out the plan, rather than only print it"))
    action("--undo", action="store_true", help=_("take back the last --apply"))
    add_target_options(parser)
    add_name_options(parser)
    add_exclusion_options(parser)
    notes = [
        _("--name-charset re-encodes names from that charset to UTF-8."),
        _("--strict also repairs what `check` only warns of."),
    ]
    commands = examples(
        "i18npath fix --target windows project",
        "i18npath fix --apply --name-charset CP932 project",
        "i18npath fix --undo project",
    )
    parser.epilog = "\n".join([*notes, "", commands])


def run(args: argparse.Namespace, console: Console) -> int:
    directory = Directory(root_or_default(args.tree))
    directory.require()
    if args.undo:
        with _history(directory, console) as history:
            _show_journal(history.undo(), console)
    elif args.apply:
        _apply(args, directory, console)
    elif unfinished := unfinished_fix(directory):
        console.report(*map(as_warning, unfinished))
        return 1
    elif count := len(_plan(args, directory, console).plan.renames):
        message = ngettext(
            "{count} rename is planned; add --apply to make it",
            "{count} renames are planned; add --apply to make them",
            count,
        )
        console.note(message.format(count=count))
    return 0


def _apply(args: argparse.Namespace, directory: Directory, console: Console) -> None:
    with _history(directory, console) as history:
        if finished := history.finish():
            console.note(_("the interrupted run is finished now"))
            _show_journal(finished, console)
        fix = _plan(args, directory, console)
        if args.strict and fix.side_effects:
            console.note(_("nothing was renamed, because --strict allows no warning"))
        elif count := len(fix.plan.renames):
            history.apply(fix.journal)
            message = ngettext(
                "{count} rename was made; --undo takes it back",
                "{count} renames were made; --undo takes them back",
                count,
            )
            console.note(message.format(count=count))


def _plan(args: argparse.Namespace, directory: Directory, console: Console) -> Fix:
    """Print the plan, what it will change besides names, and what it will leave unrepaired."""
    settings, reencode = settings_of(args, directory.shown), args.name_charset is not None
    request = Request(settings, targets_from(args), reencode, args.root_length, args.strict)
    paths, problems = list_for_fix(directory, request)
    if has_errors(problems):
        # What is unseen might have a claim to a name, or lead to one.
        raise OperationError(*problems)
    fix = plan_fix(directory, paths, request, git_claims(directory, paths))
    for rename in fix.plan.renames:
        old = rename.old if "undecodable-name" in rename.reasons else rename.old_text
        reasons = ", ".join(rename.reasons)
        console.print(f"rename  {visible(old)} -> {visible(rename.new_text)}  [{reasons}]")
    _show_edits(fix.journal, console)
    console.report(*problems, *fix.side_effects, *map(_left_over, fix.plan.problems))
    return fix


@contextlib.contextmanager
def _history(directory: Directory, console: Console) -> Iterator[History]:
    try:
        with own_errors(), workspace(directory) as temporary:
            if half_done := unfinished_checkout(load_state(directory)):
                raise OperationError(*half_done)
            follow = functools.partial(follow_in_git, directory)
            yield History(directory, temporary, follow, console.report)
    except OperationError as cause:
        advice = map(as_warning, unfinished_fix(directory))
        raise OperationError(*cause.problems, *advice) from None


def _show_journal(journal: Journal, console: Console) -> None:
    moves = journal.moves
    for old in sorted(moves.names):
        console.print(f"rename  {visible(old)} -> {visible(moves.moved(old))}")
    _show_edits(journal, console)


def _show_edits(journal: Journal, console: Console) -> None:
    """Scripts read the first word of a line, so it is fixed."""
    for link, (before, after) in sorted(journal.links.items()):
        console.print(f"relink  {visible(link)}: {visible(before)} -> {visible(after)}")
    if journal.attributes and journal.attributes.before != journal.attributes.after:
        console.print("update  .mt-attrs")


def _left_over(problem: Problem) -> Problem:
    """The usual hint is to run `fix`."""
    if problem.severity is Severity.WARNING or problem.code in ("path-too-long", "limit-exceeded"):
        return problem
    if problem.code == "undecodable-name":
        return attrs.evolve(problem, hint=_("name its charset with --name-charset"))
    return attrs.evolve(problem, hint=_("rename it by hand; for a submodule, use `git mv`"))
