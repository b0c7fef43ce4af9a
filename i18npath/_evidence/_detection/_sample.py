"""What a file's bytes prove, and a bounded sample of the lines that they leave in doubt."""

import codecs
import enum
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from i18npath._evidence._declarations import declarations
from i18npath.charsets import UTF_8, Charset, is_utf8, lookup_charset
from i18npath.contents import Conversion
from i18npath.problems import InputError

_HEAD = 8 << 10
_GATHERED = 64 << 10
_KEPT = 1536
_LONGEST_LINE = 400
# In a legacy file this short, one control is enough to show that it is no text.
_SHORT = 512
# Follows a line that was cut, perhaps inside a character. No text holds it.
CUT = b"\0"

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32LE-BOM",
    codecs.BOM_UTF32_BE: "UTF-32BE-BOM",
    codecs.BOM_UTF16_LE: "UTF-16LE-BOM",
    codecs.BOM_UTF16_BE: "UTF-16BE-BOM",
}
_ESCAPES = {
    rb"\x1b\$\)C": "ISO-2022-KR",
    rb"\x1b\$\(D": "ISO-2022-JP-2",
    rb"\x1b\$[@B](?:[!-~]{2})+\x1b\(": "ISO-2022-JP",
}
# The controls that text does not hold. It may hold bells, form feeds, shifts, ^Z and escapes.
_CONTROLS = bytes([*range(1, 7), *range(0x10, 0x1A), *range(0x1C, 0x20)])
# Formats that are binary although their first pages may be all text.
_SIGNATURES = (b"%PDF-", b"!<arch>\n")
ASCII = bytes(range(128))
# A terminal's colour codes end in a letter, which would seem to be part of the next word.
_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
_STARTS_AS_UTF_8 = re.compile(rb"[\0-\x7f]*+[\xc2-\xf4][\x80-\xbf]")
# No multi-byte charset has a byte below 0x30 inside a character.
_PIECE = re.compile(rb"(?s).{1,%d}(?:[\x01-\x2f]|\Z)|(.{%d})[^\x01-\x2f]*" % ((_LONGEST_LINE,) * 2))


class ContentKind(enum.Enum):
    BINARY = "binary"
    ASCII = "ascii"
    UNICODE = "unicode"
    LEGACY = "legacy"


class Sample(NamedTuple):
    """All that detection needs of a file, in about 3 KB at most.

    `charset` is what the bytes prove, if anything. `lines` are non-ASCII lines that are not UTF-8,
    and `unicode_lines` are some of the others, as UTF-8. `declared` is what a UTF-8 mark says if
    the file `is_marked`, or else a declaration in a file whose charset is in doubt.
    """

    kind: ContentKind
    charset: Charset | None = None
    lines: bytes = b""
    unicode_lines: bytes = b""
    declared: Charset | None = None
    is_marked: bool = False

    def under(self, rule: Conversion) -> "Sample":
        """Let a rule that names a charset count as a declaration. It outranks the file's own."""
        if not self.lines or self.is_marked or rule.charset is None or rule.from_locale:
            return self
        return self._replace(declared=rule.charset)


_PLAIN = Sample(ContentKind.ASCII, lookup_charset("US-ASCII"))
_MARKED = lookup_charset("UTF-8-BOM")


def take_sample(chunks: Iterable[bytes], path: str = "") -> Sample:
    """Read a file until it is known to be binary or there is enough of it, in bounded memory."""
    rest, head = iter(chunks), b""
    while len(head) < _HEAD and (chunk := next(rest, None)) is not None:
        head += chunk
    if wide := _wide_sample(head[:_HEAD], is_whole=len(head) < _HEAD):
        return wide
    if _looks_binary(head[:_HEAD]):
        return Sample(ContentKind.BINARY)
    has_mark = head.startswith(codecs.BOM_UTF8)
    legacy, unicode, escaped = _Lines(), _Lines(), None
    for block in line_blocks(itertools.chain([head.removeprefix(codecs.BOM_UTF8)], rest)):
        if b"\0" in block:
            return Sample(ContentKind.BINARY)
        if block.isascii():
            escaped = escaped or _escaped_sample(block)
        elif is_utf8(block):
            # Its charset is proved, so a few lines will do to show it and to learn from.
            if unicode.size <= _KEPT:
                unicode.extend(itertools.islice(_beyond_ascii(block), 20))
        else:
            lines = list(_beyond_ascii(block))
            valid = set(filter(is_utf8, filter(_STARTS_AS_UTF_8.match, lines)))
            unicode.extend(filter(valid.__contains__, lines))
            legacy.extend(itertools.filterfalse(valid.__contains__, lines))
        if legacy.is_full:
            break
    if not (legacy.size or unicode.size or has_mark):
        return escaped or _PLAIN
    marked = _MARKED if has_mark else None
    if not legacy.size:
        return Sample(ContentKind.UNICODE, marked or UTF_8, b"", unicode.spread(), marked, has_mark)
    named = (each.charset for each in declarations(head[:_HEAD], path))
    declared = marked or next(filter(None, named), None)
    return Sample(ContentKind.LEGACY, None, legacy.spread(), unicode.spread(), declared, has_mark)


