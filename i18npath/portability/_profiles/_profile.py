"""What one file system does with names, as a value."""

import enum
import re
from collections.abc import Iterable

import attrs

from i18npath.portability._profiles._folding import (
    Folding,
    NormalForm,
    Tailoring,
    comparison_key,
    normalized,
)
from i18npath.portability._unicode import NEWEST
from i18npath.problems import InputError, _, error, require_type, visible

LIMITS = ("max_name", "max_directory_name", "max_path", "advised_path")
# Normalization has been stable only since this version.
_OLDEST = 32


class FormBehaviour(enum.StrEnum):
    NONE = "none"
    NORMALIZING = "normalizing"
    """Names are normalized when they are created and looked up."""
    INSENSITIVE = "insensitive"
    """Names are compared in the normal form, and kept as they were written."""


class Unit(enum.StrEnum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    CHARACTERS = "characters"

    def measure(self, text: str) -> int:
        if self is Unit.CHARACTERS or text.isascii():
            return len(text)
        # A lone surrogate stands for one undecodable byte or unit, as does its replacement.
        if self is Unit.UTF8:
            return len(text.encode("utf-8", "replace"))
        return len(text.encode("utf-16-le", "replace")) // 2


@attrs.frozen
class Limit:
    """The greatest length that is allowed."""

    size: int
    unit: Unit = attrs.field(converter=Unit)


def _words(words: Iterable[str]) -> frozenset[str]:
    return frozenset([words] if isinstance(words, str) else words)


@attrs.frozen(kw_only=True)
class Profile:
    """The rules of one file system. `attrs.evolve` makes a variant of a built-in one.

    `forbidden` holds the characters that no name may contain, besides those that no internal
    path may. `forbidden_first` and `forbidden_last` concern the ends of each name or, with
    `ends_of_path`, of the whole path. A name is `reserved` if its part before the first dot,
    less trailing spaces, is listed, in any ASCII case. `max_path` counts the checkout's root
    and is an error; `advised_path` does not, and is a warning.
    """

    name: str
    form: FormBehaviour = attrs.field(default=FormBehaviour.NONE, converter=FormBehaviour)
    normal_form: NormalForm | None = attrs.field(
        default=None, converter=attrs.converters.optional(NormalForm)
    )
    folding: Folding = attrs.field(default=Folding.NONE, converter=Folding)
    tailoring: Tailoring = attrs.field(default=Tailoring.DEFAULT, converter=Tailoring)
    unicode_version: str = "15.0"
    refuses_unassigned: bool = False
    forbidden: str = ""
    forbidden_first: str = ""
    forbidden_last: str = ""
    ends_of_path: bool = False
    reserved: frozenset[str] = attrs.field(default=frozenset(), converter=_words)
    max_name: Limit | None = None
    max_directory_name: Limit | None = None
    max_path: Limit | None = None
    advised_path: Limit | None = None

    def __attrs_post_init__(self) -> None:
        if not self.name.strip():
            raise invalid_setting("name", self.name, "my-server")
        is_version = re.fullmatch(r"[0-9]{1,2}\.[0-9]", self.unicode_version)
        if not is_version or not _OLDEST <= unicode_age(self) <= NEWEST:
            raise invalid_setting("unicode_version", self.unicode_version, "3.2 ... 15.0")
        if self.form is FormBehaviour.NONE and self.normal_form is not None:
            raise invalid_setting("form", self.form, "normalizing, insensitive")
        if self.form is not FormBehaviour.NONE and self.normal_form is None:
            raise invalid_setting("normal_form", "null", ", ".join(NormalForm))
        if self.folding is Folding.NONE and self.tailoring is not Tailoring.DEFAULT:
            raise invalid_setting("folding", self.folding, ", ".join(list(Folding)[1:]))
        for setting in LIMITS:
            limit = getattr(self, setting)
            if limit is not None:
                require_type(limit, Limit, setting)
                if limit.size < 1:
                    raise invalid_setting(setting, str(limit.size), "1, 2, 3 ...")

    def key(self, name: str) -> str:
        """Return a key that two names share exactly if this file system takes them for one.

        Keys are for comparing. Do not store or show them.
        """
        return comparison_key(
            name, self.normal_form, self.folding, self.tailoring, unicode_age(self)
        )

    def stored(self, name: str) -> str:
        """Return the name that a directory lists after `name` was created in it."""
        if self.form is FormBehaviour.NORMALIZING and self.normal_form is not None:
            return normalized(name, self.normal_form, unicode_age(self))
        return name


def unicode_age(profile: Profile) -> int:
    return int(profile.unicode_version.replace(".", ""))


def invalid_setting(setting: str, value: str, choices: str) -> InputError:
    message = _("the profile's {setting} cannot be '{value}'")
    message = message.format(setting=setting, value=visible(value))
    hint = _("use a value such as {choices}").format(choices=choices)
    return InputError(error("invalid-profile", message, hint))
