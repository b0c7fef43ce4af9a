"""Everything that would keep a list of paths from being checked out on the targets."""

import functools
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
from i18npath.portability._check._collisions import collision, collisions
from i18npath.portability._check._deceptive import Skeletons, hidden_characters, lookalike_names
from i18npath.portability._check._names import Screen, length_problems, name_problems
from i18npath.portability._check._tree import Branch, NameTree, Visit, walk
from i18npath.portability._check._windows import WindowsDoubts
from i18npath.portability._profiles._profile import Profile, Unit
from i18npath.portability._profiles._targets import Targets, resolve_targets
from i18npath.problems import InputError, Problem, _, in_order, visible, warning

_SCREENED_AT_ONCE = 32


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
    checker.tree.add(paths)
    return checker.problems(lookalikes=lookalikes, bare_directories=bare_directories)


class Advice(NamedTuple):
    """What only statistics can say: a garbled name's repair, and the charset of the names."""

    meant_name: Callable[[str], str | None]
    undecodable_hint: Callable[[list[bytes]], str | None]


class Checker:
    """Add the paths to `tree`, and then ask for `problems`.

    With `advice` it also warns of doubtful names, which commits and checkouts let pass.
    """

    def __init__(
        self,
        profiles: Sequence[Profile],
        charset: Charset,
        root_length: int,
        advice: Advice | None = None,
    ) -> None:
        self.tree = NameTree(charset)
        self._profiles = profiles
        self._charset = charset
        self._root_length = root_length
        self._screen = Screen(profiles, root_length)
        self._advice = advice
        self._windows = WindowsDoubts(profiles if advice else (), root_length)
        self._path_room = min(self._screen.path_room, self._windows.directory_room)

    def problems(self, *, lookalikes: bool, bare_directories: bool) -> tuple[Problem, ...]:
        problems, pending = list(self.tree.problems), walk(self.tree.root)
        shapes = Skeletons() if lookalikes else None
        while visits := list(itertools.islice(pending, _SCREENED_AT_ONCE)):
            longest, are_clear = self._screened(visits)
            for visit in visits:
                is_clear = are_clear or self._screened([visit])[1]
                if visit.has_twins or visit.foreign:
                    problems += self._among_siblings(visit, shapes, bare_directories, is_clear)
                problems += () if is_clear else self._of_names(visit)
                if visit.above[0] + longest > self._path_room:
                    problems += self._of_lengths(visit)
            problems += self._garbled(visits)
        return in_order(problems)

    def _screened(self, visits: list[Visit]) -> tuple[int, bool]:
        """Return the bytes in the longest name, and whether all names are certainly sound."""
        names, foreign, keys = list[str](), list[str](), list[str]()
        for visit in visits:
            names += visit.names
            foreign += visit.foreign
            keys += visit.keys
        text, loose = "/".join(foreign), "/".join(keys)
        longest = max(map(len, [*names, *text.encode("utf-8", "replace").split(b"/")]))
        is_sound = self._screen.clears("/".join(names), loose, longest)
        is_doubtful = self._windows.may_doubt(loose) or not self._screen.is_plain(text)
        return longest, is_sound and not is_doubtful

    def _among_siblings(
        self, visit: Visit, shapes: Skeletons | None, bare_directories: bool, is_clear: bool
    ) -> Iterator[Problem]:
        directory, names, foreign = visit.directory, visit.names, visit.foreign
        reported: dict[str, list[frozenset[str]]] = {}
        if visit.has_twins:
            names, foreign = list(dict.fromkeys(names)), list(dict.fromkeys(foreign))
            for members, problem in collisions(directory, names, self._profiles):
                yield problem
                for name in members:
                    reported.setdefault(name, []).append(members)
            if not bare_directories:
                for name in directory.directories.keys() & directory.files():
                    yield collision(directory, [name], self._profiles)
        if foreign and shapes:
            for group in shapes.groups(names, foreign, are_plain=is_clear):
                if not any(known.issuperset(group) for known in reported.get(group[0], ())):
                    group.sort()
                    yield lookalike_names(group, list(map(directory.path, group)))

    def _of_names(self, visit: Visit) -> Iterator[Problem]:
        directory, names = visit.directory, list(dict.fromkeys(visit.names))
        for name in itertools.filterfalse(self._screen.clears_one, names):
            # Most suspects are innocent, and a deep path is costly to spell out, so it comes last.
            for problem in self._suspect_problems(directory, name):
                yield attrs.evolve(problem, paths=(directory.path(name),))
        yield from self._windows.of_names(names, directory.path)

    def _of_lengths(self, visit: Visit) -> Iterator[Problem]:
        path, above = visit.directory.path, dict(zip(Unit, visit.above, strict=True))
        for name in visit.names:
            if above[Unit.UTF8] + Unit.UTF8.measure(name) > self._screen.path_room:
                yield from length_problems(name, path, above, self._root_length, self._profiles)
        for name in visit.directory.directories:
            yield from self._windows.of_directory(name, path, above[Unit.UTF16])

    def _garbled(self, visits: list[Visit]) -> Iterator[Problem]:
        for visit in visits:
            for name in visit.foreign:
                if self._advice and (meant := self._advice.meant_name(name)):
                    message = _("this looks like '{meant}', read in the wrong charset")
                    message = message.format(meant=visible(meant))
                    hint = _("rename it; `i18npath fix --mojibake` does so")
                    yield warning("garbled-name", message, hint, visit.directory.path(name))

    def _suspect_problems(self, directory: Branch, name: str) -> Iterator[Problem]:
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
        try:
            decode_name(NameConverter(Environment(name_charset=self._charset)), _raw(name))
        except InputError as cause:
            return attrs.evolve(cause.problems[0], hint=self._hint or cause.problems[0].hint)
        return None

    @functools.cached_property
    def _hint(self) -> str | None:
        """All the names that cannot be decoded show their charset better than each does alone."""
        if self._advice is None:
            return None
        names = {name for visit in walk(self.tree.root) for name in visit.foreign}
        raws = (_raw(name) for name in names if re.search("[\udc80-\udcff]", name))
        return self._advice.undecodable_hint(sorted(raws))


def _raw(name: str) -> bytes:
    # The error handler would refuse the escapes of ASCII bytes.
    return b"".join(
        bytes([ord(char) & 0xFF]) if "\udc00" <= char <= "\udcff" else char.encode(errors="replace")
        for char in name
    )
