"""Line ends in both directions, on UTF-8 or on bytes that were never decoded."""

import collections
import enum
import re
from collections.abc import Callable, Iterable, Iterator

from i18npath.charsets import LineEnd
from i18npath.contents._hints import for_nul
from i18npath.problems import InputError, Problem, Report, _, error, warning

# What `unify` saw, as bits.
LF, CRLF, CR, NUL, NEL = 1, 2, 4, 8, 16
BITS = {LineEnd.LF: LF, LineEnd.CRLF: CRLF, LineEnd.CR: CR, LineEnd.NEL: NEL}


class LineRule(enum.Enum):
    """Whose idea of a line end applies."""

    ALL = "all"
    """The specification's: CR, LF and CRLF all end a line."""
    GIT = "git"
    """Git's `text`: a lone CR is an ordinary character."""
    GIT_AUTO = "git-auto"
    """Git's `text=auto`: the same, unless the file looks binary."""


def unify_in_python(data: bytes, /) -> tuple[bytes, int]:
    """Replace each CRLF by LF, and say which of LF, CRLF, a lone CR and NUL occurred."""
    seen = NUL if b"\0" in data else 0
    if b"\r" not in data:
        return data, seen | LF if b"\n" in data else seen
    result = data.replace(b"\r\n", b"\n")
    pairs = len(data) - len(result)
    seen |= (CRLF if pairs else 0) | (LF if result.count(b"\n") > pairs else 0)
    return result, seen | CR if b"\r" in result else seen


try:
    from i18npath.contents._speedups import unify as unify
except ImportError:  # It is built only where there is a compiler.
    unify = unify_in_python


def read_line_ends(
    chunks: Iterable[bytes],
    lineend: LineEnd,
    rule: LineRule,
    refusal: Callable[[int, int], InputError],
    *,
    pinned: bool,
    report: Report,
) -> Iterator[bytes]:
    """Yield the chunks with LF line ends, and warn if checkout would write other ones.

    `refusal` makes the error for a NUL from its line and offset.
    """
    ends = (LF | CRLF) if rule is not LineRule.ALL else (LF | CRLF | CR | NEL)
    seen = lines = offset = 0
    first_odd_line = first_kind = None
    last_byte, has_crlf = b"", False
    for chunk in _whole_line_ends(chunks):
        result, found = unify(chunk)
        if found & NUL:
            raise refusal(*_place_of_nul(chunk, offset, lines))
        if found & CR and rule is LineRule.ALL:
            result = result.replace(b"\r", b"\n")
        if lineend is LineEnd.NEL and lineend.value in result:
            result, found = result.replace(lineend.value, b"\n"), found | NEL
        if rule is not LineRule.ALL and (found | seen) & CR:
            has_crlf = has_crlf or b"\r\n" in last_byte + result
        seen |= found
        if first_odd_line is None and found & ends:
            if first_kind is None:
                first_kind = next(_line_ends(chunk, ends, lineend))
            if (seen & ends).bit_count() > 1:
                kinds = enumerate(_line_ends(chunk, ends, lineend), lines + 1)
                first_odd_line = next(line for line, kind in kinds if kind != first_kind)
        lines += len(chunk) - len(result) if found == CRLF else result.count(b"\n")
        offset += len(chunk)
        last_byte = result[-1:]
        yield result
    _warn(seen & ends, lineend, pinned, first_odd_line, has_crlf, report)


def write_line_ends(
    chunks: Iterable[bytes], lineend: LineEnd, rule: LineRule, *, report: Report
) -> Iterator[bytes]:
    """Yield the chunks with each LF as `lineend`."""
    lines = offset = 0
    has_stray = False
    previous = b""
    for chunk in _whole_line_ends(chunks):
        lines += previous.count(b"\n")
        if b"\0" in chunk:
            raise nul_in_text(for_nul(b""), *_place_of_nul(chunk, offset, lines))
        offset += len(chunk)
        previous = chunk
        if lineend is LineEnd.NEL and lineend.value in chunk:
            has_stray = True
        if b"\r" in chunk and rule is LineRule.ALL:
            chunk, has_stray = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), True
        elif b"\r" in chunk and lineend is LineEnd.LF:
            # Only CR CR LF reads as CR LF under git's rule, so only that can restore it.
            chunk = chunk.replace(b"\r\n", b"\r\r\n")
        yield chunk if lineend is LineEnd.LF else chunk.replace(b"\n", lineend.value)
    if has_stray:
        report(stored_line_ends())


