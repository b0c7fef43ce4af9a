"""Short binary files, such as keys, that pass for legacy text. To convert one would destroy it."""

import re

from i18npath._evidence._detection._language import cost, pairs
from i18npath._evidence._detection._readings import high_bytes
from i18npath._evidence._detection._result import Detection
from i18npath._evidence._detection._sample import ContentKind
from i18npath.charsets import is_legacy
from i18npath.problems import InputError

# In anything longer, the count of control bytes shows what it is.
SHORT = 512
_SHORTEST_KEY = 8
_CONTROL = re.compile(rb"[\x01-\x08\x0b\x10-\x19\x1c-\x1f\x7f]")
# Real phrases cost 4 to 7 for each non-ASCII byte, and random bytes 6 to 12.
_COSTLY = 5.5


def is_dense(start: bytes) -> bool:
    """Half of a key's bytes are not ASCII. A word or two of Western text has fewer."""
    return 4 * high_bytes(start) >= len(start) >= _SHORTEST_KEY


def may_be_noise(start: bytes, detection: Detection) -> bool:
    """`start` is the file, or more than `SHORT` bytes of it."""
    charset = detection.charset
    is_guess = detection.kind is ContentKind.LEGACY and charset and is_legacy(charset)
    if not (charset and is_guess) or len(start) > SHORT or start.isascii():
        return False
    if _CONTROL.search(start):
        return True
    if start.rstrip(b"\x1a").endswith((b"\n", b"\r")):
        return False
    try:
        return cost(pairs(charset.decode(start))) > _COSTLY * high_bytes(start)
    except InputError:
        return True
