"""Write i18npath/charsets/_registry.json: each charset's one source, and its spellings.

Needs glibc's iconv and PyICU. A released name must keep its meaning, so review the diff: the
tests pin every table's digest. Run make_charset_additions.py and compare_charsets.py after it.
"""

import codecs
import encodings.aliases
import json
import re
import subprocess
import sys
from pathlib import Path

from converters import Read, glibc, icu_reader

TARGET = Path(__file__).parent.parent / "i18npath/charsets/_registry.json"

PYTHON = {
    "US-ASCII": "ascii",
    **{name: name for name in ("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")},
    **{f"ISO-8859-{n}": f"iso8859_{n}" for n in range(1, 17) if n != 12},
    **{f"CP{n}": f"cp{n}" for n in (720, 737, 856, 858, 874, 949, 950, 1006, 1125)},
    **{f"CP{n}": f"cp{n}" for n in range(1250, 1259)},
    **{f"IBM{n}": f"cp{n}" for n in (437, 775, 850, 852, 855, 857, *range(860, 867), 869)},
    **{f"IBM{n}": f"cp{n}" for n in ("037", 273, 424, 500, 875, 1026, 1140)},
    **{
        f"MAC-{name.upper()}": f"mac_{name}"
        for name in "arabic croatian cyrillic farsi greek iceland romanian turkish".split()
    },
    "MACINTOSH": "mac_roman",
    "MAC-CENTRALEUROPE": "mac_latin2",
    **{
        name: name
        for name in """Big5 Big5-HKSCS EUC-JP EUC-JIS-2004 EUC-JISX0213 EUC-KR GB18030 GB2312 GBK
        HZ-GB-2312 ISO-2022-JP ISO-2022-JP-1 ISO-2022-JP-2 ISO-2022-JP-3 ISO-2022-JP-2004
        ISO-2022-JP-EXT ISO-2022-KR JOHAB KOI8-R KOI8-T KOI8-U KZ-1048 PalmOS PTCP154 Shift_JIS
        Shift_JIS-2004 Shift_JISX0213 TIS-620""".split()
    },
    "HP-ROMAN8": "hp_roman8",
}
OWN = {
    "CP932": ("cp932", "cp932"),
    "CP51932": ("python", "euc_jp"),
    "EUC-JP-MS": ("eucjp-ms", "euc_jp"),
    "CP50220": ("cp50220", "iso2022_jp_ext"),
    "UTF-7": ("utf-7", "utf-7"),
    "UTF-16": ("needs-bom", "utf-16-le utf-16-be"),
    "UTF-32": ("needs-bom", "utf-32-le utf-32-be"),
    "UTF-8-BOM": ("bom", "utf-8"),
    "UTF-16LE-BOM": ("bom", "utf-16-le utf-16-be"),
    "UTF-16BE-BOM": ("bom", "utf-16-be utf-16-le"),
    "UTF-32LE-BOM": ("bom", "utf-32-le utf-32-be"),
    "UTF-32BE-BOM": ("bom", "utf-32-be utf-32-le"),
}
WITH_ADDITIONS = """IBM857 IBM864 IBM869 CP874 CP1250 CP1251 CP1252 CP1253 CP1254 CP1255 CP1257
CP1258 GBK CP949 CP950 JOHAB Big5 Big5-HKSCS EUC-KR EUC-JP-MS CP51932 CP50220""".split()
ISO_646 = "CA CA2 CN CU DE DK ES ES2 FR FR1 GB HU IT JP JP-OCR-B KR NO NO2 PT PT2 SE SE2 YU"
FROM_ICONV = [f"ISO646-{land}" for land in ISO_646.split()]
FROM_ICONV += ["ARMSCII-8", "GEORGIAN-PS", "KOI8-RU", "VISCII"]
EBCDIC_PAGES = (277, 278, 280, 284, 285, 297, 870, 871, 1025, 1047, *range(1141, 1150))
FROM_ICU = [f"IBM{n}" for n in EBCDIC_PAGES]
ICU = ["EUC-TW", "ISO-2022-CN", "ISO-2022-CN-EXT"]
ICU += [f"IBM{n}" for n in (930, 933, 935, 937, 939, 1390, 1399)]

