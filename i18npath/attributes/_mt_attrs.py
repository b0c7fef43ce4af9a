"""The two syntaxes of `.mt-attrs`: stanzas, and the older `key value path` lines."""

import re
from collections.abc import Iterable, Iterator, Mapping

from i18npath.attributes._meaning import KEYS, setting_problems
from i18npath.attributes._rules import (
    Rule,
    Setting,
    check_size,
    component_problem,
    directory_pattern,
    unmatchable,
    usable,
)
from i18npath.charsets import decode_text
from i18npath.paths import composed, limit_problem, path_problems
from i18npath.problems import InputError, Problem, Report, _, error, visible, warning
from i18npath.stanzas import parse_stanzas, quote

MT_ATTRS = ".mt-attrs"
MAX_ERRORS = 100

_KNOWN = (*KEYS, "file", "glob", "execute", "manual_merge")
# These also run over text that keeps its BOM and its CRs, for `rename_paths`.
_LINE_START = r"(?:(?<![^\r\n])|(?<=\A\ufeff))[ \t]*+"
_COMMENT = _LINE_START + r"#[^\r\n]*"
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_OLD_LINE = r"[ \t]*+(\w++)[ \t]++([^ \t\r\n]++)[ \t]++([^\r\n]*[^ \t\r\n])"


def parse_mt_attrs(data: bytes, report: Report) -> list[Rule]:
    """Return the stanzas in order, less their bad values, which go to `report` with warnings.

    Raises `InputError` where the rest of the file cannot be read.
    """
    check_size(data)
    text = decode_text(data)
    rules = _stanzas(text) if _has_stanzas(text) else _old_lines(text)
    return list(usable(_checked(rules, report), report))


def rename_paths(data: bytes, renames: Mapping[str, str]) -> bytes:
    """Rewrite the exact paths that are renamed, or lie in a renamed directory, and nothing else.

    Raises `InputError` if the file is not text.
    """
    check_size(data)
    has_stanzas = _has_stanzas(decode_text(data))
    moves = {composed(old): new for old, new in renames.items()}

    def in_stanza(found: re.Match[str]) -> str:
        if found[2] is None:
            return found[0]
        path = _renamed(re.sub(r"(?s)\\(.)", r"\1", found[2][1:-1]), moves)
        return found[0] if path is None else found[1] + quote(path)

    def in_line(found: re.Match[str]) -> str:
        path = _renamed(found[3], moves)
        return found[0] if path is None else found[0].removesuffix(found[3]) + path

    codec = _codec(data)
    try:
        text = data.decode(codec)
        if has_stanzas:
            text = re.sub(rf"(?s){_COMMENT}|\b(file\s*+)({_STRING})|{_STRING}?", in_stanza, text)
        else:
            text = re.sub(_LINE_START + _OLD_LINE, in_line, text)
        return text.encode(codec)
    except UnicodeError:
        raise _malformed(_("the file or a new name is not Unicode text"), None) from None


def _has_stanzas(text: str) -> bool:
    # No path holds a quote, so the first line tells the two syntaxes apart.
    first = re.search(r"(?m)^[ \t]*+([^\s#].*)", text)
    return first is None or '"' in first[1] or first[1].split()[0] in ("file", "glob")


def _stanzas(text: str) -> Iterator[Rule]:
    if "#" in text:
        text = re.sub(rf"(?s){_COMMENT}|({_STRING}?)", r"\1", text)
    head = None
    settings: list[Setting] = []
    for item in parse_stanzas(text):
        if len(item.values) != 1:
            message = _("'{key}' takes exactly one value").format(key=visible(item.key))
            raise _malformed(message, item.line)
        if item.key.lower() in ("file", "glob"):
            if not item.key.islower():
                message = _("'{key}' must be in lower case").format(key=item.key)
                raise _malformed(message, item.line)
            if head:
                yield Rule(head.values[0], head.key == "file", (*settings,), MT_ATTRS, head.line)
            head, settings = item, []
        elif head:
            settings.append((item.key, item.values[0], item.line))
        elif (item.key, item.values) != ("format_version", ("1",)):
            message = _("'{key}' comes before any file or glob")
            raise _malformed(message.format(key=visible(item.key)), item.line)
    if head:
        yield Rule(head.values[0], head.key == "file", (*settings,), MT_ATTRS, head.line)


def _old_lines(text: str) -> Iterator[Rule]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip(" \t").startswith("#"):
            continue
        found = re.match(_OLD_LINE, line)
        if found is None or '"' in found[2] or found[1] in ("file", "glob"):
            raise _malformed(_("this line is not of the form: key value path"), number)
        key, value, path = found.groups()
        exact = "*" not in path and "?" not in path
        yield Rule(path, exact, ((key, value, number),), MT_ATTRS, number)


def _checked(rules: Iterable[Rule], report: Report) -> Iterator[Rule]:
    known, errors = set(_KNOWN), 0
    accepted = set()
    for pattern, exact, settings, source, line in rules:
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
        if flaw := _pattern_problem(pattern, exact, line):
            report(flaw)
        else:
            yield Rule(composed(pattern), exact, (*sound,), source, line)


def _pattern_problem(pattern: str, exact: bool, line: int | None) -> Problem | None:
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


def _codec(data: bytes) -> str:
    """Name a codec that keeps the BOM as a character, so that encoding restores every byte."""
    for codec in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if data.startswith("\ufeff".encode(codec)):
            return codec
    return "utf-8"


def _renamed(path: str, moves: Mapping[str, str]) -> str | None:
    if limit_problem(path):
        return None
    old, new, changed = "", "", False
    for name in path.split("/"):
        parent, old = old, old + composed(name)
        if (target := moves.get(old)) is None:
            new += name
        else:
            # A new path may spell its renamed parent either way.
            above, slash, last = target.rpartition("/")
            new, changed = new + last if composed(above + slash) == parent else target, True
        old, new = old + "/", new + "/"
    return new[:-1] if changed else None
