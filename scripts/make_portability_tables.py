"""Write i18npath/portability/unicode.json from ICU 72 or later.

Everything is cut off at Unicode 15.0, so a newer ICU writes the same file.
"""

import json
from pathlib import Path

import icu

TABLE = Path(__file__).parent.parent / "i18npath" / "portability" / "unicode.json"
NEWEST = 150
UNASSIGNED = 999
HANGUL = range(0xAC00, 0xD7A4)

# Unicode 15.1 gave these a simple folding; they had none before.
LATER_SIMPLE_FOLDS = "\u1fd3\u1fe3\ufb05"
HFS_IGNORED = [*range(0x200C, 0x2010), *range(0x202A, 0x202F), *range(0x206A, 0x2070), 0xFEFF]


def age(char: str) -> int:
    """Return the version that assigned a character, times ten."""
    major, minor = map(int, icu.Char.charAge(ord(char)).split(".")[:2])
    found = major * 10 + minor
    is_assigned = icu.Char.charType(ord(char)) != icu.UCharCategory.UNASSIGNED
    return found if is_assigned and found <= NEWEST else UNASSIGNED


def members(pattern: str) -> list[str]:
    return sorted(icu.UnicodeSet(f"[{pattern}&[:age=15.0:]&[:^Cn:]]"))


def changed(pairs: dict[str, str], newest: int = NEWEST) -> dict[str, str]:
    return {
        old: new for old, new in pairs.items() if old != new and max(map(age, old + new)) <= newest
    }


def upper(char: str) -> str:
    return chr(icu.Char.toupper(ord(char)))


def lower(char: str) -> str:
    return chr(icu.Char.tolower(ord(char)))


def folds(canonical: dict[str, str]) -> dict[str, dict[str, str]]:
    cased = members("[[:CWCM:][:CWCF:]]")
    simple = {c: chr(icu.Char.foldCase(ord(c))) for c in cased if c not in LATER_SIMPLE_FOLDS}
    reversible = {c: upper(c) for c in cased if c <= "\uffff" and lower(upper(c)) == c}

    # The table that the exFAT specification recommends has four pairs backwards, and final sigma.
    exfat = changed(reversible, 50) | {"ς": "Σ"}
    for char in "\u1fc3\u1ff3\u2c65\u2c66":
        exfat[exfat.pop(char)] = char

    # HFS+ folds as Unicode 2.0 did, when Georgian had two cases and U+01A6 only one.
    hfs = changed({c: lower(c) for c in cased if c not in canonical}, 20)
    hfs = {old: new for old, new in hfs.items() if old != "\u01a6" and not "Ⓐ" <= old <= "Ⓩ"}
    hfs |= {chr(point): chr(point + 0x30) for point in range(0x10A0, 0x10C6)}
    hfs |= {chr(point): "" for point in HFS_IGNORED}
    return {
        "simple": changed(simple),
        "full": changed({c: str(icu.UnicodeString(c).foldCase()) for c in cased}),
        "ntfs": changed(reversible, 51),
        "exfat": exfat,
        "hfs+": hfs,
        "zfs": changed({c: upper(c) for c in cased}, 50),
    }


def tables() -> dict[str, object]:
    nfc, nfd = icu.Normalizer2.getNFCInstance(), icu.Normalizer2.getNFDInstance()
    nfkd = icu.Normalizer2.getNFKDInstance()
    decomposing = [char for char in members("[:NFKD_QC=N:]") if ord(char) not in HANGUL]
    canonical = changed({char: nfd.normalize(char) for char in decomposing})
    ages: list[tuple[int, int]] = []
    for point in range(0x110000):
        found = age(chr(point))
        if not ages or ages[-1][1] != found:
            ages.append((point, found))
    marks = members("[:^ccc=0:]")
    composites = [char for char in canonical if nfc.normalize(char) == char]
    return {
        "age_starts": [start for start, _ in ages],
        "ages": [found for _, found in ages],
        "classes": {char: icu.Char.getCombiningClass(ord(char)) for char in marks},
        "canonical": canonical,
        "compatible": {
            char: nfkd.normalize(char)
            for char in decomposing
            if nfkd.normalize(char) != nfd.normalize(char)
        },
        # A composite's pair is its last mark and whatever the rest composes to.
        "composites": {
            nfc.normalize(canonical[char][:-1]) + canonical[char][-1]: char for char in composites
        },
        "ignorable": "".join(members("[:Default_Ignorable_Code_Point:]")),
        **{f"fold_{name}": dict(sorted(table.items())) for name, table in folds(canonical).items()},
    }


def text() -> str:
    rows = (
        f'"{key}":{json.dumps(value, separators=(",", ":"))}' for key, value in tables().items()
    )
    return "{\n" + ",\n".join(rows) + "\n}\n"


if __name__ == "__main__":
    TABLE.write_text(text(), encoding="ascii", newline="\n")
