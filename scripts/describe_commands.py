"""The command reference and the man page.

Both come from the parser's actions, because argparse's formatting changes with Python's version.
"""

import argparse
import re
from collections.abc import Iterator
from typing import NamedTuple

from i18npath import __version__
from i18npath.cli._parser import build_parser

EXIT_STATUSES = [
    ("0", "Success, perhaps with warnings"),
    ("1", "Errors or differences were found, or warnings under `--strict`"),
    ("2", "The command could not run"),
    ("130", "Ctrl-C stopped it"),
    ("141", "Its output was a closed pipe"),
]


class CommandHelp(NamedTuple):
    name: str
    summary: str
    synopsis: str
    notes: list[str]
    arguments: list[tuple[str, str]]
    examples: list[str]


def command_reference() -> str:
    [program, *commands] = _helps(build_parser(), "")
    text = f"""# Commands

This page lists what `i18npath COMMAND --help` prints. [The command line](command-line.md) explains
what the commands share. `{program.name} --version` prints the version.
"""
    rows = [(f"[`{each.name}`](#{each.name.replace(' ', '-')})", each.summary) for each in commands]
    text += _table("Command", rows)
    text += _table("Exit status", EXIT_STATUSES)
    for each in commands:
        text += f"\n{'#' * len(each.name.split())} {each.name}\n\n{each.summary}.\n"
        text += f"\n```text\n{each.synopsis}\n```\n"
        text += _table("Argument", [(f"`{name}`", help) for name, help in each.arguments])
        text += "".join(f"\n{_markdown(note)}\n" for note in each.notes)
        if each.examples:
            text += "\n".join(["", "```sh", *each.examples, "```\n"])
    return text


def _table(heading: str, rows: list[tuple[str, str]]) -> str:
    cells = [[cell.replace("|", r"\|") for cell in (key, _markdown(value))] for key, value in rows]
    body = "".join(f"| {key} | {value} |\n" for key, value in cells)
    return body and f"\n| {heading} | Meaning |\n|---|---|\n{body}"


def _markdown(text: str) -> str:
    """Put options and dot files in code spans, and escape what would be read as markup."""
    pattern = r"(`[^`]*`)|((?<![\w.-])(?:--|\.)[a-z][\w-]*)|[*_<\[\\]"
    return re.sub(pattern, lambda m: m[1] or (f"`{m[2]}`" if m[2] else f"\\{m[0]}"), text)


def man_page() -> str:
    [program, *commands] = _helps(build_parser(), "")
    lines = [f'.TH I18NPATH 1 "" "i18npath {__version__}" "User Commands"', ".nh", ".ad l"]
    lines += [".SH NAME", f"i18npath \\- {_roff(program.notes[0].lower().rstrip('.'))}"]
    lines += [".SH SYNOPSIS", _roff(program.synopsis), ".SH OPTIONS", *_items(program.arguments)]
    lines.append(".SH COMMANDS")
    for each in commands:
        lines += [f".SS {_roff(each.synopsis)}", _roff(f"{each.summary}."), *_items(each.arguments)]
        lines += [line for note in each.notes for line in (".PP", _roff(note))]
        if each.examples:
            lines += [".PP", "Examples:", ".RS"]
            lines += [line for example in each.examples for line in (_roff(example), ".br")]
            lines.append(".RE")
    return "\n".join([*lines, ".SH EXIT STATUS", *_items(EXIT_STATUSES), ""])


def _items(rows: list[tuple[str, str]]) -> list[str]:
    return [f".TP\n\\fB{_roff(name)}\\fR\n{_roff(meaning)}" for name, meaning in rows]


def _roff(text: str) -> str:
    """Escape text so that a command that is copied from the page still works."""
    named = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "~": r"\(ti", "^": r"\(ha", "`": ""}
    text = re.sub(r"[\\'~^`-]|[^ -~]", lambda m: named.get(m[0], rf"\[u{ord(m[0]):04X}]"), text)
    return rf"\&{text}" if text.startswith(".") else text


def _helps(parser: argparse.ArgumentParser, summary: str) -> Iterator[CommandHelp]:
    """Yield the help of a command, and then that of each one below it."""
    actions = [each for each in parser._actions if not isinstance(each, argparse._HelpAction)]
    options = [each for each in actions if each.option_strings]
    positionals = [each for each in actions if not each.option_strings]
    notes, _, examples = (parser.epilog or "").partition("examples:")
    described = [parser.description] if parser.description not in (None, summary) else []
    yield CommandHelp(
        name=parser.prog,
        summary=_capitalized(summary),
        synopsis=" ".join([parser.prog, *["[OPTIONS]"] * bool(options), *map(_place, positionals)]),
        notes=[*described, *filter(None, notes.splitlines())],
        arguments=[
            (_label(each), _capitalized(each.help)) for each in positionals + options if each.help
        ],
        examples=[line.strip() for line in examples.splitlines() if line],
    )
    for action in positionals:
        if isinstance(action, argparse._SubParsersAction):
            for choice in action._choices_actions:
                yield from _helps(action.choices[choice.dest], choice.help)


def _place(action: argparse.Action) -> str:
    shapes = {"?": "[{}]", "*": "[{}...]", "+": "{}...", argparse.PARSER: "{} ..."}
    return shapes.get(action.nargs, "{}").format(_value(action))


def _label(action: argparse.Action) -> str:
    flags = ", ".join(action.option_strings)
    return flags if action.nargs == 0 else f"{flags} {_value(action)}".lstrip()


def _value(action: argparse.Action) -> str:
    return action.metavar or "|".join(action.choices or ()) or action.dest.upper()


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
