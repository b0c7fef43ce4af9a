"""The two kinds of rule file: what the rules that exist decide, and how new ones are written.

`init` fences the patterns that it writes with two comments. They were drawn from the files of the
day, so a later run may add exceptions to them. Every other rule stands. Its lists of files have
a fence too, so that `convert` knows which charsets were only detected.
"""

import contextlib
import itertools
import re
from collections.abc import Collection, Iterable, Sequence

from i18npath._evidence import usual_charsets
from i18npath._operations._init._patterns import Choice
from i18npath._operations._init._switches import switched_by_text
from i18npath.attributes import (
    GITATTRIBUTES,
    MT_ATTRS,
    Attribute,
    Attributes,
    Stanza,
    append_stanzas,
    escape_glob,
    format_stanzas,
)
from i18npath.charsets import MARKS, Environment, decode_text
from i18npath.contents import Conversion
from i18npath.problems import InputError, _, error

RULE_SYNTAXES = ("mt-attrs", "gitattributes")
OFF = "off"
NATIVE = "NATIVE"
_SWITCHED_ON = {("charconv", "true"), ("lineconv", "true")}

# Later runs read these, so they are never translated.
_OPENING = "Patterns from i18npath init"
_CLOSING = "End of the patterns. Put your own rules below."
_LISTS = "Files from i18npath init.", "End of the files. Put your own rules below."
_FENCE = re.compile(rf"# (?:{_OPENING}(?: --lineend (\w+))?\.|({re.escape(_CLOSING)}))\s*")

Rules = Sequence[tuple[str, Choice]]
"""Each with the aspect that it sets: `charset` or `lineend`."""


class Destination:
    """`data` is what the file holds now. `lineend` is the option that its latest patterns had."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data
        self.is_git = name != MT_ATTRS
        self.lineend: str | None = None
        self._fenced: set[int] = set()
        self._listed: set[int] = set()
        text, start, first = data.decode("latin-1"), None, None
        with contextlib.suppress(InputError):  # Parsing the rules reports it.
            text = decode_text(data)
        lines = text.split("\n")
        for number, line in enumerate(lines, 1):
            if (fence := _FENCE.fullmatch(line)) and not fence[2]:
                start, self.lineend = number, fence[1]
            elif fence and start:
                self._fenced.update(range(start, number))
                start = None
            elif line.rstrip() == f"# {_LISTS[0]}":
                first = number
            elif line.rstrip() == f"# {_LISTS[1]}" and first:
                self._listed.update(range(first, number))
                first = None
        users = (line for number, line in enumerate(lines, 1) if number not in self._fenced)
        self._users = Attributes({name: "\n".join(users).encode()}.get, Environment())

    @staticmethod
    def name_for(format: str) -> str:
        return dict(zip(RULE_SYNTAXES, (MT_ATTRS, GITATTRIBUTES), strict=True))[format]

    def decided(self, found: Sequence[Attribute]) -> frozenset[str]:
        """Name the aspects that the user has decided among a file's attributes."""
        ours = {each.key for each in found if not self._is_users(each)}
        return frozenset(
            aspect
            for each in filter(self._is_users, found)
            for aspect in aspects_of(each)
            # To switch on again what a pattern spells out says nothing new.
            if not ((each.key, each.value) == ("text", "true") and aspect in ours)
        )

    def exempts(self, path: str) -> bool:
        """Say whether the user gave a file `text "false"`, even if a pattern now hides that."""
        found = self._users.explain(path) if self._fenced and not self.is_git else ()
        said = {(each.key, each.value.lower()) for each in found}
        return ("text", "false") in said and said.isdisjoint(_SWITCHED_ON)

    def has_guessed(self, found: Iterable[Attribute], rule: Conversion) -> bool:
        """Say whether a file's charset is `init`'s guess. An unusual one was named to it."""
        return rule.charset in usual_charsets() and any(
            each.source == self.name and (each.line in self._fenced or each.line in self._listed)
            for each in found
            if each.key in ("charset", "working-tree-encoding")
        )

    def _is_users(self, attribute: Attribute) -> bool:
        return attribute.source != self.name or attribute.line not in self._fenced

    def extended(
        self, rules: Rules, lineend: str | None, paths: Collection[str]
    ) -> tuple[str, bytes]:
        """Return the text of the new rules for `paths`, and the whole file with them at its end."""
        stanzas = _stanzas(rules, self.is_git)
        if stanzas and not self.is_git:
            stanzas = switched_by_text(stanzas, self.data, paths)
        patterns = [each for each in stanzas if each.kind == "glob"]
        listed = [each for each in stanzas if each.kind == "file"]
        opening = _OPENING + (f" --lineend {lineend}." if lineend else ".")
        write = _git_lines if self.is_git else format_stanzas
        fenced = f"# {opening}\n{write(patterns)}# {_CLOSING}\n" if patterns else ""
        text = "\n".join(filter(None, (fenced, fenced_list(write(listed)))))
        return text, self.appended(text)

    def appended(self, text: str) -> bytes:
        if not text:
            return self.data
        if not self.is_git:
            return append_stanzas(self.data, text)
        if self.data.startswith(MARKS[1:]):
            message = _("git does not read a rule file in UTF-16")
            raise InputError(
                error("undecodable-text", message, _("save the file as UTF-8"), self.name)
            )
        end = b"\r\n" if b"\r\n" in self.data else b"\n"
        before = self.data.rstrip(b"\r\n") + 2 * end if self.data.strip() else b""
        return before + text.encode().replace(b"\n", end)


