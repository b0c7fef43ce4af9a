"""`i18npath convert`"""

import argparse
from typing import TYPE_CHECKING

import attrs

from i18npath.charsets import LineEnd
from i18npath.cli._console import Console
from i18npath.cli._conversions import add_charsets_option, show
from i18npath.cli._options import (
    add_exclusion_options,
    add_name_options,
    add_only_option,
    charset,
    options_from,
    paths_from,
)
from i18npath.cli._parser import examples
from i18npath.cli._targets import configured_charsets
from i18npath.problems import Problem, _, encodable, ngettext, visible

if TYPE_CHECKING:
    from i18npath._operations import ConvertedFile, ConvertPlan


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tree", nargs="?", metavar="DIR", help=_("by default, this work tree"))
    add("--to", type=charset, metavar="CHARSET", help=_("the new charset; by default, UTF-8"))
    help = _("the new line end; by default, each line keeps its own")
    add("--lineend", type=str.upper, choices=["LF", "CRLF", "CR"], help=help)
    help = _("convert this file or directory despite a doubt; may be repeated")
    add("--accept", action="append", metavar="PATH", help=help)
    add_only_option(parser, _("convert only this file or directory; may be repeated"))
    add_charsets_option(parser)
    action = parser.add_mutually_exclusive_group().add_argument
    action("--apply", action="store_true", help=_("carry out the plan, rather than only print it"))
    action("--undo", action="store_true", help=_("take back the last --apply"))
    add("--json", action="store_true", help=_("print the result as JSON"))
    add_name_options(parser)
    add_exclusion_options(parser)
    parser.epilog = examples(
        "i18npath convert project",
        "i18npath convert --apply --accept doc/short.txt project",
        "i18npath convert --apply --to CP932 --only src/mixed.c",
        "i18npath convert --undo project",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    from i18npath._operations import finish_fix, plan_convert, undo_convert

    problems: list[Problem] = []
    if args.undo:
        paths = undo_convert(args.tree, problems.append)
        lines = [f"restore  {visible(path)}" for path in paths]
        return show(args, console, {"restored": list(map(encodable, paths))}, lines, problems)
    if args.apply and finish_fix(args.tree, problems.append):
        console.note(_("the interrupted run is finished now"))
    plan = plan_convert(
        args.tree,
        attrs.evolve(options_from(args), lineend=None, only=paths_from(args)),
        to=args.to,
        lineend=args.lineend and LineEnd[args.lineend],
        accept=args.accept or (),
        charsets=configured_charsets(args),
        progress=console.progress,
    )
    problems += plan.problems
    is_applied = args.apply and not (args.strict and problems)
    if is_applied:
        plan.apply(problems.append, console.progress)
    document = {
        "files": list(map(_as_json, plan.files)),
        "rule_files": list(map(encodable, plan.rule_files)),
        "applied": is_applied,
    }
    status = show(args, console, document, _lines(plan), problems)
    if not args.json:
        for note in (*plan.notes, _summary(args, plan, is_applied)):
            console.note(note)
    return status


def _lines(plan: "ConvertPlan") -> list[str]:
    """Scripts read the first word of a line, so it is fixed."""
    lines = []
    for file in plan.files:
        path, old = visible(file.path), "+".join(each.name for each in file.charsets)
        lineend = f", {file.lineend.name}" if file.lineend else ""
        lines.append(f"convert  {path}: {old} -> {file.target.name}{lineend}")
        lines += [f"declare  {path}:{line}: {was} -> {now}" for line, was, now in file.declarations]
    return lines + [f"update   {visible(path)}" for path in plan.rule_files]


def _as_json(file: "ConvertedFile") -> dict[str, object]:
    return {
        "path": encodable(file.path),
        "from": [each.name for each in file.charsets],
        "to": file.target.name,
        "lineend": file.lineend and file.lineend.name,
        "declarations": [each._asdict() for each in file.declarations],
    }


def _summary(args: argparse.Namespace, plan: "ConvertPlan", is_applied: bool) -> str:
    count = len({*(file.path for file in plan.files), *plan.rule_files})
    if not count:
        return _("there is nothing to convert")
    if is_applied:
        message = ngettext(
            "{count} file was rewritten; --undo restores it",
            "{count} files were rewritten; --undo restores them",
            count,
        )
    elif args.apply:
        message = _("nothing was converted, because --strict allows no warning")
    else:
        message = ngettext(
            "{count} file would be rewritten; add --apply to do it",
            "{count} files would be rewritten; add --apply to do it",
            count,
        )
    return message.format(count=count)
