"""The wrong readings that happen in practice, and how each is undone."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from i18npath._evidence._mojibake._cost import LOST, cost


class _Needs(NamedTuple):
    """For each charset that text is misread as, the bits that undoing it must save."""

    utf_8: dict[str, int]
    legacy: dict[str, int]


_IN_LINES = _Needs(
    {"CP1252": 9, "CP1251": 12, "GBK": 12, "CP932": 12}
    | dict.fromkeys(("CP1250", "Macintosh", "CP437", "CP850"), 18)
    | dict.fromkeys(("CP866", "KOI8-R", "CP950", "CP949"), 24),
    {"CP1252": 24},
)
# A zip's names are read in an OEM code page, and a name has little room for a drawing or a list.
_IN_NAMES = _Needs(
    _IN_LINES.utf_8 | {"CP437": 9, "CP850": 12}, dict.fromkeys(("CP1252", "CP437", "CP850"), 16)
)
_DOUBLE_BYTE = ("GBK", "CP932", "CP950", "CP949")
_LEGACY = ("CP1251", "CP866", "GBK", "CP932", "EUC-JP", "CP950", "CP949")
# What a character of ordinary text costs at most, on average.
_ORDINARY_BITS = 14

# These patterns match bytes that are held as Latin-1 text. A lost byte is `?`.
_WHOLE = "(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})[\x80-\xbf]"
_CUT = r"[\xe0-\xf0][\x80-\xbf]{0,2}"
_GAP = rf"(?:{_CUT}\?*|\?+(?=[\x80-\xbf]))[\x80-\xbf]{{0,2}}"
_STRETCH = re.compile(rf"(?:{_WHOLE})+(?:{_GAP}(?:{_WHOLE})+)*(?:{_CUT}(?:\?|(?![\x80-\xff])))?")
# Every fifth Chinese character is valid UTF-8, so a short stretch has to stand by itself.
_LIKELY = re.compile(rf"(?<![\x80-\xff])(?:{_WHOLE})+(?:{_CUT})?(?![\x80-\xff])|(?:{_WHOLE}){{3}}")
_WESTERN = re.compile("[\x80-\xff\u0192\u2500-\u259f]")
_CROWDED = re.compile("[\xa1-\xff]{4}|(?:[\x81-\x9f][@-~\x80-\xfc]){2}")


class Mojibake(NamedTuple):
    """`line[start:end]` was written in one charset and read as another."""

    start: int
    end: int
    meant: str
    """It holds U+FFFD where the misreading lost a character."""
    written_in: str
    read_as: str


def find_mojibake(line: str) -> Mojibake | None:
    """Find what is garbled in one line, from its first garbled character to its last."""
    return _likeliest(line, _IN_LINES)


def meant_name(name: str) -> str | None:
    """Repair one component of a path, if all of it is garbled and nothing of it was lost."""
    name = unicodedata.normalize("NFC", name)
    found = _likeliest(name, _IN_NAMES)
    if found is None or not (name[: found.start] + name[found.end :]).isascii():
        return None
    meant = unicodedata.normalize("NFC", name[: found.start] + found.meant + name[found.end :])
    return meant if meant.isprintable() and LOST not in meant and "\\" not in found.meant else None


def _likeliest(line: str, needs: _Needs) -> Mojibake | None:
    if line.isascii():
        return None
    believed = [*_as_utf_8(line, needs.utf_8), *_as_legacy(line, needs.legacy)]
    if not believed:
        return None
    found = max(believed, key=lambda each: each[0])[1]
    # Text is often garbled twice over, once by each save.
    if again := _likeliest(found.meant, needs):
        meant = found.meant[: again.start] + again.meant + found.meant[again.end :]
        return found._replace(meant=meant)
    return found


def _as_utf_8(line: str, needs: Mapping[str, int]) -> Iterator[tuple[int, Mojibake]]:
    """Yield each misreading of UTF-8 that is believed, with the bits that undoing it saves."""
    single, double = bool(_single_byte_start().search(line)), max(line) >= "\u3000"
    for name, need in needs.items():
        stretches = list(_stretches(line, name)) if (single, double)[name in _DOUBLE_BYTE] else []
        if not stretches:
            continue
        start = done = stretches[0][0]
        meant, sound, saved = "", line[:start], 0
        for first, end, text, bits in stretches:
            meant, sound = meant + line[done:first] + text, sound + line[done:first]
            done, saved = end, saved + bits
        # Garbling takes whole lines, so sound text beside it doubles the doubt.
        if saved >= need * (1 if (sound + line[done:]).replace(LOST, "").isascii() else 2):
            yield saved, Mojibake(start, done, meant, "UTF-8", name)


def _stretches(line: str, name: str) -> Iterator[tuple[int, int, str, int]]:
    """Yield the start, end, meaning and saved bits of each part whose bytes are UTF-8."""
    codes = _codes(name)
    data = line.translate(codes)
    if name in _DOUBLE_BYTE and not _LIKELY.search(data):
        return
    offsets = itertools.accumulate((len(codes[ord(char)]) for char in line), initial=0)
    index_at = {offset: index for index, offset in enumerate(offsets)}
    for found in _STRETCH.finditer(data):
        if found.start() not in index_at:
            continue
        # The last byte may have taken the next, an ASCII one, as its second half.
        stop = found.end() + (found.end() not in index_at)
        if name in _DOUBLE_BYTE and not _LIKELY.match(data, found.start()):
            continue
        start, end = index_at[found.start()], index_at[stop]
        meant = data[found.start() : stop].encode("latin-1").decode("utf-8", "replace")
        meant = re.sub(rf"\?*{LOST}[?{LOST}]*", LOST, meant)
        before, after = line[start - 1 : start], line[end : end + 1]
        saved = cost(before + line[start:end] + after) - cost(before + meant + after)
        if saved > 0 and meant != LOST:
            yield start, end, meant, saved


def _as_legacy(line: str, needs: Mapping[str, int]) -> Iterator[tuple[int, Mojibake]]:
    """The same for legacy text that was read as Western text."""
    for read_as, need in needs.items() if _WESTERN.search(line) else ():
        data = line.translate(_codes(read_as))
        if not _CROWDED.search(data) or data.count("?") > line.count("?") or _is_list(line):
            continue
        high = [found.start() for found in re.finditer("[\x80-\xff]", data)]
        for written_in in _LEGACY:
            try:
                text = data.encode("latin-1").decode(written_in)
            except UnicodeDecodeError:
                continue
            # So many readings are tried that one of them saves a little by chance.
            saved, letters = (
                cost(line) - cost(text),
                len(text) - len(text.encode("ascii", "ignore")),
            )
            if saved >= need + 2 * len(high) and cost(text) <= _ORDINARY_BITS * letters:
                end = min(high[-1] + 2, len(line))
                meant = text[high[0] : len(text) - (len(line) - end)]
                yield saved, Mojibake(high[0], end, meant, written_in, read_as)


def _is_list(line: str) -> bool:
    """Programs hold rows of one sign and lists of accented letters, and these read well too."""
    chars = re.sub("[\0-\x7f¡¿]", "", line)
    if re.search(r"([^\0-\x7f])\1{3}", line):
        return True
    if not chars.isalpha() or len(chars) < 4:
        return False
    pairs = list(itertools.pairwise(chars.lower()))
    bases = [[unicodedata.normalize("NFD", char)[0] for char in pair] for pair in pairs]
    ordered = sum(a <= b or x <= y for (a, b), (x, y) in zip(pairs, bases, strict=True))
    return ordered >= 0.85 * len(pairs) or len(set(chars)) == len(chars) > 7


class _Codes(dict[int, str]):
    """For `str.translate`: each character's bytes in one charset, as Windows would read them."""

    def __init__(self, name: str) -> None:
        self._name = name
        # Windows reads a byte that CP932 lacks as a middle dot.
        self.update({"GBK": {0x20AC: "\x80"}, "CP932": {0x30FB: "?"}}.get(name, {}))

    def __missing__(self, point: int) -> str:
        char = chr(point)
        # GB18030 has the codes that Windows gives to private use in GBK.
        data = char.encode("gb18030" if self._name == "GBK" else self._name, "ignore")
        if 0 < len(data) <= 2:
            self[point] = data.decode("latin-1")
        else:  # Latin-1, and the holes of a code page, read a byte as a control character.
            self[point] = char if 0x80 <= point < 0xA0 else "?"
        return self[point]


_codes = functools.cache(_Codes)


@functools.cache
def _single_byte_start() -> re.Pattern[str]:
    """Match the first two bytes of a UTF-8 character, as any of the single-byte charsets."""
    pairs = []
    for name in _IN_LINES.utf_8.keys() - _DOUBLE_BYTE:
        first = bytes(range(0xC2, 0xF5)).decode(name, "ignore")
        second = bytes(range(0x80, 0xC0)).decode(name, "ignore")
        pairs.append(f"[{first}][{second}\x80-\x9f]")
    return re.compile("|".join(pairs))