WINDOWS_PAGES = {
    1200: "UTF-16LE", 1201: "UTF-16BE", 12000: "UTF-32LE", 12001: "UTF-32BE", 65000: "UTF-7",
    65001: "UTF-8", 936: "GBK", 1361: "JOHAB", 20127: "US-ASCII", 20866: "KOI8-R",
    21866: "KOI8-U", 10000: "MACINTOSH", 10006: "MAC-GREEK", 10007: "MAC-CYRILLIC",
    10029: "MAC-CENTRALEUROPE", 10079: "MAC-ICELAND", 10081: "MAC-TURKISH", 20932: "EUC-JP",
    51949: "EUC-KR", 50221: "CP50220", 50225: "ISO-2022-KR",
    52936: "HZ-GB-2312", 54936: "GB18030", 37: "IBM037",
    **{28590 + n: f"ISO-8859-{n}" for n in (*range(1, 10), 13, 15)},
    **{20000 + n: f"IBM{n}" for n in (273, 277, 278, 280, 284, 285, 297, 424, 871)},
}  # fmt: skip
# These win where the sources disagree or are silent.
SPELLINGS = {
    "Windows-31J": "CP932", "csWindows31J": "CP932", "MS_Kanji": "Shift_JIS",
    "ks_c_5601-1987": "CP949", "MS874": "CP874",
    "UTF-8-SIG": "UTF-8-BOM", "UCS-2LE": "UTF-16LE",
    "UCS-2BE": "UTF-16BE", "UCS-4LE": "UTF-32LE", "UCS-4BE": "UTF-32BE", "PT154": "PTCP154",
    "x-mac-ce": "MAC-CENTRALEUROPE", "x-sjis": "Shift_JIS", "x-euc-jp": "EUC-JP",
    "UCS-2": "UTF-16", "UCS-4": "UTF-32", "UCS-2 LE BOM": "UTF-16LE-BOM",
    "UCS-2 BE BOM": "UTF-16BE-BOM", "UTF-8 with BOM": "UTF-8-BOM",
    **{f"x-mac-{name}": f"MAC-{name.upper()}" for name in ("cyrillic", "greek", "turkish")},
}  # fmt: skip


