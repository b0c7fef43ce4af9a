"""Two searches that run over every byte of a legacy tree, and so have twins in C."""

import re


def find_triples_in_python(data: bytes, start: int, end: int, /) -> int:
    """Find two of UTF-8's three-byte sequences in a row, or return -1."""
    found = re.compile(2 * rb"[\xe0-\xef][\x80-\xbf]{2}").search(data, start, end)
    return found.start() if found else -1


def walks_to_end_in_python(_data: bytes, _widths: bytes, /) -> bool:
    """In C: step by the width of each character's first byte, and say if none had width 0.

    It is only a short cut, which in Python would be the longer way.
    """
    return False


try:
    from i18npath.contents._speedups import find_triples as find_triples
    from i18npath.contents._speedups import walks_to_end as walks_to_end
except ImportError:  # It is built only where there is a compiler.
    find_triples, walks_to_end = find_triples_in_python, walks_to_end_in_python
