"""When a file system takes two names for one: normal forms, case folding and its tailorings."""

import enum
import functools
import re
import string

from i18npath.portability import _unicode
from i18npath.portability._unicode import NEWEST, CharacterMap


class NormalForm(enum.StrEnum):
    NFC = "NFC"
    NFD = "NFD"
    NFKC = "NFKC"
    NFKD = "NFKD"
    HFS = "hfs+"
    """NFD, except in U+2000-2FFF, U+F900-FAFF and U+2F800-2FAFF."""


class Folding(enum.StrEnum):
    """Whose table says that two characters differ only in case."""

    NONE = "none"
    ASCII = "ascii"
    SIMPLE = "simple"
    FULL = "full"
    EXT4 = "ext4"
    NTFS = "ntfs"
    EXFAT = "exfat"
    HFS = "hfs+"
    ZFS = "zfs"


class Tailoring(enum.StrEnum):
    """What becomes of I, i, İ and ı."""

    DEFAULT = "default"
    TURKIC = "turkic"
    NEUTRAL = "neutral"


ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

_ASCII_SWAP = str.maketrans(string.ascii_letters, string.ascii_letters.swapcase())
_DOT_ABOVE, _ABOVE = "\u0307", 230


def loose_key(name: str) -> str:
    """Return a key that is equal for any two names that any profile might take for one.

    It is equal for many others too (`resume` and `résumé`), so it only finds candidates.
    """
    return (name.lower() if name.isascii() else name.translate(_LOOSE)).rstrip(". ")


def _loosen(char: str) -> str:
    text = char
    for _round in range(2):
        text = "".join(_unicode.decomposition(each, NEWEST, compatible=True) for each in text)
        text = "".join(_unicode.mapping("fold_full").get(each, each) for each in text)
    # Without marks there is no order to restore. HFS+ joins two of the Georgian alphabets.
    marks = _unicode.combining_classes(NEWEST)
    return "".join(
        chr(ord(each) - 0x2D00 + 0x10D0) if "\u2d00" <= each <= "\u2d25" else each
        for each in text.replace("ı", "i")
        if each not in marks and not _unicode.is_ignorable(each)
    )


_LOOSE = CharacterMap(_loosen)


def normalized(name: str, form: NormalForm, version: int) -> str:
    if name.isascii():
        return name
    name = _unicode.in_canonical_order(name.translate(_decomposer(form, version)), version)
    return _unicode.recomposed(name, version) if form in (NormalForm.NFC, NormalForm.NFKC) else name


def comparison_key(
    name: str, form: NormalForm | None, folding: Folding, tailoring: Tailoring, version: int
) -> str:
    """Return a key that is equal exactly for the names that these settings take for one."""
    if name.isascii():
        if folding is Folding.NONE:
            return name
        return (name.replace("I", "ı") if tailoring is Tailoring.TURKIC else name).lower()
    if form is not None:
        # ZFS folds before it decomposes, and ext4 before it orders, which shows when the mark
        # U+0345 becomes a letter.
        if folding is not Folding.ZFS:
            name = name.translate(_decomposer(form, version))
        if folding is not Folding.EXT4:
            name = _unicode.in_canonical_order(name, version)
    if folding is Folding.NONE:
        return name
    if tailoring is Tailoring.TURKIC and form is not None:
        name = _dotted("I", "", version).sub(r"i\1", name)
    name = name.translate(_folder(form, folding, tailoring, version))
    if form is not None:
        name = _unicode.in_canonical_order(name, version)
    if tailoring is Tailoring.NEUTRAL and (form or folding in (Folding.FULL, Folding.EXT4)):
        name = _dotted("i", "+", version).sub(r"i\1", name)
    return name.translate(_dropper(version)) if folding is Folding.EXT4 else name


@functools.cache
def _decomposer(form: NormalForm, version: int) -> CharacterMap:
    def decompose(char: str) -> str:
        if form is NormalForm.HFS and (
            "\u2000" <= char <= "\u2fff"
            or "\uf900" <= char <= "\ufaff"
            or "\U0002f800" <= char <= "\U0002faff"
        ):
            return char
        return _unicode.decomposition(char, version, compatible=form.startswith("NFK"))

    return CharacterMap(decompose)


@functools.cache
def _folder(
    form: NormalForm | None, folding: Folding, tailoring: Tailoring, version: int
) -> CharacterMap:
    """Return the table that folds a character and decomposes the result."""
    source = Folding.FULL if folding is Folding.EXT4 else folding
    table = {} if folding is Folding.ASCII else _unicode.mapping(f"fold_{source}")
    tailored = {
        Tailoring.DEFAULT: {},
        Tailoring.TURKIC: {"I": "ı", "ı": "ı", "İ": "i"},
        Tailoring.NEUTRAL: {"ı": "i", "İ": "i"},
    }[tailoring]

    def fold(char: str) -> str:
        if char in tailored:
            return tailored[char]
        folded = table.get(char, char)
        if not all(_unicode.is_assigned(each, version) for each in char + folded):
            folded = char
        if form is not None:
            folded = folded.translate(_decomposer(form, version))
        # An ASCII name's key is in lower case, whichever way the table maps. ZFS leaves a small
        # letter in `ǰ`, which has no capital, and so tells it from `j` with a mark.
        return folded.translate(_ASCII_SWAP if folding is Folding.ZFS else ASCII_LOWER)

    return CharacterMap(fold)


@functools.cache
def _dropper(version: int) -> CharacterMap:
    return CharacterMap(
        lambda char: (
            "" if _unicode.is_ignorable(char) and _unicode.is_assigned(char, version) else char
        )
    )


@functools.cache
def _dotted(letter: str, repeat: str, version: int) -> re.Pattern[str]:
    """Match a letter and its dot, between which canonical order puts the marks from below."""
    classes = _unicode.combining_classes(version)
    lower = "".join(mark for mark, value in classes.items() if value < _ABOVE)
    return re.compile(f"{letter}([{lower}]*+){_DOT_ABOVE}{repeat}")
