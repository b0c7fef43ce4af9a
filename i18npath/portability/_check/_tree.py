"""A list of paths regrouped by directory, so that each name is looked at once."""

import collections
import itertools
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any, AnyStr

from i18npath.charsets import UTF_8, Charset, codec_of
from i18npath.paths import MAX_DEPTH, absolute_path, limit_problem, same_internal_name
from i18npath.portability._profiles._folding import loose_key
from i18npath.portability._profiles._profile import Unit
from i18npath.problems import InputError, Problem

# Lengths in the order of `Unit`: bytes first.
_Lengths = tuple[int, int, int]
_GROUPED_AT_ONCE, _FULL_GROUP, _MOST_HELD = 1000, 8, 100_000


class Branch:
    """The files' names are packed into one buffer, which takes a fifth of the memory of a list."""

    __slots__ = ("_files", "directories", "name", "parent")

    def __init__(self, name: str = "", parent: "Branch | None" = None) -> None:
        self.name = name
        self.parent = parent
        self._files = bytearray()
        self.directories: dict[str, Branch] = {}

    def add_files(self, names: str) -> None:
        """`names` are joined with slashes."""
        self._files += f"/{names}".encode("utf-8", "surrogatepass")

    def files(self) -> list[str]:
        return self._files.decode("utf-8", "surrogatepass").split("/")[1:]

    def child(self, name: str) -> "Branch":
        if name not in self.directories:
            self.directories[name] = Branch(name, self)
        return self.directories[name]

    def path(self, name: str) -> str:
        """Spell out an entry's path. Keeping one for every level would cost quadratic space."""
        names, directory = [name], self
        while directory.parent is not None:
            names.append(directory.name)
            directory = directory.parent
        return "/".join(reversed(names))


class NameTree:
    """Bytes that cannot be decoded stay in the names as surrogate escapes.

    `problems` are those of the paths that have no place in the tree, or share one.
    """

    def __init__(self, charset: Charset) -> None:
        self.root = Branch()
        self.problems: list[Problem] = []
        self._known = {"": self.root}
        self._legacy = (
            None if charset == UTF_8 else _LegacyDecoder(charset, self.root, self.problems)
        )

    def add(self, paths: Iterable[Any]) -> None:
        for kind, alike in itertools.groupby(paths, type):
            if issubclass(kind, str):
                self._add_all(alike, "/")
            elif not issubclass(kind, bytes):
                raise TypeError("paths takes str or bytes; for a Path, pass its as_posix()")
            elif self._legacy:
                self._add_all(map(self._legacy.decode, alike), "/")
            else:
                self._add_all(alike, b"/")

    def _add_all(self, paths: Iterator[AnyStr], slash: AnyStr) -> None:
        """The paths are grouped first, so that all else is done once for many names."""
        for start, names in _by_directory(paths, slash):
            prefix, joined = _text(start), _text(slash.join(names))
            if all(names) and len(prefix) + len(joined) <= MAX_DEPTH and prefix[:1] != "/":
                self._directory(prefix[:-1]).add_files(joined)
            else:
                self._add_each(prefix, joined.split("/"))

    def _add_each(self, prefix: str, names: list[str]) -> None:
        for name in names:
            if problem := _refusal(prefix + name):
                self.problems.append(problem)
                continue
            directory = self._directory(prefix[:-1])
            if name or not prefix:
                directory.add_files(name)

    def _directory(self, path: str) -> Branch:
        if path not in self._known:
            above, _slash, name = path.rpartition("/")
            start, names = (above, [name]) if above in self._known else ("", path.split("/"))
            self._known[path] = reduce(Branch.child, names, self._known[start])
        return self._known[path]


