"""A list of paths regrouped by directory, so that each name is looked at once."""

from collections.abc import Iterable
from functools import reduce

from i18npath.charsets import UTF_8, Charset, codec_of
from i18npath.paths import MAX_DEPTH, absolute_path, limit_problem, same_internal_name
from i18npath.problems import InputError, Problem


class Directory:
    __slots__ = ("directories", "files", "name", "parent")

    def __init__(self, name: str = "", parent: "Directory | None" = None) -> None:
        self.name = name
        self.parent = parent
        self.files: list[str] = []
        self.directories: dict[str, Directory] = {}

    def child(self, name: str) -> "Directory":
        if name not in self.directories:
            self.directories[name] = Directory(name, self)
        return self.directories[name]

    def path(self, name: str) -> str:
        """Spell out an entry's path. Keeping one for every level would cost quadratic space."""
        names, directory = [name], self
        while directory.parent is not None:
            names.append(directory.name)
            directory = directory.parent
        return "/".join(reversed(names))


def build_tree(
    paths: Iterable[str | bytes], charset: Charset, problems: list[Problem]
) -> Directory:
    """Return the root. Bytes that cannot be decoded stay in the names as surrogate escapes."""
    root = Directory()
    known = {"": root}
    legacy = None if charset == UTF_8 else _LegacyNames(charset, root, problems)
    for given in paths:
        if isinstance(given, str):
            path = given
        elif isinstance(given, bytes):
            path = legacy.decode(given) if legacy else given.decode("utf-8", "surrogateescape")
        else:
            raise TypeError("paths takes str or bytes; for a Path, pass its as_posix()")
        head, slash, name = path.rpartition("/")
        directory = known.get(head)
        if directory is None or len(path) > MAX_DEPTH or (slash and not head):
            if problem := _refusal(path):
                problems.append(problem)
                continue
            directory = known[head] = _descend(known, head)
        if name or not slash:
            directory.files.append(name)
    return root


def _descend(known: dict[str, Directory], path: str) -> Directory:
    above, _slash, name = path.rpartition("/")
    if path and above in known:
        return known[above].child(name)
    return reduce(Directory.child, path.split("/"), known[""]) if path else known[""]


def _refusal(path: str) -> Problem | None:
    return absolute_path(path) if path.startswith("/") else limit_problem(path.removesuffix("/"))


class _LegacyNames:
    """Decodes paths, and notices two byte strings with one text, as CP932 has."""

    def __init__(self, charset: Charset, root: Directory, problems: list[Problem]) -> None:
        self._charset = charset
        self._extends_ascii = codec_of(charset).extends_ascii
        self._root = root
        self._problems = problems
        self._spellings: dict[tuple[Directory, str], bytes] = {}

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
