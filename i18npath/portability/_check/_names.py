"""What each profile refuses in a name or a path, and the quick look that clears nearly all."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from i18npath.paths import BOOKKEEPING, all_allowed
from i18npath.portability._profiles._folding import ASCII_LOWER, loose_key
from i18npath.portability._profiles._profile import FormBehaviour, Limit, Profile, Unit, unicode_age
from i18npath.portability._unicode import NEWEST, is_assigned, is_hidden
from i18npath.problems import Problem, _, describe, error, warning

_MOST_SHOWN = 8
_UNLIMITED = 1 << 62
# How many times as long a normal form can be (UAX #15): 3 for NFD, 18 for NFKD.
_GROWTH, _COMPATIBLE_GROWTH = 3, 18

_Excesses = dict[str, tuple[int, Limit]]


def name_problems(
    name: str, path: str, profiles: Sequence[Profile], *, is_directory: bool, is_top: bool
) -> Iterator[Problem]:
    """Yield all but the internal form's restrictions, which do not depend on the profile."""
    hint = _("rename it; `i18npath fix` proposes a name")

    def where(rule: Callable[[Profile], Iterable[str]]) -> tuple[tuple[str, ...], dict[str, str]]:
        found = {profile.name: list(rule(profile)) for profile in profiles}
        targets = tuple(target for target, chars in found.items() if chars)
        chars = dict.fromkeys(char for chars in found.values() for char in chars)
        return targets, {"targets": ", ".join(targets), "characters": described(chars)}

    targets, fields = where(lambda profile: [char for char in profile.forbidden if char in name])
    if targets:
        message = _("a name may not contain {characters} on {targets}").format(**fields)
        yield error("forbidden-character", message, hint, path, targets=targets)
    targets, fields = where(lambda profile: unassigned(name, profile))
    if targets:
        message = _("{characters} is unassigned in the Unicode version of {targets}")
        yield error("unassigned-character", message.format(**fields), hint, path, targets=targets)
    targets, fields = where(lambda profile: bad_first(name, profile, is_top=is_top))
    if targets:
        message = _("a name may not start with {characters} on {targets}").format(**fields)
        yield error("leading-character", message, hint, path, targets=targets)
    targets, fields = where(lambda profile: bad_last(name, profile, is_directory=is_directory))
    if targets:
        message = _("a name may not end with {characters} on {targets}").format(**fields)
        yield error("trailing-character", message, hint, path, targets=targets)
    if targets := tuple(profile.name for profile in profiles if is_reserved(name, profile)):
        message = _("'{word}' is a reserved name on {targets}, with any extension")
        message = message.format(word=_stem(name), targets=", ".join(targets))
        yield error("reserved-name", message, hint, path, targets=targets)
    if over := long_name(name, profiles, is_directory=is_directory):
        message = _("the name is too long: {details}").format(details=_details(over))
        yield error("name-too-long", message, hint, path, targets=tuple(over))


def unassigned(name: str, profile: Profile) -> list[str]:
    if not profile.refuses_unassigned or name.isascii():
        return []
    version = unicode_age(profile)
    return [char for char in dict.fromkeys(name) if not is_assigned(char, version)]


def is_refused(char: str, profiles: Sequence[Profile]) -> bool:
    """Tell whether a character is refused wherever in a name it stands."""
    if char != "." and not all_allowed([char]):
        return True
    return any(char in profile.forbidden or unassigned(char, profile) for profile in profiles)


def bad_first(name: str, profile: Profile, *, is_top: bool) -> str:
    applies = is_top or not profile.ends_of_path
    return name[:1] if applies and name[:1] in profile.forbidden_first else ""


def bad_last(name: str, profile: Profile, *, is_directory: bool) -> str:
    # A directory's path ends with its slash.
    applies = not (is_directory and profile.ends_of_path)
    return name[-1:] if applies and name[-1:] in profile.forbidden_last else ""


def is_reserved(name: str, profile: Profile) -> bool:
    stem = _stem(name).translate(ASCII_LOWER)
    return any(
        len(word) == len(stem) and word.translate(ASCII_LOWER) == stem for word in profile.reserved
    )


def _stem(name: str) -> str:
    return name.partition(".")[0].rstrip(" ")


def long_name(name: str, profiles: Sequence[Profile], *, is_directory: bool) -> _Excesses:
    over = {}
    for profile in profiles:
        limit = (is_directory and profile.max_directory_name) or profile.max_name
        if limit and (length := limit.unit.measure(profile.stored(name))) > limit.size:
            over[profile.name] = (length, limit)
    return over


