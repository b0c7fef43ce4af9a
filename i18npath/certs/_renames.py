"""Rename certs: a parent manifest's id, then old and new paths, each ended by LF, in gzip.

The `gzip` module can neither write a comment (RFC 1952) nor stop inflating, so it is not used.
"""

import struct
import zlib
from collections.abc import Iterable, Mapping
from typing import ClassVar, Literal

import attrs

from i18npath.certs._packets import checked_id
from i18npath.charsets import UTF_8
from i18npath.manifest import Manifest, diff
from i18npath.paths import path_problems
from i18npath.problems import InputError, _, error, unknown_version

MAX_RENAMES = 1_000_000

# The text has no room for a version, and "a b" renamed to "c d" reads as two renames of the old
# form. So the version goes in the gzip comment, which other readers skip.
_FORMAT = b"i18npath rename "
_VERSION = _FORMAT + b"1"
MAX_INFLATED = 64 << 20

# Deflate, a comment, no time and no operating system, so that equal texts give equal headers.
_HEADER = b"\x1f\x8b\x08\x10\0\0\0\0\0\xff"
_GZIP = 16 + zlib.MAX_WBITS


def _sorted(renames: Iterable[tuple[str, str]] | Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    given = list(renames.items() if isinstance(renames, Mapping) else renames)
    if any(isinstance(pair, str) for pair in given):  # "ab" would unpack as a rename of a to b.
        raise TypeError("renames must be (old, new) pairs, or a mapping from old to new")
    pairs = [(old, new) for old, new in given]
    _check_count(len(pairs))
    _check_paths(pairs, None)
    return tuple(sorted(pairs))


@attrs.frozen
class RenameCert:
    """The renames since the manifest `parent`, as `(old, new)` internal paths, sorted."""

    NAME: ClassVar[str] = "rename"

    parent: str = attrs.field(converter=checked_id)
    renames: tuple[tuple[str, str], ...] = attrs.field(converter=_sorted)

    @classmethod
    def between(cls, old: Manifest, new: Manifest) -> "RenameCert":
        """Record the renames that `diff` finds."""
        return cls(old.id, diff(old, new).renamed)

    @classmethod
    def from_value(
        cls, value: bytes, *, delimiter: Literal["\n", " "] | None = None
    ) -> "RenameCert":
        """Read a cert's value, in either form.

        A value that both forms could have written is refused, unless `delimiter` says which
        stands between an old path and its new one.
        """
        if delimiter not in ("\n", " ", None):
            raise ValueError(f"delimiter must be LF, a space or None, not {delimiter!r}")
        if _is_ours(value):
            delimiter = "\n"
        parent, *lines = _lines(_inflated(value))
        try:
            checked_id(parent)
        except InputError as cause:
            raise InputError(attrs.evolve(cause.problems[0], line=1)) from None
        if (delimiter or _delimiter_of(lines)) == " ":
            pairs, lines_each = _split_at_spaces(lines), 1
        elif len(lines) % 2:
            raise _incomplete(len(lines) + 2)
        else:
            pairs, lines_each = list(zip(lines[::2], lines[1::2], strict=True)), 2
        _check_paths(pairs, lines_each)
        return cls(parent, pairs)

    def to_value(self) -> bytes:
        """Return the cert's value, always in the form delimited by LF."""
        lines = [self.parent, *(path for pair in self.renames for path in pair), ""]
        return _compressed("\n".join(lines).encode(), _VERSION)


def _is_ours(value: bytes) -> bool:
    comment = value[len(_HEADER) :].partition(b"\0")[0] if value.startswith(_HEADER) else b""
    if comment.startswith(_FORMAT) and comment != _VERSION:
        raise InputError(unknown_version(comment.removeprefix(_FORMAT)[:80].decode("latin-1")))
    return comment == _VERSION


def _lines(text: bytes) -> list[str]:
    _check_count(text.count(b"\n") // 2)
    try:
        *lines, rest = UTF_8.decode(text).split("\n")
    except InputError as cause:
        hint = _("issue the cert again, from internal paths")
        raise InputError(attrs.evolve(cause.problems[0], hint=hint)) from None
    if rest or not lines:
        raise _incomplete(len(lines) + 1)
    return lines


def _delimiter_of(lines: list[str]) -> str:
    if not lines or not all(" " in line for line in lines):
        return "\n"
    if len(lines) % 2:
        return " "
    # The old form could not hold a path with a space, so a second space rules it out.
    if any(line.count(" ") > 1 for line in lines):
        return "\n"
    message = _("each line may be one path with a space, or a rename in the old form")
    hint = _("say which delimiter the cert was written with, or issue it again")
    raise InputError(error("ambiguous-rename", message, hint, line=2))


def _split_at_spaces(lines: list[str]) -> list[tuple[str, str]]:
    pairs = []
    for number, line in enumerate(lines, 2):
        old, space, new = line.partition(" ")
        if not space:
            raise _incomplete(number)
        if " " in new:
            message = _("the line has several spaces, so its two paths cannot be told apart")
            hint = _("issue the cert again, from internal paths")
            raise InputError(error("ambiguous-rename", message, hint, line=number))
        pairs.append((old, new))
    return pairs


def _check_paths(pairs: list[tuple[str, str]], lines_each: int | None) -> None:
    sides: tuple[set[str], set[str]] = (set(), set())
    for index, pair in enumerate(pairs):
        for side, path in enumerate(pair):
            problems = path_problems(path)
            if path in sides[side]:
                message = _("two renames have the same old path, or the same new one")
                hint = _("issue the cert again, from internal paths")
                problems.append(error("duplicate-rename", message, hint, path))
            if problems:
                line = lines_each and 2 + index * lines_each + side * (lines_each - 1)
                raise InputError(*(attrs.evolve(problem, line=line) for problem in problems))
            sides[side].add(path)


def _check_count(count: int) -> None:
    if count > MAX_RENAMES:
        message = _("a cert may hold at most {limit} renames").format(limit=MAX_RENAMES)
        hint = _("split the renames over several certs")
        raise InputError(error("limit-exceeded", message, hint))


def _incomplete(line: int) -> InputError:
    message = _("the rename cert breaks off: a path or a line end is missing")
    hint = _("issue the cert again, from internal paths")
    return InputError(error("incomplete-rename", message, hint, line=line))


def _compressed(text: bytes, comment: bytes) -> bytes:
    if len(text) > MAX_INFLATED:
        raise _too_large(None)
    trailer = struct.pack("<II", zlib.crc32(text), len(text))
    return _HEADER + comment + b"\0" + zlib.compress(text, wbits=-zlib.MAX_WBITS) + trailer


def _inflated(value: bytes) -> bytes:
    stream = zlib.decompressobj(_GZIP)
    try:
        text = stream.decompress(value, MAX_INFLATED + 1)
    except zlib.error:
        raise _damaged(len(value) - len(stream.unconsumed_tail)) from None
    if len(text) > MAX_INFLATED:
        raise _too_large(len(value) - len(stream.unconsumed_tail))
    if not stream.eof or stream.unused_data:
        raise _damaged(len(value) - len(stream.unused_data))
    return text


def _damaged(offset: int) -> InputError:
    message = _("the value is not whole gzip data: reading stopped at offset {offset}")
    hint = _("pass the value exactly as the packet holds it, with no conversion")
    return InputError(error("damaged-value", message.format(offset=offset), hint, offset=offset))


def _too_large(offset: int | None) -> InputError:
    message = _("the value inflates to more than {limit} bytes").format(limit=MAX_INFLATED)
    hint = _("split the renames over several certs")
    return InputError(error("limit-exceeded", message, hint, offset=offset))
