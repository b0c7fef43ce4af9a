"""Write i18npath/charsets/_additions.json: the codes that a charset has beyond its base table.

    python scripts/make_charset_additions.py /usr/share/wine/nls

Needs glibc, PyICU, and Windows' code pages as NLS files (Debian: libwine). Only a code that the
base refuses is added, so nothing that a release could read or write changes.
"""

import json
import sys
from pathlib import Path

from converters import glibc, iconv, windows

from i18npath.charsets import _codecs, codec_of, lookup_charset

TARGET = Path(__file__).parent.parent / "i18npath/charsets/_additions.json"
WINDOWS_PAGES = (857, 864, 869, 874, 936, 949, 950, *range(1250, 1259), 1361)
FROM_GLIBC = ("Big5", "Big5-HKSCS", "EUC-KR", "JOHAB", "EUC-JP-MS")
PAIRS = [bytes([lead, trail]) for lead in range(0x81, 0xFF) for trail in range(0x30, 0xFF)]


def from_glibc(name: str) -> dict[bytes, str]:
    """Take its characters, but private ones only where the charset's definition has them."""
    read, write = glibc(name), iconv("UTF-8", name)
    is_eucjp = name == "EUC-JP-MS"
    codes = PAIRS + [b"\x8f" + pair for pair in PAIRS if is_eucjp]
    table = {code: text for code in codes if len(text := read(code) or "") == 1}
    table = {c: t for c, t in table.items() if is_eucjp or not "\ue000" <= t <= "\uf8ff"}
    return dict(sorted(table.items(), key=lambda item: write(item[1].encode()) != item[0]))


def vendor_rows(high_bit: int) -> dict[bytes, str]:
    """NEC's row 13 and its copy of IBM's characters in rows 89 to 92, as CP932 has them."""
    table = {}
    for row in (13, 89, 90, 91, 92):
        for cell in range(1, 95):
            lead = (row + 1) // 2 + (0x80 if row < 63 else 0xC0)
            trail = cell + 0x3F + (cell > 63) if row % 2 else cell + 0x9E
            text = bytes([lead, trail]).decode("cp932", "replace")
            if "\ufffd" not in text:
                table[bytes([row + 0x20 | high_bit, cell + 0x20 | high_bit])] = text
    return table


def is_refused(name: str, code: bytes) -> bool:
    base = codec_of(lookup_charset(name))._replace(additions="")
    try:
        _codecs.decoder(base)(b"\x1b$B" + code if name == "CP50220" else code, True)
    except UnicodeError:
        return True
    return False


def runs(table: dict[bytes, str]) -> list[str]:
    """Write `code character count` for each run of consecutive codes and characters."""
    found: list[list[int]] = []
    for code, char in table.items():
        number, point = int.from_bytes(code), ord(char)
        if found and found[-1][:2] == [number - found[-1][2], point - found[-1][2]]:
            found[-1][2] += 1
        else:
            found.append([number, point, 1])
    return [f"{number:02X} {point:04X} {count}" for number, point, count in found]


def main() -> None:
    tables = {
        lookup_charset(f"cp{page}").name: windows(Path(sys.argv[1]), page) for page in WINDOWS_PAGES
    }
    for name in FROM_GLIBC:
        tables[name] = from_glibc(name) | tables.get(name, {})
    tables |= {"CP51932": vendor_rows(0x80), "CP50220": vendor_rows(0)}
    rows = []
    for name, table in tables.items():
        added = runs({code: text for code, text in table.items() if is_refused(name, code)})
        assert bool(added) == bool(codec_of(lookup_charset(name)).additions), name
        rows += [f"{json.dumps(name)}: {json.dumps(added)}"] if added else []
    TARGET.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
