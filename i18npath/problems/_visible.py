"""Untrusted text made safe, and distinguishable, on a terminal."""

import re
import unicodedata

_LONGEST = 1024
# Python calls these printable, yet they draw nothing: fillers, joiners and variation selectors.
_BLANK = (
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def visible(text: str | bytes) -> str:
    r"""Escape what the eye would miss in a name: controls, invisible characters, loose accents.

    A byte that is not text, raw or as a surrogate escape, shows as `\xe9`. An absurdly long
    text loses its middle.
    """
    if isinstance(text, bytes):
        text = text.decode("utf-8", "surrogateescape")
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}...{text[-_LONGEST // 4 :]}"
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return printable(text)
    return "".join(
        escape(char) if _is_unstable(before, char) else printable(char)
        for before, char in zip(" " + text, text, strict=False)
    )


def printable(text: str) -> str:
    """Escape only what a terminal would act on or hide."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else escape(char) for char in text)
    return text if text.isascii() else re.sub(_BLANK, lambda found: escape(found[0]), text)


def escape(char: str) -> str:
    point = ord(char)
    if point < 0x80 or 0xDC80 <= point <= 0xDCFF:
        return f"\\x{point & 0xFF:02x}"
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"


def describe(char: str) -> str:
    """Name one character, as in `'€' (U+20AC)`."""
    return f"'{visible(char)}' ({code_points(char)})"


def code_points(text: str) -> str:
    return " ".join(f"U+{ord(char):04X}" for char in text)


def _is_unstable(before: str, char: str) -> bool:
    if unicodedata.combining(char) or not unicodedata.is_normalized("NFC", char):
        return True
    is_trailing_jamo = "\u1161" <= char <= "\u11c2"
    return is_trailing_jamo or len(unicodedata.normalize("NFC", before + char)) == 1
