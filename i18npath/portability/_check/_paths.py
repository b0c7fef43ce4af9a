"""Everything that would keep a list of paths from being checked out on the targets."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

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
from i18npath.portability._check._windows import WindowsDoubts
from i18npath.portability._profiles._folding import loose_key, loose_keys
from i18npath.portability._profiles._profile import Profile, Unit
from i18npath.portability._profiles._targets import Targets, resolve_targets
from i18npath.problems import InputError, Problem, _, in_order, visible, warning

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
    checker = Checker(resolve_targets(targets), lookup_charset(name_charset), root_length)
    return checker.check(paths, lookalikes=lookalikes, bare_directories=bare_directories)


def _below(above: _Lengths, name: str) -> _Lengths:
    utf8 = utf16 = len(name)
    if not name.isascii():
        utf8, utf16 = Unit.UTF8.measure(name), Unit.UTF16.measure(name)
    return above[0] + utf8 + 1, above[1] + utf16 + 1, above[2] + len(name) + 1


class Advice(NamedTuple):
    """What only statistics can say: a garbled name's repair, and the charset of the names."""

    meant_name: Callable[[str], str | None]
    undecodable_hint: Callable[[], str | None]


class Checker:
    """With `advice` it also warns of doubtful names, which commits and checkouts let pass."""

    def __init__(
        self,
        profiles: Sequence[Profile],
        charset: Charset,
        root_length: int,
        advice: Advice | None = None,
    ) -> None:
        self._profiles = profiles
        self._charset = charset
        self._root_length = root_length
        self._screen = Screen(profiles, root_length)
        self._advice = advice
        self._windows = WindowsDoubts(profiles if advice else (), root_length)

    def check(
        self, paths: Iterable[str | bytes], *, lookalikes: bool, bare_directories: bool
    ) -> tuple[Problem, ...]:
        problems: list[Problem] = []
        pending = [(build_tree(paths, self._charset, problems), (0, 0, 0))]
        shapes = Lookalikes() if lookalikes else None
        while pending:
            directory, above = pending.pop()
            problems += self._problems(directory, above, shapes)
            for name in () if bare_directories else directory.directories.keys() & directory.files:
                problems.append(collision(directory, [name], self._profiles))
            for name, child in directory.directories.items():
                problems += self._windows.of_directory(name, directory.path, above[1])
                pending.append((child, _below(above, name)))
        return in_order(problems)

    def _problems(
        self, directory: Directory, above: _Lengths, shapes: Lookalikes | None
    ) -> Iterator[Problem]:
        names = [*directory.files, *directory.directories]
        if not names:
            return
        keys = loose_keys(names)
        reported: dict[str, list[frozenset[str]]] = {}
        if len(set(keys)) < len(keys):
            names = list(dict.fromkeys(names))
            keys = loose_keys(names)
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
        yield from self._windows.of_names(names, directory.path)
        if foreign:
            yield from self._garbled(directory, foreign)
        if foreign and shapes:
            for group in shapes.groups(names, foreign, are_plain=are_plain):
                if not any(known.issuperset(group) for known in reported.get(group[0], ())):
                    group.sort()
                    yield lookalike_names(group, list(map(directory.path, group)))

    def _garbled(self, directory: Directory, names: list[str]) -> Iterator[Problem]:
        for name in names:
            if self._advice and (meant := self._advice.meant_name(name)):
                message = _("this looks like '{meant}', read in the wrong charset")
                message = message.format(meant=visible(meant))
                hint = _("rename it; `i18npath fix --mojibake` does so")
                yield warning("garbled-name", message, hint, directory.path(name))

    def _collisions(
        self, directory: Directory, names: list[str], reported: dict[str, list[frozenset[str]]]
    ) -> Iterator[Problem]:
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
            decode_name(NameConverter(Environment(name_charset=self._charset)), raw)
        except InputError as cause:
            hint = self._advice and self._advice.undecodable_hint()
            return attrs.evolve(cause.problems[0], hint=hint or cause.problems[0].hint)
        return None
