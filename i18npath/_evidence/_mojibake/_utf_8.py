"""UTF-8 that was read as something else: `cafÃ©`, `РџСЂРёРІРµС‚`, `鏂囦欢`."""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping

from i18npath._evidence._mojibake._cost import LOST, cost
from i18npath._evidence._mojibake._misreading import Mojibake, codes_of, spanning

_SINGLE_BYTE = (
    "CP1252",
    "CP1251",
    "CP1250",
    "ISO-8859-2",
    "Macintosh",
    "CP437",
    "CP850",
    "CP866",
    "KOI8-R",
)
# These lack many codes, so a misreading usually loses bytes. The rarer two count only if exact.
_LOSSY, _EXACT = ("GBK", "CP932"), ("CP950", "CP949")
_SHATTERED_BITS, _LOST_BYTE_BITS, _ASCII_BITS = 24, 7, 6
_RARE_BITS, _ALONE_BITS = 15, 8

# These patterns match bytes that are held as Latin-1 text. A lost byte is `?`.
_WHOLE = "(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})[\x80-\xbf]"
_CUT = r"[\xe0-\xf0][\x80-\xbf]{0,2}"
_GAP = rf"(?:{_CUT}\?*|\?+(?=[\x80-\xbf]))[\x80-\xbf]{{0,2}}"
_STRETCH = re.compile(rf"(?:{_WHOLE})+(?:{_GAP}(?:{_WHOLE})+)*(?:{_CUT}(?:\?|(?![\x80-\xff])))?")
# Every fifth Chinese character is valid UTF-8, so a short stretch has to stand by itself.
_LIKELY = re.compile(
    rf"(?=[\xc2-\xf4])(?:(?<![\x80-\xff])(?:{_WHOLE})+(?:{_CUT})?(?![\x80-\xff])|(?:{_WHOLE}){{3}})"
)
# The first byte of an accented letter, and Hangul without its first bytes.
_KANA_IN_WORD = re.compile("[ﾃﾄﾅ](?<=[a-z].)(?![ｦ-ﾟ])[?・]?")
_HEADLESS = re.compile(r"(?:\?[\x80-\xbf]{2}){2}")
_KANA_AFTER_LOSS = re.compile(r"\?[^\0-\x7f]?[｡-ｿ][^\0->@-\x7f]{0,60}")
# Hangul with those bytes dropped: a word that starts with a small kana, or kana beside 80 or A0.
_BROKEN_KANA = re.compile(
    "[ｧ-ｯ](?<![ｦ-ﾟ\u3041-\u30ff].)[｡-ｿ]{1,2}[\u4e00-\u9fff]|[｡-ｿ][\x80\uf8f0]|\uf8f0[｡-ｿ]"
)
# A dash less its last byte. As a word, this ideograph needs kana or another ideograph beside it.
_CUT_DASH = re.compile("窶(?<![^\0-\x7f].)(?![^\0-\x7f])(?:(?<= .)(?= )|(?<=[0-9].)(?=[0-9]))")
_ASCII = bytes(range(128))
_LOSS = re.compile(rf"\?{{0,3}}{LOST}[?{LOST}]*")
_ALPHABETIC_RUN, _IDEOGRAPHIC = (
    re.compile("[\x80-\u2fff\ufb01\ufb02]{2,40}"),
    re.compile("[^\0-\u2fff]"),
)


def suspects(line: str) -> tuple[set[str], list[str]]:
    """Name the charsets in which a stretch of the line is UTF-8, and those in which much is."""
    names = {name for run in _ALPHABETIC_RUN.findall(line) for name in _single_byte_suspects(run)}
    shattered = []
    for name in (*_LOSSY, *_EXACT) if _IDEOGRAPHIC.search(line) else ():
        data = line.encode(name, "ignore")
        high, whole = _high(data), _high(data.decode("utf-8", "ignore").encode())
        if name in _EXACT:
            names.update([name] if 0 < whole == high else ())
        elif whole:
            names.update(
                [name] if 2 * whole >= high or _LIKELY.search(data.decode("latin-1")) else ()
            )
            shattered += [name] if 6 <= whole >= high - whole else []
    return names, shattered


def as_utf_8(line: str, needs: Mapping[str, int]) -> list[Mojibake]:
    names, shattered = suspects(line)
    if not names:
        return _remnants(line)
    found = (_in_stretches(line, name, need) for name, need in needs.items() if name in names)
    believed = list(filter(None, found))
    return (
        believed or list(filter(None, (_shattered(line, n) for n in shattered))) or _remnants(line)
    )


