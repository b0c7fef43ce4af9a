"""A quick look at many names at once, which clears nearly all of them."""

import re
from collections.abc import Sequence

from i18npath.paths import BOOKKEEPING, all_allowed
from i18npath.portability._check._deceptive import is_hidden
from i18npath.portability._check._names import unassigned
from i18npath.portability._profiles._profile import FormBehaviour, Profile
from i18npath.portability._unicode import NEWEST, is_assigned

_UNLIMITED = 1 << 62
# How many times as long a normal form can be (UAX #15): 3 for NFD, 18 for NFKD.
_GROWTH, _COMPATIBLE_GROWTH = 3, 18
_BOOKKEEPING_KEYS = frozenset(map(str.lower, BOOKKEEPING))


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
        words = {re.escape(word.casefold()) for profile in profiles for word in profile.reserved}
        self._reserved = re.compile(f"/(?:{'|'.join(sorted(words))}) *[./]") if words else None
        self._name_room = min(map(_name_room, profiles), default=_UNLIMITED)
        rooms = [each.max_path.size - root_length - 1 for each in profiles if each.max_path]
        rooms += [each.advised_path.size for each in profiles if each.advised_path]
        # A path of this many bytes is within every limit.
        self.path_room = min(rooms, default=_UNLIMITED)

    def clears(self, names: Sequence[str], keys: Sequence[str], longest: int) -> bool:
        """Judge by all but `is_plain`. `keys` are loose keys, and `longest` is in bytes."""
        if longest > self._name_room or not all_allowed(names):
            return False
        joined = f"/{'/'.join(names)}/"
        for needle in self._needles:
            if needle in joined:
                return False
        if self._reserved and self._reserved.search(joined.casefold()):
            return False
        return _BOOKKEEPING_KEYS.isdisjoint(keys) and "~" not in "".join(keys)

    def is_plain(self, text: str) -> bool:
        """Tell whether every character is visible, and assigned for every profile."""
        if self._harmless.issuperset(text):
            return True
        new = set(text) - self._harmless
        good = {char for char in new if self._is_harmless(char)}
        self._harmless |= good
        return good == new

    def _is_harmless(self, char: str) -> bool:
        if is_hidden(char) or not is_assigned(char, NEWEST):
            return False
        return not any(unassigned(char, profile) for profile in self._profiles)


def _name_room(profile: Profile) -> int:
    """Return how many bytes a name may have and certainly fit."""
    limits = filter(None, (profile.max_name, profile.max_directory_name))
    size = min((limit.size for limit in limits), default=_UNLIMITED)
    if profile.form is not FormBehaviour.NORMALIZING:
        return size
    return size // (_COMPATIBLE_GROWTH if "K" in str(profile.normal_form) else _GROWTH)
