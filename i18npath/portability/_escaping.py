"""Percent escapes for names that a target forbids, and the way back."""

import re

from i18npath.paths import bookkeeping_alias
from i18npath.portability._check._names import bad_first, bad_last, is_refused, is_reserved
from i18npath.portability._profiles._profile import Profile
from i18npath.portability._profiles._targets import Targets, resolve_targets
from i18npath.problems import InputError, _, error

_ESCAPE = "%[0-9A-Fa-f]{2}"


def escape_name(name: str, targets: Targets = "portable") -> str:
    """Spell one name so that the targets allow it; `unescape_name` gives it back.

    Only what must change does: `a:b` becomes `a%3Ab`, and `100%` stays. The result may be too
    long, or collide with a sibling; `check_paths` tells.
    """
    profiles = resolve_targets(targets)
    refused = {char for char in set(name) if is_refused(char, profiles)}
    places = {found.start() for found in re.finditer(_ESCAPE, name)}
    places.update(place for place, char in enumerate(name) if char in refused)
    if _starts_badly(name, profiles):
        places.add(0)
    if _ends_badly(name, profiles):
        places.add(len(name) - 1)
    escaped = "".join(
        _escaped(char) if place in places else char for place, char in enumerate(name)
    )
    if places and _forbids_escapes(escaped, profiles):
        message = _("the target forbids the percent escapes that this name needs")
        hint = _("rename it; `i18npath fix` proposes a name")
        raise InputError(error("unescapable-name", message, hint, name))
    return escaped


def unescape_name(name: str) -> str:
    """Undo `escape_name`. Escapes that it cannot have written raise `InputError`."""
    try:
        return re.sub(f"(?:{_ESCAPE})+", _unescaped, name)
    except UnicodeDecodeError:
        message = _("the name's percent escapes are not UTF-8")
        hint = _("unescape only names that were escaped")
        raise InputError(error("unescapable-name", message, hint, name)) from None


def _starts_badly(name: str, profiles: tuple[Profile, ...]) -> bool:
    if name in (".", "..") or bookkeeping_alias(name):
        return True
    return any(is_reserved(name, each) or bad_first(name, each, is_top=True) for each in profiles)


def _ends_badly(name: str, profiles: tuple[Profile, ...]) -> bool:
    return any(bad_last(name, profile, is_directory=False) for profile in profiles)


def _forbids_escapes(escaped: str, profiles: tuple[Profile, ...]) -> bool:
    if any(char in escaped for profile in profiles for char in profile.forbidden):
        return True
    return _starts_badly(escaped, profiles) or _ends_badly(escaped, profiles)


# Surrogates pass as themselves: as the bytes they may stand for, two could read back as one letter.
def _escaped(char: str) -> str:
    return "".join(f"%{byte:02X}" for byte in char.encode("utf-8", "surrogatepass"))


def _unescaped(run: re.Match[str]) -> str:
    return bytes.fromhex(run[0].replace("%", "")).decode("utf-8", "surrogatepass")
