"""Names that are split at delimiters, with nameprep and punycode applied to each label.

Punycode (RFC 3492) is Python's codec, bounded and made strict.
"""

import re
from collections.abc import Callable

import attrs

from i18npath.net._nameprep import MAX_NAME, origin, prepare
from i18npath.net._position import check_length, check_text, misplaced_character, refusal
from i18npath.problems import InputError, _, describe, error

PREFIX = "xn--"
MAX_LABEL = 63
"""Characters in an encoded label, its prefix included (RFC 3490)."""
MAX_PUNYCODE = 256
"""Characters on either side. The codec is quadratic, and a label holds 63."""

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_A_DIGIT = re.compile("[^A-Za-z0-9]")


@attrs.frozen
class NameSyntax:
    """One kind of name. `delimiters` and `banned` are the insides of regex character classes."""

    delimiters: str
    banned: str = ""
    refuse: Callable[[str, int], InputError] = misplaced_character

    def encode(self, name: str, start: int = 0, *, query: bool = False) -> str:
        encoded = self._each(name, start, lambda label, at: self.encode_label(label, at, query))
        return check_length(encoded, MAX_NAME, start)

    def decode(self, name: str, start: int = 0) -> str:
        return self._each(name, start, self.decode_label)

    def encode_label(self, label: str, start: int, query: bool = False) -> str:
        prepared = self._prepared(label, start, query)
        if prepared.isascii():
            # An encoded label passes unchanged, so long as a reader could decode it.
            self.decode_label(prepared, start)
            return prepared
        if prepared.startswith(PREFIX):
            raise invalid_punycode(start)
        check_label_length(prepared, start)
        return check_label_length(PREFIX + prepared.encode("punycode").decode("ascii"), start)

    def decode_label(self, label: str, start: int) -> str:
        if not is_encoded(label):
            self._prepared(label, start, True)
            return label
        check_label_length(label, start)
        if not label.isascii():
            raise invalid_punycode(start)
        decoded = decode_at(label[len(PREFIX) :].lower(), start + len(PREFIX))
        # A second spelling of one name would let two names look alike once they are decoded.
        try:
            is_canonical = self._prepared(decoded, start, True) == decoded
        except InputError:
            is_canonical = False
        if not is_canonical or decoded.isascii() or decoded.startswith(PREFIX):
            raise invalid_punycode(start)
        return decoded

    def _each(self, name: str, start: int, convert: Callable[[str, int], str]) -> str:
        check_name(name, start)
        return re.sub(
            f"[^{self.delimiters}]+", lambda label: convert(label[0], start + label.start()), name
        )

    def _prepared(self, label: str, start: int, query: bool) -> str:
        if self.banned and (found := re.search(f"[{self.banned}]", label)):
            raise self.refuse(found[0], start + found.start())
        prepared = prepare(label, start, query=query)
        # Mapping can itself produce either: U+FF20 becomes "@", and U+00A8 a space and a mark.
        if found := re.search(f"[{self.delimiters}{self.banned}]", prepared):
            char = found[0]
            index = origin(label, char.__eq__)
            if re.match(f"[{self.delimiters}]", char):
                raise disguised_delimiter(label[index], char, start + index)
            raise self.refuse(char, start + index)
        if not prepared:
            raise empty_label(start)
        return prepared


def is_encoded(label: str) -> bool:
    return label[: len(PREFIX)].lower() == PREFIX


def check_label_length(label: str, start: int) -> str:
    if len(label) > MAX_LABEL:
        message = _("a label is longer than {limit} characters when encoded")
        hint = _("shorten it, or split it with a dot")
        raise refusal(error("label-too-long", message.format(limit=MAX_LABEL), hint), start)
    return label


def check_name(name: str, start: int) -> None:
    if not name:
        raise empty_label(start)
    check_length(name, MAX_NAME, start)


def empty_label(offset: int) -> InputError:
    message = _("a name or one of its labels is empty, or holds only invisible characters")
    hint = _("give the name, and check it for a doubled or stray dot")
    return refusal(error("empty-label", message, hint), offset)


def disguised_delimiter(char: str, delimiter: str, offset: int) -> InputError:
    message = _("nameprep would turn {character} into the delimiter {delimiter}")
    message = message.format(character=describe(char), delimiter=describe(delimiter))
    hint = _("remove or replace the character")
    return refusal(error("disguised-delimiter", message, hint), offset)


def encode_punycode(text: str) -> str:
    """Encode as it stands: without nameprep, and without the `xn--` prefix."""
    check_text(text, MAX_PUNYCODE)
    return check_length(text.encode("punycode").decode("ascii"), MAX_PUNYCODE)


def decode_punycode(text: str) -> str:
    """Reverse `encode_punycode`. A spelling that no encoder would write is refused."""
    return decode_at(text, 0)


def decode_at(text: str, start: int) -> str:
    check_length(text, MAX_PUNYCODE, start)
    digits = text.rfind("-") + 1
    if stray := _NOT_ASCII.search(text) or _NOT_A_DIGIT.search(text, digits):
        raise invalid_punycode(start + stray.start())
    try:
        decoded = text.encode("ascii").decode("punycode")
        decoded.encode("utf-8")  # The codec lets surrogates through.
    except (UnicodeError, OverflowError):  # Python 3.13 overflows while it words the error.
        raise invalid_punycode(start + digits) from None
    if decoded.encode("punycode").decode("ascii").lower() != text.lower():
        raise invalid_punycode(start)
    return decoded


def invalid_punycode(offset: int) -> InputError:
    message = _("this is not the punycode of a valid name")
    hint = _("check that the name was copied whole; only an encoded label may begin with xn--")
    return refusal(error("invalid-punycode", message, hint), offset)
