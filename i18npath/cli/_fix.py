"""`i18npath fix`"""

import argparse

from i18npath._operations import (
    FixPlan,
    edited_directory,
    finish_fix,
    journal_of,
    plan_fix,
    reencoding_hint,
    reverse_fix,
)
from i18npath.cli._console import Console
from i18npath.cli._options import add_exclusion_options, add_name_options
from i18npath.cli._parser import examples
from i18npath.cli._targets import add_target_options, config_for, configured
from i18npath.problems import _, as_warning, has_errors, ngettext, visible
from i18npath.worktree import Journal, unfinished_fix


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", nargs="?", metavar="DIR", help=_("by default, this work tree"))
    action = parser.add_mutually_exclusive_group().add_argument
    action("--apply", action="store_true", help=_("carry out the plan, rather than only print it"))
    action("--undo", action="store_true", help=_("take back the last --apply"))
    help = _("give garbled names the text that was meant")
    parser.add_argument("--mojibake", action="store_true", help=help)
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
    root = args.tree
    if args.undo:
        _show_journal(reverse_fix(root, console.report), console)
        return 0
    # A configured charset says how names are spelled. Only the option asks to change that.
    reencode = args.name_charset is not None
    options = configured(args, config_for(args))
    console.strict = args.strict
    if args.apply and (finished := finish_fix(root, console.report)):
        console.note(_("the interrupted run is finished now"))
        _show_journal(finished, console)
    elif unfinished := unfinished_fix(edited_directory(root)):
        console.report(*map(as_warning, unfinished))
        return 1
    plan = plan_fix(
        root,
        options,
        args.target,
        reencode=reencode,
        mojibake=args.mojibake,
        root_length=args.root_length,
        strict=args.strict,
    )
    _show_plan(plan, console)
    if not (count := len(plan.renames)):
        return 0
    if not args.apply:
        message = ngettext(
            "{count} rename is planned; add --apply to make it",
            "{count} renames are planned; add --apply to make them",
            count,
        )
    elif args.strict and plan.side_effects:
        message = _("nothing was renamed, because --strict allows no warning")
    else:
        plan.apply(console.report)
        message = ngettext(
            "{count} rename was made; --undo takes it back",
            "{count} renames were made; --undo takes them back",
            count,
        )
    console.note(message.format(count=count))
    return 0


def _show_plan(plan: FixPlan, console: Console) -> None:
    for rename in plan.renames:
        old = rename.old if "undecodable-name" in rename.reasons else rename.old_text
        reasons = ", ".join(rename.reasons)
        console.print(f"rename  {visible(old)} -> {visible(rename.new_text)}  [{reasons}]")
    _show_edits(journal_of(plan), console)
    console.report(*plan.side_effects, *plan.remaining)
    if hint := reencoding_hint(plan):
        console.note(_("hint: {hint}").format(hint=hint))
    elif has_errors(plan.remaining):
        console.note(_("these errors are left for you to repair; move a submodule with `git mv`"))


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
