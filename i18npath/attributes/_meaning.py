"""What a path's attributes mean: the one `Conversion` that they come to in an environment."""

import attrs

from i18npath.attributes._rules import InForce, Setting
from i18npath.charsets import Charset, Environment, LineEnd, lookup_charset
from i18npath.contents import Conversion, LineRule
from i18npath.problems import InputError, Problem, Report, _, error, visible, warning

KEYS = ("text", "charconv", "charset", "lineconv", "lineend")

_SWITCH = ("true", "false")
_VALUES = {
    "text": _SWITCH,
    "charconv": _SWITCH,
    "lineconv": _SWITCH,
    "lineend": ("lf", "crlf", "cr", "nel"),
}
_GIT_MODES = (True, False, "auto", "input")


def setting_problems(setting: Setting) -> list[Problem]:
    """Check the value of one of the specification's attributes. Other keys may hold anything."""
    key, value, line = setting
    if key in KEYS and not isinstance(value, str):
        return [_invalid(key, repr(value), _("pass the value as a string"), None, line)]
    if key == "charset":
        try:
            lookup_charset(str(value))
        except InputError as refusal:
            return [attrs.evolve(problem, line=line) for problem in refusal.problems]
    elif key in _VALUES and _folded(value) not in _VALUES[key]:
        values = ", ".join(_VALUES[key])
        hint = _("write one of: {values}")
        hint = hint.format(values=values.upper() if key == "lineend" else values)
        return [_invalid(key, str(value), hint, None, line)]
    return []


def specified_conversion(
    found: InForce, environment: Environment, report: Report
) -> Conversion | None:
    """Reduce sound attributes by the specification's rules; None if none of the five is there."""
    if found.keys().isdisjoint(KEYS):
        return None
    charset = lineend = None
    if _is_on("charconv", "charset", found, report):
        named = found.get("charset")
        charset = lookup_charset(str(named[0])) if named else environment.charset
    if _is_on("lineconv", "lineend", found, report):
        lineend = _lineend(found, charset, environment, report)
    return Conversion(
        charset,
        lineend,
        pinned=lineend is not None and "lineend" in found,
        from_locale=charset is not None and "charset" not in found and environment.from_locale,
    )


def git_line_rule(found: InForce) -> tuple[str | bool | None, LineEnd | None]:
    """Return the value of `text` or `crlf` that git heeds, and the line end that is named."""
    text, crlf, eol = (found[key][0] if key in found else None for key in ("text", "crlf", "eol"))
    mode = text if text in _GIT_MODES else crlf if crlf in _GIT_MODES else None
    if eol in ("lf", "crlf"):
        return mode, LineEnd[str(eol).upper()]
    return mode, LineEnd.LF if mode == "input" else None


def git_conversion(found: InForce, environment: Environment, report: Report) -> Conversion:
    """Reduce attributes as a git with no configuration does."""
    mode, named = git_line_rule(found)
    charset = _git_charset(found, report)
    if mode is False or (mode is None and named is None):
        return Conversion(charset, from_git=True)
    rule = LineRule.GIT_AUTO if mode == "auto" else LineRule.GIT
    return Conversion(
        charset, named or environment.lineend, rule, pinned=named is not None, from_git=True
    )


def _is_on(switch: str, detail: str, found: InForce, report: Report) -> bool:
    if deciding := found.get(switch) or found.get("text"):
        return _folded(deciding[0]) == "true"
    if detail in found:
        _value, source, line = found[detail]
        message = _("{key} has no effect without {switch} or text").format(
            key=detail, switch=switch
        )
        hint = _('add {switch} "true" or text "true" for the same files').format(switch=switch)
        report(warning("unused-attribute", message, hint, *_paths(source), line=line))
    return False


def _lineend(
    found: InForce, charset: Charset | None, environment: Environment, report: Report
) -> LineEnd:
    is_ebcdic = charset is not None and charset.is_ebcdic
    if "lineend" not in found:
        return LineEnd.NEL if is_ebcdic else environment.lineend
    value, source, line = found["lineend"]
    named = LineEnd[_folded(value).upper()]
    if named is LineEnd.NEL and not is_ebcdic:
        hint = _("NEL ends lines in EBCDIC only; name such a charset, or another line end")
        report(_invalid("lineend", str(value), hint, source, line))
        return environment.lineend
    return named


def _git_charset(found: InForce, report: Report) -> Charset | None:
    value, source, line = found.get("working-tree-encoding", ("", None, None))
    if not value or str(value).lower() in ("utf-8", "utf8"):
        return None  # Git does not even check that such a file is UTF-8.
    if value is True:
        hint = _("name a charset, as in working-tree-encoding=UTF-16")
        report(_invalid("working-tree-encoding", "", hint, source, line))
        return None
    try:
        return lookup_charset(value)
    except InputError as refusal:
        for problem in refusal.problems:
            report(attrs.evolve(problem, paths=_paths(source), line=line))
        return None


def _folded(value: object) -> str:
    return str(value).strip(" \t").lower()


def _paths(source: str | None) -> tuple[str, ...]:
    return () if source is None else (source,)


def _invalid(key: str, value: str, hint: str, source: str | None, line: int | None) -> Problem:
    message = _("'{value}' is not a value of {key}").format(value=visible(value), key=key)
    return error("invalid-attribute", message, hint, *_paths(source), line=line)