def key(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def table_of(read: Read) -> str:
    return "".join(read(bytes([byte])) or "\ufffe" for byte in range(256))


def python_source(name: str, codec: str) -> tuple[str, str]:
    """Copy a single-byte table out of Python, once: Python 3.14 changed PalmOS, for one."""
    kind, source, *_rest = json.loads(TARGET.read_bytes())["charsets"].get(name, ("", ""))
    if kind == "charmap":
        return kind, source
    module = sys.modules[codecs.lookup(codec).incrementaldecoder.__module__]
    is_table = hasattr(module, "decoding_table") and name != "ISO-8859-1"
    return ("charmap", module.decoding_table) if is_table else ("python", codec)


def extends_ascii(name: str, codec: str) -> bool:
    if name.startswith(("ISO-2022", "HZ", "UTF-16", "UTF-32")):
        return False
    seven_bits = bytes(range(128))
    text = seven_bits.decode()
    return seven_bits.decode(codec, "replace") == text and text.encode(codec) == seven_bits


def charsets() -> dict[str, list[object]]:
    """Map each name to its kind, its source, whether it extends ASCII and whether it is EBCDIC."""
    found: dict[str, list[object]] = {}
    for name, spelling in PYTHON.items():
        codec = codecs.lookup(spelling).name
        is_ebcdic = b"\x25".decode(codec, "replace") == "\n"
        found[name] = [*python_source(name, codec), extends_ascii(name, codec), is_ebcdic]
    for name, (kind, source) in OWN.items():
        found[name] = [kind, source, name in ("CP932", "CP51932", "EUC-JP-MS"), False]
    tables = {name: table_of(glibc(name)) for name in FROM_ICONV}
    tables |= {name: table_of(icu_reader(name)) for name in FROM_ICU}
    for name, table in tables.items():
        assert len(table) == 256, name
        found[name] = ["table", table, table[:128] == bytes(range(128)).decode(), name in FROM_ICU]
    for name in ICU:
        found[name] = ["icu", name, name == "EUC-TW", name.startswith("IBM")]
    for name in WITH_ADDITIONS:
        found[name].append(name)
    return found


def synonyms() -> list[list[str]]:
    """List groups of names for one charset: iconv's first, then IANA's, then Python's."""
    iconv: dict[str, list[str]] = {}
    for file in sorted(Path("/usr/lib").glob("*/gconv/**/gconv-modules*")):
        is_list = file.is_file() and file.suffix != ".cache"
        for line in file.read_text().splitlines() if is_list else []:
            if line.startswith("alias"):
                _, alias, name = line.split()[:3]
                iconv.setdefault(name, [name]).append(alias)
    python: dict[str, list[str]] = {}
    for alias, name in encodings.aliases.aliases.items():
        python.setdefault(name, [name]).append(alias)
    python |= {codec: [name, codec, *python.get(codec, [])] for name, codec in PYTHON.items()}
    return [*iconv.values(), *iana_groups(), *python.values()]


def iana_groups() -> list[list[str]]:
    # uconv marks each alias with the standards that define it, and a preferred one with a star.
    listing = subprocess.run(["uconv", "-l", "--canon"], capture_output=True, text=True).stdout
    return [
        re.findall(r"(\S+) \{[^}]*\bIANA\b", entry) for entry in re.split(r"\n(?=\S)", listing)[1:]
    ]


def aliases(names: list[str]) -> dict[str, str]:
    found = {key(name): name for name in names}
    found |= {key(spelling): name for spelling, name in SPELLINGS.items()}
    pages = {name.lstrip("CPIBM"): name for name in names if re.fullmatch(r"(CP|IBM)\d+", name)}
    for page, name in (WINDOWS_PAGES | pages).items():
        is_ibm = name.startswith("IBM") and page in pages
        for prefix in ("", "cp", "windows", *(("ibm", "ibm0", "ibm00") if is_ibm else ())):
            found.setdefault(f"{prefix}{page}", name)
    for group in synonyms():
        meant = [found[key(spelling)] for spelling in group if key(spelling) in found]
        for spelling in group if meant else []:
            found.setdefault(key(spelling), meant[0])
    for page in (874, 932, 936, 949, 950, *range(1250, 1259)):
        for prefix in ("win", "ms", "xcp"):
            found.setdefault(f"{prefix}{page}", found[f"cp{page}"])
    return dict(sorted(found.items()))


def locales() -> dict[str, str]:
    """Map glibc's locales whose names state no charset to their charset, unless it is UTF-8."""
    rows = map(str.split, Path("/usr/share/i18n/SUPPORTED").read_text().splitlines())
    return {name: charset for name, charset in rows if "." not in name and charset != "UTF-8"}


def as_json(value: object) -> str:
    """Leave letters unescaped, which halves the file that every lookup reads."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(
        char if char.isalpha() or char < "\x7f" else json.dumps(char)[1:-1] for char in text
    )


def main() -> None:
    known = charsets()
    sections = {"charsets": known, "aliases": aliases(list(known)), "locales": locales()}
    body = ",\n".join(
        f'"{title}": {{\n'
        + ",\n".join(f"{json.dumps(name)}: {as_json(value)}" for name, value in rows.items())
        + "\n}"
        for title, rows in sections.items()
    )
    TARGET.write_text(f"{{\n{body}\n}}\n", "utf-8")


if __name__ == "__main__":
    main()
