"""A profile as a JSON file."""

import enum
import json
from typing import Any

import attrs

from i18npath._disk import expected
from i18npath.portability._document import VERSION, is_strings, read_document
from i18npath.portability._profiles._folding import Folding, NormalForm, Tailoring
from i18npath.portability._profiles._profile import (
    LIMITS,
    FormBehaviour,
    Limit,
    Profile,
    Unit,
    invalid_setting,
)
from i18npath.portability._profiles._targets import lookup_profile
from i18npath.problems import InputError, Problem, _, error, visible

MAX_PROFILE_BYTES = 1 << 16

_KIND = "i18npath-profile"
_CHOICES: dict[str, type[enum.StrEnum]] = {
    "form": FormBehaviour,
    "normal_form": NormalForm,
    "folding": Folding,
    "tailoring": Tailoring,
}
_FLAGS = ("refuses_unassigned", "ends_of_path")


def format_profile(profile: Profile) -> str:
    """Return the text of a file that states every setting."""
    settings = attrs.asdict(profile) | {"reserved": sorted(profile.reserved)}
    return json.dumps({"format": _KIND, "version": VERSION, **settings}, indent=2) + "\n"


def parse_profile(data: bytes | str) -> Profile:
    """Read a profile, or raise `InputError` with every setting that is wrong.

    Settings that are left out have their defaults, or those of the built-in profile `based_on`.
    """
    document = read_document(data, _KIND, MAX_PROFILE_BYTES, _refusal)
    problems: list[Problem] = []
    settings: dict[str, Any] = {}
    for key, value in ({"name": None} | {k.lower(): v for k, v in document.items()}).items():
        try:
            settings[key] = _setting(key, value)
        except InputError as cause:
            problems += cause.problems
    if problems:
        raise InputError(*problems)
    if "based_on" in settings:
        return attrs.evolve(lookup_profile(settings.pop("based_on")), **settings)
    return Profile(**settings)


def _setting(key: str, value: object) -> object:
    known = ["based_on", *attrs.fields_dict(Profile)]
    if key not in known:
        message = _("a profile has no setting '{key}'").format(key=visible(key))
        hint = _("use a value such as {choices}").format(choices=", ".join(known))
        raise InputError(error("invalid-profile", message, hint))
    if value is None and key in ("normal_form", *LIMITS):
        return None
    if key in _CHOICES:
        return _choice(key, value, _CHOICES[key])
    if key in LIMITS:
        fields = value if isinstance(value, dict) else {}
        if set(fields) == {"size", "unit"} and type(fields["size"]) is int:
            return Limit(fields["size"], Unit(_choice(key, fields["unit"], Unit)))
        is_right, shape = False, '{"size": 255, "unit": "utf-8"}'
    elif key == "reserved":
        is_right, shape = is_strings(value), '["CON", "NUL"]'
    elif key in _FLAGS:
        is_right, shape = isinstance(value, bool), "true"
    else:
        is_right, shape = isinstance(value, str), '"..."'
    if not is_right:
        raise InputError(_refusal(expected(key, shape), None))
    return value


def _choice(key: str, value: object, choices: type[enum.StrEnum]) -> str:
    text = value if isinstance(value, str) else type(value).__name__
    for choice in choices:
        if isinstance(value, str) and choice.lower() == text.strip().lower():
            return choice
    raise invalid_setting(key, text, ", ".join(choices))


def _refusal(message: str, line: int | None) -> Problem:
    hint = _("correct the file; docs/reference/portability.md describes a profile")
    return error("invalid-profile", message, hint, line=line)
