"""Refusals that say where in a line of text the fault is."""

import re
from collections.abc import Callable
from typing import TypeVar

import attrs

from i18npath.charsets import Charset, lookup_charset
from i18npath.problems import InputError, Problem, _, describe, error

Text = TypeVar("Text", bound=str | bytes)
_SURROGATE = re.compile("[\ud800-\udfff]")


def refusal(problem: Problem, offset: int) -> InputError:
    """Place a problem. The text itself is left out, as a URL or header may hold a password."""
    message = _("{message} (at offset {offset})").format(message=problem.message, offset=offset)
    return InputError(attrs.evolve(problem, message=message, offset=offset))


def check_length(text: Text, limit: int, start: int = 0) -> Text:
    if len(text) > limit:
        message = _("the text is longer than the limit of {limit} characters").format(limit=limit)
        hint = _("shorten it, or check that this is the text you meant")
        raise refusal(error("limit-exceeded", message, hint), start + limit)
    return text


def check_text(text: str, limit: int, start: int = 0) -> None:
    """Refuse a text that is too long, or that holds bytes which were never decoded."""
    check_length(text, limit, start)
    if found := _SURROGATE.search(text):
        raise misplaced_character(found[0], start + found.start())


def misplaced_character(char: str, offset: int) -> InputError:
    message = _("{character} is not allowed here").format(character=describe(char))
    hint = _("remove or replace the character")
    return refusal(error("prohibited-character", message, hint), offset)


def charset_at(name: str, offset: int) -> Charset:
    try:
        return lookup_charset(name)
    except InputError as cause:
        raise refusal(cause.problems[0], offset) from None


def decoded_at(octets: bytes, charset: Charset, offset_of: Callable[[int], int]) -> str:
    """Decode; `offset_of` finds an octet's place in the caller's text, where it may be escaped."""
    try:
        return charset.decode(octets)
    except InputError as cause:
        index = min(cause.problems[0].offset or 0, len(octets))
    message = _("the bytes {found} are not valid {charset}").format(
        found=octets[index : index + 4].hex(" ").upper(), charset=charset.name
    )
    hint = _("name the charset that the sender used; for `i18npath url`, with --url-charset")
    raise refusal(error("undecodable-octets", message, hint), offset_of(index))


def encoded_at(text: str, charset: Charset, start: int) -> bytes:
    try:
        return charset.encode(text)
    except InputError:
        index = _first_lacking(text, charset)
    message = _("{charset} has no {character}").format(
        charset=charset.name, character=describe(text[index])
    )
    hint = _("use a charset that has it, such as UTF-8")
    raise refusal(error("unencodable-character", message, hint), start + index)


def _first_lacking(text: str, charset: Charset) -> int:
    for char in dict.fromkeys(text):
        try:
            charset.encode(char)
        except InputError:
            return text.index(char)
    return 0
