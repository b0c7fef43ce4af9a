"""The two syntaxes of `.mt-attrs`: stanzas, and the older `key value path` lines."""

import re
from collections.abc import Iterable, Iterator

from i18npath.attributes._meaning import KEYS, setting_problems
from i18npath.attributes._rules import (
    Rule,
    Setting,
    check_size,
    component_problem,
    directory_pattern,
    unmatchable,
)
from i18npath.charsets import decode_text
from i18npath.paths import composed, path_problems
from i18npath.problems import InputError, Problem, Report, _, error, visible, warning
from i18npath.stanzas import Item, parse_stanzas

MT_ATTRS = ".mt-attrs"
MAX_ERRORS = 100

_KNOWN = (*KEYS, "file", "glob", "execute", "manual_merge")
# These also run over text that keeps its BOM and its CRs, when the file is edited.
LINE_START = r"(?:(?<![^\r\n])|(?<=\A\ufeff))[ \t]*+"
COMMENT = LINE_START + r"#[^\r\n]*"
STRING = r'"(?:[^"\\]++|\\.)*+"'
OLD_LINE = r"[ \t]*+(\w++)[ \t]++([^ \t\r\n]++)[ \t]++([^\r\n]*[^ \t\r\n])"

# The `file` or `glob` item, and the settings after it.
_Parsed = tuple[Item, list[Setting]]


def parse_mt_attrs(data: bytes, report: Report, source: str) -> Iterator[Rule]:
    """Yield a rule for each path and pattern, in order. Bad values go to `report` instead.

    Raises `InputError` where the rest of the file cannot be read.
    """
    check_size(data)
    text = decode_text(data)
    stanzas = _stanzas(text) if has_stanzas(text) else _old_lines(text)
    yield from _rules(_checked(stanzas, report), source, report)


def old_kind(path: str) -> str:
    return "glob" if "*" in path or "?" in path else "file"


def has_stanzas(text: str) -> bool:
    # No path holds a quote, so the first line tells the two syntaxes apart.
    first = re.search(r"(?m)^[ \t]*+([^\s#].*)", text)
    return first is None or '"' in first[1] or first[1].split()[0] in ("file", "glob")


def _stanzas(text: str) -> Iterator[_Parsed]:
    if "#" in text:
        text = re.sub(rf"(?s){COMMENT}|({STRING}?)", r"\1", text)
    head = None
    settings: list[Setting] = []
    for item in parse_stanzas(text):
        if item.key.lower() in ("file", "glob"):
            if not item.key.islower():
                message = _("'{key}' must be in lower case").format(key=item.key)
                raise _malformed(message, item.line)
            if not item.values:
                message = _("'{key}' takes at least one value").format(key=item.key)
                raise _malformed(message, item.line)
            if head:
                yield head, settings
            head, settings = item, []
        elif len(item.values) != 1:
            message = _("'{key}' takes exactly one value").format(key=visible(item.key))
            raise _malformed(message, item.line)
        elif head:
            settings.append((item.key, item.values[0], item.line))
        elif (item.key, item.values) != ("format_version", ("1",)):
            message = _("'{key}' comes before any file or glob")
            raise _malformed(message.format(key=visible(item.key)), item.line)
    if head:
        yield head, settings


def _old_lines(text: str) -> Iterator[_Parsed]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip(" \t").startswith("#"):
            continue
        found = re.match(OLD_LINE, line)
        if found is None or '"' in found[2] or found[1] in ("file", "glob"):
            raise _malformed(_("this line is not of the form: key value path"), number)
        key, value, path = found.groups()
        yield Item(old_kind(path), (path,), number), [(key, value, number)]


def _checked(stanzas: Iterable[_Parsed], report: Report) -> Iterator[_Parsed]:
    known, errors = set(_KNOWN), 0
    accepted = set()
    for head, settings in stanzas:
        sound = []
        for setting in settings:
            if setting[0] not in known:
                known.add(setting[0])
                report(_unknown(setting, suggest=len(known) < MAX_ERRORS))
            if setting[:2] not in accepted and (problems := setting_problems(setting)):
                errors += 1
                for problem in problems:
                    report(problem)
            else:
                accepted.add(setting[:2])
                sound.append(setting)
            if errors >= MAX_ERRORS:
                message = _("reading stopped after {limit} errors").format(limit=MAX_ERRORS)
                hint = _("remove the cause, then run this again")
                raise InputError(error("limit-exceeded", message, hint, line=setting[2]))
        yield head, sound


def _rules(stanzas: Iterable[_Parsed], source: str, report: Report) -> Iterator[Rule]:
    place = 0
    for head, settings in stanzas:
        exact, shared = head.key == "file", tuple(settings)
        for pattern, line in zip(head.values, (head.line, *head.later_lines), strict=True):
            place += 1
            if flaw := pattern_problem(pattern, exact, line):
                report(flaw)
            else:
                yield Rule(composed(pattern), exact, shared, source, line, place)


def pattern_problem(pattern: str, exact: bool, line: int | None) -> Problem | None:
    if exact:
        if not path_problems(pattern):
            return None
        hint = _("give one file's path from the root, with / between names, or use glob")
        return unmatchable(pattern, hint, line)
    if pattern.endswith("/"):
        return directory_pattern(pattern, line)
    if pattern.startswith("!"):
        hint = _("a pattern cannot be negated here; write \\! for a literal !")
        return unmatchable(pattern, hint, line)
    return component_problem(pattern, line)


def _unknown(setting: Setting, *, suggest: bool) -> Problem:
    import difflib  # Slow to import, and a sound file never needs it.

    key, _value, line = setting
    if suggest and (near := difflib.get_close_matches(key.lower()[:40], _KNOWN, 1)):
        hint = _("did you mean {name}?").format(name=near[0])
    else:
        hint = _("the attributes that convert a file are {names}").format(names=", ".join(KEYS))
    message = _("the attribute '{key}' is unknown and has no effect").format(key=visible(key))
    return warning("unknown-attribute", message, hint, line=line)


def _malformed(message: str, line: int | None) -> InputError:
    hint = _('write stanzas throughout: file "PATH" or glob "PATTERN", then lines like text "true"')
    return InputError(error("bad-syntax", message, hint, line=line))
