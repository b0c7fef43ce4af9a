"""Generator ids, which name the program that wrote a document, in User-Agent's syntax."""

import re
from collections.abc import Iterable

import attrs

from i18npath.net._http_text import (
    MAX_HEADER,
    TOKEN,
    check_token,
    encode_comment,
    header_value,
    malformed,
    read_comment,
)
from i18npath.net._position import check_length, misplaced_character

_PRODUCT = re.compile(f"({TOKEN.pattern})(?:/({TOKEN.pattern}))?")


@attrs.frozen
class Product:
    """A program or a part of one. Its name and version are tokens."""

    name: str = attrs.field(converter=check_token)
    version: str | None = attrs.field(
        default=None, converter=attrs.converters.optional(check_token)
    )


@attrs.frozen
class Comment:
    """Free text, without its parentheses or escapes."""

    text: str


def parse_generator_id(value: str | bytes) -> tuple[Product | Comment, ...]:
    text = header_value(value)
    parts: list[Product | Comment] = []
    offset = 0
    while offset < len(text):
        if text[offset] in " \t":
            offset += 1
        elif text[offset] == "(":
            comment, offset = read_comment(text, offset)
            parts.append(Comment(comment))
        elif product := _PRODUCT.match(text, offset):
            parts.append(Product(product[1], product[2]))
            offset = product.end()
        else:
            raise misplaced_character(text[offset], offset)
    if not parts:
        raise malformed(0)
    return tuple(parts)


def format_generator_id(parts: Iterable[Product | Comment]) -> str:
    text = " ".join(map(_formatted, parts))
    if not text:
        raise malformed(0)
    return check_length(text, MAX_HEADER)


def _formatted(part: Product | Comment) -> str:
    if isinstance(part, Comment):
        return encode_comment(part.text)
    return part.name if part.version is None else f"{part.name}/{part.version}"
