"""The rules of `.mt-attrs`, and after them those from outside the tree, applied to paths."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from i18npath.attributes._cascade import Cascade, Resolved
from i18npath.attributes._meaning import setting_problems, specified_conversion
from i18npath.attributes._mt_attrs import MT_ATTRS, parse_mt_attrs, pattern_problem
from i18npath.attributes._rules import InForce, Matches, Rule, Setting, collected
from i18npath.charsets import Environment
from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.paths import composed
from i18npath.problems import Problem, located


class Glob(str):
    """A key of passed-in attributes that is a pattern, as after `glob`. A plain key is a path."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Glob({super().__repr__()})"


class RuleFile(NamedTuple):
    """Rules in `.mt-attrs` syntax from outside the tree. `name` stands for them in problems."""

    name: str
    data: bytes


class MtRules:
    """`stanzas` lists the rules of the two files. Nothing raises: `problems` grows instead."""

    def __init__(
        self,
        data: bytes | None,
        environment: Environment,
        given: Mapping[str, Mapping[str, str]] | None = None,
        outside: RuleFile | None = None,
    ) -> None:
        self._environment = environment
        self.problems: list[Problem] = []
        self.stanzas = self._parsed(MT_ATTRS, data)
        self.stanzas += self._parsed(*outside) if outside else ()
        passed = collected(self._given(given or {}), self.problems)
        self._rules = rules = [*self.stanzas, *passed]
        self._cascade = Cascade(lambda directory: () if directory else rules, by_byte=False)
        self._resolved = Resolved(self._resolve)
        self._distinct: dict[tuple[Conversion, bool], Conversion] = {}

    def conversion(self, path: str) -> Conversion | None:
        """Return None for a path that has none of the five attributes."""
        directory, _slash, name = path.rpartition("/")
        found = self.conversions(directory, [name])
        return found[0] if found else None

    def conversions(self, directory: str, names: Sequence[str]) -> list[Conversion | None] | None:
        """Return None, not a list of them, when there are no rules at all."""
        matches = self._cascade.matches(directory, names) if self._rules else None
        if matches is None:
            return None
        return self._resolved.each(matches)

    def in_force(self, directory: str, name: str, *, given_only: bool = False) -> InForce:
        matches = self._cascade.matches(directory, [name]) or [()]
        first = len(self.stanzas) if given_only else 0
        return self._combined(tuple(number for number in matches[0] if number >= first))

    def shared(self, conversion: Conversion) -> Conversion:
        """Return the one object that stands for all equal conversions."""
        if conversion == NO_CONVERSION:
            return NO_CONVERSION
        return self._distinct.setdefault((conversion, conversion.from_git), conversion)

    def _resolve(self, numbers: Matches) -> Conversion | None:
        found: list[Problem] = []
        conversion = specified_conversion(self._combined(numbers), self._environment, found.append)
        if found:
            # A problem with no file is the embedder's, whose rule comes last and names the path.
            self.problems += located(found, self._rules[max(numbers)].pattern)
        return None if conversion is None else self.shared(conversion)

    def _combined(self, numbers: Matches) -> InForce:
        return {
            key: (value, self._rules[number].source, line)
            for number in sorted(numbers)
            for key, value, line in self._rules[number].settings
            if value is not None
        }

    def _parsed(self, source: str, data: bytes | None) -> list[Rule]:
        found: list[Problem] = []
        rules = collected(parse_mt_attrs(data, found.append, source), found) if data else []
        self.problems += located(found, source)
        return rules

    def _given(self, given: Mapping[str, Mapping[str, str]]) -> Iterator[Rule]:
        for path, attributes in given.items():
            settings: list[Setting] = []
            for key, value in attributes.items():
                if problems := setting_problems((key, value, None)):
                    self.problems += located(problems, path)
                else:
                    settings.append((key, value, None))
            exact = not isinstance(path, Glob)
            if not exact and (flaw := pattern_problem(path, exact, None)):
                self.problems.append(flaw)
            else:
                yield Rule(composed(str(path)), exact, (*settings,), None, None)
