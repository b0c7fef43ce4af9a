"""Compare our nameprep with GNU libidn's on every code point, in both modes.

Each code point is tried alone and in settings that expose its combining class and its
direction. The library behind `idn` is called directly, because the program stops at the first
name that it refuses. Run from the repository's root: python -m scripts.compare_nameprep
"""

import ctypes
import ctypes.util
import sys

from i18npath.net import nameprep
from i18npath.problems import InputError

SETTINGS = {
    "alone": "{}",
    "between right-to-left letters": "\u05d0{}\u05d0",
    "after a left-to-right letter": "a{}",
    "between marks": "a\u0345\u0315{}\u0334",
}
_NO_UNASSIGNED = 4
_ROOM = 256


class Libidn:
    def __init__(self) -> None:
        name = ctypes.util.find_library("idn")
        if name is None:
            raise OSError("GNU libidn is not installed")
        self._library = ctypes.CDLL(name)
        self._profile = ctypes.byref(ctypes.c_char.in_dll(self._library, "stringprep_nameprep"))

    def nameprep(self, text: str, query: bool) -> str | None:
        points = (ctypes.c_uint32 * _ROOM)(*map(ord, text))
        length = ctypes.c_size_t(len(text))
        flags = 0 if query else _NO_UNASSIGNED
        status = self._library.stringprep_4i(
            points, ctypes.byref(length), ctypes.c_size_t(_ROOM), flags, self._profile
        )
        return None if status else "".join(map(chr, points[: length.value]))


def ours(text: str, query: bool) -> str | None:
    try:
        return nameprep(text, query=query)
    except InputError:
        return None


def main() -> int:
    libidn = Libidn()
    total = 0
    for title, setting in SETTINGS.items():
        # The modes differ only in one test of each character, which "alone" covers.
        for query in (False, True) if title == "alone" else (True,):
            differences = 0
            # U+0000 ends a string in C, so libidn cannot be asked about it.
            for point in range(1, sys.maxunicode + 1):
                text = setting.format(chr(point))
                mine, theirs = ours(text, query), libidn.nameprep(text, query)
                if mine != theirs:
                    differences += 1
                    print(f"  {text!a}: ours {mine!a}, libidn {theirs!a}")
            mode = "query" if query else "stored"
            print(f"{title}, {mode}: {sys.maxunicode} code points, {differences} differences")
            total += differences
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