def _by_directory(paths: Iterator[AnyStr], slash: AnyStr) -> Iterator[tuple[AnyStr, list[AnyStr]]]:
    """Yield a directory, with its last slash, and some of its names. It may come again.

    A sorted list fills the groups at once. One in no order is held for longer, up to a limit.
    """
    groups: dict[AnyStr, list[AnyStr]] = collections.defaultdict(list)
    held = 0
    while part := list(itertools.islice(paths, _GROUPED_AT_ONCE)):
        previous = None
        for path in part:
            head, separator, name = path.rpartition(slash)
            if head != previous or not head:
                previous, names = head, groups[head + separator]
            names.append(name)
        held += len(part)
        if held >= min(_FULL_GROUP * len(groups), _MOST_HELD):
            yield from groups.items()
            groups.clear()
            held = 0
    yield from groups.items()


def _below(above: _Lengths, name: str) -> _Lengths:
    utf8 = utf16 = len(name)
    if not name.isascii():
        utf8, utf16 = Unit.UTF8.measure(name), Unit.UTF16.measure(name)
    return above[0] + utf8 + 1, above[1] + utf16 + 1, above[2] + len(name) + 1


class Visit:
    """One directory. `foreign` are its names that are not ASCII, and `keys` all names' loose keys.

    `above` is the length of its path, with the last slash.
    """

    __slots__ = ("above", "directory", "foreign", "has_twins", "keys", "names")

    def __init__(self, directory: Branch, above: _Lengths) -> None:
        self.directory, self.above = directory, above
        names = self.names = directory.files()
        names += directory.directories
        foreign = self.foreign = list(itertools.filterfalse(str.isascii, names))
        plain = list(filter(str.isascii, names)) if foreign else names
        # Most names are ASCII and end in neither a dot nor a space, so their key is quick to make.
        joined = "/".join(plain) + "/"
        if "./" in joined or " /" in joined:
            plain, foreign = [], names
        elif joined.lower() != joined:
            plain = list(map(str.lower, plain))
        self.keys = [*plain, *map(loose_key, foreign)]
        self.has_twins = len(set(self.keys)) < len(names)


def walk(root: Branch) -> Iterator[Visit]:
    pending = [(root, (0, 0, 0))]
    while pending:
        directory, above = pending.pop()
        if (visit := Visit(directory, above)).names:
            yield visit
        for name, child in directory.directories.items():
            pending.append((child, _below(above, name)))


def _text(path: str | bytes) -> str:
    return path if isinstance(path, str) else path.decode("utf-8", "surrogateescape")


def _refusal(path: str) -> Problem | None:
    return absolute_path(path) if path.startswith("/") else limit_problem(path.removesuffix("/"))


class _LegacyDecoder:
    """Decodes paths, and notices two byte strings with one text, as CP932 has."""

    def __init__(self, charset: Charset, root: Branch, problems: list[Problem]) -> None:
        self._charset = charset
        self._extends_ascii = codec_of(charset).extends_ascii
        self._root = root
        self._problems = problems
        self._spellings: dict[tuple[Branch, str], bytes] = {}

    def decode(self, raw: bytes) -> str:
        if self._extends_ascii and raw.isascii():
            return raw.decode()
        raws = raw.split(b"/")
        try:
            path = self._charset.decode(raw)
        except InputError:
            path = "/".join(map(self._decode_name, raws))
        names = path.split("/")
        if len(names) == len(raws) and _refusal(path) is None:
            self._note_spellings(names, raws)
        return path

    def _decode_name(self, raw: bytes) -> str:
        try:
            return self._charset.decode(raw)
        except InputError:
            if raw.isascii():
                # A stateful charset can refuse ASCII bytes, which must not then pass for text.
                return "".join(chr(0xDC00 + byte) for byte in raw)
            return raw.decode("ascii", "surrogateescape")

    def _note_spellings(self, names: list[str], raws: list[bytes]) -> None:
        directory = self._root
        for depth, (name, raw) in enumerate(zip(names, raws, strict=True)):
            if depth:
                directory = directory.child(names[depth - 1])
            first = self._spellings.setdefault((directory, name), raw)
            if first != raw:
                spellings = sorted(each.hex(" ").upper() for each in (first, raw))
                self._problems.append(same_internal_name(spellings, directory.path(name)))