def length_problems(
    name: str,
    path: Callable[[str], str],
    above: Mapping[Unit, int],
    root_length: int,
    profiles: Sequence[Profile],
) -> Iterator[Problem]:
    """Report a path at the name that takes it over a limit, and not again further down.

    `above` is the length of what precedes the name, its last slash included.
    """

    def crossing(limits: Iterable[tuple[str, Limit | None]], root: int) -> _Excesses:
        over = {}
        for target, limit in limits:
            if limit is not None:
                before = root + above[limit.unit]
                length = before + limit.unit.measure(name)
                if length > limit.size and (before - 1 <= limit.size or not above[limit.unit]):
                    over[target] = (length, limit)
        return over

    message, hint = _("the path is too long: {details}"), _("shorten the path")
    if over := crossing(((p.name, p.max_path) for p in profiles), root_length and root_length + 1):
        text = message.format(details=_details(over))
        if root_length:
            text = _("{problem}, with {length} for the root").format(
                problem=text, length=root_length
            )
        yield error("path-too-long", text, hint, path(name), targets=tuple(over))
    if over := crossing(((p.name, p.advised_path) for p in profiles), 0):
        text = message.format(details=_details(over))
        yield warning("long-path", text, hint, path(name), targets=tuple(over))


def _details(over: _Excesses) -> str:
    wording = {
        Unit.UTF8: _("{length} bytes where the limit on {targets} is {limit}"),
        Unit.UTF16: _("{length} UTF-16 units where the limit on {targets} is {limit}"),
        Unit.CHARACTERS: _("{length} characters where the limit on {targets} is {limit}"),
    }
    alike: dict[tuple[int, Limit], list[str]] = {}
    for target, excess in over.items():
        alike.setdefault(excess, []).append(target)
    return "; ".join(
        wording[limit.unit].format(length=length, targets=", ".join(targets), limit=limit.size)
        for (length, limit), targets in alike.items()
    )


def described(chars: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(chars))
    shown = ", ".join(map(describe, distinct[:_MOST_SHOWN]))
    return f"{shown}, ..." if len(distinct) > _MOST_SHOWN else shown


class Screen:
    """It may suspect a good name, but never clears one that some rule would refuse."""

    def __init__(self, profiles: Sequence[Profile], root_length: int) -> None:
        self._profiles = profiles
        self._harmless: set[str] = set()
        self._needles = {
            *(char for profile in profiles for char in profile.forbidden),
            *(f"/{char}" for profile in profiles for char in profile.forbidden_first),
            *(f"{char}/" for profile in profiles for char in profile.forbidden_last),
        }
        reserved = {word for profile in profiles for word in profile.reserved}
        # The key of `COM¹` would take Unicode's tables, so its `¹` is sought instead.
        self._needles.update(char for word in reserved for char in word if not char.isascii())
        words = {re.escape(loose_key(word)) for word in reserved if word.isascii()}
        special = {"", *(re.escape(name.lower()) for name in BOOKKEEPING)}
        # The empty key is that of `.` and `..` too.
        keys = [*(f"{key}/" for key in special), *(f"{word} *[./]" for word in words)]
        self._special = re.compile(f"/(?:{'|'.join(sorted(keys))})")
        self._name_room = min(map(_name_room, profiles), default=_UNLIMITED)
        rooms = [each.max_path.size - root_length - 1 for each in profiles if each.max_path]
        rooms += [each.advised_path.size for each in profiles if each.advised_path]
        # A path of this many bytes is within every limit.
        self.path_room = min(rooms, default=_UNLIMITED)

    def clears_one(self, name: str) -> bool:
        is_plain = name.isascii() or self.is_plain(name)
        return is_plain and self.clears(name, loose_key(name), Unit.UTF8.measure(name))

    def clears(self, names: str, keys: str, longest: int) -> bool:
        """Judge by all but `is_plain`. Names, and their loose keys, are joined with slashes.

        `longest` is in bytes.
        """
        if longest > self._name_room or not all_allowed([names.replace("/", "_")]):
            return False
        if any(map(f"/{names}/".__contains__, self._needles)):
            return False
        return "~" not in keys and not self._special.search(f"/{keys}/")

    def is_plain(self, text: str) -> bool:
        """Tell whether every character is visible, and assigned for every profile."""
        if self._harmless.issuperset(text):
            return True
        self._harmless.update(
            char
            for char in set(text) - self._harmless
            if is_assigned(char, NEWEST) and not is_hidden(char)
            if not any(unassigned(char, profile) for profile in self._profiles)
        )
        return self._harmless.issuperset(text)


def _name_room(profile: Profile) -> int:
    """Return how many bytes a name may have and certainly fit."""
    limits = filter(None, (profile.max_name, profile.max_directory_name))
    size = min((limit.size for limit in limits), default=_UNLIMITED)
    if profile.form is not FormBehaviour.NORMALIZING:
        return size
    return size // (_COMPATIBLE_GROWTH if "K" in str(profile.normal_form) else _GROWTH)
