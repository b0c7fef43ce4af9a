"""The syntax of `.gitattributes`, and git's precedence among its lines and macros."""

import re
from collections.abc import Iterable, Iterator

from i18npath.attributes._rules import (
    InForce,
    Rule,
    Setting,
    directory_pattern,
    git_lines,
    git_pattern,
    usable,
)
from i18npath.paths import GIT_QUOTED, git_unquoted
from i18npath.problems import Problem, Report, _, visible, warning

GITATTRIBUTES = ".gitattributes"
GIT_LINE_LIMIT = 2048

Macros = dict[str, tuple[Setting, ...]]

_BINARY: tuple[Setting, ...] = (
    ("diff", False, None),
    ("merge", False, None),
    ("text", False, None),
)
_MACRO = b"[attr]"
_WORD = rb"[^ \t\r\n]+"
_NAME = rb"[A-Za-z0-9_.][-A-Za-z0-9_.]*"
_LINE_SETTINGS: dict[str, tuple[str | bool | None, ...]] = {
    "text": (None, True, False, "auto", "input"),
    "crlf": (None, True, False, "auto", "input"),
    "eol": (None, False, "lf", "crlf"),
}
CONVERTING = {*_LINE_SETTINGS, "binary", "working-tree-encoding"}
_ON_CONTENT = {*CONVERTING, "filter", "ident"}


def parse_gitattributes(data: bytes, source: str, report: Report) -> tuple[list[Rule], Macros]:
    """Return a file's rules and macros. Raises `InputError` only beyond a limit."""
    macros: Macros = {}
    return list(usable(_rules(data, source, macros, report), report)), macros


def git_attributes(rules: Iterable[Rule], macros: Macros) -> InForce:
    """Combine the rules that match a path, given from the strongest to the weakest."""
    found: InForce = {}
    decided = set()
    for rule in rules:
        pending = list(rule.settings)
        while pending:
            key, value, _line = pending.pop()
            if key in decided:
                continue
            decided.add(key)
            if value is not None:
                found[key] = (value, rule.source, rule.line)
            if value is True:
                pending += macros.get(key, _BINARY if key == "binary" else ())
    return found


def converting(rules: Iterable[Rule], macros: Macros) -> Iterator[Rule]:
    """Keep only what can bear on a file's content, so that more rules hide one another."""
    for rule in rules:
        kept = tuple(each for each in rule.settings if each[0] in _ON_CONTENT or each[0] in macros)
        if kept:
            yield rule._replace(settings=kept)


def _rules(data: bytes, source: str, macros: Macros, report: Report) -> Iterator[Rule]:
    for number, whole in git_lines(data, report):
        line = whole.lstrip(b" \t\r")
        if not line or line.startswith(b"#"):
            continue
        if len(whole) >= GIT_LINE_LIMIT:
            hint = _("keep it under {limit} bytes").format(limit=GIT_LINE_LIMIT)
            report(_ignored_line(hint, number))
            continue
        head, words = _split(line)
        settings = _settings(words, number, report)
        if settings is None:
            continue
        if head.startswith(_MACRO) and head != _MACRO:
            name = b"".join(re.findall(_WORD, head[len(_MACRO) :])[:1])
            if source != GITATTRIBUTES:
                report(_ignored_line(_("define macros in the root's .gitattributes"), number))
            elif _is_name(name, number, report):
                macros[name.decode()] = settings
        elif head.startswith(b"!"):
            hint = _("a pattern cannot be negated here; write \\! for a literal !")
            report(_ignored_line(hint, number))
        elif head.endswith(b"/"):
            # `vendor/ export-ignore` is sound, and no concern of ours.
            if any(setting[0] in CONVERTING for setting in settings):
                report(directory_pattern(head.decode("utf-8", "surrogateescape"), number))
        elif settings:
            yield Rule(git_pattern(head, number, report), False, settings, source, number)


def _split(line: bytes) -> tuple[bytes, list[bytes]]:
    quoted = re.match(GIT_QUOTED, line) if line.startswith(b'"') else None
    if quoted is None:
        head, *words = re.findall(_WORD, line)
        return head, words
    head = git_unquoted(quoted[0])
    return head.partition(b"\0")[0], re.findall(_WORD, line[quoted.end() :])


def _settings(words: list[bytes], line: int, report: Report) -> tuple[Setting, ...] | None:
    settings: list[Setting] = []
    for word in words:
        name, equals, text = word.partition(b"=")
        value: str | bool | None = text.decode("utf-8", "surrogateescape") if equals else True
        if name.startswith((b"-", b"!")):
            name, value = name[1:], False if name.startswith(b"-") else None
        if not _is_name(name, line, report):
            return None
        key = name.decode()
        miscased = key not in CONVERTING and key.lower() in CONVERTING
        if miscased or value not in _LINE_SETTINGS.get(key, (value,)):
            message = _("git gives '{attribute}' no meaning").format(attribute=visible(word))
            hint = _("write text, -text, text=auto, eol=lf or eol=crlf, all in lower case")
            report(warning("ignored-by-git", message, hint, line=line))
        settings.append((key, value, line))
    return tuple(settings)


def _is_name(name: bytes, line: int, report: Report) -> bool:
    if re.fullmatch(_NAME, name):
        return True
    hint = _(
        "'{name}' is not an attribute's name; quote a pattern that holds spaces,"
        " and give a comment its own line"
    )
    report(_ignored_line(hint.format(name=visible(name)), line))
    return False


def _ignored_line(hint: str, line: int) -> Problem:
    message = _("git ignores this line, so it has no effect")
    return warning("ignored-by-git", message, hint, line=line)
