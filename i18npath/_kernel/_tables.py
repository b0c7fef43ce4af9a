"""A conversion as the kernel's table. Each rule is learnt from where it lives, by examples."""

import functools
import struct
from collections.abc import Callable

from i18npath._kernel._twin import AS_IS, CLASS_SETS, CONTROL, DECLINE, HIGH, UNIFY, VERBATIM
from i18npath.charsets import Charset, codec_of, iconv_doubts, plain_codes
from i18npath.contents import (
    CR,
    CRLF,
    LF,
    NO_CONVERSION,
    NUL,
    Conversion,
    quick_external,
    quick_internal,
)

_ADD_CR = 3
_EXAMPLES = {LF: b"\n", CRLF: b"\r\n", CR: b"\r", NUL: b"\0", HIGH: b"\xc3\xa9", CONTROL: b"\1"}


def described(describe: Callable[[Conversion], bytes], rules: list[Conversion]) -> list[bytes]:
    """Describe each conversion only once. Files share a few objects, which are quick to tell."""
    distinct = dict(zip(map(id, rules), rules, strict=True))
    # Equal conversions may differ in `from_git`, and so in their warnings.
    found = {key: _described(describe, rule, rule.from_git) for key, rule in distinct.items()}
    if len(found) == 1:
        return [*found.values()] * len(rules)
    return [found[id(rule)] for rule in rules]


@functools.lru_cache(maxsize=512)
def _described(describe: Callable[[Conversion], bytes], rule: Conversion, _from_git: bool) -> bytes:
    return describe(rule)


def reading_table(conversion: Conversion) -> bytes:
    """Text that needs decoding is declined."""
    if conversion == NO_CONVERSION:
        return VERBATIM
    return bytes(_reading_action(conversion, classes) for classes in range(CLASS_SETS))


def decoding_table(conversion: Conversion) -> bytes:
    """The same, with the charset's codes if it has plain ones."""
    table = reading_table(conversion)
    if conversion.charset is None or not (codes := _codes(conversion.charset, conversion.from_git)):
        return table
    # No part of such a code is a line end, so decoded text fares as ASCII does.
    return bytes(table[classes & ~HIGH] for classes in range(CLASS_SETS)) + codes


@functools.lru_cache(maxsize=256)
def writing_table(conversion: Conversion) -> bytes:
    return bytes(_writing_action(conversion, classes) for classes in range(CLASS_SETS))


def _reading_action(conversion: Conversion, classes: int) -> int:
    def action(example: bytes) -> int:
        outcomes = {example.replace(b"\r\n", b"\n"): UNIFY, example: AS_IS, None: DECLINE}
        return outcomes.get(quick_internal(conversion, example), DECLINE)

    found = action(_example(classes))
    # How many control characters there are may matter, and a class cannot tell.
    return found if found == action(_example(classes & ~CONTROL)) else DECLINE


def _writing_action(conversion: Conversion, classes: int) -> int:
    charset, example = conversion.charset, _example(classes)
    if charset is not None and (classes & HIGH or not codec_of(charset).extends_ascii):
        return DECLINE
    outcomes = {example.replace(b"\n", b"\r\n"): _ADD_CR, example: AS_IS, None: DECLINE}
    return outcomes.get(quick_external(conversion, example), DECLINE)


@functools.cache
def _example(classes: int) -> bytes:
    return b"".join(b"a%ba" % text for bit, text in _EXAMPLES.items() if classes & bit)


@functools.lru_cache(maxsize=32)
def _codes(charset: Charset, from_git: bool) -> bytes:
    """Leave out each character that may draw a warning: C1 controls, and what git misreads."""
    doubts = {*map(chr, range(0x80, 0xA0)), *(iconv_doubts(charset) if from_git else ())}
    codes = plain_codes(charset)
    points = [0] * (max(codes, default=-1) + 1)
    for code, char in codes.items():
        points[code] = 0 if char in doubts else ord(char)
    return struct.pack(f"<{len(points)}H", *points)
