"""What a host has stored, seen against its rule. Nothing here fails for a text.

A blob from before its rule, or from a clone without our filter, need not be in the internal form.
"""

import codecs
import itertools
from collections.abc import Iterable, Iterator

import attrs

from i18npath._evidence._judge._history import Keep, Readings, likeness, words
from i18npath.charsets import UTF_8, Charset, LineEnd, Utf8Probe, codec_of
from i18npath.contents import Conversion, LineRule, count_line_ends, looks_binary, quick_external
from i18npath.problems import I18nPathError, InputError, Problem


def was_converted(stored: Iterable[bytes], rule: Conversion) -> bool:
    """Say whether a blob is UTF-8 text, and not the bytes that its file had on disk."""
    return rule.charset is None or (
        Utf8Probe.of(stored).is_valid and not _shows_external_form(stored, rule.charset)
    )


def _shows_external_form(stored: Iterable[bytes], charset: Charset) -> bool:
    """Some external forms are valid UTF-8, and show only by their mark, NULs or escapes."""
    if codec_of(charset).kind in ("bom", "needs-bom"):
        head = b"".join(chunk[:3] for chunk in itertools.islice(stored, 3))
        if head.startswith(codecs.BOM_UTF8):
            return True
    if charset.name.startswith(("UTF-16", "UTF-32")):
        return any(b"\0" in chunk for chunk in stored)
    is_stateful = "2022" in charset.name or "5022" in charset.name
    return is_stateful and any(b"\x1b" in chunk for chunk in stored)


def has_other_line_ends(stored: Iterable[bytes], rule: Conversion) -> bool:
    """Say whether a blob has line ends that its rule would have made LF."""
    nel = rule.lineend is LineEnd.NEL
    if rule.lineend is None or not (nel or any(b"\r" in chunk for chunk in stored)):
        return False
    ends = count_line_ends(stored, nel=nel).keys() - {LineEnd.LF}
    if rule.rule is LineRule.ALL:
        return bool(ends)
    return LineEnd.CRLF in ends and not (rule.rule is LineRule.GIT_AUTO and looks_binary(stored))


def is_internal(stored: Iterable[bytes], rule: Conversion) -> bool:
    return was_converted(stored, rule) and not has_other_line_ends(stored, rule)


def partial_conversions(rule: Conversion) -> Iterator[Conversion]:
    """Yield the rule, and then the parts of it that `written` falls back on."""
    yield rule
    yield Conversion(rule.charset)
    yield as_utf8(rule)
    yield Conversion()


def as_utf8(rule: Conversion) -> Conversion:
    lineend = LineEnd.LF if rule.lineend is LineEnd.NEL else rule.lineend
    return attrs.evolve(rule, charset=None, lineend=lineend, from_locale=False)


def written(
    stored: Iterable[bytes], rule: Conversion, keep: Keep = list
) -> tuple[Iterable[bytes], Problem | None]:
    """Return the bytes for the disk: as much of the rule as reads back as the same blob.

    With them comes the reason, if the charset could not hold the text and it stayed UTF-8.
    """
    if rule.charset and _shows_external_form(stored, rule.charset):
        return stored, None
    is_whole = isinstance(stored, list) and len(stored) == 1
    if is_whole and (data := quick_external(rule, b"".join(stored))) is not None:
        return [data], None
    if not was_converted(stored, rule):
        return stored, None
    if rule.lineend and (any(b"\0" in c for c in stored) or has_other_line_ends(stored, rule)):
        rule = Conversion(rule.charset)
    try:
        return keep(rule.to_external(stored)), None
    except I18nPathError as refusal:  # A charset may also need a library that is missing.
        return keep(as_utf8(rule).to_external(stored)), refusal.problems[0]


def normalized(stored: Iterable[bytes], rule: Conversion, keep: Keep = list) -> Iterable[bytes]:
    """Return the blob that there would be if its file had been stored under the rule."""
    try:
        return keep((as_utf8(rule) if was_converted(stored, rule) else rule).to_internal(stored))
    except InputError:
        return stored


def untangled(
    merged: Iterable[bytes], rule: Conversion, sides: Iterable[Iterable[bytes]]
) -> bytes | None:
    """Mend a blob that a host merged, line by line, from a converted and an unconverted side.

    Return None if it is not such a blob.
    """
    if rule.charset is None or was_converted(merged, rule):
        return None
    converted = (b"".join(side) for side in sides if was_converted(side, rule))
    known = {line for side in converted for line in side.split(b"\n") if not line.isascii()}
    lines = b"".join(merged).split(b"\n")
    if known.isdisjoint(lines):
        return None
    try:
        lines = [line if line in known else rule.charset.decode(line).encode() for line in lines]
    except InputError:
        return None
    return b"".join(normalized([b"\n".join(lines)], rule))


def closest_reading(
    stored: Iterable[bytes],
    rule: Conversion,
    charsets: Iterable[Charset],
    versions: Iterable[Iterable[bytes]],
) -> Conversion:
    """Choose the charset in which an unconverted blob is most like other versions of its file.

    Among equals, the first that reads it wins.
    """
    known, readings = set[bytes]().union(*map(words, versions)), Readings(stored)
    ways = (attrs.evolve(rule, charset=charset) for charset in dict.fromkeys(charsets))
    readable = (way for way in ways if way.charset != UTF_8 and readings.under(way).id)
    return max(readable, key=lambda way: likeness(readings.under(way).chunks, known), default=rule)
