"""One tree's attributes, from all their sources."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from i18npath.attributes._cascade import Cascade, Resolved
from i18npath.attributes._gitattributes import (
    GITATTRIBUTES,
    Macros,
    converting,
    git_attributes,
    parse_gitattributes,
)
from i18npath.attributes._meaning import KEYS, git_conversion, git_line_rule
from i18npath.attributes._mt_attrs import MT_ATTRS
from i18npath.attributes._mt_rules import MtRules, RuleFile
from i18npath.attributes._rules import InForce, Matches, Rule, check_size
from i18npath.charsets import Environment
from i18npath.contents import ATTRIBUTES_FILE, Conversion
from i18npath.paths import join
from i18npath.problems import InputError, Problem, _, discard, error, in_order, located, warning

if TYPE_CHECKING:
    from i18npath.attributes._explanation import Attribute


class Attributes:
    """Finds each file's `Conversion`. A bad attribute file never raises: see `problems`.

    `read(path)` returns the bytes of `.mt-attrs` or of a `.gitattributes`, or None if there is
    no such file; it is called when needed, once a file. The bytes are as on disk, or with
    `internal` as stored.

    The rules of `outside` win over those of `.mt-attrs`, key by key. `given` maps paths and
    `Glob`s to attributes that win over both. With `text_auto`, a file whose line ends no rule
    covers is treated as under git's `text=auto`.
    """

    def __init__(
        self,
        read: Callable[[str], bytes | None],
        environment: Environment,
        *,
        given: Mapping[str, Mapping[str, str]] | None = None,
        internal: bool = False,
        outside: RuleFile | None = None,
        text_auto: bool = False,
    ) -> None:
        self._read = read
        self._environment = environment
        self._given = given
        self._internal = internal
        self._outside = outside
        self._text_auto = text_auto
        self._files: list[str] = []
        self._problems: list[Problem] = []
        self._git = Cascade(self._load, by_byte=True)
        # `explain` needs every attribute, and a scan only those that convert.
        self._whole: dict[str, list[Rule]] = {}
        self._git_whole = Cascade(lambda directory: self._whole.get(directory, ()), by_byte=True)
        self._macros: Macros = {}
        self._resolved = Resolved(self._resolve)
        self._unchecked: list[tuple[str, bytes, tuple[list[Rule], Macros]]] = []
        self._filters: set[tuple[str, int]] = set()

    @property
    def problems(self) -> tuple[Problem, ...]:
        """All errors and warnings for the paths asked about so far."""
        problems = [*self._mt.problems, *self._problems]
        if self._filters:
            source, line = min(self._filters)
            message = _("filter and ident are not run, so ids may differ from those of git's blobs")
            hint = _("expect such files to be hashed as they are on disk, or exclude them")
            problems.append(warning("filter-not-run", message, hint, source, line=line))
        return in_order(problems)

    @property
    def files(self) -> tuple[str, ...]:
        """The attribute files that have been read so far."""
        return tuple(sorted(self._files))

    def conversion(self, path: str) -> Conversion:
        directory, _slash, name = path.rpartition("/")
        return self.conversions(directory, [name])[0]

    def conversions(self, directory: str, names: Sequence[str]) -> list[Conversion]:
        """Answer for many files of one directory (the root is ""), much faster than one by one."""
        if not directory and MT_ATTRS in names:
            others = iter(self.conversions("", [name for name in names if name != MT_ATTRS]))
            return [ATTRIBUTES_FILE if name == MT_ATTRS else next(others) for name in names]
        ours = self._mt.conversions(directory, names)
        if ours is None:
            return self._by_git(directory, names)
        rest = [] if all(ours) else [n for n, found in zip(names, ours, strict=True) if not found]
        gits = iter(self._by_git(directory, rest))
        return [next(gits) if found is None else found for found in ours]

    def explain(self, path: str) -> "tuple[Attribute, ...]":
        """Return the attributes in force for a file, sorted by key."""
        from i18npath.attributes._explanation import Attribute

        if path == MT_ATTRS:
            return ()
        directory, _slash, name = path.rpartition("/")
        found = self._mt.in_force(directory, name)
        if found.keys().isdisjoint(KEYS):
            self._git.matches(directory, [])  # This reads the files.
            matches = self._git_whole.matches(directory, [name]) or [()]
            found = self._in_force(self._git_whole, matches[0]) | found
        return tuple(
            Attribute(key, _shown(value), source, line)
            for key, (value, source, line) in sorted(found.items())
        )

    def passed_in(self, path: str) -> dict[str, str]:
        """Return what `given` says of a file, by its path or by a `Glob`."""
        directory, _slash, name = path.rpartition("/")
        found = self._mt.in_force(directory, name, given_only=True)
        return {key: _shown(value) for key, (value, _source, _line) in found.items()}

    @functools.cached_property
    def _mt(self) -> MtRules:
        return MtRules(self._bytes(MT_ATTRS), self._environment, self._given, self._outside)

    def _bytes(self, path: str) -> bytes | None:
        data = self._read(path)
        if data is not None:
            self._files.append(path)
        return data

    def _by_git(self, directory: str, names: Sequence[str]) -> list[Conversion]:
        matches = self._git.matches(directory, names)
        while self._unchecked:
            self._check_stable(*self._unchecked.pop())
        if matches is None:
            return [self._resolved[()]] * len(names)
        return self._resolved.each(matches)

    def _in_force(self, cascade: Cascade, numbers: Matches) -> InForce:
        rules = (cascade.rules[number] for number in sorted(numbers, reverse=True))
        found = git_attributes(rules, self._macros)
        if self._text_auto and git_line_rule(found) == (None, None):
            found["text"] = ("auto", None, None)
        return found

    def _resolve(self, numbers: Matches) -> Conversion:
        found = self._in_force(self._git, numbers)
        for key, kind in (("filter", str), ("ident", bool)):
            value, source, line = found.get(key, (False, None, None))
            if isinstance(value, kind) and value not in (False, "i18npath") and source and line:
                self._filters.add((source, line))
        return self._mt.shared(git_conversion(found, self._environment, self._problems.append))

    def _load(self, directory: str) -> list[Rule]:
        source = join(directory, GITATTRIBUTES)
        data = self._bytes(source)
        if data is None:
            return []
        conversion = None if self._internal else self._mt.conversion(source)
        found: list[Problem] = []
        try:
            check_size(data)
            text = data if conversion is None else b"".join(conversion.to_internal([data]))
            rules, macros = parse_gitattributes(text, source, found.append)
        except InputError as refusal:
            self._problems += located([*found, *refusal.problems], source)
            return []
        self._problems += located(found, source)
        self._macros |= macros
        if conversion is None and not self._internal:
            self._unchecked.append((source, data, (rules, macros)))
        self._whole[directory] = rules
        return list(converting(rules, self._macros))

    def _check_stable(self, source: str, data: bytes, parsed: tuple[list[Rule], Macros]) -> None:
        """Git reads the file before it converts it, and a checkout would read it after."""
        directory = source.rpartition("/")[0]
        matches = self._git.matches(directory, [GITATTRIBUTES]) or [()]
        conversion = git_conversion(
            self._in_force(self._git, matches[0]), self._environment, discard
        )
        if conversion.charset is None:
            return
        try:
            text = b"".join(conversion.to_internal([data]))
            if parse_gitattributes(text, source, discard) == parsed:
                return
        except InputError:
            return  # Hashing the file reports this.
        message = _("working-tree-encoding changes this file's own rules when it is stored")
        hint = _("save it as UTF-8, and add the line: .gitattributes !working-tree-encoding")
        self._problems.append(error("unstable-attributes", message, hint, source))


def written_rules(attributes: Attributes) -> tuple[list[Rule], list[Rule]]:
    """Return the rules in `.mt-attrs` syntax, and those of each `.gitattributes` read so far."""
    return attributes._mt.stanzas, attributes._git.rules


def _shown(value: str | bool) -> str:
    return value if isinstance(value, str) else "set" if value else "unset"
