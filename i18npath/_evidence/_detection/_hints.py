"""Detections in words, each with a line that lets the reader judge it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from i18npath._evidence._detection._result import CharsetReading, Detection, DoubtfulLine
from i18npath._evidence._detection._sample import ContentKind, take_sample
from i18npath._evidence._detection._tree import detect, detect_names
from i18npath.charsets import Charset, supersets
from i18npath.problems import InputError, _, visible

_LEAD_IN = 12
# The names that glibc's iconv lacks. Git itself adds UTF-16LE-BOM.
_UNKNOWN_TO_GIT = """
    UTF-8-BOM UTF-16BE-BOM UTF-32LE-BOM UTF-32BE-BOM CP720 CP1006 CP50220 CP51932 EUC-JIS-2004
    HZ-GB-2312 ISO-2022-JP-1 ISO-2022-JP-2004 ISO-2022-JP-EXT KZ-1048 MAC-ARABIC MAC-CROATIAN
    MAC-FARSI MAC-GREEK MAC-ICELAND MAC-ROMANIAN MAC-TURKISH PTCP154 PalmOS Shift_JIS-2004
""".split()


def excerpt(line: str, columns: int = 40) -> str:
    """Escape a line, and cut it to `columns` around its first non-ASCII character."""
    line = re.sub(r"[ \t]+", " ", line)
    first = len(line) - len(line.lstrip("".join(map(chr, range(128)))))
    if first > _LEAD_IN + 3 and width(visible(line)) > columns:
        line = "..." + line[first - _LEAD_IN :]
    if width(visible(line)) <= columns:
        return visible(line)
    line = line[:columns]
    while width(visible(line)) > columns - 3:
        line = line[:-1]
    return visible(line) + "..."


def width(text: str) -> int:
    """Count a terminal's columns."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def describe(detection: Detection) -> str:
    """Say what a file or name reads as, as in `it reads as CP932 ('// 設定')`."""
    shown = list(map(_shown, detection.readings))
    if not shown:
        is_binary = detection.kind is ContentKind.BINARY
        return _("it looks binary") if is_binary else _("no candidate charset reads it")
    if detection.sure:
        text = _("it reads as {reading}").format(reading=shown[0])
    else:
        text = _("it may be {readings}").format(readings=_(" or ").join(shown))
    if detection.others:
        names = ", ".join(each.name for each in detection.others)
        text += _(", but some lines are {charsets}").format(charsets=names)
    elif detection.is_damaged:
        text += _(", but for some stray bytes")
    return f"{text}; {describe_doubt(detection.doubt)}" if detection.doubt else text


def describe_doubt(doubt: DoubtfulLine) -> str:
    readings = _(" or ").join(map(_shown, (doubt.own, doubt.other)))
    return _("line {line} may be {readings}").format(line=doubt.number, readings=readings)


def _shown(reading: CharsetReading) -> str:
    name = reading.charset.name
    return f"{name} ('{excerpt(reading.line)}')" if reading.line else name


def content_hint(
    chunks: Iterable[bytes], failed: Charset | None = None, *, gitattributes: bool = False
) -> str:
    """Word the hint for content that is not in the charset `failed`: its reading, and the rule."""
    sample = take_sample(chunks)
    found = detect(sample._replace(declared=sample.declared or failed))
    if found.charset is None:
        rule = "-text -working-tree-encoding" if gitattributes else 'text "false"'
    elif found.others:
        return f"{describe(found)}; {unmixing_hint(found.charset)}"
    elif found.is_damaged or found.charset == failed:
        rule = "-working-tree-encoding" if gitattributes else 'charconv "false"'
        remedy = _("; mend the bytes, or give it  {rule}  to leave them unconverted")
        return describe(found) + remedy.format(rule=rule)
    elif not gitattributes:
        rule = _('text "true"  and  charset "{charset}"').format(charset=found.charset.name)
    elif name := git_name(found.charset):
        rule = f"working-tree-encoding={name}"
    else:
        return describe(found) + _("; git has no name for that, so save the file as UTF-8")
    where = ".gitattributes" if gitattributes else ".mt-attrs"
    remedy = _("; give it  {rule}  in {file}")
    if found.charset and not found.sure:
        remedy = _("; if the first reading is right, give it  {rule}  in {file}")
        if failed is None:
            remedy += _("; `i18npath init` also weighs the files near it")
    return describe(found) + remedy.format(rule=rule, file=where)


def unmixing_hint(charset: Charset) -> str:
    """Without these options, `convert` would move the whole tree to UTF-8."""
    hint = _("`i18npath convert --to {charset} --only PATH` puts all its lines in one charset")
    return hint.format(charset=charset.name)


def names_hint(names: Sequence[bytes]) -> str | None:
    """Word the hint for undecodable names, if some charset reads them all."""
    found = detect_names(names)
    if found.kind is not ContentKind.LEGACY or found.charset is None or found.is_damaged:
        return None
    for charset in (found.charset, *supersets(found.charset)):
        try:
            charset.decode(b"\n".join(names))
        except InputError:
            continue
        remedy = _("; pass {option} {charset}").format(
            option="--name-charset", charset=charset.name
        )
        if len(set(names)) == 1:
            return describe(found) + remedy
        # The hint stands under each of the names, and its sample is only one of them.
        readings = _(" or ").join(map(_shown, found.readings))
        return (
            _("one such name, for example, reads as {readings}").format(readings=readings) + remedy
        )
    return None


def git_name(charset: Charset) -> str | None:
    """Name a charset for `working-tree-encoding`, if plain git would give the same bytes back."""
    return None if charset.name in _UNKNOWN_TO_GIT else charset.name
