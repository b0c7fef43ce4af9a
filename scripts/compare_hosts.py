"""Compare our IDNA 2008 hosts with GNU libidn2's, and give the reason for each difference.

Every code point is tried alone and between two letters. The library behind `idn2` is called
directly, with the program's default flags, because the program stops at the first name that it
refuses. Run from the repository's root: python -m scripts.compare_hosts
"""

import collections
import ctypes
import ctypes.util
import re
import sys
import unicodedata

import idna

from i18npath.net import encode_host
from i18npath.portability._unicode import is_assigned
from i18npath.problems import InputError

SETTINGS = ("{}.example", "a{}b.example")
UNEXPLAINED = "UNEXPLAINED"
_LIBIDN2_UNICODE = 140
_NFC_INPUT, _NONTRANSITIONAL = 1, 8
_CONTEXTO = frozenset("\u00b7\u0375\u05f3\u05f4\u30fb")


class Libidn2:
    def __init__(self) -> None:
        name = ctypes.util.find_library("idn2")
        if name is None:
            raise OSError("GNU libidn2 is not installed")
        self._library = ctypes.CDLL(name)
        self._library.idn2_strerror_name.restype = ctypes.c_char_p

    def lookup(self, host: str) -> str:
        """Return the encoded host, or the name of the error, which begins with IDN2_."""
        result = ctypes.c_char_p()
        status = self._library.idn2_lookup_u8(
            host.encode(errors="surrogatepass"), ctypes.byref(result), _NFC_INPUT | _NONTRANSITIONAL
        )
        if status:
            return self._library.idn2_strerror_name(status).decode()
        encoded = result.value.decode()
        self._library.idn2_free(result)
        return encoded


def ours(host: str) -> str:
    """Return the encoded host, or the problem's code after a "!"."""
    try:
        return encode_host(host)
    except InputError as cause:
        return "!" + cause.problems[0].code


def difference(char: str, mine: str, theirs: str) -> str | None:
    """Return `None` where the two agree, and otherwise the reason, or UNEXPLAINED."""
    we_refuse, they_refuse = mine.startswith("!"), theirs.startswith("IDN2_")
    if mine == theirs or (we_refuse and they_refuse):
        return None
    is_new = unicodedata.category(char) == "Cn"
    reasons = {
        "we refuse an empty label": mine == "!empty-label",
        "we refuse ASCII punctuation, also inside a character that decomposes to it": we_refuse
        and re.search(r"(?![\w.-])[\x00-\x7f]", unicodedata.normalize("NFKD", char)),
        "we apply the CONTEXTO rules, which a lookup may skip": we_refuse
        and not _CONTEXTO.isdisjoint(unicodedata.normalize("NFKC", char)),
        "the character is newer than Python's tables": we_refuse and is_new,
        "the character is newer than libidn2's tables": theirs == "IDN2_UNASSIGNED"
        or (theirs == "IDN2_DISALLOWED" and not is_assigned(char, _LIBIDN2_UNICODE)),
        "later editions of UTS 46 map or drop the character": theirs == "IDN2_DISALLOWED"
        and idna.uts46_remap(char, std3_rules=False) != char,
        "later editions of UTS 46 map capital sharp s to sharp s, not to ss": char == "\u1e9e",
    }
    return next((reason for reason, applies in reasons.items() if applies), UNEXPLAINED)


def main() -> int:
    libidn2 = Libidn2()
    counts: collections.Counter[str | None] = collections.Counter()
    for point in range(1, sys.maxunicode + 1):
        for setting in SETTINGS:
            host = setting.format(chr(point))
            mine, theirs = ours(host), libidn2.lookup(host)
            reason = difference(chr(point), mine, theirs)
            counts[reason] += 1
            if reason == UNEXPLAINED:
                print(f"{host!a}: ours {mine!a}, libidn2 {theirs!a}")
    for reason, count in counts.most_common():
        print(f"{count:8} {reason or 'agree'}")
    return 1 if counts[UNEXPLAINED] else 0


if __name__ == "__main__":
    sys.exit(main())
