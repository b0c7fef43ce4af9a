"""Compare every legacy charset with glibc's and ICU's, code by code. Takes a few minutes.

Writes the table in docs/reference/charset-differences.md, and i18npath/charsets/_iconv.json, which
lists the characters that git would store as others. Needs glibc and PyICU.
"""

import contextlib
import json
import platform
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

import icu
from converters import Read, glibc, iconv, icu_reader
from make_charset_registry import as_json

from i18npath.charsets import _codecs, codec_of, is_legacy, lookup_charset
from i18npath.charsets._charset import registry

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/reference/charset-differences.md"
HEADING = "## The differences\n"
CHARACTERS = [chr(n) for n in (*range(0xD800), *range(0xE000, 0x10000), *range(2 << 16, 3 << 16))]
IN_GLIBC = {
    "KZ-1048": "RK1048", "PTCP154": "PT154", "MAC-ICELAND": "MAC-IS", "CP720": "IBM720",
    "EUC-JIS-2004": "EUC-JISX0213", "Shift_JIS-2004": "SHIFT_JISX0213",
    "ISO-2022-JP-2004": "ISO-2022-JP-3",
}  # fmt: skip
IN_ICU = {
    "CP874": "windows-874", "CP932": "windows-31j", "CP949": "windows-949", "CP950": "windows-950",
    "MAC-CENTRALEUROPE": "x-mac-ce", "CP51932": "EUC-JP", "CP50220": "ISO-2022-JP",
    **{f"MAC-{name}": f"x-mac-{name}" for name in ("CYRILLIC", "GREEK", "TURKISH")},
}  # fmt: skip
Write = Callable[[str], bytes | None]


def ours(name: str) -> tuple[Read, Write]:
    codec = codec_of(lookup_charset(name))

    def read(code: bytes) -> str | None:
        with contextlib.suppress(UnicodeError, RuntimeError):
            return _codecs.decoder(codec)(code, True) or None
        return None

    def write(text: str) -> bytes | None:
        with contextlib.suppress(UnicodeError):
            return code if read(code := _codecs.encoder(codec)(text, True)) == text else None
        return None

    return read, write


def peers(name: str) -> Iterator[tuple[str, Read, Write]]:
    with contextlib.suppress(LookupError):
        write = iconv("UTF-8", IN_GLIBC.get(name, name))
        yield "glibc", glibc(IN_GLIBC.get(name, name)), lambda text: write(text.encode())
    with contextlib.suppress(LookupError):
        alias = IN_ICU.get(name, name)
        yield "ICU", icu_reader(alias), lambda text: icu.UnicodeString(text).encode(alias)


def codes_of(name: str, read: Read, writers: list[Write]) -> set[bytes]:
    """List each byte, each pair that is not two characters, and all that anyone writes."""
    singles = {bytes([byte]) for byte in range(256)}
    if codec_of(lookup_charset(name)).kind in ("table", "charmap") or name.startswith("ISO-8859"):
        return singles
    codes = {code for write in writers for char in CHARACTERS if (code := write(char))}
    if name.startswith(("ISO-2022", "HZ", "IBM")):
        return codes  # A code means nothing without its shift.
    leads = [byte for byte in singles if not read(byte) and name != "US-ASCII"]
    if name.startswith("EUC-J"):
        leads += [bytes([0x8F, byte]) for byte in range(0xA1, 0xFF)]
    return codes | singles | {lead + trail for lead in leads for trail in singles}


def listed(codes: list[bytes], *readers: Read) -> str:
    def example(code: bytes) -> str:
        texts = ("+".join(f"{ord(char):04X}" for char in read(code) or "") for read in readers)
        return f"`{code.hex().upper()}` {'/'.join(texts)}"

    shown = ", ".join(map(example, codes[: 3 if len(codes) <= 3 else 1]))
    return shown if len(codes) <= 3 else f"{len(codes):,}, as {shown}"


def row(
    codes: set[bytes], read: Read, write: Write, their_read: Read, their_write: Write
) -> list[str]:
    otherwise, only_ours, only_theirs, written = [], [], [], []
    for code in sorted(codes, key=lambda code: (len(code), code)):
        text, theirs = read(code), their_read(code)
        if text and theirs and text != theirs:
            otherwise.append(code)
        elif text and not theirs:
            only_ours.append(code)
        elif theirs and not text:
            # A control code that they read alone makes a pair with any byte.
            only_theirs += [code] if len(code) == 1 or not their_read(code[:1]) else []
        elif text and write(text) == code != their_write(text):
            written.append(code)
    return [
        listed(otherwise, read, their_read),
        listed(only_ours, read),
        listed(only_theirs, their_read),
        listed(written, read),
    ]


def stored_otherwise(
    name: str, codes: set[bytes], read: Read, write: Write, their_read: Read
) -> list[object] | None:
    """Map our text to iconv's character where they differ, and list ours that it reads as several.

    In two code pages iconv composes a letter with a mark.
    """
    texts = {text for code in codes if (text := read(code))}
    if name in ("CP1255", "CP1258"):
        texts |= {char + mark for char in texts for mark in filter(unicodedata.combining, texts)}
    pairs = ((text, their_read(write(text) or b"")) for text in sorted(texts))
    found = {text: theirs for text, theirs in pairs if theirs not in (None, text)}
    several = "".join(text for text, theirs in found.items() if len(text) == 1 < len(theirs))
    named = {text: theirs for text, theirs in found.items() if len(theirs) == 1}
    return [named, several] if found else None


def main() -> None:
    rows, alone, agreeing, differences = [], [], 0, {}
    for name in sorted(
        filter(lambda name: is_legacy(lookup_charset(name)), registry()["charsets"])
    ):
        (read, write), others = ours(name), list(peers(name))
        alone += [] if others else [name]
        codes = codes_of(name, read, [write, *(each[2] for each in others)]) if others else set()
        for peer, their_read, their_write in others:
            cells = row(codes, read, write, their_read, their_write)
            rows += [f"| {' | '.join([name, peer, *cells])} |\n"] if any(cells) else []
            agreeing += not any(cells)
            if peer == "glibc" and (
                found := stored_otherwise(name, codes, read, write, their_read)
            ):
                differences[name] = found
    PAGE.write_text(
        f"{PAGE.read_text().partition(HEADING)[0]}{HEADING}\n"
        f"These are from glibc {platform.libc_ver()[1]} and ICU {icu.ICU_VERSION}. "
        f"Another {agreeing} comparisons found no difference.\n"
        f"Neither has {', '.join(alone)}.\n\n"
        "| Charset | Beside | Read otherwise (ours/theirs) | Only we read | Only they read "
        "| Written otherwise |\n|---|---|---|---|---|---|\n" + "".join(rows)
    )
    lines = (f"{json.dumps(name)}: {as_json(found)}" for name, found in differences.items())
    (ROOT / "i18npath/charsets/_iconv.json").write_text(
        "{\n" + ",\n".join(lines) + "\n}\n", "utf-8"
    )


if __name__ == "__main__":
    main()
