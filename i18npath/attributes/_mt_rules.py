"""The rules of `.mt-attrs`, and an embedder's after them, applied to paths."""

from collections.abc import Iterator, Mapping, Sequence

from i18npath.attributes._cascade import Cascade, Resolved
from i18npath.attributes._matcher import Matches
from i18npath.attributes._meaning import setting_problems, specified_conversion
from i18npath.attributes._mt_attrs import MT_ATTRS, parse_mt_attrs
from i18npath.attributes._rules import InForce, Rule, Setting
from i18npath.charsets import Environment
from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.paths import composed
from i18npath.problems import InputError, Problem, located


class MtRules:
    """`stanzas` lists the file's own rules. Nothing raises: `problems` grows instead."""

    def __init__(
        self,
        data: bytes | None,
        environment: Environment,
        given: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        self._environment = environment
        self.stanzas: list[Rule] = []
        found: list[Problem] = []
        try:
            if data:
                self.stanzas = parse_mt_attrs(data, found.append)
        except InputError as refusal:
            found += refusal.problems
        self.problems = located(found, MT_ATTRS)
        self._rules = rules = [*self.stanzas, *self._given(given or {})]
        self._cascade = Cascade(lambda directory: () if directory else rules, by_byte=False)
        self._resolved = Resolved(self._resolve)
        self._distinct: dict[Conversion, Conversion] = {NO_CONVERSION: NO_CONVERSION}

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

    def in_force(self, directory: str, name: str) -> InForce:
        matches = self._cascade.matches(directory, [name])
        return self._combined(matches[0]) if matches else {}

    def shared(self, conversion: Conversion) -> Conversion:
        """Return the one object that stands for all equal conversions."""
        return self._distinct.setdefault(conversion, conversion)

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

    def _given(self, given: Mapping[str, Mapping[str, str]]) -> Iterator[Rule]:
        for path, attributes in given.items():
            settings: list[Setting] = []
            for key, value in attributes.items():
                if problems := setting_problems((key, value, None)):
                    self.problems += located(problems, path)
                else:
                    settings.append((key, value, None))
            yield Rule(composed(path), True, (*settings,), None, None)
