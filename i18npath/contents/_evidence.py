"""What a file's bytes show about the charset that they are in."""

import codecs
import re
from collections.abc import Iterable

from i18npath.contents._conversion import Conversion

_SAMPLE = 64 << 10
# A shorter word turns up in unrelated texts by chance.
_TELLING_LENGTH = 4


def looks_internal(chunks: Iterable[bytes], form: Conversion) -> bool:
    """Say whether the bytes are UTF-8 text, which `form` would read as something else."""
    if form.charset is None or form.charset.name.startswith("UTF-8"):
        return False
    decoder, has_lines, is_ascii = codecs.getincrementaldecoder("utf-8")(), False, True
    try:
        for chunk in chunks:
            if "\0" in decoder.decode(chunk):
                return False
            has_lines |= b"\n" in chunk
            is_ascii &= chunk.isascii()
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return not is_ascii or (has_lines and form.charset.encode("\n") != b"\n")


def words(chunks: Iterable[bytes]) -> set[bytes]:
    """Sample an internal form: its start, and the lines from its first non-ASCII character."""
    start = sample = b""
    for chunk in chunks:
        start = start or chunk[:_SAMPLE]
        if sample:
            sample += chunk
        elif not chunk.isascii() and (found := re.search(rb"[\x80-\xff]", chunk)):
            sample = chunk[max(found.start() - 100, 0) :]
        if len(sample) >= _SAMPLE:
            break
    return set(re.findall(rb"[\w\x80-\xff]+", start + b" " + sample[:_SAMPLE]))


def telling(found: Iterable[bytes], shortest: int = _TELLING_LENGTH) -> set[bytes]:
    """Keep the words by which a text can be recognised under another name."""
    return {word for word in found if len(word) >= shortest and not word.isascii()}


def likeness(chunks: Iterable[bytes], known: set[bytes]) -> tuple[int, bool]:
    """Score how much of a known text a reading keeps. A wrong charset keeps only the ASCII."""
    shared = words(chunks) & known
    return sum(not word.isascii() for word in shared), bool(shared)