def fenced_list(rules: str) -> str:
    """Mark rules that name files as `init`'s own."""
    return rules and f"# {_LISTS[0]}\n{rules}# {_LISTS[1]}\n"


def aspects_of(attribute: Attribute) -> tuple[str, ...]:
    """Say which of `charset` and `lineend` an attribute decides."""
    if attribute.source == MT_ATTRS or attribute.source is None:
        keys = {"charset": "text charconv charset", "lineend": "text lineconv lineend"}
    else:
        keys = {"charset": "working-tree-encoding binary", "lineend": "text eol crlf"}
    return tuple(aspect for aspect, names in keys.items() if attribute.key in names.split())


def _stanzas(rules: Rules, is_git: bool) -> list[Stanza]:
    widest: list[Stanza] = []
    others: list[Stanza] = []
    for (aspect, level, value, is_path), group in itertools.groupby(
        sorted(rules, key=lambda rule: rule[1].is_path),
        lambda rule: (rule[0], rule[1].level, rule[1].value, rule[1].is_path),
    ):
        settings = (_git_settings if is_git else _settings)(aspect, value)
        strings = [choice.string for _aspect, choice in group]
        stanza = Stanza("file" if is_path else "glob", strings, settings)
        if level and others and others[-1][:2] == stanza[:2]:
            stanza = stanza._replace(settings={**others.pop().settings, **settings})
        (others if level else widest).append(stanza)
    joined = _joined(widest)
    return (joined if is_git or len(joined) < len(widest) else widest) + others


def _joined(stanzas: Iterable[Stanza]) -> list[Stanza]:
    """Give each pattern its charset and its line end in one place. None overrides another."""
    said: dict[str, dict[str, str]] = {}
    for stanza in stanzas:
        for string in stanza.strings:
            said.setdefault(string, {}).update(stanza.settings)
    alike: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for string, settings in said.items():
        alike.setdefault((*settings.items(),), []).append(string)
    return [Stanza("glob", strings, dict(settings)) for settings, strings in alike.items()]


def _settings(aspect: str, value: str) -> dict[str, str]:
    switch = "charconv" if aspect == "charset" else "lineconv"
    if value in (OFF, NATIVE):
        return {switch: "false" if value == OFF else "true"}
    return {switch: "true", aspect: value}


def _git_settings(aspect: str, value: str) -> dict[str, str]:
    if aspect == "charset":
        is_plain = value in (OFF, "UTF-8")
        return {"!working-tree-encoding": ""} if is_plain else {"working-tree-encoding": value}
    if value in (OFF, NATIVE):
        return {"-text": ""} if value == OFF else {"text": "", "!eol": ""}
    return {"text": "", "eol": value.lower()}


def _git_lines(stanzas: Iterable[Stanza]) -> str:
    lines = []
    for kind, strings, settings, _comment in stanzas:
        words = " ".join(f"{key}={value}" if value else key for key, value in settings.items())
        for string in strings:
            pattern = "/" + escape_glob(string) if kind == "file" else string
            lines.append(f"{_git_quoted(pattern)} {words}\n")
    return "".join(lines)


def _git_quoted(pattern: str) -> str:
    """Quote as C does. Git matches the bytes of a name, so those that are not UTF-8 go in octal."""
    if not re.search('^[#[]|[ "\udc80-\udcff]', pattern):
        return pattern
    escaped = re.sub(r'["\\]', r"\\\g<0>", pattern)
    return '"{}"'.format(re.sub("[\udc80-\udcff]", lambda c: f"\\{ord(c[0]) & 255:o}", escaped))