def sample_of_lines(lines: Iterable[bytes]) -> Sample:
    """Pool names, or other short texts, that are taken to share a legacy charset."""
    pool = _Lines()
    pool.extend(itertools.filterfalse(bytes.isascii, lines))
    if not pool.size:
        return _PLAIN
    return Sample(ContentKind.LEGACY, lines=pool.spread())


class _Lines:
    """Distinct lines, up to a limit."""

    def __init__(self) -> None:
        self._lines: dict[bytes, None] = {}
        self.size = 0

    @property
    def is_full(self) -> bool:
        return self.size >= _GATHERED

    def extend(self, lines: Iterable[bytes]) -> None:
        if self.is_full:
            return
        self._lines.update(dict.fromkeys(_trimmed(lines)))
        self.size = sum(map(len, self._lines)) + len(self._lines)

    def spread(self) -> bytes:
        """Choose lines from all over the file, and those with a byte that the others lack."""
        lines = list(self._lines)
        if self.size <= _KEPT:
            return b"\n".join(lines)
        kept = b"\n".join(lines[:: self.size // _KEPT + 1])
        whole = b"\n".join([b"", *lines, b""])
        while len(kept) < 2 * _KEPT and (new := whole.translate(None, ASCII + kept)):
            at = whole.index(new[0])
            kept += whole[whole.rindex(b"\n", 0, at) : whole.index(b"\n", at)]
        return kept


def foreign_lines(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    """Yield all of a file's non-ASCII lines, a block at a time, in the form that a sample has."""
    for block in line_blocks(chunks):
        yield [] if block.isascii() else _trimmed(_beyond_ascii(block))


def line_number(line: bytes, chunks: Iterable[bytes]) -> int:
    """Find one of the `foreign_lines` again."""
    number = 1
    for block in line_blocks(chunks):
        for each in block.splitlines(keepends=True):
            if not each.isascii() and line in _trimmed([each]):
                return number
            number += each.endswith((b"\n", b"\r"))
    return number


def _trimmed(lines: Iterable[bytes]) -> list[bytes]:
    new = list(map(bytes.strip, lines))
    if b"\x1b" in b"".join(new):
        new = [_COLOUR.sub(b"", line).strip() for line in new]
    if max(map(len, new), default=0) <= _LONGEST_LINE:
        return new
    pieces = itertools.chain.from_iterable(map(_PIECE.finditer, new))
    return [each[1] + CUT if each[1] else each[0] for each in pieces if not each[0].isascii()]


def _beyond_ascii(block: bytes) -> Iterator[bytes]:
    return itertools.filterfalse(bytes.isascii, block.splitlines())


def line_blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut at line ends, or failing that between characters, in whatever charset."""
    held = b""
    for chunk in chunks:
        held += chunk
        cut = max(held.rfind(b"\n"), held.rfind(b"\r", 0, -1)) + 1
        if len(held) - cut > _GATHERED:
            cut = len(held.rstrip(bytes(range(0x30, 0x100))))
        if len(held) - cut > _GATHERED:
            cut = len(held.rstrip(bytes(range(0x80, 0xC0)))[:-1]) or len(held)
        yield held[:cut]
        held = held[cut:]
    yield held


def _looks_binary(head: bytes) -> bool:
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls and len(head) < _SHORT and not (head.isascii() or is_utf8(head)):
        return True
    return head.startswith(_SIGNATURES) or controls > 1 + len(head) // 50


def _wide_sample(head: bytes, *, is_whole: bool) -> Sample | None:
    """Recognise UTF-16 and UTF-32: by a mark, or by ASCII in every other byte."""
    marked = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    if not marked and b"\0" not in head:
        return None
    for name in [marked] if marked else ["UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"]:
        try:
            text = codecs.getincrementaldecoder(name[:8])().decode(head, is_whole)
        except UnicodeDecodeError:
            continue
        data = text.removeprefix("\ufeff").encode()
        if b"\0" not in data and not _looks_binary(data) and (marked or _is_prose(text)):
            return _decoded_sample(ContentKind.UNICODE, lookup_charset(name), data)
    return None


def _is_prose(text: str) -> bool:
    """Say whether numbers that happen to decode as UTF-16 are text."""
    if not re.sub(r"[\s\x1a]", "", text).isprintable():
        return False
    plain = len(text.encode("ascii", "ignore"))
    has_lines = "\n" in text and "\u0a00" not in text and "\u0d00" not in text
    return plain >= 2 and plain >= len(text) * (0.03 if has_lines else 0.5)


def _escaped_sample(block: bytes) -> Sample | None:
    if b"\x1b" not in block:
        return None
    for pattern, name in _ESCAPES.items():
        if re.search(pattern, block):
            charset = lookup_charset(name)
            try:
                text = charset.decode(block)
            except InputError:
                text = block.decode(name, "ignore")
            return _decoded_sample(ContentKind.LEGACY, charset, text.encode())
    return None


def _decoded_sample(kind: ContentKind, charset: Charset, text: bytes) -> Sample:
    return Sample(kind, charset, unicode_lines=sample_of_lines(text.splitlines()).lines)
