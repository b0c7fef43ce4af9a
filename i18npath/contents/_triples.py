"""The search for UTF-8 in a legacy text, which runs over every byte of such a tree."""

import re


def find_triples_in_python(data: bytes, start: int, end: int, /) -> int:
    """Find two of UTF-8's three-byte sequences in a row, or return -1."""
    found = re.compile(2 * rb"[\xe0-\xef][\x80-\xbf]{2}").search(data, start, end)
    return found.start() if found else -1


try:
    from i18npath.contents._speedups import find_triples as find_triples
except ImportError:  # It is built only where there is a compiler.
    find_triples = find_triples_in_python
