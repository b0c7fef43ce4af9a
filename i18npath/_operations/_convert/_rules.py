"""Keep `.mt-attrs` and `.gitattributes` true.

A charset or line end that most of its files leave is replaced wherever a rule names it. Each file
that the rules then get wrong is given an exception.
"""

import collections
import re
from collections.abc import Iterable, Mapping

from i18npath._operations._convert._files import RuledFile, RuledTree
from i18npath._operations._convert._trials import Trial
from i18npath._operations._init._syntax import Destination, fenced_list
from i18npath.attributes import (
    MT_ATTRS,
    Stanza,
    Value,
    append_git_lines,
    format_stanzas,
    restate_gitattributes,
    restate_mt_attrs,
)
from i18npath.charsets import UTF_8, Charset
from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.paths import path_problems
from i18npath.problems import Report, _, warning

_CONVERTING = ("working-tree-encoding", "eol", "text", "crlf", "charconv", "charset", "lineconv")


def true_rules(
    tree: RuledTree,
    rule_files: Mapping[str, bytes],
    trials: Mapping[str, Trial],
    report: Report,
) -> dict[str, bytes]:
    """Return the rule files as they have to be. A file without a trial stays as it is."""
    changes = {file.path: _changes(file.conversion, trials.get(file.path)) for file in tree.files}
    votes: dict[Value, collections.Counter[Value]] = collections.defaultdict(collections.Counter)
    named: dict[int, Charset] = {}
    for file in tree.files:
        for old, new in changes[file.path]:
            if isinstance(new, Charset) and (line := _line_without_charset(file)):
                named |= {line: new} if new != old else {}
            elif old is not None:
                votes[old][new] += 1
    # On a tie the rule moves, so that it is right for new files.
    winners = {
        old: max(each, key=lambda new: (each[new], new != old)) for old, each in votes.items()
    }

    def restate(old: Value) -> Value:
        return winners.get(old, old)

    edited = {
        path: restate_mt_attrs(data, restate, named)
        if path == MT_ATTRS
        else restate_gitattributes(data, restate)
        for path, data in rule_files.items()
    }
    rules, exceptions = tree.rules(dict(edited).get), collections.defaultdict(list)
    for file in tree.files:
        found = rules.conversion(file.path)
        actual = found.charset or UTF_8, found.lineend
        if not (wanted := [new for _old, new in changes[file.path] if new not in actual]):
            continue
        sources = (file.attributes[key].source for key in _CONVERTING if key in file.attributes)
        source = next((each for each in sources if each in edited), None)
        if source and _can_be_named(file.path, source):
            # A guess that stays behind is still a guess.
            is_guess = file.is_guessed and file.path not in trials
            exceptions[source, is_guess].append((file.path, wanted))
        else:
            message = _("no rule can name this file, so its rule will be wrong")
            hint = _("rename it with `i18npath fix` before you convert")
            report(warning("untrue-setting", message, hint, file.path))
    for (source, is_guess), each in exceptions.items():
        edited[source] = _excepted(source, edited[source], each, is_guess=is_guess)
    return edited


def _changes(rule: Conversion, trial: Trial | None) -> list[tuple[Value | None, Value]]:
    """Pair what a file's rule says with what it has to say."""
    found: list[tuple[Value | None, Value]] = []
    if rule.charset:
        found.append((rule.charset, trial.target if trial else rule.charset))
    elif trial and rule != NO_CONVERSION and not trial.target.name.startswith("UTF-8"):
        found.append((None, trial.target))  # Or its line ends would be sought in raw bytes.
    if rule.lineend and rule.pinned:
        found.append((rule.lineend, (trial and trial.lineend) or rule.lineend))
    return found


def _line_without_charset(file: RuledFile) -> int | None:
    """Find the line that has the file converted from the locale's charset, if one does."""
    switch = file.attributes.get("charconv") or file.attributes.get("text")
    is_unnamed = file.conversion.charset and "charset" not in file.attributes
    return switch.line if switch and switch.source == MT_ATTRS and is_unnamed else None


def _can_be_named(path: str, source: str) -> bool:
    return not (path_problems(path) if source == MT_ATTRS else re.search("[\ud800-\udfff]", path))


def _excepted(
    source: str, data: bytes, exceptions: Iterable[tuple[str, list[Value]]], *, is_guess: bool
) -> bytes:
    if source == MT_ATTRS:
        groups = collections.defaultdict(list)
        for path, wanted in exceptions:
            groups[tuple(wanted)].append(path)
        text = format_stanzas(Stanza("file", each, _settings(key)) for key, each in groups.items())
    else:
        start = source.rfind("/") + 1
        text = append_git_lines(b"", {path[start:]: wanted for path, wanted in exceptions}).decode()
    return Destination(source, data).appended(fenced_list(text) if is_guess else text)


def _settings(values: Iterable[Value]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for value in values:
        if isinstance(value, Charset):
            settings |= {"charconv": "true", "charset": value.name}
        else:
            settings["lineend"] = value.name
    return settings
