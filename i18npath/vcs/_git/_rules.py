"""One version of `.mt-attrs`, asked about paths as git spells them."""

import functools
from collections.abc import Callable

from i18npath.attributes import MT_ATTRS, Attributes, MtRules
from i18npath.charsets import Charset, Environment, lookup_charset
from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.paths import composed
from i18npath.problems import InputError, Problem, Severity

RULES_PATH = MT_ATTRS.encode()


class Rules:
    """`read` gives a `.gitattributes` by its internal path, or None."""

    def __init__(
        self,
        data: bytes,
        environment: Environment,
        read: Callable[[str], bytes | None] = lambda _path: None,
    ) -> None:
        self.data, self.environment = data, environment
        self._mt = MtRules(data, environment)
        self._git = Attributes(lambda path: None if path == MT_ATTRS else read(path), environment)
        self.stanzas = self._mt.stanzas

    def same_as(self, other: "Rules") -> bool:
        return (self.data, self.environment) == (other.data, other.environment)

    @property
    def problems(self) -> list[Problem]:
        return self._mt.problems

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity is Severity.ERROR]

    @functools.cached_property
    def charsets(self) -> frozenset[Charset]:
        """All that a file may be written in under these rules."""
        settings = (setting for stanza in self.stanzas for setting in stanza.settings)
        named = {str(value) for key, value, _line in settings if key == "charset"}
        return frozenset({self.environment.charset, *map(lookup_charset, named)})

    def name(self, path: bytes) -> str:
        """Return the internal path. A bad name is `check`'s to refuse; `*.txt` still matches."""
        try:
            return composed(self.environment.name_charset.decode(path))
        except InputError:
            return path.decode("utf-8", "surrogateescape")

    def named(self, path: bytes) -> Conversion | None:
        """Return None where `.mt-attrs` leaves the file to git."""
        return None if path == RULES_PATH else self._mt.conversion(self.name(path))

    def conversion(self, path: bytes) -> Conversion:
        """Stand in for git where need be: work trees with other rules share the filter's lines."""
        if path == RULES_PATH:
            return NO_CONVERSION
        return self.named(path) or self._git.conversion(self.name(path))
