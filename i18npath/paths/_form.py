"""The composed form: NFC, frozen at Unicode 14.0 and blind to compatibility ideographs."""

import enum
import functools
import itertools
import os
import re
import unicodedata

_LONG = 256


class Form(enum.StrEnum):
    COMPOSED = "composed"
    PRESERVE = "preserve"


def composed(text: str) -> str:
    """Return the composed form, which is the same under every version of Python."""
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return text
    return _composable().sub(lambda run: _nfc(run[0]), text)


def _nfc(text: str) -> str:
    if len(text) > _LONG:
        text = presorted(text)
    return unicodedata.normalize("NFC", text)


def presorted(text: str) -> str:
    """Decompose and order the marks, which `unicodedata` would do in quadratic time."""
    pieces = "".join([unicodedata.normalize("NFD", char) for char in text])
    runs = itertools.groupby(pieces, lambda char: unicodedata.combining(char) != 0)
    return "".join("".join(sorted(run, key=unicodedata.combining)) for _is_mark, run in runs)


@functools.cache
def _composable() -> re.Pattern[str]:
    import json

    with open(os.path.join(os.path.dirname(__file__), "_composable.json"), "rb") as file:
        ranges = "".join(f"\\U{first:08x}-\\U{last:08x}" for first, last in json.load(file))
    return re.compile(f"[{ranges}]+")