def _remnants(line: str) -> list[Mojibake]:
    """CP932 may leave no character whole, but what it leaves has a shape that no text has."""
    found = _KANA_IN_WORD.search(line) or _BROKEN_KANA.search(line) or _CUT_DASH.search(line)
    if not found and line.count("?") > 1 and _HEADLESS.search(line.translate(codes_of("CP932"))):
        found = _KANA_AFTER_LOSS.search(line)
    return [Mojibake(*found.span(), LOST, "UTF-8", "CP932", 0)] if found else []


def _high(data: bytes) -> int:
    return len(data.translate(None, _ASCII))


@functools.lru_cache(maxsize=1 << 16)
def _single_byte_suspects(run: str) -> tuple[str, ...]:
    """Words repeat, so most lines are cleared by this cache alone."""
    # In the Cyrillic charsets of DOS and Unix, a part of most Russian words is valid UTF-8.
    patterns = (_LIKELY if name in ("CP866", "KOI8-R") else _STRETCH for name in _SINGLE_BYTE)
    pairs = zip(_SINGLE_BYTE, patterns, strict=True)
    return tuple(name for name, pattern in pairs if pattern.search(run.translate(codes_of(name))))


def _in_stretches(line: str, name: str, need: int) -> Mojibake | None:
    if not (stretches := list(_stretches(line, name))):
        return None
    start = done = stretches[0][0]
    meant, sound = list[str](), [line[:start]]
    for first, end, text, _bits in stretches:
        meant += line[done:first], text
        sound.append(line[done:first])
        done = end
    # A word that reads two ways is no more garbled for being repeated.
    saved = sum({text: bits for _first, _end, text, bits in stretches}.values())
    # Garbling takes whole lines, so sound text beside it doubles the doubt.
    if not "".join([*sound, line[done:]]).replace(LOST, "").isascii():
        need *= 2
    return Mojibake(start, done, "".join(meant), "UTF-8", name, saved) if saved >= need else None


def _stretches(line: str, name: str) -> Iterator[tuple[int, int, str, int]]:
    """Yield the start, end, meaning and saved bits of each part whose bytes are UTF-8."""
    codes = codes_of(name)
    data = line.translate(codes)
    offsets = itertools.accumulate((len(codes[ord(char)]) for char in line), initial=0)
    index_at = {offset: index for index, offset in enumerate(offsets)}
    for found in _STRETCH.finditer(data):
        is_likely = name in _SINGLE_BYTE or _LIKELY.match(data, found.start())
        if not is_likely or found.start() not in index_at:
            continue
        # The last byte may have taken the next, an ASCII one, as its second half.
        stop = found.end() + (found.end() not in index_at)
        start, end = index_at[found.start()], index_at[stop]
        meant = data[found.start() : stop].encode("latin-1").decode("utf-8", "replace")
        meant = _LOSS.sub(LOST, meant)
        before, after = line[start - 1 : start], line[end : end + 1]
        saved = cost(before + line[start:end] + after) - cost(before + meant + after)
        saved -= _ASCII_BITS * (stop - found.end())
        # Hundreds of ordinary ideographs are the UTF-8 of one rare character.
        if name not in _SINGLE_BYTE and len(found[0]) < 4 and cost(meant) >= _RARE_BITS:
            continue
        # And any one of them may be a word by itself.
        if end - start == 1 and not (before.isalpha() or after.isalpha()):
            saved = min(saved, _ALONE_BITS)
        if saved > 0 and meant != LOST and not (name in _EXACT and LOST in meant):
            yield start, end, meant, saved


def _shattered(line: str, name: str) -> Mojibake | None:
    """Weigh a whole line in which only scattered characters have kept all their bytes."""
    data = line.translate(codes_of(name)).encode("latin-1")
    if data.count(b"?") > sum(map(line.count, f"?\u30fb{LOST}")):
        return None
    # From its second byte on, a row of full-width letters is valid UTF-8.
    if re.search("[０-ｚ]{3}", line):
        return None
    text = data.decode("utf-8", "replace")
    lost = _high(data) - _high(text.replace(LOST, "").encode())
    saved = cost(line.replace(LOST, "?")) - cost(text.replace(LOST, "")) - _LOST_BYTE_BITS * lost
    if saved < _SHATTERED_BITS:
        return None
    found = spanning(line, text, "UTF-8", name, saved)
    return found._replace(meant=_LOSS.sub(LOST, found.meant))
