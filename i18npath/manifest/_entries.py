"""The rules that every manifest's entries obey, whichever format or caller they come from."""

import re
from collections.abc import Callable, Mapping

import attrs

from i18npath._ids import SHA1, Hash, hash_of
from i18npath.paths import parent, path_problems
from i18npath.problems import InputError, Problem, _, error, visible

EXECUTE = "mtn:execute"
LINK = "i18npath:link"

_MOST_PROBLEMS = 100


class Entries:
    """Collects entries, and the problems with them.

    A scan may put files into `runs` instead, and then `files` has newer ids: see `FileLines`.
    """

    def __init__(self, order: Callable[[str], str] | None = None) -> None:
        self.files: dict[str, str] = {}
        self.runs: list[bytes] = []
        self.directories = {""}
        self.attributes: dict[str, dict[str, str]] = {}
        self.has_metadata = True
        self.hash: Hash | None = None
        self.order = order
        self._last = ""
        self._listed: set[str] = set()
        self._problems: list[Problem] = []

    def add(self, path: str, content: str | None, line: int | None = None) -> None:
        """Add a file, or a directory if `content` is `None`."""
        if problems := path_problems(path) if path or content is not None else []:
            for problem in problems:
                message = f"'{visible(path)}': {problem.message}"
                self._note(attrs.evolve(problem, message=message, paths=(), line=line))
            return
        place = self.order(path) if self.order else ""
        if content is not None and not self._is_id(content := content.lower()):
            self.refuse_id(line, path)
        elif path in self.files or path in (self._listed if content is None else self.directories):
            self.refuse(_("'{path}' is listed twice"), line, path)
        elif self.order and place < self._last:
            self.refuse(_("'{path}' is out of order"), line, path)
        self._last = place
        if content is None:
            self._listed.add(path)
        else:
            self.files[path] = content
        directory = path if content is None else parent(path)
        while directory not in self.directories:
            if directory != path and directory in self.files:
                self.refuse(_("'{path}' lies beneath a file or a link"), line, path)
            self.directories.add(directory)
            directory = parent(directory)

    def set(self, path: str, attributes: Mapping[str, str], line: int | None = None) -> None:
        if not attributes:
            return
        if path not in self.files and path not in self.directories:
            self.refuse(_("'{path}' has attributes but is not listed"), line, path)
        elif not all(map(_is_storable, [*attributes, *attributes.values()])):
            self.refuse(_("an attribute of '{path}' is not text, or holds CR or NUL"), line, path)
        else:
            self.attributes.setdefault(path, {}).update(attributes)

    def refuse(self, message: str, line: int | None, path: str = "") -> None:
        self._note(malformed(message.format(path=visible(path)), line))

    def refuse_id(self, line: int | None, path: str) -> None:
        message = _("'{path}' has no content id of {count} hex digits")
        message = message.format(path=visible(path), count=(self.hash or SHA1).length)
        self._note(malformed(message, line))

    def finish(self) -> "Entries":
        if self._problems:
            raise InputError(*self._problems)
        return self

    def _is_id(self, text: str) -> bool:
        """The first id decides the hash of all."""
        self.hash = self.hash or hash_of(text)
        return self.hash.is_id(text)

    def _note(self, problem: Problem) -> None:
        self._problems.append(problem)
        # A file of another kind would otherwise draw a problem for each of its lines.
        if len(self._problems) >= _MOST_PROBLEMS:
            self.finish()


def malformed(message: str, line: int | None) -> Problem:
    hint = _("correct the entry, or write the manifest again with `i18npath manifest`")
    return error("malformed-manifest", message, hint, line=line)


def depth_first(path: str) -> str:
    """Give the sort key that compares component by component: a, a/b, a-d."""
    return path.replace("/", "\0")


def _is_storable(text: object) -> bool:
    # A reader takes CR for a line end, so it would not come back.
    return isinstance(text, str) and not re.search("[\0\r\ud800-\udfff]", text)