def stored_line_ends() -> Problem:
    message = _("the stored text has line ends other than LF, so the file will look modified")
    return warning("stored-line-ends", message, _("commit the file again"))


def count_line_ends(chunks: Iterable[bytes], *, nel: bool) -> collections.Counter[LineEnd]:
    counts: collections.Counter[LineEnd] = collections.Counter()
    for chunk in _whole_line_ends(chunks):
        counts.update(
            {end: chunk.count(end.value) for end in LineEnd if nel or end is not LineEnd.NEL}
        )
    counts.subtract({LineEnd.LF: counts[LineEnd.CRLF], LineEnd.CR: counts[LineEnd.CRLF]})
    return +counts


def looks_binary(chunks: Iterable[bytes], *, stored: bool = False) -> bool:
    """Apply git's test for `text=auto`. Git also leaves alone a stored text that has CRLF."""
    printable = unprintable = 0
    last_byte = b""
    for chunk in _whole_line_ends(chunks):
        if unify(chunk)[1] & (NUL | CR | (CRLF if stored else 0)):
            return True
        odd = count_unprintable(chunk)
        unprintable += odd
        printable += len(chunk.translate(None, b"\r\n")) - odd
        last_byte = chunk[-1:]
    # DOS editors end a text with Ctrl-Z.
    return printable >> 7 < unprintable - (last_byte == b"\x1a")


def count_unprintable(data: bytes) -> int:
    return len(data) - len(data.translate(None, _UNPRINTABLE))


_UNPRINTABLE = bytes({*range(32), 127} - set(b"\b\t\n\f\r\x1b"))


def _whole_line_ends(chunks: Iterable[bytes]) -> Iterator[bytes]:
    # A trailing CR may be the first half of a CRLF, so it waits for the next chunk.
    held = b""
    for chunk in chunks:
        chunk = held + chunk
        chunk, held = (chunk[:-1], b"\r") if chunk.endswith(b"\r") else (chunk, b"")
        if chunk:
            yield chunk
    if held:
        yield held


def _line_ends(chunk: bytes, ends: int, lineend: LineEnd) -> Iterator[bytes]:
    pattern = rb"\r\n|\n|\r" if ends & CR else rb"\r?\n"
    if lineend is LineEnd.NEL:
        pattern += b"|" + lineend.value
    return (found[0] for found in re.finditer(pattern, chunk))


def nul_in_text(hint: str, line: int, offset: int | None) -> InputError:
    message = _("a NUL byte shows that this is not text whose line ends can be converted")
    return InputError(error("nul-in-text", message, hint, line=line, offset=offset))


def _place_of_nul(chunk: bytes, offset: int, lines: int) -> tuple[int, int]:
    at = chunk.index(b"\0")
    return lines + len(re.findall(rb"\r\n?|\n", chunk[:at])) + 1, offset + at


def _warn(
    seen: int, lineend: LineEnd, pinned: bool, line: int | None, has_crlf: bool, report: Report
) -> None:
    found = ", ".join(end.name for end, bit in BITS.items() if seen & bit)
    if seen.bit_count() > 1:
        message = _("the line ends are mixed ({found}); checkout will write {lineend} throughout")
        hint = _("save the file with one kind of line end, or turn its line conversion off")
        message = message.format(found=found, lineend=lineend.name)
        report(warning("mixed-line-ends", message, hint, line=line))
    elif seen and seen != BITS[lineend] and (pinned or lineend is LineEnd.NEL):
        message = _("the lines end with {found}; checkout will write {lineend}")
        hint = _("save the file with {lineend}, or change its attributes")
        fields = {"found": found, "lineend": lineend.name}
        report(warning("other-line-ends", message.format(**fields), hint.format(**fields)))
    if has_crlf:
        message = _("a line ends with CR CR LF, which git cannot check out again")
        report(warning("doubled-cr", message, _("remove the extra CR")))
