"""`i18npath init`"""

import argparse
import collections
import json
import textwrap
from collections.abc import Iterator

from i18npath._evidence import CharsetReading, ContentKind, Detection, describe, excerpt, width
from i18npath._operations import NATIVE, RULE_SYNTAXES, DetectedFile, InitPlan, plan_init
from i18npath.cli._console import Console
from i18npath.cli._conversions import add_charsets_option
from i18npath.cli._options import add_exclusion_options, charset, options_from
from i18npath.cli._parser import examples
from i18npath.cli._targets import configured_charsets
from i18npath.problems import _, ngettext, printable, visible

_COLUMNS = 79


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tree", nargs="?", metavar="DIR", help=_("by default, this work tree"))
    add("--apply", action="store_true", help=_("write the rules"))
    add("--json", action="store_true", help=_("print every file's charset and the rules as JSON"))
    add_charsets_option(parser)
    add(
        "--lineend",
        dest="ruled_lineend",
        type=str.upper,
        choices=["LF", "CRLF", "CR", NATIVE],
        help=_("the line end for checkout to write; by default, each file keeps its own"),
    )
    add(
        "--format",
        choices=RULE_SYNTAXES,
        default=RULE_SYNTAXES[0],
        dest="syntax",
        help=_("the rule file"),
    )
    add("--name-charset", type=charset, metavar="CHARSET", help=_("the charset of file names"))
    add_exclusion_options(parser)
    parser.set_defaults(charset=None)
    parser.epilog = examples(
        "i18npath init", "i18npath init --apply", "i18npath init --format gitattributes --apply"
    )


def run(args: argparse.Namespace, console: Console) -> int:
    plan = plan_init(
        args.tree,
        options_from(args),
        charsets=configured_charsets(args),
        lineend=args.ruled_lineend,
        format=args.syntax,
        progress=console.progress,
    )
    if args.apply:
        plan.apply()
    console.report(*plan.problems)
    if args.json:
        console.write(json.dumps(_document(plan), indent=1).encode() + b"\n")
        return 0
    # The census comes last, so that it is what stays on the screen.
    rules = [] if args.apply else list(map(printable, plan.rules.splitlines()))
    notes = (textwrap.fill(each, _COLUMNS, break_on_hyphens=False) for each in _notes(plan, args))
    sections = (rules, _unsure(plan), _omitted(plan), _census(plan), notes)
    console.print("\n\n".join(filter(None, map("\n".join, sections))))
    return 0


def _unsure(plan: InitPlan) -> Iterator[str]:
    alike: dict[tuple[CharsetReading, ...], list[str]] = {}
    for file in plan.files:
        if not file.sure and file.readings and "charset" not in file.unconverted:
            alike.setdefault(file.readings, []).append(file.path)
    if alike:
        yield _("Unsure; the rules take the first reading:")
    for readings, paths in alike.items():
        yield from (f"  {visible(path)}" for path in paths)
        for each in readings:
            yield f"    {each.charset.name:<13} {excerpt(each.line, _COLUMNS - 18)}"


def _omitted(plan: InitPlan) -> Iterator[str]:
    titles = {
        "charset": _("Charset left unconverted:"),
        "lineend": _("Line ends left unconverted:"),
    }
    for aspect, title in titles.items():
        reasons: dict[str, list[str]] = collections.defaultdict(list)
        for file in plan.files:
            if aspect in file.unconverted:
                reasons[file.unconverted[aspect]].append(file.path)
        if reasons:
            yield title
        for reason, paths in reasons.items():
            yield textwrap.fill(reason, _COLUMNS, initial_indent="  ", subsequent_indent="  ")
            yield from (f"    {visible(path)}" for path in paths)


def _census(plan: InitPlan) -> Iterator[str]:
    rows: dict[str, list[DetectedFile]] = {}
    binary, unknown = _("binary"), _("unknown")
    for file in plan.files:
        other = binary if file.is_binary else unknown
        rows.setdefault(file.charset.name if file.charset else other, []).append(file)
    yield _row(_("charset"), _("files"), "LF", "CRLF", "CR", _("mixed"), _("unsure"))
    for name, files in sorted(rows.items(), key=lambda row: (-len(row[1]), row[0])):
        ends = collections.Counter(_line_ends(file) for file in files)
        counts = [*(ends[end] for end in ("LF", "CRLF", "CR", "mixed"))]
        counts.append(sum(not file.sure for file in files))
        yield _row(name, len(files), *(count or "" for count in counts))


def _row(name: str, *cells: object) -> str:
    """A translated heading may have wide characters."""
    padded = (" " * max(8 - width(text), 1) + text for text in map(str, cells))
    return (name + " " * (16 - width(name)) + "".join(padded)).rstrip()


def _line_ends(file: DetectedFile) -> str | None:
    return "mixed" if len(file.line_ends) > 1 else next((end.name for end in file.line_ends), None)


def _notes(plan: InitPlan, args: argparse.Namespace) -> Iterator[str]:
    if omitted := sum(bool(file.unconverted) for file in plan.files):
        yield _("Files left partly unconverted, as listed above: {count}.").format(count=omitted)
    if args.ruled_lineend not in (None, NATIVE) and (
        other := sum(
            _line_ends(file) not in (None, "mixed", args.ruled_lineend) for file in plan.files
        )
    ):
        note = _("Files whose line ends checkout will change to {lineend}: {count}.")
        yield note.format(lineend=args.ruled_lineend, count=other)
    if names := plan.names:
        note = _("Names in a legacy charset: {count}; {reading}.")
        detection = Detection(ContentKind.LEGACY, names.readings, names.sure)
        yield note.format(count=names.count, reading=describe(detection))
        if found := detection.charset:
            note = _("To rename them to UTF-8, run: i18npath fix --name-charset {charset}")
            yield note.format(charset=found.name)
        if found and names.are_all:
            note = _("To keep them, pass --name-charset {charset} to other commands.")
            yield note.format(charset=found.name)
    if plan.ignored:
        yield _("What git ignores was left out. Pass --gitignore to other commands to match.")
    yield _outcome(plan, args.apply)
    if plan.rules and args.apply and args.syntax == "gitattributes":
        yield _("To store the files in their new form, run: git add --renormalize .")


def _outcome(plan: InitPlan, is_applied: bool) -> str:
    if not plan.rules:
        if plan.problems:
            return _("No new rules are needed, but the problems that are listed remain.")
        return _("No new rules are needed.")
    count = plan.rules.count("\n")
    if is_applied:
        text = ngettext("Added {count} line to {file}.", "Added {count} lines to {file}.", count)
    else:
        text = ngettext(
            "Run this again with --apply to add {count} line to {file}.",
            "Run this again with --apply to add {count} lines to {file}.",
            count,
        )
    return text.format(count=count, file=plan.rule_file)


def _document(plan: InitPlan) -> dict[str, object]:
    files = [
        {
            "path": file.path,
            "charset": file.charset and file.charset.name,
            "lineend": _line_ends(file),
            "sure": file.sure,
            "readings": _readings(() if file.sure else file.readings),
            "unconverted": dict(file.unconverted),
        }
        for file in plan.files
    ]
    names = plan.names and {
        "count": plan.names.count,
        "sure": plan.names.sure,
        "readings": _readings(plan.names.readings),
    }
    problems = [each.to_json() for each in plan.problems]
    rules = {"rule_file": plan.rule_file, "rules": plan.rules}
    return {"files": files, "names": names, **rules, "problems": problems}


def _readings(readings: tuple[CharsetReading, ...]) -> list[dict[str, str]]:
    return [{"charset": each.charset.name, "line": each.line} for each in readings]
