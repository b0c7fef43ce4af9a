"""One version of a tree's attribute files, asked about paths as a host spells them."""

import functools
from collections.abc import Mapping

from i18npath.attributes import GITATTRIBUTES, MT_ATTRS, Attributes, MtRules
from i18npath.charsets import Charset, Environment, codec_of, lookup_charset
from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.paths import composed
from i18npath.problems import InputError, Problem, Severity

RULES_PATH = MT_ATTRS.encode()


def is_attribute_file(path: bytes) -> bool:
    return path == RULES_PATH or path.rpartition(b"/")[2] == GITATTRIBUTES.encode()


class TreeRules:
    """`files` maps the paths of the attribute files to their bytes, or with `internal` to blobs.

    `git_host` says that the host applies the line ends and filters of `.gitattributes` itself.
    """

    def __init__(
        self,
        files: Mapping[bytes, bytes],
        environment: Environment,
        *,
        git_host: bool = False,
        internal: bool = False,
    ) -> None:
        self.files = {path: data for path, data in files.items() if data}
        self.environment, self._git_host = environment, git_host
        self._mt = MtRules(self.files.get(RULES_PATH), environment)
        self._git = Attributes(self._gitattributes, environment, internal=internal)
        self.stanzas = self._mt.stanzas
        self._last: tuple[bytes, Conversion | None] = RULES_PATH, None

    def are(self, files: Mapping[bytes, bytes], environment: Environment) -> bool:
        """Say whether these are the same files, read in the same way."""
        ours, theirs = (
            (each.charset, each.name_charset, each.lineend)
            for each in (self.environment, environment)
        )
        return ours == theirs and self.files == files

    def same_as(self, other: "TreeRules") -> bool:
        return self.are(other.files, other.environment)

    @property
    def problems(self) -> list[Problem]:
        """Those of a `.gitattributes` appear once a path below it has been asked about."""
        found = (
            p for p in self._git.problems if p.severity is Severity.ERROR or not self._git_host
        )
        return [*self._mt.problems, *found]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity is Severity.ERROR]

    @functools.cached_property
    def charsets(self) -> frozenset[Charset]:
        """All that `.mt-attrs` may give a file."""
        settings = (setting for stanza in self.stanzas for setting in stanza.settings)
        named = {str(value) for key, value, _line in settings if key == "charset"}
        return frozenset({self.environment.charset, *map(lookup_charset, named)})

    def name(self, path: bytes) -> str:
        """Return the internal path. A bad name is `check`'s to refuse; `*.txt` still matches."""
        if path.isascii() and codec_of(self.environment.name_charset).extends_ascii:
            return path.decode()
        try:
            return composed(self.environment.name_charset.decode(path))
        except InputError:
            return path.decode("utf-8", "surrogateescape")

    def named(self, path: bytes) -> Conversion | None:
        """Return None where `.mt-attrs` leaves the file to `.gitattributes`."""
        if path != self._last[0]:  # One file is asked about several times in a row.
            self._last = path, None if path == RULES_PATH else self._mt.conversion(self.name(path))
        return self._last[1]

    def conversion(self, path: bytes) -> Conversion:
        if path == RULES_PATH:
            return NO_CONVERSION
        return self.named(path) or self._unnamed(self.name(path))

    def governs(self, path: bytes) -> bool:
        """Say whether it falls to us, and not to the host, to convert the file."""
        return self.conversion(path) != NO_CONVERSION

    def _unnamed(self, name: str) -> Conversion:
        found = self._git.conversion(name)
        return NO_CONVERSION if self._git_host and found.charset is None else found

    def _gitattributes(self, name: str) -> bytes | None:
        return self._by_name.get(name)

    @functools.cached_property
    def _by_name(self) -> dict[str, bytes]:
        return {self.name(path): data for path, data in self.files.items() if path != RULES_PATH}
