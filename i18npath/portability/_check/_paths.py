"""Everything that would keep a list of paths from being checked out on the targets."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

import attrs

from i18npath.charsets import UTF_8, Charset, Environment, lookup_charset
from i18npath.paths import (
    BOOKKEEPING,
    NameConverter,
    bookkeeping_alias,
    component_problems,
    decode_name,
    reserved_for_bookkeeping,
)
from i18npath.portability._check._collisions import collision, collisions, equal_groups
from i18npath.portability._check._deceptive import Lookalikes, hidden_characters, lookalike_names
from i18npath.portability._check._names import Screen, length_problems, name_problems
from i18npath.portability._check._tree import Directory, build_tree
from i18npath.portability._profiles._folding import loose_key
from i18npath.portability._profiles._profile import Profile, Unit
from i18npath.portability._profiles._targets import Targets, resolve_targets
from i18npath.problems import InputError, Problem, in_order

# Lengths in the order of `Unit`: bytes first.
_Lengths = tuple[int, int, int]


def check_paths(
    paths: Iterable[str | bytes],
    targets: Targets = "portable",
    *,
    name_charset: str | Charset = UTF_8,
    root_length: int = 0,
    lookalikes: bool = True,
    bare_directories: bool = False,
) -> tuple[Problem, ...]:
    """Return every problem that these paths would have on the targets, sorted by path.

    Paths are relative and use `/`; a trailing `/` marks a directory, and repeats count once.
    Bytes are read in `name_charset`. `root_length` is the length of the directory that the tree
    would be checked out in. `a` beside `a/b` is a file that collides with a directory, unless
    `bare_directories` says that the list names directories without a slash, as `find` does.
    Look-alikes are found only if `can_find_lookalikes()`.
    """
    if isinstance(paths, str | bytes):
        raise TypeError("paths must be a collection of paths, not one path")
    if root_length < 0:
        raise ValueError("root_length must not be negative")
    charset = lookup_charset(name_charset)
    checker = _Checker(resolve_targets(targets), charset, root_length, lookalikes, bare_directories)
    problems: list[Problem] = []
    pending = [(build_tree(paths, charset, problems), (0, 0, 0))]
    while pending:
        directory, above = pending.pop()
        problems += checker.problems(directory, above)
        for name, child in directory.directories.items():
            pending.append((child, _below(above, name)))
    return in_order(problems)


def _below(above: _Lengths, name: str) -> _Lengths:
    utf8, utf16 = Unit.UTF8.measure(name), Unit.UTF16.measure(name)
    return above[0] + utf8 + 1, above[1] + utf16 + 1, above[2] + len(name) + 1


class _Checker:
    def __init__(
        self,
        profiles: Sequence[Profile],
        charset: Charset,
        root_length: int,
        lookalikes: bool,
        bare_directories: bool,
    ) -> None:
        self._profiles = profiles
        self._converter = NameConverter(Environment(name_charset=charset))
        self._root_length = root_length
        self._screen = Screen(profiles, root_length)
        self._lookalikes = Lookalikes() if lookalikes else None
        self._bare_directories = bare_directories

    def problems(self, directory: Directory, above: _Lengths) -> Iterator[Problem]:
        names = [*directory.files, *directory.directories]
        if not names:
            return
        keys = list(map(loose_key, names))
        reported: dict[str, list[frozenset[str]]] = {}
        if len(set(keys)) < len(keys):
            names = list(dict.fromkeys(names))
            keys = list(map(loose_key, names))
            yield from self._collisions(directory, names, reported)

        foreign = list(itertools.filterfalse(str.isascii, names))
        longest = max(map(len, names))
        are_plain = True
        if foreign:
            longest = max(longest, *[len(name.encode("utf-8", "replace")) for name in foreign])
            are_plain = self._screen.is_plain("".join(foreign))
        if not (are_plain and self._screen.clears(names, keys, longest)):
            for name, key in zip(names, keys, strict=True):
                yield from self._name_problems(directory, name, key)
        if above[0] + longest > self._screen.path_room:
            lengths = dict(zip(Unit, above, strict=True))
            for name in names:
                yield from length_problems(
                    name, directory.path, lengths, self._root_length, self._profiles
                )
        if foreign and self._lookalikes:
            for group in self._lookalikes.groups(names, foreign, are_plain=are_plain):
                if not any(known.issuperset(group) for known in reported.get(group[0], ())):
                    group.sort()
                    yield lookalike_names(group, list(map(directory.path, group)))

    def _collisions(
        self, directory: Directory, names: list[str], reported: dict[str, list[frozenset[str]]]
    ) -> Iterator[Problem]:
        if not self._bare_directories:
            for name in directory.directories.keys() & directory.files:
                yield collision(directory, [name], self._profiles)
        for candidates in equal_groups(names, loose_key):
            for group, problem in collisions(directory, candidates, self._profiles):
                members = frozenset(group)
                for name in group:
                    reported.setdefault(name, []).append(members)
                yield problem

    def _name_problems(self, directory: Directory, name: str, key: str) -> Iterator[Problem]:
        is_plain = name.isascii() or self._screen.is_plain(name)
        if is_plain and self._screen.clears([name], [key], Unit.UTF8.measure(name)):
            return
        # Most suspects are innocent, and a deep path is costly to spell out, so it comes last.
        for problem in self._suspect_problems(directory, name):
            yield attrs.evolve(problem, paths=(directory.path(name),))

    def _suspect_problems(self, directory: Directory, name: str) -> Iterator[Problem]:
        yield from self._restrictions(name)
        if name in ("", ".", ".."):
            return
        if name not in BOOKKEEPING and (alias := bookkeeping_alias(name)):
            yield reserved_for_bookkeeping(alias, is_local=True)
        is_directory, is_top = name in directory.directories, directory.parent is None
        yield from name_problems(
            name, name, self._profiles, is_directory=is_directory, is_top=is_top
        )
        yield from hidden_characters(name, name)

    def _restrictions(self, name: str) -> Iterator[Problem]:
        if re.search("[\udc00-\udcff]", name) and (cause := self._why_undecodable(name)):
            yield cause
            # These two may be the second halves of characters in the name's real charset.
            name = re.sub(r"[\udc00-\udcff\\|]", "_", name)
        yield from component_problems(name, name)

    def _why_undecodable(self, name: str) -> Problem | None:
        # The error handler would refuse the escapes of ASCII bytes.
        raw = b"".join(
            bytes([ord(char) & 0xFF])
            if "\udc00" <= char <= "\udcff"
            else char.encode(errors="replace")
            for char in name
        )
        try:
            decode_name(self._converter, raw)
        except InputError as cause:
            return cause.problems[0]
        return None
