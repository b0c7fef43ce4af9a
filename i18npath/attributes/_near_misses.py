"""Rules and rule files that do nothing, and what their author probably meant."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from i18npath.attributes._attributes import Attributes, written_rules
from i18npath.attributes._cascade import Cascade
from i18npath.attributes._gitattributes import CONVERTING, GITATTRIBUTES
from i18npath.attributes._glob import escape_glob, is_literal, is_well_formed
from i18npath.attributes._mt_attrs import MT_ATTRS
from i18npath.attributes._rules import MAX_GLOB_CHARACTERS, MAX_PATTERN_LENGTH, Rule
from i18npath.paths import join, parent
from i18npath.problems import Problem, _, visible, warning
from i18npath.stanzas import quote

_MOST_ALTERNATIVES = 32
_SEARCHED_AT_ONCE = 200
# Notepad adds .txt, and Explorer used to refuse a name that starts with a dot.
_RULE_FILE = r"(?i)([._]?)(?:(mt)|git)[-_.]?attr(?:ibute)?s?(?:\.txt|\.)?"


class _Suspect(NamedTuple):
    """A rule, and the directory that its pattern starts from."""

    rule: Rule
    directory: str

    def as_glob(self, pattern: str) -> Rule:
        if self.directory:
            below = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
            pattern = f"{escape_glob(self.directory)}/{below}"
        return self.rule._replace(pattern=pattern, exact=False)

    def as_written(self) -> Rule:
        return self.as_glob(self.rule.pattern) if self.directory else self.rule


class _Guess(NamedTuple):
    """A rule to try for a suspect, and the patterns to advise; none if only case would differ."""

    suspect: int
    tried: Rule
    advised: Sequence[str]


def near_misses(
    attributes: Attributes,
    paths: Iterable[str],
    *,
    unused: bool = False,
    likely: Iterable[str] | None = None,
) -> list[Problem]:
    """Warn of each rule that matches none of `paths` but nearly does, and of stray rule files.

    With `unused`, `paths` must be all the tree's files, and any rule of ours that matches none
    draws a warning. Git's rules do not, since most of them come from templates.
    `paths` is read more than once. `likely` may spare it the search for stray rule files, by having
    at least the paths whose names pass `may_name_rules`.
    """
    ours, gits = written_rules(attributes)
    suspects = [_Suspect(rule, "") for rule in ours]
    suspects += [_Suspect(rule, parent(rule.source or "")) for rule in gits if _is_odd(rule)]
    matched = _first_matches([each.as_written() for each in suspects], paths, fold=False)
    idle = {at: suspect for at, suspect in enumerate(suspects) if at not in matched}
    guesses = list(_guesses(idle))
    found = _first_matches([guess.tried for guess in guesses], paths, fold=True)
    problems = []
    for number, path in sorted(found.items()):
        at, _tried, advised = guesses[number]
        if at in idle and not _is_covered(attributes, path, idle[at].rule):
            problems.append(_near_miss(idle.pop(at).rule, advised, path))
    for at, (rule, _directory) in idle.items():
        if unused and at < len(ours):
            message = _("'{pattern}' matches no file").format(pattern=visible(rule.pattern))
            problems.append(_unmatched(rule, message, _("correct it, or remove it")))
    return [*problems, *_stray_files(paths if likely is None else likely)]


def _is_odd(rule: Rule) -> bool:
    converts = not CONVERTING.isdisjoint(setting[0] for setting in rule.settings)
    return converts and _corrected(rule.pattern) != [rule.pattern]


def _first_matches(rules: Sequence[Rule], paths: Iterable[str], *, fold: bool) -> dict[int, str]:
    """Find a path for each rule that matches one, and stop as soon as all have."""
    if fold:
        rules = [rule._replace(pattern=rule.pattern.lower()) for rule in rules]
    cascade = Cascade(lambda directory: () if directory else rules, by_byte=False)
    found: dict[int, str] = {}
    seen: set[tuple[int, ...]] = set()
    for directory, group in itertools.groupby(paths, parent):
        if len(found) == len(rules):
            break
        members, start = list(group), len(directory) + bool(directory)
        names = [path[start:].lower() if fold else path[start:] for path in members]
        matches = cascade.matches(directory.lower() if fold else directory, names) or []
        for path, numbers in () if seen.issuperset(matches) else zip(members, matches, strict=True):
            if numbers not in seen:
                seen.add(numbers)
                found.update({number: path for number in numbers if number not in found})
    return found


def _guesses(idle: dict[int, _Suspect]) -> Iterator[_Guess]:
    room = MAX_GLOB_CHARACTERS  # The matcher's speed rests on the same limit as for a file.
    for at, suspect in idle.items():
        pattern = suspect.rule.pattern
        yield _Guess(at, suspect.as_written(), ())
        if len(pattern) > min(room, MAX_PATTERN_LENGTH):
            continue
        if suspect.rule.exact:
            readings = [[f"{escape_glob(pattern)}/**"]]
        else:
            readings = [_corrected(pattern)]
            if is_literal(pattern):
                readings += [[f"{pattern}/**"], [f"*{pattern}"] if pattern[0] == "." else []]
        for advised in readings:
            for each in filter(is_well_formed, advised if advised != [pattern] else ()):
                room -= len(suspect.directory) + len(each)
                yield _Guess(at, suspect.as_glob(each), advised)


def _corrected(pattern: str) -> list[str]:
    """Read a pattern as a shell, .editorconfig or a file dialog would: braces, lists and `\\`."""
    patterns = [pattern if "/" in pattern else re.sub(r"\\(?![][!# ])", "/", pattern)]
    for _nesting in range(4):
        patterns = [each for one in patterns for each in _without_braces(one)][:_MOST_ALTERNATIVES]
    pieces = (piece for each in patterns for piece in re.split(r"[,;| ]++(?=\*|\Z)", each.strip()))
    return [piece for piece in pieces if piece][:_MOST_ALTERNATIVES]


def _without_braces(pattern: str) -> list[str]:
    if (found := re.search(r"[{(]([^{}()]*+)[})]", pattern)) is None:
        return [pattern]
    choices = re.split(r"[,|] ?", found[1])[:_MOST_ALTERNATIVES]
    if len(choices) == 1 and found[0].startswith("("):
        return [pattern]
    return [pattern[: found.start()] + choice + pattern[found.end() :] for choice in choices]


def _is_covered(attributes: Attributes, path: str, rule: Rule) -> bool:
    """`*.txt` beside `*.TXT` is no mistake, even where the tree has only one of the two."""
    in_force = {(each.key, each.value) for each in attributes.explain(path)}
    shown: dict[object, str] = {True: "set", False: "unset"}
    return all((key, shown.get(value, value)) in in_force for key, value, _line in rule.settings)


def _near_miss(rule: Rule, advised: Sequence[str], path: str) -> Problem:
    message = _("'{pattern}' does not match {path}")
    if not advised:
        hint = _("letter case counts on every system, so spell it as the file is spelled")
    elif rule.place:
        hint = _("did you mean {name}?").format(
            name=visible(" ".join(["glob", *map(quote, advised)]))
        )
    else:
        hint = _("give each of these its own line: {patterns}")
        hint = hint.format(patterns=visible(" ".join(advised)))
    return _unmatched(rule, message.format(pattern=visible(rule.pattern), path=visible(path)), hint)


def _unmatched(rule: Rule, message: str, hint: str) -> Problem:
    return warning("unmatched-rule", message, hint, rule.source or MT_ATTRS, line=rule.line)


def may_name_rules(names: Iterable[str]) -> bool:
    """Say at once whether any of these could be meant as a rule file."""
    # Lowering text that is not all ASCII is slow, and takes twelve bytes for each character.
    return b"attr" in "/".join(names).encode("utf-8", "replace").lower()


def _with_attr(paths: Iterable[str]) -> Iterator[str]:
    rest = iter(paths)
    while some := list(itertools.islice(rest, _SEARCHED_AT_ONCE)):
        if may_name_rules(some):
            yield from (path for path in some if "attr" in path.lower())


def _stray_files(paths: Iterable[str]) -> Iterator[Problem]:
    likely = set(_with_attr(paths))
    for path in sorted(likely):
        directory, _slash, name = path.rpartition("/")
        found = re.fullmatch(_RULE_FILE, name)
        # Below the root, a name with no dot is more likely a manual's page or a template.
        if found is None or (directory and found[1] != "."):
            continue
        meant = MT_ATTRS if found[2] else join(directory, GITATTRIBUTES)
        if directory and found[2]:
            hint = _("move its rules to the .mt-attrs at the root, with paths from there")
        elif meant not in likely:
            hint = _("rename it to {name}").format(name=visible(meant))
        else:
            continue
        message = _("this looks like a rule file, but it is not read under this name or here")
        yield warning("stray-rule-file", message, hint, path)
